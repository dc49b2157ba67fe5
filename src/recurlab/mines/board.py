"""The board: where the mines are, and what has been uncovered or flagged."""

from collections.abc import Callable
from copy import deepcopy
from functools import cache
from itertools import product
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recurlab.checks.arguments import (
    Flag,
    Square,
    Squares,
    Whole,
    flag,
    one_of,
    seed_or_random,
    shown,
    size_within,
    square_on,
    whole_number,
)
from recurlab.checks.grids import cell_mask, square_array, whole_number_grid
from recurlab.errors import RecurlabError
from recurlab.mines import _planes, deep_recursion, planes, reference

Backend: TypeAlias = Literal["auto", "reference", "numba"]
Backend.__doc__ = "The names of the ways to uncover."

Flood: TypeAlias = Callable[..., int]

MAX_SIDE = 16384

_BACKENDS = get_args(Backend)
_SMALL_BOARD = 1024 * 1024  # a plain flood clears one far sooner than numba loads


class Board:
    """A covered board with no mines, from 1×1 to 16384×16384.

    >>> board = Board(3, 4)
    >>> board.add_mines(2, seed=1)
    >>> board
    <Board 3×4, mines: 2>
    """

    def __init__(self, rows: Whole, columns: Whole) -> None:
        self._rows = rows = size_within("rows", rows, 1, MAX_SIDE)
        self._columns = columns = size_within("columns", columns, 1, MAX_SIDE)
        self._inside = planes.full_row(columns)
        self._mines, self._blank, self._covered, self._flagged, self._seeds = (
            planes.empty(rows, columns) for _ in range(5)
        )
        self._blank[1:-1] = self._covered[1:-1] = self._inside
        self._seeds.fill(0)  # so that the first click does not wait for the memory
        self._stack = np.empty(self._seeds.size, np.uint32)
        self._arrays: dict[str, NDArray[Any]] = {}
        # Kept up to date, so that a game never has to look over a whole board.
        self._mine_count = self._visible_count = self._flag_count = 0
        self._shows_a_mine = False

    @classmethod
    def from_array(cls, booleans: ArrayLike) -> Self:
        """A covered board with a mine wherever the array is true."""
        cells = whole_number_grid("the array", booleans, 0, 1, MAX_SIDE)
        board = cls(*cells.shape)
        board._mines = planes.packed(cells.astype(bool, copy=False))
        board._mines_changed()
        return board

    @property
    def rows(self) -> int:
        """Its height."""
        return self._rows

    @property
    def columns(self) -> int:
        """Its width."""
        return self._columns

    @property
    def mine_count(self) -> int:
        """How many mines it holds."""
        return self._mine_count

    # The arrays are read-only snapshots, made when asked for: the planes are the state.

    @property
    def mines(self) -> NDArray[np.bool]:
        """True where a cell holds a mine."""
        return self._array("mines", lambda: planes.unpacked(self._mines, self._columns))

    @property
    def counts(self) -> NDArray[np.int8]:
        """The number of mines beside each cell."""
        return self._array("counts", self._count_neighbours)

    @property
    def visible(self) -> NDArray[np.bool]:
        """True where a cell has been uncovered."""
        return self._array(
            "visible", lambda: planes.unpacked(~(self._covered | self._flagged), self._columns)
        )

    @property
    def flagged(self) -> NDArray[np.bool]:
        """True where a cell has a flag."""
        return self._array("flagged", lambda: planes.unpacked(self._flagged, self._columns))

    def view(self) -> NDArray[np.int8]:
        """What a player sees: 0 to 8, and -1 where there is no number."""
        hidden = planes.unpacked(self._covered | self._flagged | self._mines, self._columns)
        return self.counts | -hidden.view(np.int8)

    def add_mines(self, n: Whole, *, seed: Whole | None = None, avoid: Squares = ()) -> None:
        """Add n mines, uniformly among the cells that have none and are not in `avoid`.

        A seed gives the same board on every machine and in every release.
        """
        n = whole_number("n", n, 0)
        seed = seed_or_random(seed)
        avoided = square_array("avoid", avoid, self._rows, self._columns)
        free = self._inside & ~self._mines
        free[0] = free[-1] = 0
        planes.remove(free, avoided)
        room = planes.size(free)
        if n > room:
            raise RecurlabError(f"{shown(n)} mines do not fit: {room:,} cells are free")
        _planes.scatter(self._mines, free, room, n, seed)
        self._mines_changed()

    def uncover(self, row: Whole, column: Whole, *, backend: Backend = "auto") -> int:
        """Click a cell, and return how many cells that reveals.

        A visible or flagged cell reveals nothing. Any other becomes visible, and if it has no
        mine in or beside it, its neighbours are uncovered too.
        """
        row, column = square_on(self._rows, self._columns, row, column)
        if one_of("backend", backend, _BACKENDS) == "reference":
            return len(self.uncover_in_order(row, column))
        return self._uncover(row, column, _numba_flood() if backend == "numba" else None)

    def _uncover(self, row: int, column: int, flood: Flood | None = None) -> int:
        if not planes.has(self._covered, row, column):
            return 0
        if planes.has(self._blank, row, column):
            flood = flood or _quickest_flood(self._rows * self._columns)
            revealed = flood(self._covered, self._blank, self._seeds, self._stack, row, column)
        else:
            planes.toggle(self._covered, row, column)
            revealed = 1
        self._clicked((row, column), revealed)
        return revealed

    def uncover_in_order(self, row: Whole, column: Whole) -> list[Square]:
        """Uncover by the reference, and return the cells in the order that it reveals them."""
        square = square_on(self._rows, self._columns, row, column)
        cells = 1  # the native flood, on a copy, tells at once whether the region is too large
        if planes.has(self._covered, *square) and planes.has(self._blank, *square):
            copy = self._covered.copy()
            cells = _planes.uncover(copy, self._blank, self._seeds, self._stack, *square)
        revealed = deep_recursion.cells_in_order(self._field(), square, cells)
        covered = planes.Squares(self._covered)
        for cell in revealed:
            covered.toggle(cell)
        self._clicked(square, len(revealed))
        return revealed

    def toggle_flag(self, row: Whole, column: Whole) -> bool:
        """Set or lift a flag, and return whether the cell has one now. A visible cell gets none."""
        square = square_on(self._rows, self._columns, row, column)
        had_flag = planes.has(self._flagged, *square)
        if not had_flag and not planes.has(self._covered, *square):
            return False
        planes.toggle(self._covered, *square)
        planes.toggle(self._flagged, *square)
        self._flag_count += -1 if had_flag else 1
        self._arrays.pop("flagged", None)
        return not had_flag

    def set_flags(self, cells: Squares | NDArray[np.bool], flagged: Flag = True) -> int:
        """Flag many cells, or lift their flags, and return how many changed.

        `cells` is (row, column) pairs, or an array of booleans as large as the board.

        >>> Board(2, 3).set_flags([(0, 0), (1, 2)])
        2
        """
        chosen = planes.packed(cell_mask("cells", cells, self._rows, self._columns))
        chosen &= self._covered if flag("flagged", flagged) else self._flagged
        self._covered ^= chosen
        self._flagged ^= chosen
        changed = planes.size(chosen)
        self._flag_count += changed if flagged else -changed
        self._arrays.pop("flagged", None)
        return changed

    def reveal_all(self) -> None:
        """Lift every flag, and make every cell visible."""
        self._covered[:] = self._flagged[:] = 0
        self._visible_count = self._rows * self._columns
        self._flag_count = 0
        self._shows_a_mine = self._mine_count > 0
        self._arrays.clear()

    def three_bv(self) -> int:
        """The least number of clicks that clears the board, from all covered."""
        return _planes.three_bv(self._mines, self._inside, self._blank)

    def __copy__(self) -> "Board":
        return deepcopy(self)  # a shallow copy would share half its state, and spoil both

    def __repr__(self) -> str:
        return f"<Board {self._rows}×{self._columns}, mines: {self.mine_count:,}>"

    def __str__(self) -> str:
        """What a player sees: # hidden, F flagged, * a mine, and a dot for 0."""
        symbols = np.frombuffer(b".12345678#", np.uint8)[self.view()]
        symbols[self.flagged], symbols[self.visible & self.mines] = b"F*"
        return "\n".join(row.tobytes().decode() for row in symbols)

    def _repr_png_(self) -> bytes | None:
        from recurlab.draw import notebook

        return notebook.minefield(self)

    def _field(self) -> reference.Field:
        """The board as the reference sees it. It follows later clicks and flags."""
        flagged = planes.Squares(self._flagged)
        visible = _Neither(planes.Squares(self._covered), flagged)
        return reference.Field(
            self._rows, self._columns, planes.Squares(self._mines), visible, flagged
        )

    def _clicked(self, square: Square, revealed: int) -> None:
        self._visible_count += revealed
        self._shows_a_mine |= revealed == 1 and planes.has(self._mines, *square)
        self._arrays.pop("visible", None)

    def _mines_changed(self) -> None:
        _planes.find_blanks(self._mines, self._inside, self._blank)
        self._mine_count = planes.size(self._mines)
        self._arrays.clear()

    def _array(self, name: str, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        if name not in self._arrays:
            self._arrays[name] = make()
        self._arrays[name].flags.writeable = False
        return self._arrays[name]

    def _count_neighbours(self) -> NDArray[np.int8]:
        mines = planes.unpacked(self._mines, self._columns).view(np.int8)
        counts = -mines
        shifts = (np.s_[1:], np.s_[:-1]), (np.s_[:], np.s_[:]), (np.s_[:-1], np.s_[1:])
        for (to_rows, from_rows), (to_columns, from_columns) in product(shifts, shifts):
            counts[to_rows, to_columns] += mines[from_rows, from_columns]
        return counts


# What a game asks of its board. These check no arguments.


def flag_count(board: Board) -> int:
    return board._flag_count


def shows_a_mine(board: Board) -> bool:
    return board._shows_a_mine


def is_untouched(board: Board) -> bool:
    return not board._visible_count


def is_cleared(board: Board) -> bool:
    return board._visible_count + board._mine_count == board._rows * board._columns


def has_mine(board: Board, square: Square) -> bool:
    return planes.has(board._mines, *square)


def can_uncover(board: Board, square: Square) -> bool:
    """Whether the cell is neither visible nor flagged."""
    return planes.has(board._covered, *square)


def can_open_round(board: Board, square: Square) -> bool:
    """Whether a visible cell has as many flags as mines beside it, and something left to open."""
    if planes.has(board._flagged, *square):
        return False
    flags = planes.beside(board._flagged, *square)
    mines = planes.beside(board._mines, *square)
    return flags == mines and planes.beside(board._covered, *square) > 0


def uncover_at(board: Board, square: Square) -> int:
    return board._uncover(*square)


class _Neither:
    """The squares that are in neither of two sets."""

    def __init__(self, first: planes.Squares, second: planes.Squares) -> None:
        self._first = first
        self._second = second

    def __contains__(self, square: object) -> bool:
        return square not in self._first and square not in self._second


@cache
def _numba_flood() -> Flood:
    from recurlab.mines.flood import uncover

    return uncover


def _quickest_flood(cells: int) -> Flood:
    """numba's, if it is loaded or is worth loading, and if it may compile."""
    if not _numba_flood.cache_info().currsize and cells <= _SMALL_BOARD:
        return _planes.uncover
    flood = _numba_flood()
    return flood if hasattr(flood, "py_func") else _planes.uncover
