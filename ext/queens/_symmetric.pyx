"""Count the solutions that a turn of the board leaves unchanged, placing an orbit at a time.

    . a . .     Under quarter turns, the queen at a brings three more with it.
    . . . a     Under half turns it brings only the opposite one.
    a . . .
    . . a .
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t

from words cimport bit, low_bits, lowest_index


cdef struct Lines:
    uint64_t rows, columns, rising, falling  # those that hold a queen


cdef struct Search:
    int n, orbit
    uint64_t nodes


cdef inline uint64_t open_squares(const Lines *taken, int n, int row) noexcept nogil:
    return low_bits(n) & ~(taken.columns | taken.rising >> row | taken.falling >> (n - 1 - row))


cdef inline bint place_orbit(Lines *taken, int n, int orbit, int row, int column) noexcept nogil:
    for _ in range(orbit):
        if taken.rows & bit(row) or not open_squares(taken, n, row) & bit(column):
            return False
        taken.rows |= bit(row)
        taken.columns |= bit(column)
        taken.rising |= bit(column + row)
        taken.falling |= bit(column + n - 1 - row)
        if orbit == 4:
            row, column = column, n - 1 - row
        else:
            row, column = n - 1 - row, n - 1 - column
    return True


cdef long long count_from(Search *search, const Lines *taken) except -1 nogil:
    if taken.rows == low_bits(search.n):
        return 1
    search.nodes += 1
    if search.nodes % (1 << 20) == 0:
        with gil:
            PyErr_CheckSignals()
    cdef int row = lowest_index(~taken.rows)
    cdef uint64_t squares = open_squares(taken, search.n, row)
    cdef long long total = 0
    cdef Lines after
    while squares:
        after = taken[0]
        if place_orbit(&after, search.n, search.orbit, row, lowest_index(squares)):
            total += count_from(search, &after)
        squares &= squares - 1
    return total


def count(int n, int orbit):
    cdef Search search = Search(n, orbit, 0)
    cdef Lines taken = Lines(0, 0, 0, 0)
    cdef long long total
    if n % 2:  # the middle row turns into itself, so its queen is on the centre square
        place_orbit(&taken, n, 1, n // 2, n // 2)
    with nogil:
        total = count_from(&search, &taken)
    return total
