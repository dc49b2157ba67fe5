"""A board with queens already placed and squares blocked, and the masks that kernels take."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple, TypeAlias

from recurlab.checks.arguments import Square, pairs, size_within, squares_on, whole_number

MAX_N = 64

QUICK_ROWS = 16
"""With more open rows than this, a search must look ahead, or a dead end may take hours."""

Allowed: TypeAlias = tuple[int, ...]
"""For each row, a mask of the columns where its queen may stand."""


class Puzzle(NamedTuple):
    n: int
    placed: frozenset[Square] = frozenset()
    blocked: frozenset[Square] = frozenset()

    def __str__(self) -> str:
        squares = f" with {len(self.placed)} placed and {len(self.blocked)} blocked"
        return f"N = {self.n}{'' if self.is_plain else squares}"

    @property
    def is_plain(self) -> bool:
        return not self.placed and not self.blocked

    @property
    def like_n(self) -> int:
        """About how large an empty board is as much work. A puzzle has no symmetry to use."""
        return self.n if self.is_plain else len(open_rows(self.allowed())) + 2

    def has_a_dead_line(self) -> bool:
        """Whether some row or column has no square left, once every forced queen is placed."""
        if self.is_plain:
            return False
        if (left := remainder(self)) is None:
            return True
        return reduce(or_, left.open_squares, 0) != left.columns

    def closed_squares(self) -> frozenset[Square]:
        """To place a queen is to block the rest of its row."""
        return self.blocked | {
            (row, other)
            for row, column in self.placed
            for other in range(self.n)
            if other != column
        }

    @lru_cache(maxsize=1)  # noqa: B019  # it keeps one small tuple alive
    def allowed(self) -> Allowed:
        masks = [(1 << self.n) - 1] * self.n
        for row, column in self.blocked:
            masks[row] &= ~(1 << column)
        allowed = tuple(masks)
        for row, column in self.placed:
            allowed = with_queen(allowed, row, column)
        return allowed


class Remainder(NamedTuple):
    """What is left to do, once every queen that has only one square is on it."""

    columns: int
    """A mask of those that lack a queen."""
    open_squares: Allowed
    """None in a row that has its queen."""
    white: int
    """How many of those queens are on white squares."""


@lru_cache(maxsize=1)
def remainder(puzzle: Puzzle) -> Remainder | None:
    """None if that leaves a row with no square."""
    allowed = puzzle.allowed()
    waiting = set(range(puzzle.n))
    columns = (1 << puzzle.n) - 1
    white = 0
    while all(allowed) and (forced := [row for row in waiting if allowed[row].bit_count() == 1]):
        row, column = forced[0], allowed[forced[0]].bit_length() - 1
        waiting.remove(row)
        columns = columns ^ 1 << column
        white = white + (row + column + 1) % 2
        allowed = with_queen(allowed, row, column)
    open_squares = tuple(mask if row in waiting else 0 for row, mask in enumerate(allowed))
    return Remainder(columns, open_squares, white) if all(allowed) else None


def checked_puzzle(
    n: object, placed: object, blocked: object, *, plain_limit: int, limit: int = MAX_N
) -> Puzzle:
    """There is one limit on n for a plain board, and another for the rest."""
    n = whole_number("n", n)
    placed = list(pairs(n, n, "placed", placed))
    blocked = list(pairs(n, n, "blocked", blocked))
    if not placed and not blocked:
        return Puzzle(size_within("n", n, 0, plain_limit))
    n = size_within("with placed or blocked squares, n", n, 0, limit)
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
