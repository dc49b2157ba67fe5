"""Give each row its own column in every way there is, and check the diagonals afterwards."""

from itertools import permutations


def count(n):
    return sum(is_solution(columns) for columns in permutations(range(n)))


def is_solution(columns):
    return all(is_safe(columns[:row], column) for row, column in enumerate(columns))


def is_safe(placed, column):
    row = len(placed)
    return all(abs(column - c) not in (0, row - r) for r, c in enumerate(placed))
