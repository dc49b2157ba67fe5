"""Backtracking on three masks. It checks the other engines, so it shares no code with them.

    . Q . . . .
    . . . . Q .       the masks say what the queens so far attack in the next row:

    . 1 . . 1 .       columns
    . . . 1 . .       left:   diagonals that move a column to the left with each row
    . . . 1 . 1       right:  those that move to the right
    1 . 1 . . .       open = allowed & ~(columns | left | right)
"""

from libc.stdint cimport int8_t, uint64_t

from words cimport bit, low_bits, lowest_bit, lowest_index


cdef enum:
    MAX_N = 64
    STEPS_BETWEEN_POLLS = 1 << 20


cdef struct Row:
    uint64_t open, columns, left, right, number


cdef struct Search:
    # The recursion's stack, made explicit. It holds only rows that have an open square left.
    Row stack[MAX_N + 1]
    uint64_t allowed[MAX_N + 1]  # for each row; nothing below the last
    uint64_t queens[MAX_N]
    uint64_t n


cdef inline Row below(const Search *search, Row row, uint64_t queen) noexcept nogil:
    row.number += 1
    row.columns |= queen
    row.left = (row.left | queen) >> 1
    row.right = (row.right | queen) << 1
    row.open = search.allowed[row.number] & ~(row.columns | row.left | row.right)
    return row


cdef inline Row *step(Search *search, Row *top, bint *solved) noexcept nogil:
    """Try the next square of the row under `top`, and return the new top of the stack.

    Whether a row has squares left is a coin toss that a CPU cannot predict, so there is no
    `if`: both rows are written, and the top moves past each only if it is worth keeping.
    """
    top -= 1
    cdef Row row = top[0]
    cdef uint64_t queen = lowest_bit(row.open)
    cdef Row next_row = below(search, row, queen)
    search.queens[row.number] = queen
    solved[0] = next_row.number == search.n
    top.open = row.open ^ queen
    top += row.open != queen
    top[0] = next_row
    return top + (next_row.open != 0)


cdef Row first_row(Search *search, allowed) except *:
    search.n = len(allowed)
    for number, squares in enumerate(allowed):
        search.allowed[number] = squares
    search.allowed[search.n] = 0
    return Row(search.allowed[0], 0, 0, 0, 0)


cdef uint64_t count_from(Search *search, Row row, const volatile int *stop) noexcept nogil:
    cdef uint64_t total = row.number == search.n
    cdef Row *top = search.stack + (row.open != 0)
    cdef bint solved
    search.stack[0] = row
    while top != search.stack and not stop[0]:
        top = step(search, top, &solved)
        total += solved
    return total


cdef finished(uint64_t total, int[::1] stop):
    if stop[0]:
        raise InterruptedError("the count was stopped")
    return total


def count_allowed(allowed, int[::1] stop):
    cdef Search search
    cdef Row row = first_row(&search, allowed)
    cdef uint64_t total
    with nogil:
        total = count_from(&search, row, &stop[0])
    return finished(total, stop)


# ---- Some of the rows, for one colour's queens. ----

cdef uint64_t fill_rows(
    const Row *row, uint64_t columns, uint64_t left, uint64_t right, const volatile int *stop
) noexcept nogil:
    if row.number == MAX_N:
        return 1
    cdef uint64_t total = 0, queen, gap = min(row[1].number - row.number, 63)
    cdef uint64_t safe = row.open & ~(columns | left | right)
    while safe and not stop[0]:
        queen = lowest_bit(safe)
        safe ^= queen
        total += fill_rows(
            row + 1, columns | queen, (left | queen) >> gap, (right | queen) << gap, stop
        )
    return total


def count_rows(allowed, int[::1] stop):
    cdef Row rows[MAX_N + 1]
    cdef uint64_t total
    for place, (number, squares) in enumerate([*allowed.items(), (MAX_N, 0)]):
        rows[place] = Row(squares, 0, 0, 0, number)
    with nogil:
        total = fill_rows(rows, 0, 0, 0, &stop[0])
    return finished(total, stop)


# ---- The empty board, in units: a unit names a column for each of the first few rows. ----

cdef int fixed_rows(int n) noexcept nogil:
    return min(n, max(1, (n - 6) // 2))


def unit_total(int n):
    """The first queen keeps to the left half, and the mirror gives the rest."""
    cdef object columns = n
    return (columns + 1) // 2 * columns ** <object>(fixed_rows(n) - 1) if n else 1


cdef uint64_t count_unit(Search *search, uint64_t code, const volatile int *stop) noexcept nogil:
    cdef Row row = Row(search.allowed[0], 0, 0, 0, 0)
    cdef uint64_t choices = (search.n + 1) // 2, column, images = 1
    for _ in range(fixed_rows(search.n)):
        column = code % choices
        if not row.open & bit(column):
            return 0
        if row.number == 0 and 2 * column + 1 != search.n:  # the middle column is its own mirror
            images = 2
        row = below(search, row, bit(column))
        code //= choices
        choices = search.n
    return images * count_from(search, row, stop)


cdef class Counter:
    cdef Search search
    cdef int[::1] stop
    cdef uint64_t total, stride

    def __cinit__(self, int n, int[::1] stop):
        from math import gcd

        first_row(&self.search, [low_bits(n)] * n)
        self.stop, self.total = stop, unit_total(n)
        # Units are taken in strides of the golden ratio, so that any run is a fair sample.
        self.stride = <uint64_t>(self.total * 0.6180339887)
        while gcd(self.stride, self.total) != 1:
            self.stride += 1

    def count(self, first, end):
        cdef uint64_t found = 0, left = end - first, code = first * self.stride % self.total
        with nogil:
            while left and not self.stop[0]:
                found += count_unit(&self.search, code, &self.stop[0])
                code = (code + self.stride) % self.total
                left -= 1
        return finished(found, self.stop)


# ---- Listing ----

cdef bint least_of_its_images(const int8_t *columns, int n) noexcept nogil:
    cdef int8_t rows[MAX_N]
    cdef const int8_t *source
    cdef int image, row, column
    for row in range(n):
        rows[columns[row]] = row
    for image in range(1, 8):  # bit 0 mirrors it, bit 1 turns it over, bit 2 transposes it
        source = <const int8_t *>rows if image & 4 else columns
        for row in range(n):
            column = source[n - 1 - row if image & 2 else row]
            if image & 1:
                column = n - 1 - column
            if column < columns[row]:
                return False
            if column > columns[row]:
                break
    return True


cdef class Lister:
    cdef Search search
    cdef int depth
    cdef bint unique

    def __cinit__(self, allowed, bint unique):
        self.search.stack[0] = first_row(&self.search, allowed)
        self.depth = self.search.stack[0].open != 0
        self.unique = unique

    @property
    def done(self):
        return self.depth == 0

    def take(self, int most):
        cdef int n = self.search.n, found = 0, steps = STEPS_BETWEEN_POLLS, row
        cdef bytearray boards = bytearray(most * n)
        cdef int8_t *board = <int8_t *><char *>boards
        cdef Row *top = self.search.stack + self.depth
        cdef bint solved
        with nogil:
            while top != self.search.stack and steps:
                steps -= 1
                top = step(&self.search, top, &solved)
                if solved:
                    for row in range(n):
                        board[row] = lowest_index(self.search.queens[row])
                    if not self.unique or least_of_its_images(board, n):
                        board += n
                        found += 1
                        if found == most:
                            break
        self.depth = top - self.search.stack
        del boards[found * n:]
        return boards
