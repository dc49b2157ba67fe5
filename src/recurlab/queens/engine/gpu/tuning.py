"""How each colour is counted. The counts never depend on this, but the speed does.

The numbers here were fitted to times on an H100, for N = 22 to 28.
"""

import math
from typing import Literal, NamedTuple

from recurlab.queens.engine.gpu.quarters import Colour, Quarter
from recurlab.queens.engine.gpu.shapes import LONGEST_TAIL, MOST_SLAB_CELLS, ROW_BITS

_SHEAF = 1024

# In ticks of one of the card's processors. The last two take in the waits that go with them.
_TICKS_TO_TEST = 7  # a placement against a sheaf
_TICKS_TO_THIN = 3  # a placement
_TICKS_TO_BEGIN = 100_000  # a sheaf on a slab


class Tuning(NamedTuple):
    kernel: Literal["tally", "price_tallies", "price_each"]
    depth: int
    """The queens of a sheaf's head. More of them thin the stream more, and leave fewer lanes."""
    slab_cells: int = MOST_SLAB_CELLS
    tasks_for_each_block: int = 8

    @property
    def is_dense(self) -> bool:
        return self.kernel != "price_each"


def for_light(colour: Colour) -> Tuning:
    return Tuning("tally", _dense_depth(colour))


def for_heavy(colour: Colour, light_queens: int) -> Tuning:
    if colour.queens == light_queens:
        return Tuning("price_tallies", _dense_depth(colour))
    shallowest = max(0, colour.lanes.queens - LONGEST_TAIL)
    depths = range(shallowest, max(shallowest, colour.lanes.queens - 3) + 1)
    return Tuning("price_each", min(depths, key=lambda depth: _sparse_ticks(colour, depth)))


def _dense_depth(colour: Colour) -> int:
    """The depth of trie that still leaves a cell enough lanes to fill a byte or two."""
    return max(0, (colour.queens - 9) // 2)


def _sparse_ticks(colour: Colour, depth: int) -> float:
    """About how long the sparse kernel takes, leaving out what is the same at every depth."""
    lanes, stream = colour
    head_rows = {rows % (1 << ROW_BITS * depth) for rows in lanes.row_sets.tolist()}
    heads = len(head_rows) * math.perm(lanes.width, depth) * _safe_share(lanes, depth)
    sheaves = _length(lanes) / _SHEAF + heads * 0.6  # a head's last sheaf is seldom full
    sheaves = max(sheaves, heads)
    before_last, left = (_length(stream) * _surviving(stream, d) for d in (depth - 1, depth))
    slabs = len(stream.row_sets) * math.ceil(len(stream.cells) / MOST_SLAB_CELLS)
    testing = sheaves * (left * _TICKS_TO_TEST + slabs * _TICKS_TO_BEGIN)
    return testing + heads * before_last * _TICKS_TO_THIN


def _safe_share(quarter: Quarter, queens: int) -> float:
    """Two queens of a quarter share a diagonal about 1.4 times in its width."""
    return math.exp(-1.4 * math.comb(queens, 2) / max(1, quarter.width))


def _length(quarter: Quarter) -> float:
    in_a_cell = math.factorial(quarter.queens) * _safe_share(quarter, quarter.queens)
    return len(quarter.row_sets) * len(quarter.cells) * in_a_cell


def _surviving(stream: Quarter, depth: int) -> float:
    """A head's queens are central, so each attacks nearly two squares in a row of the stream."""
    attacked = 1.7 * depth + 0.1 * depth**2
    return math.exp(-attacked * stream.queens / max(1, stream.width))
