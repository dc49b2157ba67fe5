"""The half-board join. Its kernel is in ext/queens/join/."""

from functools import partial
from random import Random

from recurlab.host.cores import checked_threads
from recurlab.queens import _join
from recurlab.queens.engine import instructions
from recurlab.queens.engine.base import Engine, Stop, Worker
from recurlab.queens.engine.join_parts import Unit
from recurlab.queens.puzzle import Puzzle, remainder

_MAX_ROOM = 800e6


def room(n: int) -> int:
    """The bytes for one thread's lists. Up to N = 25 nearly every unit fits them whole."""
    return int(min(2e6 * 2.3 ** max(0, n - 18), _MAX_ROOM))


class Join(Engine[_join.Counter]):
    name = "join"
    method = "the half-board join in C"
    scheme = _join.UNIT_SCHEME
    max_n = max_puzzle_n = _join.MAX_N
    threads_pay_from = 14
    growth = "joining half boards"

    def instruction_sets(self) -> list[str]:
        return instructions.AVAILABLE

    def unit_total(self, puzzle: Puzzle) -> int:
        if puzzle.is_plain:
            return _join.unit_total(puzzle.n)
        return _join.unit_total(puzzle.n, left) if (left := remainder(puzzle)) else 0

    def workers(
        self, puzzle: Puzzle, threads: object, isa: str | None = None
    ) -> list[Worker[_join.Counter]]:
        chosen = instructions.instruction_set(isa)
        lists = room(puzzle.like_n)
        left = None if puzzle.is_plain else remainder(puzzle)
        start = partial(_join.Counter, puzzle.n, chosen, lists, puzzle=left)
        worker = Worker(chosen, start, lists * 115 // 100)  # with its strips
        return [worker] * checked_threads(threads, worker.most_bytes)

    def count_ranges(self, counter: _join.Counter, size: int, units: range) -> list[int]:
        return counter.count_ranges(size, units.start, units.stop)

    def work(self, counter: _join.Counter, n: int, number: int) -> float:
        tops, bottoms = counter.measure(number, 5 if n < 22 else 23 if n < 25 else 61)
        return float((tops * bottoms) ** 0.75 + tops + bottoms)  # pairing, and listing

    def backtracking_seconds(self, puzzle: Puzzle) -> float | None:
        return 7.0 ** (puzzle.n - 20) if puzzle.is_plain else None

    def backtrack(self, puzzle: Puzzle, number: int, stop: Stop) -> int:
        return Unit(puzzle.n, number).count(stop)

    def part_agrees(
        self, counter: _join.Counter, puzzle: Puzzle, number: int, by: Random, stop: Stop
    ) -> bool:
        unit = Unit(puzzle.n, number)
        part = unit.random_part(by)
        return not part or counter.count_part(number, *part) == unit.backtrack(part, stop)
