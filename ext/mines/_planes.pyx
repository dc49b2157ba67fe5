"""Whole-board work on bit planes. src/recurlab/mines/planes.py describes their layout."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from words cimport bit, bit_count, lowest_bit, lowest_index, random_below


cdef enum:
    MAX_RUNS = 16384 // 2  # in one row


cdef inline uint64_t near(const uint64_t[:, ::1] plane, int row, int word) noexcept nogil:
    """A word of the plane, grown by a cell in all eight directions."""
    cdef uint64_t before = 0, here = 0, after = 0
    cdef int other
    for other in range(row - 1, row + 2):
        before |= plane[other, word - 1]
        here |= plane[other, word]
        after |= plane[other, word + 1]
    return before >> 63 | here << 1 | here | here >> 1 | after << 63


def find_blanks(const uint64_t[:, ::1] mines, const uint64_t[::1] inside, uint64_t[:, ::1] blank):
    cdef int row, word
    for row in range(1, mines.shape[0] - 1):
        for word in range(1, mines.shape[1] - 1):
            blank[row, word] = inside[word] & ~near(mines, row, word)


# ---- Laying mines. Seeded boards depend on every step here: never change what it draws. ----

cdef bytearray random_subset(uint64_t size, uint64_t members, uint64_t seed):
    """Floyd's algorithm: a uniform subset, as bits, with one draw a member."""
    cdef bytearray subset = bytearray(size // 8 + 1)
    cdef uint8_t *bits = subset
    cdef uint64_t last, drawn
    for last in range(size - members, size):
        drawn = random_below(&seed, last + 1)
        if bits[drawn >> 3] >> (drawn & 7) & 1:
            drawn = last
        bits[drawn >> 3] |= 1 << (drawn & 7)
        if last & 0xfffff == 0:
            PyErr_CheckSignals()
    return subset


def scatter(
    uint64_t[:, ::1] mines, const uint64_t[:, ::1] free, uint64_t room, uint64_t n, uint64_t seed
):
    """Mine n of the `room` free cells. Past half of them, it is quicker to draw the others."""
    cdef uint64_t inverted = 2 * n > room, rank = 0, cells, chosen
    cdef bytearray subset = random_subset(room, room - n if inverted else n, seed)
    cdef const uint8_t *bits = subset
    cdef int row, word
    for row in range(free.shape[0]):
        for word in range(free.shape[1]):
            cells, chosen = free[row, word], 0
            while cells:
                chosen |= lowest_bit(cells) * ((bits[rank >> 3] >> (rank & 7) & 1) ^ inverted)
                cells &= cells - 1
                rank += 1
            mines[row, word] |= chosen


# ---- 3BV: a click for each region of blanks, and one for each safe cell that no blank touches.
#
#     row above    ###..##....#      Each run of blanks begins as a region of its own. Where it
#     this row     ...##....#..      touches a run above, of another region, two become one.

cdef int list_runs(const uint64_t[:, ::1] blank, int row, int *edges) noexcept nogil:
    """Write where each run starts, then where it has ended, and return how many there are."""
    cdef int found = 0, word
    cdef uint64_t changes
    for word in range(1, blank.shape[1]):
        changes = blank[row, word] ^ (blank[row, word] << 1 | blank[row, word - 1] >> 63)
        while changes:
            edges[found] = 64 * word + lowest_index(changes)
            found += 1
            changes &= changes - 1
    return found // 2


cdef inline int root(int *parent, int run) noexcept nogil:
    while parent[run] != run:
        parent[run] = parent[parent[run]]
        run = parent[run]
    return run


cdef int count_regions(const uint64_t[:, ::1] blank) noexcept nogil:
    # The runs of two rows. A region's root is its latest run, so older rows can be forgotten.
    cdef int edges[4 * MAX_RUNS]
    cdef int parent[2 * MAX_RUNS]
    cdef int regions = 0, above = 0, here, row, run, first, other
    for row in range(1, blank.shape[0] - 1):
        here = list_runs(blank, row, edges + 2 * above)
        regions += here
        first = 0
        for run in range(above, above + here):
            parent[run] = run
            while first < above and edges[2 * first + 1] < edges[2 * run]:
                first += 1
            other = first
            while other < above and edges[2 * other] <= edges[2 * run + 1]:
                regions -= root(parent, other) != run
                parent[root(parent, other)] = run
                other += 1
        for run in range(here):
            parent[run] = parent[above + run] - above
            edges[2 * run] = edges[2 * (above + run)]
            edges[2 * run + 1] = edges[2 * (above + run) + 1]
        above = here
    return regions


def three_bv(
    const uint64_t[:, ::1] mines, const uint64_t[::1] inside, const uint64_t[:, ::1] blank
):
    cdef int clicks = count_regions(blank), row, word
    for row in range(1, mines.shape[0] - 1):
        for word in range(1, mines.shape[1] - 1):
            clicks += bit_count(inside[word] & ~mines[row, word] & ~near(blank, row, word))
    return clicks


# ---- The uncover, for a board too small to be worth numba's start. flood.py explains its terms.

def uncover(
    uint64_t[:, ::1] covered,
    const uint64_t[:, ::1] blank,
    uint64_t[:, ::1] seeds,
    uint32_t[::1] stack,
    int row,
    int column,
):
    """The cell must be covered and blank."""
    cdef uint64_t *cover = &covered[0, 0]
    cdef uint64_t *waiting = &seeds[0, 0]
    cdef const uint64_t *blanks = &blank[0, 0]
    cdef uint64_t here, cells
    cdef uint64_t reached[3]
    cdef int stride = covered.shape[1], word = (row + 1) * stride + column // 64 + 1
    cdef int total = 1, height = 1, down, across, other
    stack[0], waiting[word] = word, bit(column % 64)
    cover[word] ^= waiting[word]
    while height:
        height -= 1
        word = stack[height]
        here, waiting[word] = waiting[word], 0
        reached = [here << 63, here << 1 | here | here >> 1, here >> 63]
        for down in range(-1, 2):
            for across in range(-1, 2):
                other = word + down * stride + across
                cells = reached[across + 1] & cover[other]
                if cells:
                    cover[other] ^= cells
                    total += bit_count(cells)
                    if cells & blanks[other] and not waiting[other]:
                        stack[height] = other
                        height += 1
                    waiting[other] |= cells & blanks[other]
    return total
