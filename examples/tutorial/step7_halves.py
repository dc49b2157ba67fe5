"""Search only the top half, and count the bottoms that fit it. No solution is ever visited."""

from collections import defaultdict

import step5_mirror


def count(n):
    bottoms = {columns: on_their_side(keys, n) for columns, keys in bottom_halves(n).items()}

    def fill(free, left, right):
        if free.bit_count() == n // 2:
            return partners(key(left, right, n), *bottoms[free]) if free in bottoms else 0
        total, safe = 0, free & ~(left | right)
        while safe:
            queen = safe & -safe
            safe ^= queen
            total += fill(free ^ queen, (left | queen) >> 1, (right | queen) << 1)
        return total

    return step5_mirror.count(n, fill)


def key(left, right, n):
    """A bit for each diagonal that crosses the cut. Halves fit if their keys share none."""
    inside = (1 << n - 1) - 1
    return (left & inside) << n | right >> 1 & inside


def bottom_halves(n):
    """The key of each way to fill the last n // 2 rows, filed under the columns that it uses."""
    found, every = defaultdict(list), (1 << n) - 1

    def fill(rows, free, left, right):
        if not rows:  # It was filled upwards, so its lefts meet a top's rights.
            found[every ^ free].append(key(right >> 1, left << 1, n))
        safe = free & ~(left | right) if rows else 0
        while safe:
            queen = safe & -safe
            safe ^= queen
            fill(rows - 1, free ^ queen, (left | queen) >> 1, (right | queen) << 1)

    fill(n // 2, every, 0, 0)
    return found


def on_their_side(keys, n):
    """For each diagonal, an integer with a bit for each bottom that holds it."""
    digits = "".join(f"{key:0{2 * n}b}" for key in keys)
    return [int(digits[place :: 2 * n], 2) for place in reversed(range(2 * n))], len(keys)


def partners(top, holders, bottoms):
    clashing = 0
    while top:
        diagonal = top.bit_length() - 1
        top ^= 1 << diagonal
        clashing |= holders[diagonal]  # all the bottoms at once
    return bottoms - clashing.bit_count()
