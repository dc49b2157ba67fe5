"""Turns, and how a game ends."""

from copy import deepcopy
from typing import TYPE_CHECKING, Self

from recurlab.checks.arguments import Square, Whole, size_within, square_on
from recurlab.errors import RecurlabError
from recurlab.inarow.grid import MAX_SIDE, Grid, Player, grid_for_a_game, lift, lines_through, put

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Game:
    """Players 1 and 2 take turns. k in a line wins, and a full grid is a draw.

    >>> game = Game(3, 3, k=3)
    >>> game.play(1, 1)
    >>> game.to_move, game.moves
    (2, ((1, 1),))
    """

    def __init__(self, rows: Whole = 8, columns: Whole = 8, k: Whole = 4) -> None:
        self._grid = grid_for_a_game(rows, columns)
        self._k = size_within("k", k, 1, MAX_SIDE)
        self._moves: list[Square] = []
        self._winning: set[Square] = set()

    @classmethod
    def from_array(cls, cells: "ArrayLike", k: Whole = 4) -> Self:
        """A game that is still going on, from rows of 1 (X), 2 (O) and 0 (empty).

        >>> Game.from_array([[1, 0, 0], [0, 2, 0], [0, 0, 1]], k=3).to_move
        2
        """
        from recurlab.checks.grids import whole_number_grid  # NumPy is slow to import

        rows = whole_number_grid("cells", cells, 0, 2, MAX_SIDE).tolist()
        game = cls(len(rows), len(rows[0]), k)
        squares = game.grid.empty_squares()
        crosses = [(row, column) for row, column in squares if rows[row][column] == 1]
        noughts = [(row, column) for row, column in squares if rows[row][column] == 2]
        if len(crosses) - len(noughts) not in (0, 1):
            raise RecurlabError(
                "X goes first, so it has as many pieces as O or one more, "
                f"but there are {len(crosses)} X and {len(noughts)} O"
            )
        while crosses or noughts:
            game.play(*(crosses if game.to_move == 1 else noughts).pop())
            if game.winner:
                raise RecurlabError(f"{'XO'[game.winner - 1]} already has {game.k} in a row")
        return game

    @property
    def grid(self) -> Grid:
        """The pieces. Only `play` and `undo` change them."""
        return self._grid

    @property
    def k(self) -> int:
        """How many in a line win."""
        return self._k

    @property
    def moves(self) -> tuple[Square, ...]:
        """The squares played so far, in order."""
        return tuple(self._moves)

    @property
    def to_move(self) -> Player:
        """Whose turn it is: 1 or 2."""
        return 1 + len(self._moves) % 2

    @property
    def winner(self) -> Player | None:
        """1 or 2, or None in a draw and before the end."""
        return 3 - self.to_move if self._winning else None

    @property
    def winning_squares(self) -> frozenset[Square]:
        """The squares of the winner's lines."""
        return frozenset(self._winning)

    @property
    def is_over(self) -> bool:
        """Whether it is won or drawn."""
        return bool(self._winning) or self._grid.is_full

    def play(self, row: Whole, column: Whole) -> None:
        """Put down a piece for the side to move. An illegal move raises, and changes nothing."""
        square = square_on(self._grid.rows, self._grid.columns, row, column)
        if self.is_over:
            raise RecurlabError("the game is over")
        put(self._grid, square, self.to_move)
        self._moves.append(square)
        self._winning = lines_through(self._grid, square, self._k)

    def undo(self) -> None:
        """Take the last move back."""
        if not self._moves:
            raise RecurlabError("there is no move to undo")
        lift(self._grid, self._moves.pop())
        self._winning = set()

    def _repr_png_(self) -> bytes:
        from recurlab.draw import notebook

        return notebook.pieces(self._grid, self)

    def __copy__(self) -> "Game":
        return deepcopy(self)  # a shallow copy would share half its state, and spoil both

    def __repr__(self) -> str:
        size = f"{self._grid.rows}×{self._grid.columns}"
        return f"<Game of {self._k} in a row on {size}, moves: {len(self._moves):,}>"

    def __str__(self) -> str:
        return str(self._grid)
