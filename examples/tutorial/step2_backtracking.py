"""Check each queen as she is placed, and give a board up at its first clash."""


def count(n, placed=()):
    if len(placed) == n:
        return 1
    return sum(count(n, (*placed, column)) for column in range(n) if is_safe(placed, column))


def is_safe(placed, column):
    row = len(placed)
    return all(abs(column - c) not in (0, row - r) for r, c in enumerate(placed))
