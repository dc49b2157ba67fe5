"""Solutions that need no search: one for each n, and the images of any other."""

from collections.abc import Iterator
from typing import TypeAlias

Solution: TypeAlias = tuple[int, ...]
"""The column of each row's queen, from the top row down."""


def staircase(n: int) -> Solution:
    """Two flights of knight's moves: the odd columns, then the even ones.

    . Q . . . .     Where n leaves 2 or 3 on division by 6, the flights would share
    . . . Q . .     diagonals, and a few queens move to the ends to shift them apart.
    . . . . . Q
    Q . . . . .
    . . Q . . .
    . . . . Q .
    """
    if n % 6 == 2:
        return (*range(1, n, 2), 2, 0, *range(6, n, 2), 4)
    if n % 6 == 3:
        return (*range(3, n, 2), 1, *range(4, n, 2), 0, 2)
    return (*range(1, n, 2), *range(0, n, 2))


def images(columns: Solution) -> Iterator[Solution]:
    """The four turns of a solution, each with its reflection."""
    for _ in range(4):
        columns = tuple(sorted(range(len(columns)), key=columns.__getitem__))[::-1]
        yield from (columns, columns[::-1])
