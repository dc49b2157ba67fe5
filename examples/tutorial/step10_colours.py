"""Count the white queens and the black queens apart, and multiply."""

from collections import Counter
from itertools import combinations

WHITE, BLACK = 0, 1


def placements(rows, columns):
    """Each way to put a queen in these rows, as the columns and the diagonals that it takes."""
    if not rows:
        return [(0, 0)]
    found = []
    for used, diagonals in placements(rows[1:], columns):
        for column in columns:
            own = 1 << rows[0] + column | 1 << 96 + rows[0] - column
            if not used >> column & 1 and not diagonals & own:
                found.append((used | 1 << column, diagonals | own))
    return found


def ways(n, colour, rows):
    """For each set of columns, the ways to put queens in these rows on squares of one colour."""
    even = placements([row for row in rows if row % 2 == 0], range(colour, n, 2))
    odd = placements([row for row in rows if row % 2 == 1], range(1 - colour, n, 2))
    return Counter(a | b for a, these in even for b, those in odd if not these & those)


def count(n):
    total, every = 0, (1 << n) - 1
    for queens in range(n % 2, n + 1, 2):  # the black queens are always an even number
        for rows in combinations(range(n), queens):
            white = ways(n, WHITE, rows)
            black = ways(n, BLACK, [row for row in range(n) if row not in rows]) if white else {}
            total += sum(white[columns] * black[every ^ columns] for columns in white)
    return total
