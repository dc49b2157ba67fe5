"""How large the search tree is, for forecasts."""

from functools import cache

from recurlab.checks.arguments import size_within

MAX_N = 60
_KEPT = 12_000


def size(n: int) -> float:
    """The calls that backtracking makes."""
    return sum(levels(n))


def half_boards(n: int) -> float:
    """The ways to fill half the rows. Half of an odd board lies between two levels."""
    return float((levels(n)[n // 2] * levels(n)[(n + 1) // 2]) ** 0.5) or 1


@cache
def levels(n: int) -> list[float]:
    """The boards with 0 to n queens, to within a per cent or two.

    It goes down a row at a time. Where the boards are too many, a random few stand for all.
    """
    import numpy as np  # slow to import, and the rest of the package does without

    n = size_within("for a forecast, N", n, 0, MAX_N)
    chance = np.random.default_rng(n)
    found = [1.0]
    columns = left = right = np.zeros(1, np.int64)
    for _ in range(n):
        bits = 1 << np.arange(n, dtype=np.int64)
        board, column = np.nonzero((columns | left | right)[:, None] & bits == 0)
        found.append(found[-1] * len(board) / max(1, len(columns)))
        if len(board) > _KEPT:
            kept = chance.integers(len(board), size=_KEPT)
            board = board[kept]
            column = column[kept]
        queen = bits[column]
        columns = columns[board] | queen
        left = (left[board] | queen) % bits[-1] << 1
        right = (right[board] | queen) >> 1
    return found
