"""Count the solutions of N-queens. A user's solver is taken in as the judge takes it."""

import math
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from recurlab import queens
from recurlab.bench.entrant import Entrant
from recurlab.bench.lanes import Lane, Settings
from recurlab.bench.problem import Problem, Solver
from recurlab.bench.problems import starting_at
from recurlab.bench.problems.counters import CounterRunner
from recurlab.bench.record import Climb
from recurlab.errors import RecurlabWarning
from recurlab.programs.handin import named
from recurlab.programs.native import C
from recurlab.queens.engine import engines, sampling, tree
from recurlab.queens.engine.base import Engine
from recurlab.queens.puzzle import Puzzle

COSTS = {
    "backtracking through the search tree": tree.size,
    "trying every permutation": lambda n: math.factorial(int(n)),
    "trying every column in every row": lambda n: n**n,
    "trying every set of N squares": lambda n: math.comb(int(n * n), int(n)),
}


def problems(settings: Settings) -> Iterator[Problem]:
    usable = [engine for engine in engines.ENGINES.values() if not engine.obstacle()]
    solvers: dict[str, Solver] = {engine.name: _ours(engine, settings.threads) for engine in usable}
    yield Problem(
        "queens",
        starting_at(settings.start, range(1, engines.MAX_N + 1)),
        solvers.pop("reference"),
        solvers=solvers,
        known=queens.known_count,
        costs=COSTS,
        steady=True,
        title="N-queens",
        size_name="N",
        answer_name="count",
        known_name="OEIS",
    )


def _ours(engine: Engine[Any], threads: int) -> Solver:
    def sample(n: int, seconds: float) -> tuple[float, float] | None:
        workers = engine.workers(Puzzle(n), threads)
        found = sampling.estimate(engine, Puzzle(n), workers, seconds)
        return found and (found.seconds / sum(worker.share for worker in workers), found.doubt)

    return Solver(
        partial(queens.count, backend=engine.name, threads=threads),
        about=engine.about(threads),
        timing="warm",
        sample=sample if engine.scheme else None,
        max_size=engine.max_n,
        costs={engine.growth: tree.half_boards} if engine.growth else None,
    )


take_in = CounterRunner


def guests(problem: Problem, settings: Settings) -> list[Lane]:
    """It is built and timed as a user's program is."""
    if not C.compiler():
        warnings.warn("textbook.c is skipped, as no C compiler works.", RecurlabWarning, 1)
        return []
    textbook = Entrant("textbook.c", file=named(str(Path(__file__).with_name("textbook.c"))))
    climb = Climb(textbook.name, "the usual C program", False, None, False, [], max_size=24)
    return [Lane(climb, CounterRunner(problem, textbook, settings))]
