"""Which engine will count a board soonest. A GPU is used only when it is asked for.

The colour split goes through every state, even on a board where most can have no solution. So it
wins on an open board, and the bitboard wins on a crowded one. Between the two, each is estimated.
"""

import random
from time import perf_counter
from typing import Any

from recurlab.queens import _bitboard
from recurlab.queens.engine.backtracking import FEW_ROWS, puzzle_boards, tightest_row
from recurlab.queens.engine.base import Engine, new_stop
from recurlab.queens.engine.engines import ENGINES, checked_for, limit
from recurlab.queens.puzzle import Allowed, Puzzle, open_rows, with_queen

_COLOURS_WIN_FROM, _WORTH_ESTIMATES_FROM = 10, 14  # open rows
_CROWDED, _OPEN = 0.45, 0.65  # of the squares in those rows and as many columns
_NODE_SECONDS = 4e-8
_STATE_SECONDS = 1.3e-9  # on a board that is crowded enough for the choice to be close
_PROBING_SHARE = 0.05  # of the bitboard's time
_MAX_PROBES = 60


def engine_for(
    puzzle: Puzzle, named: Engine[Any] | None, *, repeatably: bool = False
) -> Engine[Any]:
    """The shards of a count must all choose alike, so for them nothing is timed."""
    if named:
        return checked_for(named, puzzle)
    return ENGINES["colours" if _colours_win(puzzle, repeatably) else "bitboard"]


def _colours_win(puzzle: Puzzle, repeatably: bool) -> bool:
    if puzzle.is_plain:
        return puzzle.n >= _COLOURS_WIN_FROM
    allowed = puzzle.allowed()
    rows = open_rows(allowed)
    if len(rows) < _COLOURS_WIN_FROM or puzzle.n > limit(ENGINES["colours"], puzzle):
        return False
    share = sum(allowed[row].bit_count() for row in rows) / len(rows) ** 2
    if repeatably or not _CROWDED <= share < _OPEN:
        return share >= _CROWDED
    boards = puzzle_boards(puzzle) if len(rows) >= _WORTH_ESTIMATES_FROM else []
    return bool(boards) and _colours_seconds(puzzle) < _bitboard_seconds(boards)


def _colours_seconds(puzzle: Puzzle) -> float:
    colours = ENGINES["colours"]
    if not (units := colours.unit_total(puzzle)):
        return 0
    counter = colours.workers(puzzle, 1)[0].start(new_stop())
    works: list[float] = [counter.work(number) for number in range(min(units, 16))]
    return _STATE_SECONDS * units * sum(works) / len(works)


def _bitboard_seconds(boards: list[Allowed]) -> float:
    chance = random.Random(0)
    started = perf_counter()
    total = 0.0
    probes = 0
    while probes < _MAX_PROBES:
        total += len(boards) * _probe(chance.choice(boards), chance)
        probes += 1
        # A probe costs about as much as the making of ten boards, which is paid already.
        if (
            probes > len(boards) // 40
            and perf_counter() - started > _PROBING_SHARE * total / probes
        ):
            break
    return total / probes


def _probe(board: Allowed, chance: random.Random) -> float:
    """Knuth's estimate: follow one random path, as if each branch were like the one taken."""
    alike = 1
    seconds = 0.0
    while all(board) and len(open_rows(board)) > FEW_ROWS:
        row = tightest_row(board)
        columns = [column for column in range(len(board)) if board[row] >> column & 1]
        alike *= len(columns)
        seconds += alike * _NODE_SECONDS
        board = with_queen(board, row, chance.choice(columns))
    return seconds + alike * _last_rows_seconds(board) if all(board) else seconds


def _last_rows_seconds(board: Allowed) -> float:
    """Less the cost of the call itself, which a board with no first square shows."""
    stop = new_stop()
    barren = (0, *board[1:])
    started = perf_counter()
    _bitboard.count_allowed(barren, stop)
    middle = perf_counter()
    _bitboard.count_allowed(board, stop)
    return max(0.0, perf_counter() - middle - (middle - started))
