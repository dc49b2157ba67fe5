"""Who wins with perfect play, and how. A pickled Solution names this file."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from functools import cached_property, partial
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
from recurlab.inarow.reference import DRAW, LOSS, WIN, Squares

Backend: TypeAlias = Literal["auto", "reference", "bitboard"]
Outcome: TypeAlias = Literal["win", "draw", "loss", "unknown"]
Backend.__doc__ = "The names of the ways to solve a game."
Outcome.__doc__ = "How a game ends for the side to move, or that time ran out."

MAX_SQUARES = 64
USUAL_SECONDS = 10

_OUTCOMES: dict[int | None, Outcome] = {WIN: "win", DRAW: "draw", LOSS: "loss", None: "unknown"}


class _Verdict(NamedTuple):
    outcome: Outcome
    """For the side to move: "win", "draw", "loss", or "unknown" when time ran out."""
    move: Square | None
    """One that achieves the outcome, or the best so far. None when the game is over."""


class Solution(_Verdict):
    """Who wins with perfect play, and how.

    >>> solve(Game.from_array([[1, 1, 0], [2, 2, 0], [0, 0, 0]], k=3))
    Solution(outcome='win', move=(0, 2))
    """

    _play_on: Callable[[], list[Square]] = list

    @cached_property
    def line(self) -> list[Square]:
        """Both sides' moves, from `move` to the end of the game. Each keeps the outcome.

        It is worked out when it is first read, and may take `seconds` again. If they run out, it
        stops short. An unknown outcome has no line.

        >>> solve(Game.from_array([[1, 2, 0], [0, 1, 0], [0, 0, 2]], k=3)).line
        [(2, 0), (1, 0), (0, 2)]
        """
        return self._play_on()


def solve(game: Game, *, backend: Backend = "auto", seconds: Real | None = None) -> Solution:
    """Solve a game of up to 64 squares, from where it stands. The game is left as it is.

    It gives up after `seconds`, or by default after 10, and the outcome is then "unknown".

    >>> solve(Game(3, 3, k=3)).outcome
    'draw'
    """
    plain, allowed = _checked(game, backend, seconds)
    solution = _solved(game, plain, _poll_for(allowed))
    solution._play_on = partial(_line, copy(game), _Verdict(*solution), plain, allowed)
    return solution


def move_outcomes(
    game: Game, *, backend: Backend = "auto", seconds: Real | None = None
) -> dict[Square, Outcome]:
    """How the game ends for the side to move, after each legal move.

    A move that is not settled within `seconds` is "unknown". They are for all moves together, and
    are 10 by default.

    >>> move_outcomes(Game.from_array([[1, 1, 0], [2, 2, 0], [1, 2, 0]], k=3))
    {(0, 2): 'win', (1, 2): 'draw', (2, 2): 'loss'}
    """
    plain, allowed = _checked(game, backend, seconds)
    if game.is_over:
        return {}
    outcomes = dict.fromkeys(game.grid.empty_squares(), _OUTCOMES[None])
    values = _reference_values if plain else proof_search.move_values
    with suppress(TimeoutError):
        for move, value in values(game, _poll_for(allowed)):
            outcomes[move] = _OUTCOMES[value]
    return outcomes


def _checked(game: Game, backend: Backend, seconds: Real | None) -> tuple[bool, float]:
    """Whether the reference is wanted, and how long it may all take."""
    require_solvable(instance("game", game, Game))
    plain = one_of("backend", backend, get_args(Backend)) == "reference"
    return plain, USUAL_SECONDS if seconds is None else positive_number("seconds", seconds)


def _poll_for(seconds: float) -> Callable[[], None]:
    deadline = time.monotonic() + seconds

    def poll() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    return poll


def _solved(game: Game, plain: bool, poll: Callable[[], None]) -> Solution:
    if game.is_over:
        return Solution("loss" if game.winner else "draw", None)
    with suppress(TimeoutError):
        for value, move in (_reference_verdicts if plain else proof_search.verdicts)(game, poll):
            solution = Solution(_OUTCOMES[value], move)
    return solution


def _line(start: Game, verdict: _Verdict, plain: bool, seconds: float) -> list[Square]:
    game = copy(start)
    poll = _poll_for(seconds)
    while verdict.move and verdict.outcome != "unknown":
        game.play(*verdict.move)
        verdict = _solved(game, plain, poll)
    return list(game.moves[len(start.moves) :])


def require_solvable(game: Game) -> None:
    rows, columns = game.grid.rows, game.grid.columns
    if rows * columns > MAX_SQUARES:
        raise LimitError(
            f"the solver takes boards of up to {MAX_SQUARES} squares, "
            f"and {rows}×{columns} has {rows * columns:,}"
        )


def _reference_values(game: Game, poll: Callable[[], object]) -> Iterator[tuple[Square, int]]:
    lines, mine, theirs, empty = _position(game)
    for move in _most_urgent_first(game):
        yield move, -reference.negamax(lines, theirs, mine | {move}, empty - {move}, poll)


def _reference_verdicts(
    game: Game, poll: Callable[[], object]
) -> Iterator[tuple[int | None, Square]]:
    moves = _most_urgent_first(game)
    best = LOSS
    best_move = moves[0]
    yield None, best_move
    for (move, value), untried in zip(
        _reference_values(game, poll), [*moves[1:], best_move], strict=True
    ):
        if value > best:
            best = value
            best_move = move
        if best == WIN:
            break
        yield None, best_move if best > LOSS else untried
    yield best, best_move


def _position(game: Game) -> tuple[frozenset[Squares], Squares, Squares, Squares]:
    """The lines, and the mover's, the opponent's and the empty squares, for the reference."""
    turn = game.to_move - 1
    grid = game.grid
    mine = frozenset(game.moves[turn::2])
    theirs = frozenset(game.moves[1 - turn :: 2])
    lines = reference.all_lines(grid.rows, grid.columns, game.k)
    return lines, mine, theirs, frozenset(grid.empty_squares())


def _most_urgent_first(game: Game) -> list[Square]:
    lines, mine, theirs, empty = _position(game)

    def urgency(move: Square) -> tuple[bool, bool, Square]:
        wins, blocks = (any(line <= side | {move} for line in lines) for side in (mine, theirs))
        return not wins, not blocks, move

    return sorted(empty, key=urgency)
