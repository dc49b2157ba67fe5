"""The colour split. Its kernel is in ext/queens/colours/."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Protocol

from recurlab.host.cores import checked_threads
from recurlab.queens import _colours
from recurlab.queens.engine import instructions
from recurlab.queens.engine.base import Backend, Engine, Stop, Worker, new_stop
from recurlab.queens.engine.colour_parts import Unit
from recurlab.queens.puzzle import Puzzle, remainder

_LEAST_ROOM = 14e6
_USUAL_MOST_ROOM = 850_000_000
_ROOM_FOR_30 = 1850e6


def room(n: int) -> int:
    """The bytes for one thread. Up to N = 26 nearly every unit fits them whole."""
    if n >= 30:
        return int(_ROOM_FOR_30)
    return int(min(max(_LEAST_ROOM, 90e6 * 1.8 ** (n - 20)), _USUAL_MOST_ROOM))


class ColourCounter(Protocol):
    """Counts the units of one board, on a CPU or on a card. _colours.pyi describes each call."""

    def count(self, first: int, end: int) -> int: ...
    def count_part(self, number: int, part: Sequence[range]) -> int: ...
    def work(self, number: int) -> float: ...


class Colours(Engine[ColourCounter]):
    name: Backend = "colours"
    method = "the colour split in C"
    scheme = _colours.UNIT_SCHEME
    max_n = max_puzzle_n = _colours.MAX_N
    threads_pay_from = 15
    growth = "counting each colour apart"

    def instruction_sets(self) -> list[str]:
        return instructions.AVAILABLE

    def unit_total(self, puzzle: Puzzle) -> int:
        if puzzle.is_plain or remainder(puzzle):
            return _counter(puzzle, 0, 0, new_stop()).units
        return 0

    def workers(
        self, puzzle: Puzzle, threads: object, isa: str | None = None
    ) -> list[Worker[ColourCounter]]:
        chosen = instructions.instruction_set(isa)
        size = room(puzzle.like_n) if puzzle.n >= 30 else min(room(puzzle.like_n), _USUAL_MOST_ROOM)
        start = partial(_counter, puzzle, instructions.AVAILABLE.index(chosen), size)
        return [Worker[ColourCounter](chosen, start, size)] * checked_threads(threads, size)

    def work(self, counter: ColourCounter, n: int, number: int) -> float:
        return counter.work(number)

    def backtracking_seconds(self, puzzle: Puzzle) -> float:
        return 5.0 ** (puzzle.like_n - 12)

    def backtrack(self, puzzle: Puzzle, number: int, stop: Stop) -> int:
        unit = Unit(puzzle, number)
        return unit.backtrack(unit.whole, stop)

    def part_agrees(
        self, counter: ColourCounter, puzzle: Puzzle, number: int, by: Random, stop: Stop
    ) -> bool:
        unit = Unit(puzzle, number)
        part = unit.random_part(by)
        return counter.count_part(number, part) == unit.backtrack(part, stop)


def _counter(puzzle: Puzzle, isa: int, size: int, stop: Stop) -> _colours.Counter:
    left = None if puzzle.is_plain else remainder(puzzle)
    return _colours.Counter(puzzle.n, isa, size, stop, left)
