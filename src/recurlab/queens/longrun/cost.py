"""What a whole count will cost, in hours and memory."""

import math
from dataclasses import dataclass

from recurlab.checks.arguments import Real, Whole, positive_number
from recurlab.errors import LimitError
from recurlab.host.cores import checked_threads, usable_cores
from recurlab.queens.engine import sampling
from recurlab.queens.engine.base import Backend
from recurlab.queens.engine.choice import engine_for
from recurlab.queens.engine.engines import MAX_N
from recurlab.queens.engine.gpu.cards import ISA_PREFIX
from recurlab.queens.engine.workers import Progress, checked_progress
from recurlab.queens.longrun.plan import long_engine
from recurlab.queens.puzzle import checked_puzzle

_HEAVY_UNIT_SECONDS, _UNIT_GROWTH = 150, 2.2  # at N = 28 on a slow core, and with each N


@dataclass(frozen=True)
class Cost:
    """A forecast, for cores or cards like this machine's.

    It is in `core_hours` or in `gpu_hours`, and the other is 0. `low` and `high` are in the same
    hours, two standard errors away.

    >>> cost = forecast(12)
    >>> cost.n, cost.gpu_hours
    (12, 0.0)
    """

    n: int
    core_hours: float
    gpu_hours: float
    low: float
    high: float
    bytes_per_thread: int
    isa: str
    units_timed: int


def forecast(
    n: Whole,
    *,
    backend: Backend = "auto",
    seconds: Real = 60,
    threads: Whole | None = None,
    isa: str | None = None,
    progress: Progress | None = None,
) -> Cost:
    """Spend about so many `seconds` to learn the hours and memory that a count will take.

    >>> forecast(12).core_hours < 1
    True
    """
    puzzle = checked_puzzle(n, (), (), plain_limit=MAX_N)
    engine = engine_for(puzzle, long_engine(backend))
    seconds = positive_number("seconds", seconds)
    report = checked_progress(progress)
    if threads is not None:  # threads that share a core would only put off each other's results
        threads = min(checked_threads(threads), usable_cores())
    workers = engine.workers(puzzle, threads, isa)
    if not (found := sampling.estimate(engine, puzzle, workers, seconds, report)):
        unit = _HEAVY_UNIT_SECONDS * math.pow(_UNIT_GROWTH, puzzle.n - 28)
        enough = math.ceil(max(unit * (1 + sampling.FEWEST_TIMED / len(workers)), 2 * seconds))
        raise LimitError(f"too few units of {puzzle} were timed: a budget of {enough} s should do")
    isa = ", ".join(sorted({worker.isa for worker in workers}))
    hours = found.seconds / 3600
    core_hours, gpu_hours = (0.0, hours) if isa.startswith(ISA_PREFIX) else (hours, 0.0)
    low, high = hours / found.doubt, hours * found.doubt
    most_bytes = max(worker.most_bytes for worker in workers)
    return Cost(puzzle.n, core_hours, gpu_hours, low, high, most_bytes, isa, found.units_timed)
