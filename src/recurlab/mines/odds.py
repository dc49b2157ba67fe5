"""The chance of a mine in each cell."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recurlab.checks.arguments import Whole, whole_number
from recurlab.checks.grids import whole_number_grid
from recurlab.mines import _odds

MAX_SIDE = 4096


def probabilities(view: ArrayLike, total_mines: Whole) -> NDArray[np.float64]:
    """The exact chance of a mine in each cell, when every layout that fits is equally likely.

    `view` holds 0 to 8, and -1 where hidden. A cell that is safe or visible gets exactly 0, and
    a certain mine exactly 1. Raises ImpossibleError when no layout fits, and LimitError when
    the position is too hard to solve exactly.

    >>> probabilities([[-1, 1, -1]], 1).tolist()
    [[0.5, 0.0, 0.5]]
    """
    cells = whole_number_grid("view", view, -1, 8, MAX_SIDE)
    total_mines = whole_number("total_mines", total_mines, 0, cells.size)
    return _odds.probabilities(np.ascontiguousarray(cells, np.int8), total_mines)
