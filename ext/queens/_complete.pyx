"""Complete a board with blocked squares, always filling the row or column with fewest choices."""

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
    unsigned char rows[MAX_N]
    uint64_t squares[MAX_N]


cdef struct Search:
    int columns[MAX_N]
    bint count_all, shuffled
    uint64_t found, nodes, random
    const volatile int *stop


cdef inline bint place(const Board *board, int index, int column, Board *after) noexcept nogil:
    """Put a queen in the board's index-th open row. False if that leaves a row no square."""
    cdef uint64_t queen = bit(column), squares
    cdef int other, distance
    after.size = 0
    after.free_columns = board.free_columns ^ queen
    for other in range(board.size):
        distance = abs(board.rows[other] - board.rows[index])
        squares = board.squares[other] & ~(queen | queen << distance | queen >> distance)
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
        search.columns[board.rows[index]] = column
        if place(board, index, column, &after) and fill(search, &after):
            return 1
    return 0


cdef run(Search *search, allowed):
    cdef Board board
    board.size = len(allowed)
    board.free_columns = low_bits(board.size)
    for row, squares in enumerate(allowed):
        board.rows[row], board.squares[row] = row, squares
    search.found = search.nodes = 0
    with nogil:
        fill(search, &board)


def first(allowed, seed=None):
    cdef Search search
    search.count_all, search.stop = False, NULL
    search.shuffled, search.random = seed is not None, seed or 0
    run(&search, allowed)
    return tuple([search.columns[row] for row in range(len(allowed))]) if search.found else None


def count_allowed(allowed, int[::1] stop):
    cdef Search search
    search.count_all, search.shuffled, search.stop = True, False, &stop[0]
    run(&search, allowed)
    return search.found
