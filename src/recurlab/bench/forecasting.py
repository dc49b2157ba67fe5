"""How long each backend takes for each N: measured where that is quick, and otherwise forecast."""

import math
import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import wait
from typing import NamedTuple

from recurlab import queens
from recurlab.errors import LimitError
from recurlab.queens import counting, jobs
from recurlab.queens.workers import thread_pool

_SECONDS = {"reference": 2.0, "bitboard": 6.5, "join": 10.0}  # to spend on each
_NEXT_FEW = 3
_TYPICAL_GROWTH = 7
_DRIFT = 1.25  # how far a machine's speed may stray from that of the sample
_FEWEST_BATCHES = 12


class Estimate(NamedTuple):
    n: int
    seconds: float
    low: float
    high: float
    method: str
    """Either measured, or how it was forecast: sampled or extrapolated."""


def estimates(backend: str, budget: float, threads: int) -> list[Estimate]:
    """From N = 1, to a few past the largest that fits the budget."""
    deadline, found = time.monotonic() + _SECONDS[backend], list[Estimate]()
    for n in range(1, counting.MAX_N + 1):
        too_slow = sum(estimate.seconds > budget for estimate in found[-_NEXT_FEW:])
        if too_slow == _NEXT_FEW and n > 8:
            break
        guess = found[-1].seconds * _TYPICAL_GROWTH if found else 0
        to_come = (
            _NEXT_FEW - too_slow + max(0, math.log(budget / (guess + 1e-9), _TYPICAL_GROWTH) + 1)
        )
        share = (deadline - time.monotonic()) / max(1, min(to_come, counting.MAX_N + 1 - n, 7))
        if n <= 8 or (found[-1].method == "measured" and guess < _SECONDS[backend] / 4):
            found.append(_measured(backend, n, threads))
        elif backend == "reference" or found[-1].method == "extrapolated" or share <= 0:
            found.append(_extrapolated(found))
        else:
            job = jobs.join_job(n) if backend == "join" else jobs.bitboard_job(n)
            found.append(sampled(job, n, threads, share) or _extrapolated(found))
    return found


def largest_within(found: list[Estimate], budget: float) -> Estimate | None:
    return next((estimate for estimate in reversed(found) if estimate.seconds <= budget), None)


def _measured(backend: str, n: int, threads: int) -> Estimate:
    """A short count is run a few times, since one hiccup would upset all that follows from it."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.15:
        started = time.perf_counter()
        queens.count(n, backend=backend, threads=threads)
        times.append(time.perf_counter() - started)
    seconds = statistics.median_low(times)
    return Estimate(n, seconds, seconds, seconds, "measured")


def _extrapolated(found: list[Estimate]) -> Estimate:
    """Odd and even N grow differently, so repeat the step before last. Growth itself creeps up."""
    earlier, before, last = found[-3:]
    seconds = last.seconds * 1.07 * min(max(before.seconds / earlier.seconds, 4), 14)
    reach = 1.3 * max(last.high / last.seconds, _DRIFT)
    return Estimate(last.n + 1, seconds, seconds / reach, seconds * reach, "extrapolated")


def sampled(job: jobs.Job[int], n: int, threads: int, seconds: float) -> Estimate | None:
    """Time units for that long, on all threads at once. None if too few of them finish.

    Any run of a job's units is a fair sample, so each thread starts at a random one.
    """
    started, batches = time.perf_counter(), list[tuple[int, float]]()

    def sample(count: Callable[[int, int], int]) -> None:
        unit, size = random.randrange(job.units), 1
        while (began := time.perf_counter()) < started + seconds:
            end = min(unit + size, job.units)
            count(unit, end)
            taken = time.perf_counter() - began
            if began > started + seconds / 6:  # by then the tables are built
                batches.append((end - unit, taken))
            elif taken < seconds / 400:
                size = min(2 * size, max(1, job.units // 100))
            unit = end % job.units

    with thread_pool(job, threads) as (pool, count):
        finished = wait([pool.submit(sample, count) for _ in range(threads)], 1.3 * seconds)
    try:
        for task in finished.done:
            task.result()
    except MemoryError:
        raise LimitError(f"N = {n} does not fit in memory on {threads} threads") from None
    if finished.not_done:
        return None
    if sum(taken > seconds / 2000 for _, taken in batches) < _FEWEST_BATCHES:
        return None
    units, total = (sum(column) for column in zip(*batches, strict=True))
    error = math.hypot(*(taken - size * total / units for size, taken in batches)) / total
    whole, reach = total / units * job.units / threads, _DRIFT * math.exp(2 * error)
    return Estimate(n, whole, whole / reach, whole * reach, "sampled")
