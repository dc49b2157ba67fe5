"""N-queens as it is defined: a queen in each row, and no two that attack each other."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from recurlab.checks.arguments import Square


class Call(NamedTuple):
    """One call of the recursion.

    >>> from recurlab import queens
    >>> next(queens.trace(4))
    Call(placed=(), candidates=(0, 1, 2, 3))
    """

    placed: tuple[int, ...]
    """The column of each queen so far, from the top row down."""
    candidates: tuple[int, ...]
    """The columns of the next row where a queen may go."""


def attacks(queen: Square, square: Square) -> bool:
    down = square[0] - queen[0]
    across = square[1] - queen[1]
    return down == 0 or across == 0 or abs(down) == abs(across)


def safe_columns(n: int, placed: tuple[int, ...], blocked: Collection[Square]) -> Iterator[int]:
    for column in range(n):
        square = (len(placed), column)
        if square not in blocked and not any(attacks(queen, square) for queen in enumerate(placed)):
            yield column


def count(n: int, blocked: Collection[Square] = (), placed: tuple[int, ...] = ()) -> int:
    """Count the ways to fill the rows below the queens already placed."""
    if len(placed) == n:
        return 1
    return sum(count(n, blocked, (*placed, column)) for column in safe_columns(n, placed, blocked))


def search(
    n: int, blocked: Collection[Square] = (), placed: tuple[int, ...] = ()
) -> Iterator[Call]:
    """The same recursion, telling of each call as it is made."""
    candidates = tuple(safe_columns(n, placed, blocked))
    yield Call(placed, candidates)
    for column in candidates:
        yield from search(n, blocked, (*placed, column))


def solutions(n: int, blocked: Collection[Square] = ()) -> Iterator[tuple[int, ...]]:
    return (call.placed for call in search(n, blocked) if len(call.placed) == n)
