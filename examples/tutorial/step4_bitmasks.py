"""Keep each set in the bits of an integer, so that one operation tests a whole row."""


def count(n):
    return fill((1 << n) - 1, 0, 0)


def fill(free, left, right):
    """`free` has the columns with no queen. `left` and `right` have the squares of this row that
    a diagonal attacks."""
    if not free:
        return 1
    total, safe = 0, free & ~(left | right)
    while safe:
        queen = safe & -safe  # its lowest bit
        safe ^= queen
        total += fill(free ^ queen, (left | queen) >> 1, (right | queen) << 1)
    return total
