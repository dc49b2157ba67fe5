"""Python's view of the colour split in colours/."""

from libc.stdint cimport uint32_t, uint64_t


cdef extern from "colours.h" nogil:
    enum: COLOURS_MAX_N, COLOURS_UNIT_SCHEME
    ctypedef enum ColoursStatus: COLOURS_OK, COLOURS_STOPPED, COLOURS_NO_MEMORY
    ctypedef struct Colours
    ctypedef struct ColoursPuzzle:
        uint32_t columns
        uint32_t open[COLOURS_MAX_N]
        int white
    ctypedef struct Span:
        int first, end
    Colours *colours_new(int n, const ColoursPuzzle *puzzle, int isa, size_t room, const int *stop)
    void colours_free(Colours *colours)
    ColoursStatus colours_status(const Colours *colours)
    uint32_t colours_unit_total(const Colours *colours)
    uint64_t colours_count_unit(Colours *colours, uint32_t number)
    double colours_unit_work(Colours *colours, uint32_t number)
    uint64_t colours_count_part(Colours *colours, uint32_t number, const Span *spans)


MAX_N = COLOURS_MAX_N
UNIT_SCHEME = COLOURS_UNIT_SCHEME


cdef class Counter:
    cdef Colours *colours
    cdef int n
    cdef int[::1] stop
    cdef readonly uint32_t units

    def __cinit__(self, int n, int isa, size_t room, int[::1] stop, puzzle=None):
        cdef ColoursPuzzle given
        if puzzle is not None:
            given.columns, rows, given.white = puzzle
            for row in range(n):
                given.open[row] = rows[row]
        self.n, self.stop = n, stop
        self.colours = colours_new(n, NULL if puzzle is None else &given, isa, room, &stop[0])
        self.finished(0)
        self.units = colours_unit_total(self.colours)

    def __dealloc__(self):
        colours_free(self.colours)

    cdef finished(self, total):
        if not self.colours or colours_status(self.colours) == COLOURS_NO_MEMORY:
            raise MemoryError(f"a unit of N = {self.n} does not fit in memory; try fewer threads")
        if colours_status(self.colours) == COLOURS_STOPPED:
            raise InterruptedError("the count was stopped")
        return total

    def count(self, uint32_t first, uint32_t end):
        cdef uint64_t found
        cdef uint32_t number
        cdef object total = 0  # a Python int, which cannot overflow
        for number in range(first, end):
            with nogil:
                found = colours_count_unit(self.colours, number)
            total += self.finished(found)
        return total

    def count_part(self, uint32_t number, part):
        cdef Span spans[4]
        cdef uint64_t found
        for family in range(4):
            spans[family] = Span(part[family].start, part[family].stop)
        with nogil:
            found = colours_count_part(self.colours, number, spans)
        return self.finished(found)

    def work(self, uint32_t number):
        return colours_unit_work(self.colours, number)
