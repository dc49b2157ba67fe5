"""A board with queens already placed and squares blocked, and the masks that kernels take."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from recurlab._arguments import Square, items, size_within, squares_on

MAX_N = 64

QUICK_ROWS = 16
"""With more open rows than this, a search must look ahead, or a dead end may take hours."""

Allowed: TypeAlias = tuple[int, ...]
"""For each row, a mask of the columns where its queen may stand."""


class Puzzle(NamedTuple):
    n: int
    placed: frozenset[Square]
    blocked: frozenset[Square]

    @property
    def is_plain(self) -> bool:
        return not self.placed and not self.blocked

    def closed_squares(self) -> frozenset[Square]:
        """To place a queen is to block the rest of its row."""
        return self.blocked | {
            (row, other)
            for row, column in self.placed
            for other in range(self.n)
            if other != column
        }

    def allowed(self) -> Allowed:
        masks = [(1 << self.n) - 1] * self.n
        for row, column in self.blocked:
            masks[row] &= ~(1 << column)
        allowed = tuple(masks)
        for row, column in self.placed:
            allowed = with_queen(allowed, row, column)
        return allowed


def checked_puzzle(
    n: object, placed: object, blocked: object, *, plain_limit: int, limit: int = MAX_N
) -> Puzzle:
    """There is one limit on n for a plain board, and another for the rest."""
    placed = list(items("placed", placed, "(row, column) pairs"))
    blocked = list(items("blocked", blocked, "(row, column) pairs"))
    if placed or blocked:
        n = size_within("with placed or blocked squares, n", n, 0, limit)
    else:
        n = size_within("n", n, 0, plain_limit)
    return Puzzle(
        n,
        frozenset(squares_on(n, n, "placed", placed)),
        frozenset(squares_on(n, n, "blocked", blocked)),
    )


def with_queen(allowed: Allowed, row: int, column: int) -> Allowed:
    queen = 1 << column
    return tuple(
        mask & queen
        if other == row
        else mask & ~(queen | queen << abs(other - row) | queen >> abs(other - row))
        for other, mask in enumerate(allowed)
    )


def open_rows(allowed: Allowed) -> list[int]:
    """The rows that still have a choice to make."""
    return [row for row, mask in enumerate(allowed) if mask.bit_count() > 1]


def branches(allowed: Allowed, row: int) -> Iterator[Allowed]:
    """The boards that each choice in a row leads to, from left to right."""
    for column in range(len(allowed)):
        if allowed[row] >> column & 1:
            yield with_queen(allowed, row, column)
