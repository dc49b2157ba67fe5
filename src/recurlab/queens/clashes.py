"""Whether queens attack each other. This shares nothing with the solvers, so it can check them."""

from collections.abc import Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any

from recurlab.checks.arguments import Square, Whole, finite, is_array, shown, whole_number
from recurlab.errors import WrongTypeError

if TYPE_CHECKING:
    from numpy.typing import NDArray


def is_solution(columns: "Iterable[Whole] | NDArray[Any]") -> bool:
    """Whether queens in these columns, one a row, are all on the board and all safe.

    Given many boards in an array, as `solution_arrays` yields them, it says whether all are.

    >>> is_solution([1, 3, 0, 2]), is_solution([0, 1, 2, 3])
    (True, False)
    """
    if isinstance(columns, Set | Mapping):
        raise WrongTypeError(f"columns must be in the order of their rows, got {shown(columns)}")
    given: Any = finite("columns", columns, "numbers")
    if is_array(given) and given.dtype.kind in "iu" and given.ndim <= 2:
        return _are_solutions(given)
    queens = [whole_number("a column", column) for column in given]
    n = len(queens)
    return (
        set(queens) == set(range(n))
        and len({row + column for row, column in enumerate(queens)}) == n
        and len({row - column for row, column in enumerate(queens)}) == n
    )


def _are_solutions(boards: "NDArray[Any]") -> bool:
    """The same test at NumPy's speed. Once a board's lines are sorted, two alike lie together."""
    import numpy as np

    n = boards.shape[-1]
    if boards.size and (boards.min() < 0 or boards.max() >= n):
        return False
    rows = np.arange(n, dtype=np.int32)
    columns = boards.astype(np.int32)
    return all(np.diff(np.sort(lines)).all() for lines in (columns, rows + columns, rows - columns))


def first_clash(queens: Iterable[Square]) -> tuple[Square, Square, str] | None:
    """Two queens that attack each other, and the kind of line that they share."""
    rows: dict[int, Square] = {}
    columns: dict[int, Square] = {}
    rising: dict[int, Square] = {}
    falling: dict[int, Square] = {}
    for queen in queens:
        row, column = queen
        for kind, holders, line in (
            ("row", rows, row),
            ("column", columns, column),
            ("diagonal", rising, row + column),
            ("diagonal", falling, row - column),
        ):
            if holders.setdefault(line, queen) != queen:
                return holders[line], queen, kind
    return None
