"""Count the solutions of N-queens. A user's solver is taken in as the judge takes it."""

import math
import re
import subprocess
import warnings
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from recurlab import queens
from recurlab.bench.entrant import Entrant
from recurlab.bench.lanes import Lane
from recurlab.bench.problem import Problem, Solver
from recurlab.bench.problems import Settings, starting_at
from recurlab.bench.problems.counters import CounterRunner
from recurlab.bench.runners import ProgramRunner, Runner
from recurlab.errors import RecurlabWarning
from recurlab.isolate.child import ANYWHERE, Setting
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


def take_in(budget: float, entrant: Entrant, setting: Setting) -> Runner:
    return CounterRunner(entrant, budget, setting)


def guests() -> list[Lane]:
    if not (program := built_textbook()):
        said = "textbook.c is skipped, as no C compiler could build it."
        warnings.warn(said, RecurlabWarning, stacklevel=1)
        return []
    runner = ProgramRunner([str(program), "{n}"], re.compile(r"^(\d+)"), ANYWHERE)
    return [Lane("textbook.c", "the usual C program", runner, is_users=False)]


@cache
def _scratch() -> TemporaryDirectory[str]:
    """It lasts as long as the process."""
    return TemporaryDirectory(prefix="recurlab-")


def built_textbook() -> Path | None:
    """None without a compiler that works. Some on ARM take only -mcpu, and some neither flag."""
    source, program = Path(__file__).with_name("textbook.c"), Path(_scratch().name, "textbook.exe")
    if cc := C.compiler():
        for flags in ["-march=native"], ["-mcpu=native"], list[str]():
            command = [*cc, "-O3", *flags, str(source), "-o", str(program)]
            if not subprocess.run(command, capture_output=True).returncode:
                return program
    return None
