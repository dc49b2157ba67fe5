"""The checks that public functions make of arrays of cells, and of many squares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recurlab.checks.arguments import shown, squares_on
from recurlab.errors import LimitError, RecurlabError, WrongTypeError


def whole_number_grid(
    name: str, value: ArrayLike, low: int, high: int, most_side: int
) -> NDArray[Any]:
    for line in [value, *value] if isinstance(value, list | tuple) else [value]:
        if isinstance(line, range) and line[most_side:]:  # NumPy would write it all out
            raise LimitError(f"{name} has {shown(line)}, and the limit is {most_side} a side")
    try:
        cells = np.asarray(value)
    except ValueError:
        raise RecurlabError(f"the rows of {name} must all be the same length") from None
    if cells.dtype.kind not in "biuf" or cells.ndim != 2 or not cells.size:
        raise WrongTypeError(f"{name} must be rows and columns of numbers, got {shown(value)}")
    if max(cells.shape) > most_side:
        rows, columns = cells.shape
        raise LimitError(f"{name} is {rows}×{columns}, and the limit is {most_side} a side")
    if cells.dtype.kind == "f" or cells.min() < low or cells.max() > high:
        wrong = np.argwhere(~np.isin(cells, range(low, high + 1)))
        if len(wrong):
            square = tuple(wrong[0].tolist())
            raise RecurlabError(
                f"{name} must hold whole numbers from {low} to {high}, "
                f"got {cells[square]} at {square}"
            )
    return cells


def cell_mask(name: str, cells: Any, rows: int, columns: int) -> NDArray[np.bool]:
    """From an array of booleans, or from (row, column) pairs."""
    if isinstance(cells, np.ndarray) and cells.dtype == bool and cells.shape == (rows, columns):
        return cells
    mask = np.zeros((rows, columns), bool)
    mask[*square_array(name, cells, rows, columns).T] = True
    return mask


def square_array(name: str, squares: Any, rows: int, columns: int) -> NDArray[np.intp]:
    """A (row, column) pair in each row. A sound array is checked at NumPy's speed."""
    if isinstance(squares, np.ndarray):
        if squares.dtype == bool and squares.shape == (rows, columns):
            return np.argwhere(squares)
        are_pairs = squares.dtype.kind in "iu" and squares.shape[1:] == (2,)
        if are_pairs and ((squares >= 0) & (squares < (rows, columns))).all():
            return np.asarray(squares, np.intp)
    return np.array(squares_on(rows, columns, name, squares), np.intp).reshape(-1, 2)
