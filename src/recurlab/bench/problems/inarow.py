"""Solve an empty board of k in a row.

A user's solver takes the rows, the columns and k. It returns "win", "draw" or "loss", for the first
player.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from recurlab import inarow
from recurlab.bench.options import Options
from recurlab.bench.problem import Problem, Solver
from recurlab.text.durations import MAX_SECONDS

# Without gravity: Uiterwijk 2019 for k = 4, and long known for k = 3.
_PUBLISHED = {
    (3, 3, 3): "draw",
    (3, 4, 3): "win",
    (4, 4, 4): "draw",
    (5, 6, 4): "win",
    (4, 6, 4): "draw",
    (5, 5, 4): "draw",
    (8, 8, 4): "win",
    (4, 7, 4): "draw",
}


def problems(options: Options) -> Iterator[Problem]:
    def ours(backend: inarow.Backend, about: str) -> Solver:
        return Solver(partial(_solve, backend), about=about, timing="warm", arguments=_our_game)

    about = "its alpha-beta, in Python over a C++ game"
    needs = ["pyspiel"]
    peer = Solver(alpha_beta, about=about, timing="warm", arguments=open_spiel_game, needs=needs)
    yield Problem(
        "inarow",
        list(_PUBLISHED),
        ours("reference", "plain negamax"),
        solvers={"bitboard": ours("bitboard", "proof search in Cython"), "OpenSpiel": peer},
        arguments=tuple,
        known=_PUBLISHED.get,
        steady=True,
        title="k in a row",
        label=lambda shape: "{}×{} k={}".format(*shape),
        size_name="board",
        answer_name="outcome",
        known_name="published values",
    )


def _our_game(rows: int, columns: int, k: int) -> tuple[inarow.Game]:
    return (inarow.Game(rows, columns, k),)


def _solve(backend: inarow.Backend, game: inarow.Game) -> str:
    """It never gives up by itself: the race's budget stops it."""
    return inarow.solve(game, backend=backend, seconds=MAX_SECONDS).outcome


def open_spiel_game(rows: int, columns: int, k: int) -> tuple[Any, int]:
    import pyspiel

    return pyspiel.load_game("mnk", {"m": columns, "n": rows, "k": k}), rows * columns + 1


def alpha_beta(game: Any, depth: int) -> str:
    from open_spiel.python.algorithms.minimax import alpha_beta_search

    return ("draw", "win", "loss")[round(alpha_beta_search(game, maximum_depth=depth)[0])]
