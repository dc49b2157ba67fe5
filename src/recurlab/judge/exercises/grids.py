"""What the exercises on grids share."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from recurlab.checks.arguments import Square


def numbered(rows: Iterable[Iterable[str]]) -> str:
    """A grid, with its rows and columns numbered from 0 as they are in the code."""
    grid = [list(row) for row in rows]
    lines = [["", *map(str, range(len(grid[0])))], *([str(i), *row] for i, row in enumerate(grid))]
    return "\n".join("".join(cell.rjust(3) for cell in line)[1:] for line in lines)


def without_an_edge(
    rows: int, columns: int
) -> Iterator[tuple[int, int, Square, Callable[[Square], Square | None]]]:
    """Grids a row or a column smaller: the size, how far squares shift, and where each goes."""
    for fewer_rows, fewer_columns in (1, 0), (0, 1):
        size = rows - fewer_rows, columns - fewer_columns
        if 0 not in size:
            for shift in (0, 0), (fewer_rows, fewer_columns):
                yield *size, shift, partial(_moved, size, shift)


def _moved(size: tuple[int, int], shift: Square, square: Square) -> Square | None:
    row, column = square[0] - shift[0], square[1] - shift[1]
    return (row, column) if 0 <= row < size[0] and 0 <= column < size[1] else None
