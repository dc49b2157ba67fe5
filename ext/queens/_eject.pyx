"""Complete a large board by local search. The queens never clash, but some rows wait for theirs.

A waiting row takes a safe square if it can find one. Otherwise it takes a square that one queen
attacks, and EJECTS her, so that her row waits instead. That wanders until a safe square turns up.

    . Q . .        . . . .  <- waits now
    . . . Q        . . . Q
    . . . .   ->   . Q . .
"""

from array import array

from libc.stdint cimport int64_t, uint64_t

from words cimport random_below


cdef enum:
    EMPTY = -1
    GIVEN = -2
    CLOSED = 9  # as a number of attackers
    TRIES_AT_EMPTY_COLUMNS = 32
    SHAKE_ONE_IN = 200  # moves may eject more than one queen, to get out of a rut


cdef class Search:
    cdef int n, waiting_count, empty_count
    cdef int[::1] column_of, in_column, in_rising, in_falling  # a row's column, and a line's row
    cdef int[::1] columns, waiting, empty, place_in_empty
    cdef const long long[::1] blocked
    cdef uint64_t random

    def __cinit__(self, int n, placed, blocked, rows, columns, uint64_t seed):
        self.n, self.random = n, seed
        self.column_of, self.in_column, self.in_rising, self.in_falling, self.place_in_empty = [
            array("i", [EMPTY]) * (2 * n) for _ in range(5)
        ]
        cdef int row, column
        for row, column in placed:
            self.column_of[row] = column
            self.in_rising[row + column] = self.in_falling[n + row - column] = GIVEN
        places = sorted([<int64_t>n * r + c for r, c in blocked])
        self.blocked = array("q", [*places, <int64_t>n * n])
        self.waiting, self.columns, self.empty = [array("i", x) for x in (rows, columns, columns)]
        self.waiting_count = self.empty_count = len(rows)
        for column in range(self.empty_count):
            self.place_in_empty[self.empty[column]] = column

    def advance(self, int64_t looks):
        """Look at about so many squares. Return the solution, or None so far."""
        with nogil:
            while self.waiting_count and looks > 0:
                looks -= self.move()
        return None if self.waiting_count else tuple(self.column_of.base[: self.n])

    cdef int move(self) noexcept nogil:
        """Find a waiting row a square, and return how many were looked at."""
        cdef int turn = random_below(&self.random, self.waiting_count), row = self.waiting[turn]
        cdef int looks = 0, start, column, attackers, fewest = CLOSED, best = 0
        cdef int size = self.columns.shape[0], enough = 1
        while fewest and looks < min(self.empty_count, TRIES_AT_EMPTY_COLUMNS):
            start = looks
            if self.empty_count > TRIES_AT_EMPTY_COLUMNS:
                start = random_below(&self.random, self.empty_count)
            best, looks = self.empty[start], looks + 1
            fewest = CLOSED if self.attackers(row, best) else 0
        if random_below(&self.random, SHAKE_ONE_IN) == 0:
            enough = 3
        start = random_below(&self.random, size)
        for column in range(start, start + size):
            if fewest <= enough:
                break
            column, looks = self.columns[column % size], looks + 1
            attackers = self.attackers(row, column)
            if attackers < fewest:
                fewest, best = attackers, column
        if fewest < CLOSED:
            self.waiting_count -= 1
            self.waiting[turn] = self.waiting[self.waiting_count]
            self.put(row, best)
        return looks + 1

    cdef inline int attackers(self, int row, int column) noexcept nogil:
        cdef int rising = self.in_rising[row + column]
        cdef int falling = self.in_falling[self.n + row - column]
        if rising == GIVEN or falling == GIVEN or self.is_blocked(<int64_t>self.n * row + column):
            return CLOSED
        return (self.in_column[column] >= 0) + (rising >= 0) + (falling >= 0)

    cdef inline bint is_blocked(self, int64_t square) noexcept nogil:
        cdef Py_ssize_t low = 0, high = self.blocked.shape[0] - 1, middle
        while low < high:
            middle = (low + high) // 2
            if self.blocked[middle] < square:
                low = middle + 1
            else:
                high = middle
        return self.blocked[low] == square

    cdef void put(self, int row, int column) noexcept nogil:
        self.eject(self.in_column[column])
        self.eject(self.in_rising[row + column])
        self.eject(self.in_falling[self.n + row - column])
        self.column_of[row] = column
        self.mark(row, row)
        self.empty_count -= 1
        cdef int place = self.place_in_empty[column], last = self.empty[self.empty_count]
        self.empty[place], self.place_in_empty[last] = last, place

    cdef void eject(self, int row) noexcept nogil:
        if row == EMPTY:
            return
        self.mark(row, EMPTY)
        self.waiting[self.waiting_count], self.empty[self.empty_count] = row, self.column_of[row]
        self.place_in_empty[self.column_of[row]] = self.empty_count
        self.waiting_count += 1
        self.empty_count += 1

    cdef inline void mark(self, int row, int holder) noexcept nogil:
        cdef int column = self.column_of[row]
        self.in_column[column] = self.in_rising[row + column] = holder
        self.in_falling[self.n + row - column] = holder
