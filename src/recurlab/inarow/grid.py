"""A grid of two players' pieces."""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING, Any, TypeAlias

from recurlab.checks.arguments import (
    Square,
    Whole,
    size_within,
    square_on,
    squares_on,
    whole_number,
)
from recurlab.errors import RecurlabError
from recurlab.text.notation import labelled

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

Player: TypeAlias = int
"""1, shown as X, or 2, shown as O."""

MAX_SIDE = 1000
SYMBOLS = ".XO"
DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)


class Grid:
    """An empty grid, up to 1000×1000. grid[row, column] is the player there, or 0.

    >>> grid = Grid(3, 3)
    >>> grid.place(1, 0, 0), grid.place(2, 0, 0), grid[0, 0]
    (True, False, 1)
    """

    def __init__(self, rows: Whole, columns: Whole) -> None:
        self._rows = size_within("rows", rows, 1, MAX_SIDE)
        self._columns = size_within("columns", columns, 1, MAX_SIDE)
        self._pieces: dict[Square, Player] = {}
        self._in_a_game = False

    @property
    def rows(self) -> int:
        """Its height."""
        return self._rows

    @property
    def columns(self) -> int:
        """Its width."""
        return self._columns

    @property
    def empty_cells(self) -> int:
        """How many squares are empty."""
        return self._rows * self._columns - len(self._pieces)

    @property
    def is_full(self) -> bool:
        """Whether no square is empty."""
        return not self.empty_cells

    def empty_squares(self) -> list[Square]:
        """The empty squares, a row at a time."""
        squares = ((row, column) for row in range(self._rows) for column in range(self._columns))
        return [square for square in squares if square not in self._pieces]

    def place(self, player: Whole, row: Whole, column: Whole) -> bool:
        """Put a piece down. False, and no change, if the square is taken or off the grid."""
        player = whole_number("player", player, 1, 2)
        row, column = square = whole_number("row", row), whole_number("column", column)
        if square in self._pieces or not (0 <= row < self._rows and 0 <= column < self._columns):
            return False
        if self._in_a_game:
            raise RecurlabError("this grid belongs to a game: move with game.play(row, column)")
        self._pieces[square] = player
        return True

    def has_line(self, row: Whole, column: Whole, length: Whole) -> bool:
        """Whether one player has a line of at least that length through the square."""
        square = square_on(self._rows, self._columns, row, column)
        return bool(lines_through(self, square, whole_number("length", length, 1)))

    def __getitem__(self, square: tuple[Whole, Whole]) -> Player:
        [checked] = squares_on(self._rows, self._columns, "a grid's index", [square])
        return self._pieces.get(checked, 0)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """For `np.asarray(grid)`: a snapshot of each square's player, or 0."""
        import numpy as np  # slow to import, and the rest of the package does without

        if copy is False:
            raise RecurlabError("a grid holds no array, so it cannot give one without a copy")
        return np.array(players_of(self), np.int8 if dtype is None else dtype)

    def __copy__(self) -> Grid:
        return deepcopy(self)  # a shallow copy would share half its state, and spoil both

    def __repr__(self) -> str:
        return f"<Grid {self._rows}×{self._columns}, pieces: {len(self._pieces):,}>"

    def __str__(self) -> str:
        return labelled(symbols_of(self))

    def _repr_png_(self) -> bytes:
        from recurlab.draw import notebook

        return notebook.pieces(self)


# For the rest of this package. These check no arguments.


def grid_for_a_game(rows: Whole, columns: Whole) -> Grid:
    """A grid that refuses `place`. Its game changes it with `put` and `lift`."""
    grid = Grid(rows, columns)
    grid._in_a_game = True
    return grid


def put(grid: Grid, square: Square, player: Player) -> None:
    if square in grid._pieces:
        raise RecurlabError(f"square {square} is taken")
    grid._pieces[square] = player


def lift(grid: Grid, square: Square) -> None:
    del grid._pieces[square]


def players_of(grid: Grid) -> list[list[Player]]:
    players = [[0] * grid.columns for _ in range(grid.rows)]
    for (row, column), player in grid._pieces.items():
        players[row][column] = player
    return players


def symbols_of(grid: Grid) -> list[list[str]]:
    return [[SYMBOLS[player] for player in row] for row in players_of(grid)]


def lines_through(grid: Grid, square: Square, length: int, player: Player = 0) -> set[Square]:
    """The squares of every line so long. With `player`, as if that player had the square."""
    player = player or grid._pieces.get(square, 0)
    found: set[Square] = set()
    for down, across in DIRECTIONS if player else ():
        line = [square]
        line += _run(grid, square, player, down, across)
        line += _run(grid, square, player, -down, -across)
        if len(line) >= length:
            found.update(line)
    return found


def _run(grid: Grid, start: Square, player: Player, down: int, across: int) -> list[Square]:
    """The player's pieces that follow a square in one direction, with no gap."""
    run = []
    square = start[0] + down, start[1] + across
    while grid._pieces.get(square) == player:
        run.append(square)
        square = square[0] + down, square[1] + across
    return run
