"""Boards that need no guess."""

from collections.abc import Iterable

import numpy as np

from recurlab.checks.arguments import (
    Whole,
    seed_or_random,
    size_within,
    squares_on,
    whole_number,
)
from recurlab.errors import LimitError
from recurlab.mines import _no_guess
from recurlab.mines.board import Board

MAX_SIDE = 1024
_MAX_PASSES = 50_000
_MAX_CELLS_PLAYED = 50_000_000


def no_guess(
    rows: Whole,
    columns: Whole,
    n: Whole,
    *,
    start: Iterable[Whole] | None = None,
    seed: Whole | None = None,
) -> Board:
    """A covered board of n mines that logic alone clears from `start`, by default the centre.

    The start's neighbours are kept clear too, if there is room. Raises LimitError when no board
    turns up in 50,000 tries, or fewer on boards of over 1,000 cells.

    >>> no_guess(9, 9, 10, seed=1)
    <Board 9×9, mines: 10>
    """
    rows = size_within("rows", rows, 1, MAX_SIDE)
    columns = size_within("columns", columns, 1, MAX_SIDE)
    n = whole_number("n", n, 0, rows * columns - 1)
    seed = seed_or_random(seed)
    start = (rows // 2, columns // 2) if start is None else start
    [(row, column)] = squares_on(rows, columns, "start", [start])

    free = np.ones((rows, columns), bool)
    free[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] = False
    if np.count_nonzero(free) < n:
        free[:] = True
        free[row, column] = False
    passes = min(_MAX_PASSES, _MAX_CELLS_PLAYED // free.size)
    cells = np.flatnonzero(free).astype(np.uint32)
    mines = _no_guess.lay(rows, columns, n, row * columns + column, cells, seed, passes)
    if mines is None:
        raise LimitError(
            f"found no {rows}×{columns} board of {n:,} mines that needs no guess "
            f"in {passes:,} tries, the limit: ask for fewer mines"
        )
    return Board.from_array(mines)
