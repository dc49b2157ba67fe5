"""Lay mines so that two rules of logic clear the board.

One number: if it lacks no mines, its unknown cells are safe; if it lacks all, they are mines.
Two numbers: if A lacks as many more than B as it has unknown cells to itself, those cells are
mines, and B's own are safe.

    a ? ? b        A lacks 2 and B lacks 1,
    . A B .        so a is a mine and b is safe.

A pass plays the board by these rules. Where it sticks, it lifts a mine and plays on. The lifted
mines are laid again at random, and a pass that lifts none has proved the board.
Seeded boards depend on every step here: never change what it draws, or the order it works in.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t

import numpy as np

from words cimport bit, bit_count, lowest_index, random_below


cdef enum:
    MARGIN = 2  # so that nothing tests bounds
    # A set of cells near a cell is a mask of 7 rows of 8 bits, with that cell at CENTRE.
    CENTRE = 3 * 8 + 3


cdef enum State:
    OUTSIDE, UNKNOWN, OPEN, KNOWN_MINE


cdef uint64_t NEIGHBOURS = <uint64_t>0x070507 << (CENTRE - 9)
cdef uint64_t WITHIN_TWO = 0x1f1f1b1f1fULL << (CENTRE - 18)


cdef struct Cell:
    uint64_t unknown  # which neighbours
    int8_t lacks  # the mines among them
    uint8_t state, mine, waiting


cdef struct Work:
    uint32_t *cells
    int size


cdef class Field:
    cdef object memory
    cdef Cell *cells
    cdef Work to_try[2]  # with one number, and with two
    cdef int rows, columns, stride, size, safe_left
    cdef int offset[64]

    def __cinit__(self, int rows, int columns):
        self.rows, self.columns, self.stride = rows, columns, columns + 2 * MARGIN
        self.size = (rows + 2 * MARGIN) * self.stride
        self.memory = bytearray(self.size * (sizeof(Cell) + 2 * sizeof(uint32_t)))
        self.cells = <Cell *><char *>self.memory
        self.to_try[0] = Work(<uint32_t *>(self.cells + self.size), 0)
        self.to_try[1] = Work(self.to_try[0].cells + self.size, 0)
        cdef int place
        for place in range(64):
            self.offset[place] = (place // 8 - 3) * self.stride + place % 8 - 3

    cdef inline int at(self, int number) noexcept nogil:
        """Where the cell is kept that comes `number`-th in reading order."""
        return (number // self.columns + MARGIN) * self.stride + number % self.columns + MARGIN

    cdef inline void try_again(self, int cell) noexcept nogil:
        cdef int rule
        if self.cells[cell].state == OPEN and self.cells[cell].unknown:
            for rule in range(2):
                if not self.cells[cell].waiting & 1 << rule:
                    self.to_try[rule].cells[self.to_try[rule].size] = cell
                    self.to_try[rule].size += 1
            self.cells[cell].waiting = 3

    cdef void tell_neighbours(self, int cell, int mines, bint unknown) noexcept nogil:
        cdef uint64_t rest = NEIGHBOURS, place
        cdef Cell *other
        while rest:
            place = lowest_index(rest)
            rest &= rest - 1
            other = &self.cells[cell + self.offset[place]]
            other.lacks += mines
            other.unknown &= ~bit(2 * CENTRE - place)
            other.unknown |= <uint64_t>unknown << (2 * CENTRE - place)
            self.try_again(cell + self.offset[place])

    cdef void settle(self, int centre, uint64_t cells) noexcept nogil:
        """Logic has shown what these cells are: open the safe ones, and mark the mines."""
        cdef int cell
        while cells:
            cell = centre + self.offset[lowest_index(cells)]
            cells &= cells - 1
            self.cells[cell].state = KNOWN_MINE if self.cells[cell].mine else OPEN
            self.safe_left -= not self.cells[cell].mine
            self.tell_neighbours(cell, -self.cells[cell].mine, False)
            self.try_again(cell)

    cdef void one_number(self, int cell) noexcept nogil:
        cdef Cell a = self.cells[cell]
        if a.lacks == 0 or a.lacks == bit_count(a.unknown):
            self.settle(cell, a.unknown)

    cdef void two_numbers(self, int cell) noexcept nogil:
        cdef uint64_t rest = WITHIN_TWO, only_a, only_b
        cdef Cell a = self.cells[cell], b
        cdef int place, more
        while rest and a.unknown:
            place = lowest_index(rest)
            rest &= rest - 1
            b = self.cells[cell + self.offset[place]]
            b.unknown = b.unknown >> (CENTRE - 9) << (place - 9)  # as seen from A
            if b.state != OPEN or not a.unknown & b.unknown or a.unknown == b.unknown:
                continue
            only_a, only_b, more = a.unknown & ~b.unknown, b.unknown & ~a.unknown, a.lacks - b.lacks
            if more == bit_count(only_a) or -more == bit_count(only_b):
                self.settle(cell, only_a | only_b)
                self.try_again(cell)
                return

    cdef void deduce(self) noexcept nogil:
        cdef int rule, cell
        while self.to_try[0].size or self.to_try[1].size:
            rule = self.to_try[0].size == 0
            self.to_try[rule].size -= 1
            cell = self.to_try[rule].cells[self.to_try[rule].size]
            self.cells[cell].waiting ^= 1 << rule
            if rule == 0:
                self.one_number(cell)
            else:
                self.two_numbers(cell)

    cdef bint is_in_the_way(self, int cell) noexcept nogil:
        """An unknown mine beside an open cell, or a known one that walls unknown cells off."""
        cdef uint64_t rest = NEIGHBOURS
        if self.cells[cell].state == KNOWN_MINE:
            return self.cells[cell].unknown != 0
        while rest and self.cells[cell].mine:
            if self.cells[cell + self.offset[lowest_index(rest)]].state == OPEN:
                return True
            rest &= rest - 1
        return False

    cdef void lift(self, int cell) noexcept nogil:
        self.cells[cell].mine = False
        if self.cells[cell].state == UNKNOWN:
            self.safe_left += 1
            self.tell_neighbours(cell, -1, True)
        else:
            self.cells[cell].state = OPEN
            self.try_again(cell)

    cdef void cover(self) noexcept nogil:
        cdef int cell, number
        for cell in range(self.size):
            self.cells[cell] = Cell(0, 0, OUTSIDE, self.cells[cell].mine, 0)
        self.safe_left = 0
        for number in range(self.rows * self.columns):
            cell = self.at(number)
            self.cells[cell].state = UNKNOWN
            self.safe_left += not self.cells[cell].mine
            self.tell_neighbours(cell, self.cells[cell].mine, True)

    cdef int play(self, int start, int search_from) noexcept nogil:
        """Clear the board, and return how many mines had to be lifted."""
        cdef int lifted = 0, cell = search_from
        self.cover()
        self.settle(start, bit(CENTRE))
        self.deduce()
        while self.safe_left:
            while not self.is_in_the_way(cell):
                cell = cell + 1 if cell + 1 < self.size else 0
            self.lift(cell)
            lifted += 1
            self.deduce()
        return lifted


def lay(int rows, int columns, int n, int start, uint32_t[::1] free, uint64_t seed, int passes):
    """The mines, laid among the `free` cells, or None. Cells are numbered in reading order."""
    cdef Field field = Field(rows, columns)
    cdef int loose = n, cell, number
    for _ in range(passes):
        while loose:
            cell = field.at(free[random_below(&seed, free.shape[0])])
            loose -= not field.cells[cell].mine
            field.cells[cell].mine = True
        with nogil:
            loose = field.play(field.at(start), random_below(&seed, field.size))
        if not loose:
            break
        PyErr_CheckSignals()
    else:
        return None
    cdef bytearray mines = bytearray(rows * columns)
    for number in range(rows * columns):
        mines[number] = field.cells[field.at(number)].mine
    return np.frombuffer(mines, bool).reshape(rows, columns)
