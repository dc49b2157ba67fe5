"""The sizes and structs that the host and the kernels share. The kernels explain each field."""

from typing import NamedTuple

MARK_SHIFT = 48
ROW_BITS = 5
LONGEST_TAIL = 6
NO_CELL = 0xFFFF
LANE_BYTES = 16
STREAM_BYTES = 8
FULL_BRIEF = 0xFFFF
"""A worth that does not fit 16 bits is read from the matrix itself."""

SLICE = 128
MOST_SLAB_CELLS = 1024
CELLS_BYTES = 4 * MOST_SLAB_CELLS + 1024
QUEUE_BYTES = 64 * 20


def shared_bytes(slices: int) -> int:
    """The size of the struct Shared."""
    return 64 * 16 * (slices + 1) + 4 * SLICE * slices


def definitions(slices: int) -> dict[str, int]:
    """What the kernels are compiled with. They check their structs against these sizes."""
    return {
        "SLICES": slices,
        "FULL_BRIEF": FULL_BRIEF,
        "LONGEST_TAIL": LONGEST_TAIL,
        "MOST_SLAB_CELLS": MOST_SLAB_CELLS,
        "SHARED_BYTES": shared_bytes(slices),
        "CELLS_BYTES": CELLS_BYTES,
        "QUEUE_BYTES": QUEUE_BYTES,
    }


class Quarter(NamedTuple):
    row_sets: int
    queens: int
    width: int
    parity: int
    cells: int


class Listing(NamedTuple):
    quarter: Quarter
    depth: int
    groups: int
    choices: int
    choice_count: int
    cells: int
    step: int
    sizes: int
    list: int


class Meeting(NamedTuple):
    lanes: Quarter
    stream: Quarter
    lane_list: int
    stream_list: int
    sheaves: int
    sheaf_count: int
    sheaves_in_task: int
    slabs: int
    slab_count: int
    depth: int
    matrix: int
    brief: int
    lane_set_step: int
    stream_set_step: int
    lane_cell_step: int
    scratch: int
    scratch_size: int
    most_ticks: int
    progress: int


class Weighing(NamedTuple):
    matrix: int
    brief: int
    row_count: int
    stride: int
    odd_sets: int
    lane_cells: int
    stream_cells: int
    row_shares: int
    lane_shares: int
    stream_shares: int


def words_of(struct: Listing | Meeting | Weighing) -> list[int]:
    """A struct's fields in a row, with those of each struct inside it."""
    words: list[int] = []
    for field in struct:
        words += field if isinstance(field, Quarter) else [field]
    return words
