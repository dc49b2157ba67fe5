"""The computer as an opponent."""

from itertools import chain, product
from random import Random

from recurlab.checks.arguments import Square, Whole, instance, one_of, seed_or_random
from recurlab.errors import RecurlabError
from recurlab.inarow.game import Game
from recurlab.inarow.grid import Player, lines_through
from recurlab.inarow.proof_search import new_search
from recurlab.inarow.solving import require_solvable, solve

THINKING_SECONDS = 1.8

_LEVELS = "easy", "medium", "hard"
_MEDIUM_ATTACK = 3  # its own moves that it looks ahead
_MEDIUM_DEFENCE = 2  # the opponent's
_PROMISING = 4  # moves


def computer_move(game: Game, level: str = "hard", *, seed: Whole | None = None) -> Square:
    """The square that the computer would play, at the level "easy", "medium" or "hard".

    The game is left as it is. `hard` thinks for up to two seconds. `easy` plays on any grid, and
    the others on up to 64 squares.

    >>> computer_move(Game.from_array([[1, 1, 0], [2, 2, 0], [0, 0, 0]], k=3))
    (0, 2)
    """
    if instance("game", game, Game).is_over:
        raise RecurlabError("the game is over")
    require_playable(game, one_of("level", level, _LEVELS))
    return choose_move(game, level, Random(seed_or_random(seed)))


def require_playable(game: Game, level: str) -> None:
    if level != "easy":
        require_solvable(game)


def choose_move(game: Game, level: str, chance: Random) -> Square:
    """`hard` plays the solver's move. The others play at random among the moves that look best."""
    if level == "hard":
        move = solve(game, seconds=THINKING_SECONDS).move
        assert move is not None
        return move
    squares = game.grid.empty_squares()
    chance.shuffle(squares)
    return _easy_move(game, squares) if level == "easy" else _medium_move(game, squares)


def _easy_move(game: Game, squares: list[Square]) -> Square:
    """It wins at once if it can, and blocks the opponent if one move can do that."""
    if wins := _winning_squares(game, game.to_move):
        return next(square for square in squares if square in wins)
    threats = _winning_squares(game, 3 - game.to_move)
    return threats.pop() if len(threats) == 1 else squares[0]


def _winning_squares(game: Game, player: Player) -> set[Square]:
    """The squares beside the player's pieces where one more would make a line."""
    grid = game.grid
    beside: set[Square] = set()
    for row, column in game.moves[player - 1 :: 2]:
        rows = range(max(row - 1, 0), min(row + 2, grid.rows))
        columns = range(max(column - 1, 0), min(column + 2, grid.columns))
        beside.update(product(rows, columns))
    empty = beside.difference(game.moves)
    return {square for square in empty if lines_through(grid, square, game.k, player)}


def _medium_move(game: Game, squares: list[Square]) -> Square:
    """The quickest win that it sees, or else the move that is safe for longest."""
    search = new_search(game, lambda: None)
    promising = search.moves()[:_PROMISING]
    moves = [row * game.grid.columns + column for row, column in squares]
    moves.sort(key=lambda move: move not in promising)
    attacks = product(range(1, _MEDIUM_ATTACK + 1), moves)
    defences = product(range(_MEDIUM_DEFENCE, 0, -1), moves)
    winning = (move for limit, move in attacks if search.wins(move, limit))
    safe = (move for limit, move in defences if not search.loses(move, limit))
    return divmod(next(chain(winning, safe, moves)), game.grid.columns)
