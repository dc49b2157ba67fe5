"""The two engines that backtrack: the reference, and the bitboard."""

import math
from dataclasses import dataclass
from functools import lru_cache, partial

from recurlab.host.cores import checked_threads
from recurlab.queens import _bitboard, _complete, reference
from recurlab.queens.engine.base import Counter, Engine, Stop, Worker
from recurlab.queens.puzzle import MAX_N, QUICK_ROWS, Allowed, Puzzle, branches, open_rows

FEW_ROWS = 9
"""A board with no more open rows than this is counted in microseconds."""

_ENOUGH_UNITS = 256


@dataclass
class _Whole:
    puzzle: Puzzle
    stop: Stop

    def count(self, first: int, end: int) -> int:
        return reference.count(self.puzzle.n, self.puzzle.closed_squares())


class Reference(Engine[Counter]):
    name = "reference"
    method = "recursive Python"
    max_n = 29
    max_puzzle_n = MAX_N
    threads_pay_from = math.inf

    def about(self, threads: int) -> str:
        return super().about(1)

    def unit_total(self, puzzle: Puzzle) -> int:
        return 1

    def workers(
        self, puzzle: Puzzle, threads: object, isa: str | None = None
    ) -> list[Worker[Counter]]:
        return [Worker("python", partial(_Whole, puzzle))]


class _Boards:
    def __init__(self, puzzle: Puzzle, stop: Stop) -> None:
        self._boards = puzzle_boards(puzzle)
        self._stop = stop

    def count(self, first: int, end: int) -> int:
        return sum(map(self._count, self._boards[first:end]))

    def _count(self, board: Allowed) -> int:
        kernel = _bitboard if len(open_rows(board)) <= QUICK_ROWS else _complete
        return int(kernel.count_allowed(board, self._stop))


class Bitboard(Engine[Counter]):
    name = "bitboard"
    method = "backtracking in Cython"
    scheme = 3
    max_n = 29
    max_puzzle_n = MAX_N
    threads_pay_from = 12
    sampled_from = 14

    def unit_total(self, puzzle: Puzzle) -> int:
        return _bitboard.unit_total(puzzle.n) if puzzle.is_plain else len(puzzle_boards(puzzle))

    def workers(
        self, puzzle: Puzzle, threads: object, isa: str | None = None
    ) -> list[Worker[Counter]]:
        def start(stop: Stop) -> Counter:
            return _bitboard.Counter(puzzle.n, stop) if puzzle.is_plain else _Boards(puzzle, stop)

        return [Worker("portable", start)] * checked_threads(threads)


@lru_cache(maxsize=1)  # `auto` makes them to choose, and the bitboard again to count
def puzzle_boards(puzzle: Puzzle) -> list[Allowed]:
    """A puzzle's units: boards with a few more queens, in the rows with fewest choices."""
    boards = [allowed] if all(allowed := puzzle.allowed()) else []
    while 0 < len(boards) < _ENOUGH_UNITS and all(len(open_rows(b)) > FEW_ROWS for b in boards):
        boards = [after for b in boards for after in branches(b, tightest_row(b)) if all(after)]
    return boards


def tightest_row(board: Allowed) -> int:
    return min(open_rows(board), key=lambda row: board[row].bit_count())
