"""List a quarter's placements on the card, in groups. kernels/list.cu does the work."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import combinations, permutations

import numpy as np

from recurlab.queens.engine.gpu import shapes
from recurlab.queens.engine.gpu.device import Array, Device
from recurlab.queens.engine.gpu.quarters import Quarter
from recurlab.queens.engine.gpu.shapes import LONGEST_TAIL, MARK_SHIFT, NO_CELL, ROW_BITS

_MOST_THREADS = 256


@dataclass(frozen=True)
class Groups:
    """Groups of placements that have been measured, and can be listed."""

    kernel: str
    listing: shapes.Listing
    sizes: Array
    labels: Array
    """For the stream, each group's mark. For the lanes, a number for its head."""

    @property
    def total(self) -> int:
        return int(self.sizes.sum())

    @property
    def bytes(self) -> int:
        each = shapes.LANE_BYTES if self.kernel == "list_lanes" else shapes.STREAM_BYTES
        return each * self.total

    def ends(self) -> Array:
        """Where each group begins in the list, and where the last one ends."""
        return np.concatenate([[0], self.sizes.cumsum(dtype=np.int64)])

    def halves(self) -> list["Groups"]:
        middle = len(self.sizes) // 2
        later = self.listing._replace(groups=self.listing.groups + 8 * middle)
        return [
            replace(self, sizes=self.sizes[:middle], labels=self.labels[:middle]),
            replace(self, sizes=self.sizes[middle:], labels=self.labels[middle:], listing=later),
        ]

    def listed(self, device: Device) -> int:
        """Write the list, and return its address."""
        address = device.room.take(self.bytes)
        listing = self.listing._replace(sizes=device.put(self.ends(), "u4"), list=address)
        _launch(device, self.kernel, listing, len(self.sizes))
        return address


def stream_groups(device: Device, quarter: Quarter) -> Groups:
    """A group for each set of rows and each cell."""
    marks = np.arange(len(quarter.row_sets) * len(quarter.cells), dtype=np.uint64)
    depth = max(quarter.queens - 5, min(quarter.queens // 2, 3))
    choices = _orders(quarter.queens, depth)
    groups = marks << MARK_SHIFT
    listing = _listing(device, quarter, depth, groups, choices, quarter.cells, step=1)
    return _measured(device, "list_stream", listing, marks.astype(np.int64))


def lane_groups(device: Device, quarter: Quarter, depth: int, step: int) -> Groups:
    """A group for each set of rows and each head of `depth` queens.

    Groups that have the same queens in their head lie together, so they can share sheaves.
    """
    head_rows = quarter.row_sets & (1 << ROW_BITS * depth) - 1
    groups = []
    labels = []
    labelled = 0
    for rows in np.unique(head_rows).tolist():
        heads = _heads(rows, depth, quarter.width)
        marks = np.flatnonzero(head_rows == rows).astype(np.uint64) * len(quarter.cells)
        groups.append((heads[:, None] + (marks << MARK_SHIFT)).ravel())
        labels.append(np.arange(labelled, labelled + len(heads)).repeat(len(marks)))
        labelled += len(heads)
    cell_of = np.full(1 << quarter.width, NO_CELL, np.uint16)
    cell_of[quarter.cells] = np.arange(len(quarter.cells))
    choices = _sets(quarter.width - depth, quarter.queens - depth)
    listing = _listing(device, quarter, depth, np.concatenate(groups), choices, cell_of, step)
    return _measured(device, "list_lanes", listing, np.concatenate(labels))


def _listing(
    device: Device,
    quarter: Quarter,
    depth: int,
    groups: Array,
    choices: Array,
    cells: Array,
    step: int,
) -> shapes.Listing:
    if quarter.queens - depth > LONGEST_TAIL:
        raise ValueError(f"a head of {depth} leaves too many of {quarter.queens} queens")
    row_sets = device.put(quarter.row_sets, "u8")
    return shapes.Listing(
        shapes.Quarter(row_sets, quarter.queens, quarter.width, quarter.parity, len(quarter.cells)),
        depth=depth,
        groups=device.put(groups, "u8"),
        choices=device.put(choices, "u4"),
        choice_count=len(choices),
        cells=device.put(cells, "u2"),
        step=step,
        sizes=device.room.take(4 * len(groups)),
        list=0,
    )


def _measured(device: Device, kernel: str, listing: shapes.Listing, labels: Array) -> Groups:
    _launch(device, kernel, listing, len(labels))
    return Groups(kernel, listing, device.get(listing.sizes, "u4", len(labels)), labels)


def _launch(device: Device, kernel: str, listing: shapes.Listing, groups: int) -> None:
    warps = -(-min(listing.choice_count, _MOST_THREADS) // 32)
    device.launch(kernel, listing, blocks=groups, threads=32 * warps)


@lru_cache(maxsize=64)
def _heads(rows: int, queens: int, width: int) -> Array:
    """Every safe way to fill those rows, as places, in the order of a dictionary."""
    if not queens:
        return np.zeros(1, np.uint64)
    last = queens - 1
    earlier = _heads(rows & (1 << ROW_BITS * last) - 1, last, width)
    row = [rows >> ROW_BITS * queen & 31 for queen in range(queens)]
    attacked = np.zeros_like(earlier)
    for queen in range(last):
        column = 1 << (earlier >> 4 * queen & 15)
        away = abs(row[last] - row[queen]) // 2
        attacked |= column | column << away | column >> away
    is_open = attacked[:, None] >> np.arange(width, dtype=np.uint64) & 1 == 0
    which, columns = is_open.nonzero()
    heads: Array = earlier[which] | columns.astype(np.uint64) << 4 * last
    return heads


@cache
def _orders(things: int, chosen: int) -> Array:
    """Every way to choose some things in order, in four bits each."""
    orders = np.array(list(permutations(range(things), chosen)), np.int64)
    packed: Array = orders @ (1 << 4 * np.arange(chosen))
    return packed


@cache
def _sets(things: int, chosen: int) -> Array:
    return np.array([sum(1 << x for x in each) for each in combinations(range(things), chosen)])
