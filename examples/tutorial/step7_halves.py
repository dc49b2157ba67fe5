"""List the half boards, and count the pairs that fit together. No solution is ever visited."""

from collections import defaultdict


def count(n):
    every = (1 << n) - 1
    tops = halves(n, n // 2)
    bottoms = halves(n, n - n // 2) if n % 2 else tops  # a bottom is a top, upside down
    return sum(pairs(n, keys, bottoms.get(every ^ free, [])) for free, keys in tops.items())


def halves(n, rows):
    """The diagonals of each way to fill so many rows, filed under the columns that it leaves."""
    found = defaultdict(list)

    def fill(rows, free, left, right):
        if not rows:
            found[free].append((left, right))
        safe = free & ~(left | right) if rows else 0
        while safe:
            queen = safe & -safe
            safe ^= queen
            fill(rows - 1, free ^ queen, (left | queen) >> 1, (right | queen) << 1)

    fill(rows, (1 << n) - 1, 0, 0)
    return found


def pairs(n, tops, bottoms):
    """A half's key has a bit for each of its diagonals that crosses the cut."""
    inside = (1 << n - 1) - 1
    top_keys = [left & inside | (right >> 1 & inside) << n for left, right in tops]
    bottom_keys = [right >> 1 & inside | (left & inside) << n for left, right in bottoms]

    # Turn the bottoms on their side: for each diagonal, an integer with a bit for each bottom.
    columns = zip(*(f"{key:0{2 * n}b}" for key in bottom_keys), strict=True)
    holders = [int("".join(bits), 2) for bits in columns][::-1]
    total = 0
    for key in top_keys if bottoms else ():
        clashing = 0
        while key:
            diagonal = key.bit_length() - 1
            key ^= 1 << diagonal
            clashing |= holders[diagonal]  # all the bottoms at once
        total += len(bottoms) - clashing.bit_count()
    return total
