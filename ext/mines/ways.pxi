# Counts of layouts, kept apart by how many mines they use.

@cython.no_gc
cdef class Ways:
    """at[m - low] is the number of layouts with m mines, for m from low to high."""

    cdef int low, high
    cdef Wide *at

    def __cinit__(self):
        self.low, self.high = INT_MAX, -1

    def __dealloc__(self):
        PyMem_Free(self.at)

    cdef inline int size(self) noexcept:
        return self.high - self.low + 1

    cdef inline void cover(self, int low, int high) noexcept:
        self.low, self.high = min(self.low, low), max(self.high, high)

    cdef void allocate(self):
        """Once the range is known. Every count starts at zero."""
        self.at = <Wide *>PyMem_Calloc(self.size(), sizeof(Wide))
        if not self.at:
            raise MemoryError

    cdef void add(self, Ways other, int more_mines, Wide factor) noexcept:
        cdef Wide *at = self.at + (other.low + more_mines - self.low)
        cdef int i
        for i in range(other.size()):
            at[i] = plus(at[i], times(other.at[i], factor))


cdef Ways no_ways(int low, int high):
    cdef Ways ways = Ways.__new__(Ways)
    ways.cover(low, high)
    ways.allocate()
    return ways


cdef Ways together(Ways a, Ways b):
    """The layouts of two independent parts."""
    cdef Ways both = no_ways(a.low + b.low, a.high + b.high)
    cdef int mines
    for mines in range(b.low, b.high + 1):
        both.add(a, mines, b.at[mines - b.low])
        PyErr_CheckSignals()
    return both


cdef Ways outside_of(Ways part, Ways other, Ways outside_both):
    """For each number of mines in `part`, the layouts of everything else."""
    cdef Ways outside = no_ways(part.low, part.high)
    cdef int i, j
    for i in range(part.size()):
        for j in range(other.size()):
            outside.at[i] = plus(outside.at[i], times(other.at[j], outside_both.at[i + j]))
        PyErr_CheckSignals()
    return outside
