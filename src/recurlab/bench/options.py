"""What the user has chosen for a run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from recurlab.bench.facts import Timing
from recurlab.bench.plan.named import Named
from recurlab.isolate.child import MAX_MEMORY


class Options(NamedTuple):
    solvers: Sequence[Named] = ()
    """The user's own. They race beside those that the problem has."""
    budget: float = 10
    ours: bool = True
    threads: int = 1
    max_memory: int = MAX_MEMORY
    start: int | None = None
    baseline: str | None = None
    timings: Mapping[str, Timing] = {}
    """By the name of a solver. The name "" stands for all of the user's."""
    flags: Mapping[str, Sequence[str]] = {}
    """For the compiler, by name in the same way."""
    folder: Path | None = None
    """Where to save the run as it goes."""
    home: Path | None = None
    """With no `folder`, where results/local is. With neither, nothing is saved."""
