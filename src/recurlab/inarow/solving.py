"""Who wins with perfect play, and how. A pickled Solution names this file."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias, get_args

from recurlab.checks.arguments import (
    Real,
    Square,
    instance,
    one_of,
    positive_number,
)
from recurlab.errors import LimitError
from recurlab.inarow import proof_search, reference
from recurlab.inarow.game import Game
from recurlab.inarow.reference import DRAW, LOSS, WIN

Backend: TypeAlias = Literal["auto", "reference", "bitboard"]
Outcome: TypeAlias = Literal["win", "draw", "loss", "unknown"]
Backend.__doc__ = "The names of the ways to solve a game."
Outcome.__doc__ = "How a game ends for the side to move, or that time ran out."

MAX_SQUARES = 64

_OUTCOMES: dict[int | None, Outcome] = {WIN: "win", DRAW: "draw", LOSS: "loss", None: "unknown"}


class Solution(NamedTuple):
    """Who wins with perfect play, and how to start.

    >>> solve(Game.from_array([[1, 1, 0], [2, 2, 0], [0, 0, 0]], k=3))
    Solution(outcome='win', move=(0, 2))
    """

    outcome: Outcome
    """For the side to move: "win", "draw", "loss", or "unknown" when time ran out."""
    move: Square | None
    """One that achieves the outcome, or the best so far. None when the game is over."""


def solve(game: Game, *, backend: Backend = "auto", seconds: Real | None = None) -> Solution:
    """Solve a game of up to 64 squares, from where it stands. The game is left as it is.

    >>> solve(Game(3, 3, k=3)).outcome
    'draw'
    """
    require_solvable(instance("game", game, Game))
    plain = one_of("backend", backend, get_args(Backend)) == "reference"
    allowed = math.inf if seconds is None else positive_number("seconds", seconds)
    deadline = time.monotonic() + allowed
    if game.is_over:
        return Solution("loss" if game.winner else "draw", None)

    def poll() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    with suppress(TimeoutError):
        for value, move in (_reference_verdicts if plain else proof_search.verdicts)(game, poll):
            solution = Solution(_OUTCOMES[value], move)
    return solution


def require_solvable(game: Game) -> None:
    rows, columns = game.grid.rows, game.grid.columns
    if rows * columns > MAX_SQUARES:
        raise LimitError(
            f"the solver takes boards of up to {MAX_SQUARES} squares, "
            f"and {rows}×{columns} has {rows * columns:,}"
        )


def _reference_verdicts(
    game: Game, poll: Callable[[], object]
) -> Iterator[tuple[int | None, Square]]:
    grid = game.grid
    lines = reference.all_lines(grid.rows, grid.columns, game.k)
    mine, theirs = (
        frozenset(square for square, there in grid._pieces.items() if there == player)
        for player in (game.to_move, 3 - game.to_move)
    )
    empty = frozenset(grid.empty_squares())

    def urgency(move: Square) -> tuple[bool, bool, Square]:
        wins, blocks = (any(line <= side | {move} for line in lines) for side in (mine, theirs))
        return not wins, not blocks, move

    moves = sorted(empty, key=urgency)
    best, best_move = LOSS, moves[0]
    for move in moves:
        yield None, best_move if best > LOSS else move
        value = -reference.negamax(lines, theirs, mine | {move}, empty - {move}, poll)
        if value > best:
            best, best_move = value, move
        if best == WIN:
            break
    yield best, best_move
