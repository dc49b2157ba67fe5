"""The judge. It shares nothing with the solvers."""

from collections.abc import Iterable, Mapping, Set

from recurlab.checks.arguments import Square, Whole, items, shown, whole_number
from recurlab.errors import WrongTypeError


def is_solution(columns: Iterable[Whole]) -> bool:
    """Whether queens in these columns, one a row, are all on the board and all safe.

    >>> is_solution([1, 3, 0, 2]), is_solution([0, 1, 2, 3])
    (True, False)
    """
    if isinstance(columns, Set | Mapping):
        raise WrongTypeError(f"columns must be in the order of their rows, got {shown(columns)}")
    queens = [whole_number("a column", column) for column in items("columns", columns, "numbers")]
    n = len(queens)
    return (
        set(queens) == set(range(n))
        and len({row + column for row, column in enumerate(queens)}) == n
        and len({row - column for row, column in enumerate(queens)}) == n
    )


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
