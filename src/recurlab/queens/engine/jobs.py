"""Each native count as a job: numbered units that share nothing, and add up to the answer."""

import os
from array import array
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from recurlab._arguments import one_of
from recurlab.queens import _bitboard, _complete, _join
from recurlab.queens.puzzle import QUICK_ROWS, Allowed, branches, open_rows, with_queen

Stop: TypeAlias = "array[int]"
"""A flag that the kernels poll. Set stop[0], and they raise InterruptedError."""

Counter: TypeAlias = Callable[[int, int], int]
"""Adds up the units from the first number to just before the second. It serves one thread."""

MAX_N, UNIT_SCHEME, COMPILER = _join.MAX_N, _join.UNIT_SCHEME, _join.COMPILER
Join: TypeAlias = _join.Counter
instruction_sets, unit_total = _join.instruction_sets, _join.unit_total

FEW_ROWS = 9
"""A board with no more open rows than this is counted in microseconds."""

_ENOUGH_UNITS = 256
_MAX_ROOM = 800e6
T = TypeVar("T")


class Job(NamedTuple, Generic[T]):
    units: int
    new_counter: Callable[[Stop], Callable[[int, int], T]]


def new_stop() -> Stop:
    return array("i", [0])


def instruction_set(wanted: str | None = None) -> str:
    """By default the one that RECURLAB_ISA names, or else the fastest that this CPU runs."""
    available = _join.instruction_sets()
    if wanted is not None:
        return one_of("on this CPU, isa", wanted, available)
    wanted = os.environ.get("RECURLAB_ISA", "").lower() or available[-1]
    return one_of("on this CPU, RECURLAB_ISA", wanted, available)


def room(n: int) -> int:
    """The bytes for one thread's lists. Up to N = 25 nearly every unit fits them whole."""
    return int(min(2e6 * 2.3 ** max(0, n - 18), _MAX_ROOM))


def thread_bytes(n: int) -> int:
    """The most that one thread of the join takes: its room, and its strips."""
    return room(n) * 115 // 100


def new_join(n: int, isa: str, stop: Stop) -> _join.Counter:
    return _join.Counter(n, isa, room(n), stop)


def join_job(n: int, isa: str | None = None) -> Job[int]:
    chosen = instruction_set(isa)
    return Job(_join.unit_total(n), lambda stop: new_join(n, chosen, stop).count)


def join_puzzle_job(allowed: Allowed, isa: str | None = None) -> Job[int]:
    """A row with one square is as good as a placed queen, and takes no part in the halves."""
    n, chosen = len(allowed), instruction_set(isa)
    columns, waiting = (1 << n) - 1, set(range(n))
    while all(allowed) and (forced := [row for row in waiting if allowed[row].bit_count() == 1]):
        row = forced[0]
        waiting.remove(row)
        columns ^= allowed[row]
        allowed = with_queen(allowed, row, allowed[row].bit_length() - 1)
    if not all(allowed):
        return bitboard_puzzle_job([])
    puzzle = columns, [allowed[row] if row in waiting else 0 for row in range(n)]
    bytes_ = room(len(waiting) + 2)  # with no symmetry, lists are those of a larger board
    return Job(
        _join.unit_total(n, puzzle),
        lambda stop: _join.Counter(n, chosen, bytes_, stop, puzzle).count,
    )


def bitboard_job(n: int) -> Job[int]:
    return Job(_bitboard.unit_total(n), lambda stop: _bitboard.Counter(n, stop).count)


def bitboard_puzzle_job(boards: list[Allowed]) -> Job[int]:
    def new_counter(stop: Stop) -> Counter:
        return lambda first, end: sum(backtrack(board, stop) for board in boards[first:end])

    return Job(len(boards), new_counter)


def backtrack(board: Allowed, stop: Stop) -> int:
    kernel = _bitboard if len(open_rows(board)) <= QUICK_ROWS else _complete
    return int(kernel.count_allowed(board, stop))


def puzzle_boards(allowed: Allowed) -> list[Allowed]:
    """The bitboard's units: boards with a few more queens, in the rows with fewest choices."""
    boards = [allowed] if all(allowed) else []
    while 0 < len(boards) < _ENOUGH_UNITS and all(len(open_rows(b)) > FEW_ROWS for b in boards):
        boards = [after for b in boards for after in branches(b, tightest_row(b)) if all(after)]
    return boards


def tightest_row(board: Allowed) -> int:
    return min(open_rows(board), key=lambda row: board[row].bit_count())
