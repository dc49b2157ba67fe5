"""The rules of a game, over a board."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from recurlab.checks.arguments import (
    MAX_SEED,
    Flag,
    Square,
    Squares,
    Whole,
    flag,
    instance,
    seed_or_random,
    size_within,
    square_on,
    whole_number,
)
from recurlab.mines import board as boards
from recurlab.mines import fair_boards, reference
from recurlab.mines.board import Board


class Level(NamedTuple):
    """A standard board: the first three arguments of a Game.

    >>> LEVELS["expert"]
    Level(rows=16, columns=30, mines=99)
    """

    rows: int
    columns: int
    mines: int


LEVELS: Mapping[str, Level] = {
    "beginner": Level(9, 9, 10),
    "intermediate": Level(16, 16, 40),
    "expert": Level(16, 30, 99),
}


class Game:
    """A game with n mines, as in Game(*LEVELS["expert"]). The first click is safe.

    The same seed and first click give the same board. Once the game is over, clicks and flags
    do nothing.

    >>> game = Game(*LEVELS["beginner"], seed=1)
    >>> _ = game.click(4, 4)
    >>> game.lost, game.mines_left
    (False, 10)
    """

    def __init__(
        self,
        rows: Whole,
        columns: Whole,
        n: Whole,
        *,
        seed: Whole | None = None,
        no_guess: Flag = False,
    ) -> None:
        if flag("no_guess", no_guess):
            size_within("rows", rows, 1, fair_boards.MAX_SIDE)
            size_within("columns", columns, 1, fair_boards.MAX_SIDE)
        board = Board(rows, columns)
        self._seed: int | None = seed_or_random(seed)
        board.add_mines(whole_number("n", n, 0, board.rows * board.columns - 1), seed=self._seed)
        self._board = board
        self._no_guess = no_guess

    @classmethod
    def from_board(cls, board: Board) -> Self:
        """Play this board's mines, all covered. They stay put, so a first click can lose."""
        game = cls.__new__(cls)
        game._board = Board.from_array(instance("board", board, Board).mines)
        game._seed = None
        game._no_guess = False
        return game

    @property
    def board(self) -> Board:
        """The first click may replace it."""
        return self._board

    @property
    def seed(self) -> int | None:
        """What plays it again, with the same first click. None for a game on a given board."""
        return self._seed

    @property
    def mines_left(self) -> int:
        """The mines, less the flags."""
        return 0 if self.won else self._board.mine_count - boards.flag_count(self._board)

    @property
    def won(self) -> bool:
        """Whether every cell without a mine is visible."""
        return not self.lost and boards.is_cleared(self._board)

    @property
    def lost(self) -> bool:
        """Whether a mine is visible."""
        return boards.shows_a_mine(self._board)

    @property
    def is_over(self) -> bool:
        """Whether it is won or lost."""
        return boards.shows_a_mine(self._board) or boards.is_cleared(self._board)

    def click(self, row: Whole, column: Whole) -> int:
        """Uncover a cell, or the neighbours of a number that has that many flags beside it.

        Return how many cells that reveals.
        """
        return self._click(row, column, lambda square: boards.uncover_at(self._board, square))

    def click_in_order(self, row: Whole, column: Whole) -> list[Square]:
        """Click, and return the cells in the order that the recursion reveals them."""
        cells: list[Square] = []

        def uncover(square: Square) -> int:
            revealed = self.board.uncover_in_order(*square)
            cells.extend(revealed)
            return len(revealed)

        self._click(row, column, uncover)
        return cells

    def toggle_flag(self, row: Whole, column: Whole) -> None:
        """Set or lift the flag on a covered cell."""
        square = square_on(self.board.rows, self.board.columns, row, column)
        if not self.is_over:
            self._board.toggle_flag(*square)

    def set_flags(self, cells: Squares | NDArray[np.bool], flagged: Flag = True) -> int:
        """Flag many cells, or lift their flags, as `Board.set_flags` does."""
        return 0 if self.is_over else self._board.set_flags(cells, flagged)

    def __copy__(self) -> "Game":
        return deepcopy(self)  # a shallow copy would share half its state, and spoil both

    def __repr__(self) -> str:
        state = "won" if self.won else "lost" if self.lost else f"mines left: {self.mines_left:,}"
        return f"<Game of Minesweeper on {self._board.rows}×{self._board.columns}, {state}>"

    def _repr_png_(self) -> bytes | None:
        from recurlab.draw import notebook

        return notebook.minefield(self.board, self)

    def _click(self, row: Whole, column: Whole, uncover: Callable[[Square], int]) -> int:
        board = self._board
        square = square_on(board.rows, board.columns, row, column)
        if self.is_over:
            return 0
        if boards.can_uncover(board, square):
            if boards.is_untouched(board) and self._seed is not None:
                self._make_safe(square, self._seed)
            return uncover(square)
        if not boards.can_open_round(board, square):
            return 0
        field = reference.Field(board.rows, board.columns, ())
        return sum(map(uncover, reference.neighbours(field, square)))

    def _make_safe(self, square: Square, seed: int) -> None:
        """Laying the mines afresh, rather than moving one, keeps all layouts equally likely."""
        old = self._board
        if self._no_guess:
            new = fair_boards.no_guess(
                old.rows, old.columns, old.mine_count, start=square, seed=seed
            )
        elif boards.has_mine(old, square):
            new = Board(old.rows, old.columns)
            new.add_mines(old.mine_count, seed=seed ^ MAX_SEED, avoid=[square])
        else:
            return
        if boards.flag_count(old):
            new.set_flags(old.flagged)
        self._board = new
