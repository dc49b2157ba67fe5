"""Count the solutions of N-queens. A user's solver is taken in as the judge takes it."""

import math
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from recurlab import queens
from recurlab.answers.sealing import Classes
from recurlab.bench.observe import choice
from recurlab.bench.observe.observer import Observer
from recurlab.bench.options import Options
from recurlab.bench.plan.named import Named
from recurlab.bench.problem import Problem, Solver
from recurlab.errors import RecurlabWarning
from recurlab.isolate.child import Setting
from recurlab.programs import handin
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


def problems(options: Options) -> Iterator[Problem]:
    usable = [engine for engine in engines.ENGINES.values() if not engine.obstacle()]
    solvers: dict[str, Solver] = {engine.name: _ours(engine, options.threads) for engine in usable}
    yield Problem(
        "queens",
        range(1, engines.MAX_N + 1),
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


def observer_for(
    options: Options, problem: Problem, named: Named, setting: Setting, classes: Classes
) -> Observer:
    if named.missing or (named.is_ours and named.solver):
        return choice.observer_for(problem, named, setting, classes)
    from recurlab.bench.observe.counters import counter_for  # it loads the judge

    return counter_for(options.budget, problem, named, setting, classes)


def guests() -> list[Named]:
    """The usual C program, which is built and timed as a user's is."""
    if not C.compiler():
        warnings.warn("textbook.c is skipped, as no C compiler works.", RecurlabWarning, 1)
        return []
    file = handin.named(str(Path(__file__).with_name("textbook.c")))
    return [Named(file.name, file=file, is_ours=True)]
