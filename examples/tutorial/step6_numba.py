"""The same search, compiled to machine code by one line."""

import numba
import step5_mirror


def count(n):
    return step5_mirror.count(n, fill)


@numba.njit("int64(int64, int64, int64)")
def fill(free, left, right):
    if not free:
        return 1
    total, safe = 0, free & ~(left | right)
    while safe:
        queen = safe & -safe  # its lowest bit
        safe ^= queen
        total += fill(free ^ queen, (left | queen) >> 1, (right | queen) << 1)
    return total
