"""The chance of a mine in each cell."""

from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recurlab.checks.arguments import Square, Squares, Whole, squares_on, whole_number
from recurlab.checks.grids import whole_number_grid
from recurlab.errors import ImpossibleError, LimitError
from recurlab.mines import _odds

MAX_SIDE = 4096
_KNOWN_MINE = -2


def probabilities(
    view: ArrayLike, total_mines: Whole, *, known_mines: Squares = ()
) -> NDArray[np.float64]:
    """The exact chance of a mine in each cell, when every layout that fits is equally likely.

    `view` holds 0 to 8, and -1 where hidden. A cell that is safe or visible gets exactly 0, and
    a certain mine exactly 1. Raises ImpossibleError when no layout fits, and LimitError when
    the position is too hard to solve exactly. Only layouts with all the `known_mines` count.

    >>> probabilities([[-1, 1, -1]], 1).tolist()
    [[0.5, 0.0, 0.5]]
    >>> probabilities([[-1, 1, -1]], 1, known_mines=[(0, 2)]).tolist()
    [[0.0, 0.0, 1.0]]
    """
    cells = whole_number_grid("view", view, -1, 8, MAX_SIDE)
    total_mines = whole_number("total_mines", total_mines, 0, cells.size)
    known = list(dict.fromkeys(squares_on(len(cells), cells.shape[1], "known_mines", known_mines)))

    def chances(mines: list[Square]) -> NDArray[np.float64]:
        marked = cells.astype(np.int8, order="C")
        for square in mines:
            if marked[square] >= 0:
                raise ImpossibleError(f"square {square} shows a number", square)
            marked[square] = _KNOWN_MINE
        return _odds.probabilities(marked, total_mines)

    def is_impossible(mines: list[Square]) -> bool:
        try:
            chances(mines)
        except (ImpossibleError, LimitError) as error:
            return isinstance(error, ImpossibleError)
        return False

    try:
        return chances(known)
    except ImpossibleError:
        count = bisect_left(range(len(known)), True, key=lambda count: is_impossible(known[:count]))
    if not count:
        return chances([])  # the view itself is impossible, and this says why
    square = known[count - 1]
    beside = "" if is_impossible([square]) else " as well as the known mines before it"
    raise ImpossibleError(f"square {square} cannot be a mine{beside}", square)
