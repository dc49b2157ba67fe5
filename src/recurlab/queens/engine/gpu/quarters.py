"""A unit of the colour split, as each colour's two quarters. No card is needed for this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recurlab.queens import _colours
from recurlab.queens.engine.gpu.device import Array
from recurlab.queens.engine.gpu.shapes import ROW_BITS


@dataclass(frozen=True)
class Quarter:
    """Some sets of rows of one quarter, and some cells. kernels/placements.cu has the details."""

    row_sets: Array
    cells: Array
    queens: int
    width: int
    parity: int


class Colour(NamedTuple):
    """The placements of one quarter become lanes, and those of the other stream past them."""

    lanes: Quarter
    stream: Quarter

    @property
    def queens(self) -> int:
        return self.lanes.queens + self.stream.queens


class Unit(NamedTuple):
    """The heavy colour's lanes are its even rows, and the light colour's are its odd rows.

    So both colours' lanes have the same family of columns, and their matrices lie the same way.
    Each array of shares has a row for each member of the band.
    """

    light: Colour
    heavy: Colour
    row_shares: Array
    lane_shares: Array
    stream_shares: Array


class _Family(NamedTuple):
    lines: Array
    is_white: Array
    """For each set, whether each line holds a white queen."""
    shares: Array


def described(counter: _colours.Counter, number: int, part: Sequence[range]) -> Unit | None:
    """A part of a unit, or None if it has no state."""
    if not (families := [_family(*each) for each in counter.describe_part(number, part)]):
        return None
    even_rows, odd_rows, *columns = families
    white = Colour(_quarter(even_rows, columns, 0, True), _quarter(odd_rows, columns, 1, True))
    black = Colour(_quarter(even_rows, columns, 1, False), _quarter(odd_rows, columns, 0, False))
    light, heavy = sorted([white, black], key=lambda colour: colour.queens)
    return Unit(
        light=Colour(lanes=light.stream, stream=light.lanes),
        heavy=heavy,
        row_shares=odd_rows.shares,
        lane_shares=columns[heavy.lanes.parity].shares,
        stream_shares=columns[heavy.stream.parity].shares,
    )


def _family(lines: list[int], sets: bytearray, shares: bytearray) -> _Family:
    masks = np.frombuffer(sets, np.uint16)
    is_white = masks[:, None] & (1 << np.arange(len(lines), dtype=np.uint16)) != 0
    by_member = np.frombuffer(shares, np.uint8).reshape(-1, len(masks))
    return _Family(np.array(lines, np.int64), is_white, by_member)


def _quarter(rows: _Family, families: list[_Family], parity: int, is_white: bool) -> Quarter:
    columns = families[parity]
    has_queen = rows.is_white == is_white
    queens = int(has_queen[0].sum())
    own_rows = rows.lines[has_queen.nonzero()[1]].reshape(len(has_queen), queens)
    row_sets = own_rows @ (1 << ROW_BITS * np.arange(queens))
    cells = (columns.is_white == is_white) @ (1 << columns.lines // 2)
    return Quarter(row_sets, cells.astype(np.uint16), queens, len(columns.lines), parity)
