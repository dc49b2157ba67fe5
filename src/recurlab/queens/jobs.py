"""Each native count as a job: numbered units that share nothing, and add up to the answer."""

import os
from array import array
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from recurlab._arguments import one_of
from recurlab.queens import _bitboard, _complete, _join
from recurlab.queens.puzzle import QUICK_ROWS, Allowed, branches, open_rows

Stop: TypeAlias = "array[int]"
"""A flag that the kernels poll. Set stop[0], and they raise InterruptedError."""

Counter: TypeAlias = Callable[[int, int], int]
"""Adds up the units from the first number to just before the second. It serves one thread."""

_ENOUGH_UNITS = 256
T = TypeVar("T")


class Job(NamedTuple, Generic[T]):
    units: int
    new_counter: Callable[[Stop], Callable[[int, int], T]]


def new_stop() -> Stop:
    return array("i", [0])


def instruction_set() -> str:
    """The one that RECURLAB_ISA names, or else the fastest that this CPU runs."""
    available = _join.instruction_sets()
    wanted = os.environ.get("RECURLAB_ISA", "").lower() or available[-1]
    return one_of("on this CPU, RECURLAB_ISA", wanted, available)


def join_job(n: int) -> Job[int]:
    isa = instruction_set()
    return Job(_join.unit_total(n), lambda stop: _join.Counter(n, isa, stop).count)


def bitboard_job(n: int) -> Job[int]:
    return Job(_bitboard.unit_total(n), lambda stop: _bitboard.Counter(n, stop).count)


def puzzle_job(allowed: Allowed) -> Job[int]:
    """The units are boards with a few more queens, put in the rows that have fewest choices."""
    boards = [allowed] if all(allowed) else []
    while 0 < len(boards) < _ENOUGH_UNITS and all(len(open_rows(each)) > 9 for each in boards):
        boards = [after for board in boards for after in _tightest_branches(board)]

    def count(board: Allowed, stop: Stop) -> int:
        kernel = _bitboard if len(open_rows(board)) <= QUICK_ROWS else _complete
        return int(kernel.count_allowed(board, stop))

    def new_counter(stop: Stop) -> Counter:
        return lambda first, end: sum(count(board, stop) for board in boards[first:end])

    return Job(len(boards), new_counter)


def _tightest_branches(board: Allowed) -> list[Allowed]:
    row = min(open_rows(board), key=lambda row: board[row].bit_count())
    return [after for after in branches(board, row) if all(after)]
