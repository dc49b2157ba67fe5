"""Perfect play as it is defined: the best move leaves the opponent the worst position."""

from collections.abc import Callable
from itertools import product
from typing import TypeAlias

from recurlab.checks.arguments import Square
from recurlab.inarow.grid import DIRECTIONS

Squares: TypeAlias = frozenset[Square]

WIN = 1
DRAW = 0
LOSS = -1


def all_lines(rows: int, columns: int, k: int) -> frozenset[Squares]:
    return frozenset(
        frozenset((row + step * down, column + step * across) for step in range(k))
        for row, column, (down, across) in product(range(rows), range(columns), DIRECTIONS)
        if row + (k - 1) * down < rows and 0 <= column + (k - 1) * across < columns
    )


def negamax(
    lines: frozenset[Squares],
    mine: Squares,
    theirs: Squares,
    empty: Squares,
    poll: Callable[[], object],
) -> int:
    """The value for the side to move. `poll` may raise, to stop the search."""
    poll()
    if any(line <= theirs for line in lines):
        return LOSS
    if not empty:
        return DRAW
    best = LOSS
    for move in empty:
        best = max(best, -negamax(lines, theirs, mine | {move}, empty - {move}, poll))
        if best == WIN:
            break
    return best
