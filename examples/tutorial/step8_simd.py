"""The halves again, in C, with all eight symmetries and 512 bits at a time."""

from recurlab import queens


def count(n):
    return queens.count(n, backend="join", threads=1)
