"""How long a whole count will take, from a few of its units.

Units differ a hundredfold, so their plain mean would need thousands of them. But an engine can tell
quickly about how much work a unit is. So measure many units, and time a few, chosen in proportion
to their work:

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
from typing import Any, NamedTuple

from recurlab.queens.engine.base import Engine, Worker
from recurlab.queens.engine.workers import Progress, Team, in_batches, team_of
from recurlab.queens.puzzle import Puzzle

FEWEST_TIMED = 4
_MEASURING_SHARE = 0.25
_MAX_SAMPLE = 20_000
_SHORTEST_RUN = 0.002  # seconds
_LEAST_SPREAD = 0.1  # of seconds per work: a few units may agree by chance
_DRIFT = 0.05  # how far a shared machine's speed strays from that of the sample, as an error
_GOLDEN = (math.sqrt(5) - 1) / 2


class Estimate(NamedTuple):
    seconds: float
    """Of one core, or one card."""
    doubt: float
    """The factor by which that may be out: two standard errors."""
    units_timed: int


def estimate(
    engine: Engine[Any],
    puzzle: Puzzle,
    workers: list[Worker[Any]],
    seconds: float,
    progress: Progress = lambda done, total: None,
) -> Estimate | None:
    """Spend about so many seconds. None if too few units finish in that time."""
    with team_of(workers) as team:
        sampler = _Sampler(engine, puzzle, team, seconds, progress)
        if puzzle.n < engine.sampled_from:
            whole = team.pool.submit(sampler.timed, 0, sampler.units).result()
            return Estimate(whole, 1, sampler.units)
        return sampler.estimate()


class _Sampler:
    def __init__(
        self, engine: Engine[Any], puzzle: Puzzle, team: Team[Any], seconds: float, report: Progress
    ) -> None:
        self._engine = engine
        self._n = puzzle.n
        self._team = team
        self._report = report
        self._started = time.perf_counter()
        self._seconds = seconds
        self.units = engine.unit_total(puzzle)

    def timed(self, first: int, units: int) -> float:
        worker, counter = self._team.mine()
        started = worker.clock()
        counter.count(first, first + units)
        return (worker.clock() - started) * worker.share

    def estimate(self) -> Estimate | None:
        size = min(self.units, _MAX_SAMPLE)
        first = random.randint(0, self.units - size)

        def work(place: int) -> float | None:
            return self._engine.work(self._team.mine()[1], self._n, first + place)

        works = self._gathered(work, size, _MEASURING_SHARE)
        return self._from_runs() if None in works else self._by_work(first, works)

    def _by_work(self, first: int, works: list[float]) -> Estimate | None:
        ranked = sorted((work, place) for place, work in enumerate(works) if work)
        ends = list(accumulate(work for work, _ in ranked))
        offset = random.random()

        def rate(turn: int) -> float:
            """Steps of the golden ratio spread the few evenly from light units to heavy ones."""
            work, place = ranked[bisect(ends, (offset + turn * _GOLDEN) % 1 * ends[-1])]
            return self.timed(first + place, 1) / work

        rates = self._gathered(rate, len(ranked), 1)
        if len(rates) < FEWEST_TIMED:
            return None
        unmeasured = _error(works) * math.sqrt(1 - len(works) / self.units)
        whole = self.units * statistics.fmean(works) * statistics.fmean(rates)
        return Estimate(whole, _doubt(unmeasured, _error(rates)), len(rates))

    def _from_runs(self) -> Estimate | None:
        """With no measure of work, time runs of units from random places."""
        size = 1

        def run(_turn: int) -> float:
            return self.timed(random.randint(0, self.units - size), size)

        while 2 * size <= self.units // 100:
            trial = self._gathered(run, FEWEST_TIMED, _MEASURING_SHARE)
            if len(trial) < FEWEST_TIMED or min(trial) > _SHORTEST_RUN:
                break
            size *= 2
        runs = self._gathered(run, min(self.units // size, _MAX_SAMPLE), 1)
        if len(runs) < FEWEST_TIMED or not any(runs):
            return None
        whole = statistics.fmean(runs) * self.units / size
        return Estimate(whole, _doubt(_error(runs)), len(runs) * size)

    def _gathered(self, task: Callable[[int], Any], most: int, share: float) -> list[Any]:
        """task(0), task(1) and so on, until that share of the time is spent. A gap ends the list,
        lest slow units be left out."""
        found: dict[int, Any] = {}
        batches = in_batches(
            self._team.pool,
            lambda batch: list(map(task, batch)),
            [range(most)],
            in_flight=lambda: self._team.size + 1,
            batch_seconds=0.02,
        )
        with closing(batches):
            for finished in batches:
                for batch, results in finished:
                    found.update(zip(batch, results, strict=True))
                spent = (time.perf_counter() - self._started) / self._seconds
                self._report(min(int(1000 * spent), 1000), 1000)
                if spent > share or None in found.values():
                    break
        return [found[i] for i in range(min(set(range(len(found) + 1)) - set(found)))]


def _error(values: list[float]) -> float:
    """The standard error of their mean, as a share of it."""
    spread = statistics.stdev(values) / statistics.fmean(values)
    return max(spread, _LEAST_SPREAD) / math.sqrt(len(values))


def _doubt(*errors: float) -> float:
    return math.exp(2 * math.hypot(_DRIFT, *errors))
