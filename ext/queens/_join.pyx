"""Python's view of the half-board join in join/."""

from libc.stdint cimport uint32_t, uint64_t

from array import array


cdef extern from "join.h" nogil:
    """
    #ifdef __clang__
    #define COMPILER_NAME "clang " __clang_version__
    #else
    #define COMPILER_NAME "gcc " __VERSION__
    #endif
    """
    const char *COMPILER_NAME
    enum: JOIN_MAX_N, JOIN_UNIT_SCHEME
    ctypedef enum JoinStatus: JOIN_OK, JOIN_STOPPED, JOIN_NO_MEMORY
    ctypedef struct Join
    ctypedef struct JoinPuzzle:
        uint32_t columns
        uint32_t open[JOIN_MAX_N]
    Join *join_new(int n, const JoinPuzzle *puzzle, int isa, size_t room, const int *stop)
    void join_free(Join *join)
    JoinStatus join_status(const Join *join)
    uint32_t join_unit_total(int n, const JoinPuzzle *puzzle)
    void join_measure_unit(Join *join, uint32_t number, int stride, uint64_t *sizes)
    uint64_t join_count_unit(Join *join, uint32_t number)
    void join_unit_columns(int n, uint32_t number, uint32_t *top, uint32_t *bottom)
    uint64_t join_count_part(Join *join, uint32_t number, int top_word, int bottom_word)


cdef extern from "../cpu.h":
    const char *isa_name(int isa)


MAX_N = JOIN_MAX_N
UNIT_SCHEME = JOIN_UNIT_SCHEME
COMPILER = " ".join(COMPILER_NAME.decode().split()[:2])


# Asked once, since a virtual machine is slow to answer.
cdef list names = []
while isa_name(len(names)):
    names.append(isa_name(len(names)).decode())


def instruction_sets():
    return names.copy()


cdef const JoinPuzzle *filled_in(JoinPuzzle *out, puzzle) except? NULL:
    if puzzle is None:
        return NULL
    out.columns, rows, _ = puzzle
    for row in range(JOIN_MAX_N):
        out.open[row] = rows[row] if row < len(rows) else 0
    return out


def unit_total(int n, puzzle=None):
    cdef JoinPuzzle space
    return join_unit_total(n, filled_in(&space, puzzle))


def unit_columns(int n, uint32_t number):
    cdef uint32_t top, bottom
    join_unit_columns(n, number, &top, &bottom)
    return top, bottom


cdef class Counter:
    cdef Join *join
    cdef int n
    cdef int[::1] stop

    def __cinit__(self, int n, str isa, size_t room, int[::1] stop, puzzle=None):
        cdef JoinPuzzle space
        self.n, self.stop = n, stop
        self.join = join_new(n, filled_in(&space, puzzle), names.index(isa), room, &stop[0])
        if not self.join:
            raise MemoryError(f"a unit of N = {n} does not fit in memory; try fewer threads")

    def __dealloc__(self):
        join_free(self.join)

    cdef finished(self, total):
        if join_status(self.join) == JOIN_NO_MEMORY:
            raise MemoryError(f"a unit of N = {self.n} does not fit in memory; try fewer threads")
        if join_status(self.join) == JOIN_STOPPED:
            raise InterruptedError("the count was stopped")
        return total

    def count(self, uint32_t first, uint32_t end):
        cdef uint64_t total = 0
        with nogil:
            while first < end and join_status(self.join) == JOIN_OK:
                total += join_count_unit(self.join, first)
                first += 1
        return self.finished(total)

    def count_ranges(self, uint32_t size, uint32_t first, uint32_t end):
        sums = array("Q", bytes(8 * ((end - first + size - 1) // size)))
        cdef unsigned long long[::1] sum_of = sums
        cdef uint32_t number = first
        with nogil:
            while number < end and join_status(self.join) == JOIN_OK:
                sum_of[(number - first) // size] += join_count_unit(self.join, number)
                number += 1
        return self.finished(sums.tolist())

    def count_part(self, uint32_t number, int top_word, int bottom_word):
        cdef uint64_t total
        with nogil:
            total = join_count_part(self.join, number, top_word, bottom_word)
        return self.finished(total)

    def measure(self, uint32_t number, int stride):
        cdef uint64_t sizes[2]
        with nogil:
            join_measure_unit(self.join, number, stride, sizes)
        return self.finished((sizes[0], sizes[1]))
