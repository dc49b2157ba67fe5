"""What Observe hands to Decide."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from recurlab.isolate.outcome import StoppedError, Usage

Timing: TypeAlias = Literal["warm", "fresh", "cold"]
"""The ways to time a function, from the least wary to the most.

warm    It is called many times, as timeit would call it.
fresh   The same, but each call gets its own copy of its arguments.
cold    It is called once in each new process.
"""

ROUND_SECONDS = 0.012
"""A call that is quicker than this is repeated until a round is full."""


class Call(NamedTuple):
    """One call of a function, or one run of a program."""

    result: Any
    usage: Usage
    input: int = 0
    """The number of its input, among those of its size."""
    seed: int = 0
    """That of the random numbers which the solver itself drew."""
    returned_none: bool = False
    """The `result` cannot show this, since a problem's `answer` may have turned it into another."""
    changed: frozenset[int] = frozenset()
    """The places of the arguments that it changed."""
    arguments: Mapping[int, Any] = {}
    """If it returned None: each argument that could hold an answer, as the call left it."""
    has_printed: bool = False
    is_first: bool = False
    """Whether its process had made no call before."""
    has_imported: bool = False
    grown_bytes: int | None = None
    """How far its process grew during the call, if that was measured."""
    has_children: bool = False
    peak_bytes: int | None = None
    start_up: float | None = None
    is_whole_process: bool = False
    """Whether its `usage` takes in the start-up."""


class Trace(NamedTuple):
    """How much Python one call ran."""

    lines: int
    """In the user's own files."""
    calls: int
    """Of functions in any file."""
    is_whole: bool = True
    """Counting stops after a while."""
    is_first: bool = False


@dataclass
class Facts:
    """All that was seen of one solver at one size."""

    calls: list[Call] = field(default_factory=list)
    """Made one after another in one process. The first two have the same input and seed."""
    traces: list[Trace] = field(default_factory=list)
    """Of calls with the same input and seed, in another process."""
    trial: list[Call] = field(default_factory=list)
    """Two more with that input, in a new process that has first had another input, if any."""
    alone: list[Call] = field(default_factory=list)
    """Each was made in a new process."""
    rounds: list[Usage] = field(default_factory=list)
    """Each is the mean of the calls in one round."""
    stop: StoppedError | None = None


class PassedOver(Exception):
    """A solver has no answer for this size, though it has for larger ones."""
