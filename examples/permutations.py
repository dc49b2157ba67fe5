"""N-queens by trying every order of the columns. To see where that leads:

recurlab queens reasonable --solver examples/permutations.py
"""

from itertools import permutations


def count(n):
    return sum(
        len({row + column for row, column in enumerate(board)}) == n
        and len({row - column for row, column in enumerate(board)}) == n
        for board in permutations(range(n))
    )
