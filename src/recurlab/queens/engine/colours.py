"""The colour split. Its kernel is in ext/queens/colours/."""

from functools import partial
from random import Random

from recurlab.host.cores import checked_threads
from recurlab.queens import _colours
from recurlab.queens.engine import instructions
from recurlab.queens.engine.base import Engine, Stop, Worker, new_stop
from recurlab.queens.engine.colour_parts import Unit
from recurlab.queens.puzzle import Puzzle, remainder

_LEAST_ROOM, _MAX_ROOM = 4e6, 850e6


def room(n: int) -> int:
    """The bytes for one thread. Up to N = 26 nearly every unit fits them whole."""
    return int(min(max(_LEAST_ROOM, 80e6 * 1.8 ** (n - 20)), _MAX_ROOM))


class Colours(Engine[_colours.Counter]):
    name, method, scheme = "colours", "the colour split in C", _colours.UNIT_SCHEME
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
    ) -> list[Worker[_colours.Counter]]:
        chosen, size = instructions.instruction_set(isa), room(puzzle.like_n)
        start = partial(_counter, puzzle, instructions.AVAILABLE.index(chosen), size)
        return [Worker(chosen, start, size)] * checked_threads(threads, size)

    def work(self, counter: _colours.Counter, n: int, number: int) -> float:
        return counter.work(number)

    def backtracking_seconds(self, puzzle: Puzzle) -> float:
        return 5.0 ** (puzzle.like_n - 12)

    def backtrack(self, puzzle: Puzzle, number: int, stop: Stop) -> int:
        unit = Unit(puzzle, number)
        return unit.backtrack(unit.whole, stop)

    def part_agrees(
        self, counter: _colours.Counter, puzzle: Puzzle, number: int, by: Random, stop: Stop
    ) -> bool:
        unit = Unit(puzzle, number)
        part = unit.random_part(by)
        return counter.count_part(number, part) == unit.backtrack(part, stop)


def _counter(puzzle: Puzzle, isa: int, size: int, stop: Stop) -> _colours.Counter:
    left = None if puzzle.is_plain else remainder(puzzle)
    return _colours.Counter(puzzle.n, isa, size, stop, left)
