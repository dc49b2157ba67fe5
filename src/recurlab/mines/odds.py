"""The chance of a mine in each cell."""

from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recurlab.checks.arguments import Squares, Whole, whole_number
from recurlab.checks.grids import square_array, whole_number_grid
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
    known = square_array("known_mines", known_mines, *cells.shape)

    def chances(mines: NDArray[np.intp]) -> NDArray[np.float64]:
        marked = cells.astype(np.int8, order="C")
        if len(mines):
            _mark(marked, mines)
        return _odds.probabilities(marked, total_mines)

    def is_impossible(mines: NDArray[np.intp]) -> bool:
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
        return chances(known[:0])  # the view itself is impossible, and this says why
    row, column = known[count - 1].tolist()
    is_enough_alone = is_impossible(known[count - 1 : count])
    beside = "" if is_enough_alone else " as well as the known mines before it"
    raise ImpossibleError(f"square {row, column} cannot be a mine{beside}", (row, column))


def _mark(view: NDArray[np.int8], mines: NDArray[np.intp]) -> None:
    if (view[*mines.T] >= 0).any():
        raise ImpossibleError("a known mine shows a number")
    view[*mines.T] = _KNOWN_MINE
