"""Minesweeper as it is defined."""

from collections.abc import Collection, Container, Mapping
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from recurlab.checks.arguments import Square


class Field(NamedTuple):
    rows: int
    columns: int
    mines: Container[Square]
    visible: Container[Square] = ()
    flagged: Container[Square] = ()


def neighbours(field: Field, square: Square) -> list[Square]:
    row, column = square
    rows = range(max(row - 1, 0), min(row + 2, field.rows))
    columns = range(max(column - 1, 0), min(column + 2, field.columns))
    return [other for other in product(rows, columns) if other != square]


def mines_beside(field: Field, square: Square) -> int:
    return sum(other in field.mines for other in neighbours(field, square))


def uncover(field: Field, square: Square, revealed: dict[Square, None]) -> int:
    """Return how many cells a click reveals, and add them to `revealed` as they appear."""
    if square in revealed or square in field.visible or square in field.flagged:
        return 0
    revealed[square] = None
    if square in field.mines or mines_beside(field, square):
        return 1
    total = 1
    for other in neighbours(field, square):  # sum() here would overflow the C stack
        total += uncover(field, other, revealed)
    return total


def three_bv(field: Field) -> int:
    """Click the blank cells first, since they open their neighbours too, and count the clicks."""
    safe = (s for s in product(range(field.rows), range(field.columns)) if s not in field.mines)
    revealed: dict[Square, None] = {}
    blanks_first = sorted(safe, key=lambda square: mines_beside(field, square))
    return sum(uncover(field, square, revealed) > 0 for square in blanks_first)


def probabilities(
    rows: int,
    columns: int,
    numbers: Mapping[Square, int],
    total_mines: int,
    known_mines: Collection[Square] = (),
) -> dict[Square, Fraction] | None:
    """Try every layout. A cell's chance is its share of those that fit the numbers, if any do."""
    hidden = [square for square in product(range(rows), range(columns)) if square not in numbers]
    fitting = [
        mines
        for mines in combinations(hidden, total_mines)
        if set(mines).issuperset(known_mines)
        and all(mines_beside(Field(rows, columns, mines), s) == numbers[s] for s in numbers)
    ]
    if not fitting:
        return None
    return {s: Fraction(sum(s in mines for mines in fitting), len(fitting)) for s in hidden}
