"""A random solution by local search, after Sosic and Gu: place greedily, then swap out clashes.

The queens are a permutation throughout, so only diagonals can clash.
"""

from array import array

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.string cimport memset

from words cimport random_below


cdef enum:
    GREEDY_TRIES = 100     # for a free square in a row, before settling for a clash
    REPAIR_TRIES = 10000   # for a swap that frees a queen, before starting again


cdef struct Board:
    int n
    int *columns
    unsigned char *rising   # queens on each diagonal
    unsigned char *falling
    uint64_t random
    void *poll


cdef inline int attackers(const Board *board, int row, int column) noexcept nogil:
    return board.rising[row + column] + board.falling[board.n + row - column]


cdef inline void add(Board *board, int row, int change) noexcept nogil:
    board.rising[row + board.columns[row]] += change
    board.falling[board.n + row - board.columns[row]] += change


cdef inline bint is_safe(const Board *board, int row) noexcept nogil:
    return attackers(board, row, board.columns[row]) == 2  # itself, once on each diagonal


cdef inline void swap(Board *board, int row, int other) noexcept nogil:
    add(board, row, -1)
    add(board, other, -1)
    board.columns[row], board.columns[other] = board.columns[other], board.columns[row]
    add(board, row, 1)
    add(board, other, 1)


cdef int place_greedily(Board *board) except -1 nogil:
    """Returns the first row whose queen had to clash, or n."""
    cdef int n = board.n, first_clash = n, row, other = 0
    memset(board.rising, 0, 2 * n)
    memset(board.falling, 0, 2 * n)
    for row in range(n):
        for _ in range(GREEDY_TRIES):
            other = row + random_below(&board.random, n - row)
            if not attackers(board, row, board.columns[other]):
                break
        else:
            first_clash = min(first_clash, row)
        board.columns[row], board.columns[other] = board.columns[other], board.columns[row]
        add(board, row, 1)
        if row % 65536 == 65535:
            with gil:
                PyErr_CheckSignals()
                (<object>board.poll)()
    return first_clash


cdef bint repair(Board *board, int row) noexcept nogil:
    """Swap the row's queen with one such that both end up safe, so no new clash is made."""
    cdef int other
    for _ in range(min(REPAIR_TRIES, 4 * board.n)):
        if is_safe(board, row):
            return True
        other = random_below(&board.random, board.n)
        if other != row:
            swap(board, row, other)
            if not (is_safe(board, row) and is_safe(board, other)):
                swap(board, row, other)
    return is_safe(board, row)


def random_solution(int n, uint64_t seed, poll):
    """There must be one: n is 1, or 4 or more."""
    cdef int[::1] columns = array("i", range(n))
    cdef unsigned char[::1] diagonals = bytearray(4 * n)
    cdef Board board = Board(n, &columns[0], &diagonals[0], &diagonals[2 * n], seed, <void *>poll)
    cdef int row = 0
    with nogil:
        while row < n:
            row = place_greedily(&board)
            while row < n and repair(&board, row):
                row += 1
    return tuple(columns.base)
