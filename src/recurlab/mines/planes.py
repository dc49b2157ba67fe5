"""A set of cells as a plane of bits, 64 to a word.

0 |      0           0     | 0      A border of empty words runs all round,
0 | columns 0-63    64-127 | 0      so that no kernel tests its bounds.
0 |      0           0     | 0      A word's lowest bit is its leftmost cell.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from recurlab.checks.arguments import Square

Plane: TypeAlias = NDArray[np.uint64]


def empty(rows: int, columns: int) -> Plane:
    return np.zeros((rows + 2, (columns + 63) // 64 + 2), np.uint64)


def full_row(columns: int) -> Plane:
    row: Plane = packed(np.ones((1, columns), bool))[1]
    return row


def packed(cells: NDArray[np.bool]) -> Plane:
    plane = empty(*cells.shape)
    bits = np.packbits(cells, axis=1, bitorder="little")
    plane.view(np.uint8)[1:-1, 8 : 8 + bits.shape[1]] = bits
    return plane


def unpacked(plane: Plane, columns: int) -> NDArray[np.bool]:
    bits = plane.view(np.uint8)[1:-1, 8:]
    return np.unpackbits(bits, axis=1, count=columns, bitorder="little").view(bool)


def size(plane: Plane) -> int:
    return int(np.bitwise_count(plane).sum())


def has(plane: Plane, row: int, column: int) -> bool:
    return plane.item(row + 1, column // 64 + 1) >> column % 64 & 1 == 1


def toggle(plane: Plane, row: int, column: int) -> None:
    word = row + 1, column // 64 + 1
    plane[word] = plane.item(word) ^ 1 << column % 64


def remove(plane: Plane, squares: NDArray[np.intp]) -> None:
    """Take out many cells, each given as a row of the array."""
    rows, columns = squares.T
    bits = np.uint64(1) << (columns % 64).astype(np.uint64)
    np.bitwise_and.at(plane, (rows + 1, columns // 64 + 1), ~bits)


def beside(plane: Plane, row: int, column: int) -> int:
    """How many of a cell's eight neighbours are in the plane."""
    word, place = divmod(column + 63, 64)  # of the neighbours on the left
    three = plane[row : row + 3, word : word + 2].tolist()
    above, level, below = (((high << 64 | low) >> place) & 0b111 for low, high in three)
    return int(above << 6 | (level & 0b101) << 3 | below).bit_count()


class Squares:
    """A plane as the reference sees it, for reading and writing many squares in turn."""

    def __init__(self, plane: Plane) -> None:
        self._stride = plane.strides[0]
        self._bytes = plane.data.cast("B")[self._stride + 8 :]

    def __contains__(self, square: Any) -> bool:
        row, column = square
        return bool(self._bytes[row * self._stride + column // 8] >> column % 8 & 1)

    def toggle(self, square: Square) -> None:
        row, column = square
        self._bytes[row * self._stride + column // 8] ^= 1 << column % 8
