"""The exact chance of a mine in each hidden cell.

Frontiers are independent but for the total of mines. So each is enumerated alone, and then
weighted by the layouts of the other frontiers and the sea that make the total up.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.limits cimport INT_MAX
from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memcpy

from math import comb

import numpy as np

from recurlab.errors import ImpossibleError, LimitError


cdef enum:
    MAX_STATES = 500_000
    MAX_COUNTS = 16_000_000  # in all states together
    MAX_SPREAD = 20_000  # between the fewest and the most mines that the frontiers can hold


cdef object too_hard():
    return LimitError(
        f"the position is too hard to solve exactly: the limits are {MAX_STATES:,} partial "
        f"layouts, {MAX_COUNTS:,} counts of them, and {MAX_SPREAD:,} mines in doubt"
    )


cdef inline int poll(long long step) except -1:
    """Let Ctrl-C in, now and then."""
    return PyErr_CheckSignals() if step % 1024 == 0 else 0


include "wide.pxi"
include "ways.pxi"
include "position.pxi"
include "frontier.pxi"


cdef class Part:
    """One frontier, or two parts together."""

    cdef Ways ways
    cdef Frontier frontier
    cdef Part first, second

    cdef void weigh(self, Ways outside, double *chances):
        if self.frontier is not None:
            self.frontier.weigh(outside, chances)
        elif self.first is not None:
            # Weighing a frontier overwrites its ways, so work out both outsides first.
            of_first = outside_of(self.first.ways, self.second.ways, outside)
            of_second = outside_of(self.second.ways, self.first.ways, outside)
            self.first.weigh(of_first, chances)
            self.second.weigh(of_second, chances)


cdef list frontiers(Position position):
    cdef list parts = []
    cdef Effort effort = Effort(0, 0)
    cdef Number number
    cdef Part part
    cdef int spread = 0
    for number in position.numbers():
        if number.groups:
            part = Part()
            part.frontier = Frontier()
            part.ways = part.frontier.enumerate(number, position, &effort)
            parts.append(part)
            spread += part.ways.size() - 1
            if spread > MAX_SPREAD:
                raise too_hard()
    return parts


cdef Part joined(list parts):
    if len(parts) == 1:
        return parts[0]
    cdef Part whole = Part()
    if parts:
        whole.first = joined(parts[: len(parts) // 2])
        whole.second = joined(parts[len(parts) // 2 :])
        whole.ways = together(whole.first.ways, whole.second.ways)
    else:
        whole.ways = no_ways(0, 0)
        whole.ways.at[0] = Wide(1, 0)
    return whole


cdef Ways sea_ways(Ways ashore, int sea, int mines):
    """For each number of mines in the frontiers, C(sea, the rest), up to a common factor."""
    cdef Ways ways = no_ways(ashore.low, ashore.high)
    cdef Wide layouts = Wide(1, 0)
    cdef int used
    for used in range(max(ways.low, mines - sea), min(ways.high, mines) + 1):
        ways.at[used - ways.low] = layouts
        layouts = scaled(layouts, (mines - used) / (sea - (mines - used) + 1.0))
    return ways


cdef double sea_chance(Ways ashore, Ways at_sea, Position position, int total_mines) except -1:
    cdef Wide whole = Wide(0, 0), mined = Wide(0, 0), safe = Wide(0, 0), layouts
    cdef int i, rest, known = position.known_mines
    for i in range(ashore.size()):
        layouts, rest = times(ashore.at[i], at_sea.at[i]), total_mines - known - ashore.low - i
        whole = plus(whole, layouts)
        mined = plus(mined, scaled(layouts, rest))
        safe = plus(safe, scaled(layouts, position.sea - rest))
    if whole.fraction == 0:
        raise ImpossibleError(
            f"no layout of {total_mines:,} mines fits the board: its numbers need at least "
            f"{known + ashore.low:,}, and allow at most {known + ashore.high + position.sea:,}"
        )
    return share(mined, safe)


@cython.wraparound(True)
def probabilities(const int8_t[:, ::1] view, int total_mines):
    cdef Position position = Position(view)
    position.settle()
    cdef Part whole = joined(frontiers(position))
    cdef Ways at_sea = sea_ways(whole.ways, position.sea, total_mines - position.known_mines)
    cdef double in_sea = sea_chance(whole.ways, at_sea, position, total_mines)

    bordered = np.empty(position.size)
    cdef double[::1] chances = bordered
    cdef int cell
    for cell in range(position.size):
        kind = position.cells[cell].kind
        chances[cell] = in_sea if kind == UNKNOWN else kind == MINE
    whole.weigh(at_sea, &chances[0])
    return bordered.reshape(view.shape[0] + 2, position.stride)[1:-1, 1:-1].copy()
