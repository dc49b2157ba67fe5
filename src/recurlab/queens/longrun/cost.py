"""What a whole count will cost, from a few of its units.

Units differ a hundredfold, so their plain mean would need thousands of them. But the lengths of a
unit's lists are quick to estimate, and say most of how long it will take. So measure many units,
and time a few, chosen in proportion to their work:

    seconds = units × (mean work of the many) × (mean seconds per work of the few)
"""

import math
import random
import statistics
import time
from bisect import bisect
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate
from typing import NamedTuple

from recurlab._arguments import Real, Whole, positive_number, size_within
from recurlab._cores import checked_threads, usable_cores
from recurlab.errors import LimitError
from recurlab.queens.engine import jobs
from recurlab.queens.engine.backends import MAX_N
from recurlab.queens.engine.workers import Progress, checked_progress, in_batches, thread_pool

_SAMPLED_FROM = 19  # a smaller board is simply counted
_MEASURING_SHARE = 0.25
_MAX_SAMPLE = 20_000
_FEWEST_TIMED = 4
_LEAST_SPREAD = 0.1  # of seconds per work: a few units may agree by chance
_GOLDEN = (math.sqrt(5) - 1) / 2


class Cost(NamedTuple):
    """A forecast, for cores like this machine's. `low` and `high` are two standard errors away."""

    n: int
    core_hours: float
    low: float
    high: float
    bytes_per_thread: int
    isa: str
    units_timed: int


def forecast(
    n: Whole,
    *,
    seconds: Real = 60,
    threads: Whole | None = None,
    isa: str | None = None,
    progress: Progress | None = None,
) -> Cost:
    """Spend about so many `seconds` to learn the core-hours and memory that a count will take."""
    n, isa = size_within("n", n, 0, MAX_N), jobs.instruction_set(isa)
    seconds, report = positive_number("seconds", seconds), checked_progress(progress)
    workers = min(checked_threads(threads, jobs.thread_bytes(n)), usable_cores())
    units, started = jobs.unit_total(n), time.perf_counter()
    if n < _SAMPLED_FROM:
        jobs.new_join(n, isa, jobs.new_stop()).count(0, units)
        hours = (time.perf_counter() - started) / 3600
        return Cost(n, hours, hours, hours, jobs.thread_bytes(n), isa, units)

    job = jobs.Job(units, lambda stop: _surveyor(jobs.new_join(n, isa, stop), n))
    with thread_pool(job, workers) as (pool, survey):

        def gathered(task: Callable[[int], float], share: float) -> list[float]:
            """task(0), task(1) and so on. A gap ends the list, lest slow units be left out."""
            found: dict[int, float] = {}
            batches = in_batches(
                pool,
                lambda batch: list(map(task, batch)),
                [range(_MAX_SAMPLE)],
                in_flight=lambda: workers + 1,
                batch_seconds=0.02,
            )
            with closing(batches):
                for finished in batches:
                    for batch, results in finished:
                        found.update(zip(batch, results, strict=True))
                    spent = (time.perf_counter() - started) / seconds
                    report(min(int(1000 * spent), 1000), 1000)
                    if spent > share:
                        break
            return [found[i] for i in range(min(set(range(len(found) + 1)) - set(found)))]

        first = random.randrange(units)
        works = gathered(lambda i: survey((first + i) % units, False), _MEASURING_SHARE)
        ranked = sorted((work, (first + i) % units) for i, work in enumerate(works) if work)
        ends, offset = list(accumulate(work for work, _ in ranked)), random.random()

        def rate(turn: int) -> float:
            """Steps of the golden ratio spread the few evenly from light units to heavy ones."""
            work, number = ranked[bisect(ends, (offset + turn * _GOLDEN) % 1 * ends[-1])]
            return survey(number, True) / work

        rates = gathered(rate, 1) if len(ranked) >= _FEWEST_TIMED else []
    if len(rates) < _FEWEST_TIMED:
        raise LimitError(f"too few units of N = {n} could be timed: raise the budget")
    hours = units * statistics.fmean(works) * statistics.fmean(rates) / 3600
    doubt = math.exp(2 * math.hypot(_error(works), _error(rates)))
    return Cost(n, hours, hours / doubt, hours * doubt, jobs.thread_bytes(n), isa, len(rates))


def _surveyor(join: jobs.Join, n: int) -> Callable[[int, int], float]:
    def survey(number: int, in_full: int) -> float:
        """A unit's seconds, or else its work: listing both halves, and pairing them."""
        if in_full:
            started = time.perf_counter()
            join.count(number, number + 1)
            return time.perf_counter() - started
        tops, bottoms = join.measure(number, 5 if n < 22 else 23 if n < 25 else 61)
        return float((tops * bottoms) ** 0.75 + tops + bottoms)

    return survey


def _error(values: list[float]) -> float:
    """The standard error of their mean, as a share of it."""
    spread = statistics.stdev(values) / statistics.fmean(values)
    return max(spread, _LEAST_SPREAD) / math.sqrt(len(values))
