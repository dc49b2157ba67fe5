"""Solve an empty board of k in a row.

A user's solver takes the rows, the columns and k. It returns "win", "draw" or "loss", for the first
player.
"""

from collections.abc import Iterator
from functools import partial

from recurlab import inarow
from recurlab.bench.problem import OurProblem, Solver
from recurlab.isolate.function import Function
from recurlab.isolate.worker import Trial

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


def problems(threads: int, start: int | None) -> Iterator[OurProblem]:
    def ours(backend: inarow.Backend, about: str) -> Solver:
        return Solver(backend, about, Function(partial(_solve, backend), repeat=True))

    peer = Function(alpha_beta, repeat=True)
    yield OurProblem(
        "inarow",
        list(_PUBLISHED),
        title="k in a row",
        size_name="board",
        answer_name="outcome",
        label=lambda shape: "{}×{} k={}".format(*shape),
        arguments=tuple,
        known=_PUBLISHED.get,
        source="published values",
        entrants=[
            ours("reference", "plain negamax"),
            ours("bitboard", "proof search in Cython"),
            Solver("OpenSpiel", "its alpha-beta, in Python over a C++ game", peer, ["pyspiel"]),
        ],
    )


def _solve(backend: inarow.Backend, rows: int, columns: int, k: int) -> Trial:
    game = inarow.Game(rows, columns, k)
    return Trial(lambda: inarow.solve(game, backend=backend).outcome)


def alpha_beta(rows: int, columns: int, k: int) -> Trial:
    import pyspiel
    from open_spiel.python.algorithms.minimax import alpha_beta_search

    game = pyspiel.load_game("mnk", {"m": columns, "n": rows, "k": k})
    return Trial(
        lambda: alpha_beta_search(game, maximum_depth=rows * columns + 1),
        lambda result: ("draw", "win", "loss")[round(result[0])],
    )
