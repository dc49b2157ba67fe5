"""Remember which lines are taken, and never look at the earlier queens again."""


def count(n):
    return fill(0, free=set(range(n)), rising=set(), falling=set())


def fill(row, free, rising, falling):
    if not free:
        return 1
    total = 0
    for column in free:
        up, down = row + column, row - column  # each is the same all along a diagonal
        if up not in rising and down not in falling:
            total += fill(row + 1, free - {column}, rising | {up}, falling | {down})
    return total
