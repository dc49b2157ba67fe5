"""What every engine is: a count as numbered units that share nothing, and add up to the answer."""

import time
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from random import Random
from typing import Generic, Literal, Protocol, TypeAlias, TypeVar

from recurlab.queens.puzzle import Puzzle

Backend: TypeAlias = Literal["auto", "reference", "bitboard", "join", "colours", "gpu"]
Backend.__doc__ = "The names of the ways to count."

Stop: TypeAlias = "array[int]"
"""A flag that the kernels poll. Set stop[0], and they raise InterruptedError."""


def new_stop() -> Stop:
    return array("i", [0])


class Counter(Protocol):
    """Counts the units of one board. Each thread needs its own."""

    def count(self, first: int, end: int) -> int:
        """The sum of the units from `first` to just before `end`."""


C = TypeVar("C", bound=Counter)


@dataclass(frozen=True)
class Worker(Generic[C]):
    """A place where one thread can count."""

    isa: str
    """An instruction set, or a card's name. A checkpoint keeps it beside each count."""
    start: Callable[[Stop], C]
    most_bytes: int = 0
    share: float = 1
    """How much of a core or a card it has. Two workers on one card have half each."""
    clock: Callable[[], float] = time.thread_time
    """This one stands still while the thread waits for a core."""


class Engine(ABC, Generic[C]):
    name: Backend
    method: str
    """What it does, in a few words."""
    scheme: int = 0
    """A checkpoint names this. Engines of one scheme have the same units, and 0 is no scheme."""
    max_n: int
    max_puzzle_n: int
    threads_pay_from: float = 0
    """A smaller board is counted in the caller's own thread."""
    sampled_from: float = 19
    """To forecast a smaller board, it is simply counted."""
    batch_seconds = 0.05
    """How much work a thread takes at a time."""
    task_seconds = 10.0
    """How much work a cluster's task takes. Each starts afresh, and must repay that."""
    turn: AbstractContextManager[object] = nullcontext()
    """What a cluster's task holds, if two in one process would be in each other's way."""

    def obstacle(self) -> str:
        """Why it cannot run here, or "" if it can."""
        return ""

    def about(self, threads: int) -> str:
        return f"{self.method}, on {threads} thread{'s' * (threads > 1)}"

    def instruction_sets(self) -> list[str]:
        """The instruction sets that it can use here, slowest first."""
        return []

    @abstractmethod
    def unit_total(self, puzzle: Puzzle) -> int:
        """Any long run of the units is a fair sample of them all."""

    @abstractmethod
    def workers(self, puzzle: Puzzle, threads: object, isa: str | None = None) -> list[Worker[C]]:
        """One for each thread that it wants."""

    def count_ranges(self, counter: C, size: int, units: range) -> list[int]:
        """The sum of each `size` units."""
        return [counter.count(first, min(first + size, units.stop)) for first in units[::size]]

    # ---- For forecasts ----

    growth = ""
    """What its time grows like, if that is about as the number of half boards does."""

    def work(self, counter: C, n: int, number: int) -> float | None:
        """A number that grows about as a unit's time does, if it can tell that quickly."""
        return None

    # ---- For audits ----

    def backtracking_seconds(self, puzzle: Puzzle) -> float | None:
        """On the high side, how long `backtrack` takes. None if it cannot do this puzzle."""
        return None

    def backtrack(self, puzzle: Puzzle, number: int, stop: Stop) -> int:
        """A unit's count, by code that shares nothing with the engine's own."""
        raise NotImplementedError

    def part_agrees(self, counter: C, puzzle: Puzzle, number: int, by: Random, stop: Stop) -> bool:
        """The same for a small random part of a unit."""
        raise NotImplementedError
