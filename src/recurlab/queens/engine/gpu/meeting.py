"""Let one colour's two lists meet on the card. kernels/meet.cu does the work."""

import math
from typing import NamedTuple

import numpy as np

from recurlab.queens.engine.gpu import lists, shapes
from recurlab.queens.engine.gpu.device import Array, Device
from recurlab.queens.engine.gpu.lists import Groups
from recurlab.queens.engine.gpu.quarters import Colour
from recurlab.queens.engine.gpu.shapes import STREAM_BYTES
from recurlab.queens.engine.gpu.tuning import Tuning

THREADS_AT_ONCE = 1024
"""On one of a card's processors."""

_MOST_TICKS = 300_000_000  # of a card's clock in one launch, so that Ctrl-C is soon heard
_LISTS_SHARE = 0.7  # of the free room. The rest is scratch, for thinning.
_MOST_BYTES = 2**34  # the kernels number a list's placements in 32 bits
_OWN_SHARED_BYTES = 2048  # for the kernel's own variables, and for the driver


class Matrix(NamedTuple):
    """Where a matrix lies on the card.

    Its two addresses, and how many entries apart two sets of rows lie, or two cells.
    """

    address: int
    brief: int
    lane_set_step: int
    stream_set_step: int
    lane_cell_step: int


def meet(device: Device, colour: Colour, matrix: Matrix, tuning: Tuning) -> int:
    """Add the safe pairs to the matrix, or return what it says they are worth."""
    with device.room.borrowed():
        step = 8 if tuning.is_dense else 1  # the dense kernel counts a byte of lanes at a time
        lanes = lists.lane_groups(device, colour.lanes, tuning.depth, step)
        stream = lists.stream_groups(device, colour.stream)
        return _meet_in_pieces(device, lanes, stream, matrix, tuning)


def _meet_in_pieces(
    device: Device, lanes: Groups, stream: Groups, matrix: Matrix, tuning: Tuning
) -> int:
    """Lists that do not fit the card are taken in halves."""
    if not lanes.total or not stream.total:
        return 0
    needed = lanes.bytes + stream.bytes
    fits = needed <= min(_LISTS_SHARE * device.room.free, _MOST_BYTES)
    divisible = [groups for groups in (lanes, stream) if len(groups.sizes) > 1]
    if fits or not divisible:
        with device.room.borrowed():
            return _meet_whole(device, lanes, stream, matrix, tuning)
    longer = max(divisible, key=lambda groups: groups.bytes)
    pieces = [(half, stream) if longer is lanes else (lanes, half) for half in longer.halves()]
    return sum(_meet_in_pieces(device, *piece, matrix, tuning) for piece in pieces)


def _meet_whole(
    device: Device, lanes: Groups, stream: Groups, matrix: Matrix, tuning: Tuning
) -> int:
    lane_list = lanes.listed(device)
    stream_list = stream.listed(device)
    sheaves = _sheaves(lanes, shapes.SLICE * device.slices)
    slabs = _slabs(stream, tuning.slab_cells)
    threads, shared = _block_shape(device, stream.listing.quarter, tuning)
    blocks = device.card.processors * max(1, THREADS_AT_ONCE // threads)
    wanted_tasks = blocks * tuning.tasks_for_each_block
    sheaves_in_task = min(len(sheaves), math.ceil(len(sheaves) * len(slabs) / wanted_tasks))
    tasks = len(slabs) * math.ceil(len(sheaves) / sheaves_in_task)
    blocks = min(blocks, tasks)

    sheaves_at = device.put(sheaves, "u4")
    slabs_at = device.put(slabs, "u4")
    progress = device.put(np.zeros(2), "u8")
    longest_slab = int((slabs[:, 3] - slabs[:, 2]).max())
    scratch_size = min(longest_slab, device.room.free // STREAM_BYTES // blocks)
    meeting = shapes.Meeting(
        lanes=lanes.listing.quarter,
        stream=stream.listing.quarter,
        lane_list=lane_list,
        stream_list=stream_list,
        sheaves=sheaves_at,
        sheaf_count=len(sheaves),
        sheaves_in_task=sheaves_in_task,
        slabs=slabs_at,
        slab_count=len(slabs),
        depth=tuning.depth,
        matrix=matrix.address,
        brief=matrix.brief,
        lane_set_step=matrix.lane_set_step,
        stream_set_step=matrix.stream_set_step,
        lane_cell_step=matrix.lane_cell_step,
        scratch=device.room.take(STREAM_BYTES * scratch_size * blocks),
        scratch_size=scratch_size,
        most_ticks=_MOST_TICKS,
        progress=progress,
    )
    tasks_taken = total = 0
    while tasks_taken < tasks:
        device.launch(tuning.kernel, meeting, blocks=blocks, threads=threads, shared=shared)
        tasks_taken, total = device.get(progress, "u8", 2).tolist()
    return total


def _sheaves(lanes: Groups, size: int) -> Array:
    """Where each sheaf begins and ends in the list. A new head begins a new sheaf."""
    new_heads = np.flatnonzero(np.diff(lanes.labels, prepend=-1, append=-1))
    bounds = lanes.ends()[new_heads]
    counts = -(-np.diff(bounds) // size)
    earlier_of_same_head = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    firsts = bounds[:-1].repeat(counts) + size * earlier_of_same_head
    return np.stack([firsts, np.append(firsts[1:], bounds[-1])], axis=1)


def _slabs(stream: Groups, most_cells: int) -> Array:
    """Each slab's first mark, its number of cells, and where it begins and ends in the list."""
    cells = stream.listing.quarter.cells
    even_size = math.ceil(cells / math.ceil(cells / most_cells) / 8) * 8
    is_first = stream.labels % cells % min(even_size, most_cells) == 0
    is_first[0] = True
    bounds = np.append(np.flatnonzero(is_first), len(is_first))
    ends = stream.ends()[bounds]
    return np.stack([stream.labels[bounds[:-1]], np.diff(bounds), ends[:-1], ends[1:]], axis=1)


def _block_shape(device: Device, stream: shapes.Quarter, tuning: Tuning) -> tuple[int, int]:
    """The threads of a block, and its bytes of shared memory. kernels/tables.cu lays those out."""
    has_short_table = stream.queens % 2 == 1 or not stream.queens
    entries = 16 * (stream.queens // 2 * stream.width + has_short_table)
    tables = shapes.shared_bytes(device.slices) + 16 * device.slices * entries

    def needed(warps: int) -> int:
        return tables + (shapes.CELLS_BYTES if tuning.is_dense else warps * shapes.QUEUE_BYTES)

    # Two blocks fill in each other's waits. Where two do not fit, one has all the warps that do.
    warps = THREADS_AT_ONCE // 32
    if 2 * (needed(warps // 2) + _OWN_SHARED_BYTES) <= device.card.shared:
        warps //= 2
    while needed(warps) + _OWN_SHARED_BYTES > device.card.shared:
        warps -= 1
    return 32 * warps, needed(warps)
