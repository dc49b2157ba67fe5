"""Python's view of the colour split in colours/."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "units.h" nogil:
    enum: EVEN_ROWS, ODD_ROWS, FAMILIES
    ctypedef struct Family:
        int count
        int *line
    ctypedef struct Board:
        Family *family
    ctypedef struct Ranking:
        uint16_t *set
    ctypedef struct Unit:
        const Board *board
        Ranking *ranking
        int *member
    int share_of(const Unit *unit, int even_rows, int family, int rank)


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
    uint64_t colours_count_part(Colours *colours, uint32_t number, const Span *part)
    const Unit *colours_take_part(Colours *colours, uint32_t number, const Span *part, Span *spans)


MAX_N = COLOURS_MAX_N
UNIT_SCHEME = COLOURS_UNIT_SCHEME


cdef fill_spans(Span *spans, part):
    for family in range(FAMILIES):
        spans[family] = Span(part[family].start, part[family].stop)


cdef described(const Unit *unit, const Span *spans, int family):
    cdef const Family *lines = &unit.board.family[family]
    cdef Span span = spans[family], band = spans[EVEN_ROWS]
    cdef int size = span.end - span.first, place, rank, member
    sets, shares = bytearray(2 * size), bytearray((band.end - band.first) * size)
    cdef uint16_t *set_at = <uint16_t *><char *>sets
    cdef uint8_t *share_at = shares
    for place in range(size):
        rank = unit.member[span.first + place] if family == EVEN_ROWS else span.first + place
        set_at[place] = unit.ranking[family].set[rank]
        for member in range(band.end - band.first if family != EVEN_ROWS else 0):
            share_at[member * size + place] = share_of(
                unit, unit.member[band.first + member], family, rank
            )
    return [lines.line[place] for place in range(lines.count)], sets, shares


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
        fill_spans(spans, part)
        with nogil:
            found = colours_count_part(self.colours, number, spans)
        return self.finished(found)

    def describe_part(self, uint32_t number, part):
        cdef Span wanted[4]
        cdef Span spans[4]
        fill_spans(wanted, part)
        cdef const Unit *unit = colours_take_part(self.colours, number, wanted, spans)
        return [described(unit, spans, family) for family in range(FAMILIES)] if unit else []

    def work(self, uint32_t number):
        return colours_unit_work(self.colours, number)
