"""Complete a board, always filling the row or column with fewest choices.

It takes up to 64 rows and as many columns, which may be those that are left of a far larger board.
"""

from array import array

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t

from words cimport bit, bit_count, low_bits, lowest_index, random_below


cdef enum:
    MAX_N = 64
    COUNT_DIGITS = 3  # columns with 8 or more choices are too many to be worth telling apart
    NODES_BETWEEN_POLLS = 1 << 16


cdef struct Board:
    # The rows that still lack a queen, and the squares left in each.
    int size
    uint64_t free_columns
    int rows[MAX_N]  # where they lie on the whole board
    uint64_t squares[MAX_N]


cdef struct Search:
    int column_at[MAX_N]  # where each column lies on the whole board
    const uint64_t *bit_at  # for each column of the whole board, and beyond: its bit here, or 0
    int rows[MAX_N]  # that of each column's queen
    bint count_all, shuffled
    uint64_t found, nodes, random
    const volatile int *stop
    void *poll


cdef inline bint place(
    const Search *search, const Board *board, int index, int column, Board *after
) noexcept nogil:
    """Put a queen in the board's index-th open row. False if that leaves a row no square."""
    cdef const uint64_t *beside = search.bit_at + search.column_at[column]
    cdef uint64_t squares
    cdef int row = board.rows[index], other, distance
    after.size = 0
    after.free_columns = board.free_columns ^ beside[0]
    for other in range(board.size):
        distance = board.rows[other] - row
        squares = board.squares[other] & ~(beside[-distance] | beside[0] | beside[distance])
        if not squares and distance:
            return False
        after.rows[after.size] = board.rows[other]
        after.squares[after.size] = squares
        after.size += distance != 0
    return True


cdef inline int scarcest_column(const Board *board, int *column) noexcept nogil:
    """Find the column with fewest squares, and return how many. All columns are counted at once:

        rows      0 1 1 0        digits[0]   0 0 1 1
                  0 1 0 1        digits[1]   0 1 0 0
    """
    cdef uint64_t digits[COUNT_DIGITS]
    cdef uint64_t many = 0, carry, fewest
    cdef int index, digit, count = 0
    for digit in range(COUNT_DIGITS):
        digits[digit] = 0
    for index in range(board.size):
        carry = board.squares[index]
        for digit in range(COUNT_DIGITS):
            digits[digit], carry = digits[digit] ^ carry, digits[digit] & carry
        many |= carry
    fewest = board.free_columns & ~many
    if not fewest:
        return MAX_N + 1
    for digit in reversed(range(COUNT_DIGITS)):
        if fewest & ~digits[digit]:
            fewest &= ~digits[digit]
        else:
            count += 1 << digit
    column[0] = lowest_index(fewest)
    return count


cdef inline int scarcest_row(const Board *board, int *index) noexcept nogil:
    cdef int other, best = (MAX_N + 1) * MAX_N
    for other in range(board.size):
        best = min(best, bit_count(board.squares[other]) * MAX_N + other)
    index[0] = best % MAX_N
    return best // MAX_N


cdef inline int next_choice(Search *search, uint64_t choices) noexcept nogil:
    if search.shuffled:
        for _ in range(random_below(&search.random, bit_count(choices))):
            choices &= choices - 1
    return lowest_index(choices)


cdef int fill(Search *search, const Board *board) except -1 nogil:
    """Place the remaining queens. Returns 1 when the search is over."""
    if board.size == 0:
        search.found += 1
        return not search.count_all
    search.nodes += 1
    if search.nodes % NODES_BETWEEN_POLLS == 0:
        with gil:
            PyErr_CheckSignals()
            if search.stop and search.stop[0]:
                raise InterruptedError("the count was stopped")
            if <object>search.poll:
                (<object>search.poll)()

    cdef Board after
    cdef int index = 0, column = 0, choice
    cdef int in_column = scarcest_column(board, &column)
    cdef bint by_column = in_column <= 1 or in_column < scarcest_row(board, &index)
    cdef uint64_t choices = board.squares[index]
    if by_column:
        choices = 0
        for index in range(board.size):
            choices |= (board.squares[index] >> column & 1) << index
    while choices:
        choice = next_choice(search, choices)
        choices ^= bit(choice)
        if by_column:
            index = choice
        else:
            column = choice
        search.rows[column] = board.rows[index]
        if place(search, board, index, column, &after) and fill(search, &after):
            return 1
    return 0


cdef run(Search *search, allowed, rows, columns):
    cdef Board board
    cdef int reach = max(list(rows) + list(columns), default=0) + 1, index
    cdef unsigned long long[::1] bit_at = array("Q", bytes(8 * 3 * reach))
    board.size = len(allowed)
    search.bit_at = <uint64_t *>&bit_at[reach]
    board.free_columns = low_bits(board.size)
    for index in range(board.size):
        board.rows[index], board.squares[index] = rows[index], allowed[index]
        search.column_at[index] = columns[index]
        bit_at[reach + search.column_at[index]] = bit(index)
    search.found = search.nodes = 0
    with nogil:
        fill(search, &board)


def first(allowed, seed=None, poll=None, rows=None, columns=None):
    cdef Search search
    search.count_all, search.stop, search.poll = False, NULL, <void *>poll
    search.shuffled, search.random = seed is not None, seed or 0
    run(&search, allowed, rows or range(len(allowed)), columns or range(len(allowed)))
    queens = [(search.rows[column], column) for column in range(len(allowed))]
    return tuple([column for _, column in sorted(queens)]) if search.found else None


def count_allowed(allowed, int[::1] stop):
    cdef Search search
    search.count_all, search.shuffled, search.stop = True, False, &stop[0]
    search.poll = <void *>None
    run(&search, allowed, range(len(allowed)), range(len(allowed)))
    return search.found
