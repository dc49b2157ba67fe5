"""The rules of a game, over a board."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple, Self

from recurlab._arguments import (
    MAX_SEED,
    Square,
    flag,
    instance,
    seed_or_random,
    square_on,
    whole_number,
)
from recurlab.mines import generating, reference
from recurlab.mines.board import Board


class Level(NamedTuple):
    rows: int
    columns: int
    mines: int


LEVELS: Mapping[str, Level] = MappingProxyType(
    {"beginner": Level(9, 9, 10), "intermediate": Level(16, 16, 40), "expert": Level(16, 30, 99)}
)


class Game:
    """A game with n mines, as in Game(*LEVELS["expert"]). The first click is safe.

    The same seed and first click give the same board. Once the game is over, clicks and flags
    do nothing.
    """

    def __init__(
        self, rows: int, columns: int, n: int, *, seed: int | None = None, no_guess: bool = False
    ) -> None:
        if flag("no_guess", no_guess):
            whole_number("rows", rows, 1, generating.MAX_SIDE)
            whole_number("columns", columns, 1, generating.MAX_SIDE)
        board = Board(rows, columns)
        self.seed: int | None = seed_or_random(seed)
        board.add_mines(whole_number("n", n, 0, board.rows * board.columns - 1), seed=self.seed)
        self._begin(board, no_guess)

    @classmethod
    def from_board(cls, board: Board) -> Self:
        """Play this board's mines, all covered. They stay put, so a first click can lose."""
        game = cls.__new__(cls)
        game.seed = None
        game._begin(Board.from_array(instance("board", board, Board).mines), no_guess=False)
        return game

    def _begin(self, board: Board, no_guess: bool) -> None:
        self.board = board
        self._no_guess = no_guess
        self._mines = board.mine_count
        self._safe_left = board.rows * board.columns - self._mines
        self._flags: set[Square] = set()
        self._started = self._lost = False

    @property
    def mines_left(self) -> int:
        """The mines, less the flags."""
        return 0 if self.won else self._mines - len(self._flags)

    @property
    def won(self) -> bool:
        return not self._safe_left and not self._lost

    @property
    def lost(self) -> bool:
        return self._lost

    @property
    def is_over(self) -> bool:
        return self.won or self.lost

    def click(self, row: int, column: int) -> int:
        """Uncover a cell, or the neighbours of a number that has that many flags beside it.

        Return how many cells that reveals.
        """
        return self._click(row, column, lambda square: self.board.uncover(*square))

    def click_in_order(self, row: int, column: int) -> list[Square]:
        """Click, and return the cells in the order that the recursion reveals them."""
        cells: list[Square] = []

        def uncover(square: Square) -> int:
            revealed = self.board.uncover_in_order(*square)
            cells.extend(revealed)
            return len(revealed)

        self._click(row, column, uncover)
        return cells

    def toggle_flag(self, row: int, column: int) -> None:
        square = square_on(self.board.rows, self.board.columns, row, column)
        if self.is_over:
            return
        if self.board.toggle_flag(*square):
            self._flags.add(square)
        else:
            self._flags.discard(square)

    def _repr_png_(self) -> bytes | None:
        from recurlab.draw import notebook

        return notebook.minefield(self.board, self)

    def _click(self, row: int, column: int, uncover: Callable[[Square], int]) -> int:
        square = square_on(self.board.rows, self.board.columns, row, column)
        if self.is_over or square in self._flags:
            return 0
        if not self._started and self.seed is not None:
            self._make_safe(square, self.seed)
        self._started = True
        field, targets = self.board._field(), [square]
        if square in field.visible:
            around = reference.neighbours(field, square)
            satisfied = len(self._flags.intersection(around)) == reference.mines_beside(
                field, square
            )
            targets = [other for other in around if other not in self._flags] if satisfied else []
        total = 0
        for target in targets:
            revealed = uncover(target)
            total += revealed
            if target in field.mines:
                self._lost = True
            else:
                self._safe_left -= revealed
        return total

    def _make_safe(self, square: Square, seed: int) -> None:
        """Laying the mines afresh, rather than moving one, keeps all layouts equally likely."""
        rows, columns = self.board.rows, self.board.columns
        if self._no_guess:
            board = generating.no_guess(rows, columns, self._mines, start=square, seed=seed)
        elif square in self.board._field().mines:
            board = Board(rows, columns)
            board.add_mines(self._mines, seed=seed ^ MAX_SEED, avoid=[square])
        else:
            return
        for flagged in self._flags:
            board.toggle_flag(*flagged)
        self.board = board
