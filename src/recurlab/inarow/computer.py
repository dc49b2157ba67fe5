"""The computer as an opponent."""

from itertools import chain
from random import Random

from recurlab.checks.arguments import Square, Whole, instance, one_of, seed_or_random
from recurlab.errors import RecurlabError
from recurlab.inarow.game import Game
from recurlab.inarow.proof_search import new_search
from recurlab.inarow.solving import require_solvable, solve

THINKING_SECONDS = 1.8

# How many of its own moves a level looks ahead, and how many of the opponent's.
_SIGHT = {"easy": (1, 1), "medium": (3, 2)}


def computer_move(game: Game, level: str = "hard", *, seed: Whole | None = None) -> Square:
    """The square that the computer would play, at the level "easy", "medium" or "hard".

    The game is left as it is. `hard` thinks for up to two seconds.

    >>> computer_move(Game.from_array([[1, 1, 0], [2, 2, 0], [0, 0, 0]], k=3))
    (0, 2)
    """
    if instance("game", game, Game).is_over:
        raise RecurlabError("the game is over")
    require_solvable(game)
    return choose_move(
        game, one_of("level", level, [*_SIGHT, "hard"]), Random(seed_or_random(seed))
    )


def choose_move(game: Game, level: str, chance: Random) -> Square:
    """`hard` plays the solver's move. The others play at random among the moves that look best."""
    if level == "hard":
        move = solve(game, seconds=THINKING_SECONDS).move
        assert move is not None
        return move
    search, (attack, defence) = new_search(game, lambda: None), _SIGHT[level]
    moves = [row * game.grid.columns + column for row, column in game.grid.empty_squares()]
    chance.shuffle(moves)
    if level == "medium":
        promising = search.moves()[:4]
        moves.sort(key=lambda move: move not in promising)
    winning = (move for limit in range(attack) for move in moves if search.wins(move, limit + 1))
    safe = (
        move for limit in range(defence, 0, -1) for move in moves if not search.loses(move, limit)
    )
    return divmod(next(chain(winning, safe, moves)), game.grid.columns)
