"""Every solution has a mirror image, so search half the first row."""

from step4_bitmasks import fill


def count(n, fill=fill):
    total, every = 0, (1 << n) - 1
    for column in range((n + 1) // 2):
        queen = 1 << column
        images = 1 if 2 * column + 1 == n else 2  # the middle column is its own image
        total += images * fill(every ^ queen, queen >> 1, queen << 1)
    return total
