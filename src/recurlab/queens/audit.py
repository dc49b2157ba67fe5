"""Recount a random sample of a checkpoint's ranges."""

import random
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from recurlab.errors import CheckError, LimitError, RecurlabError
from recurlab.queens import _join, checkpoint, jobs
from recurlab.queens.parts import Unit
from recurlab.queens.plan import Plan
from recurlab.queens.workers import Progress, in_batches, thread_pool

# The backtracker's seconds for a unit of N = 20, and their growth with each N: both on the
# high side of what a desktop core takes. They choose the method, and decide nothing else.
_UNIT_SECONDS, _GROWTH = 1.0, 7.0


@dataclass
class Audit:
    n: int
    method: str
    stored_ranges: int
    stored_solutions: int
    checked_ranges: int = 0
    checked_solutions: int = 0
    wrong: list[dict[str, int]] = field(default_factory=list)


def audit(path: Path, *, seconds: float, threads: int, seed: int, progress: Progress) -> Audit:
    """Use the backtracker if a few ranges fit the time. Otherwise use the join, and have the
    backtracker check a random part of each unit."""
    deadline = time.monotonic() + seconds
    plan, stored = checkpoint.read(path)
    if not stored:
        raise RecurlabError(f"{path} holds no finished work to audit")
    in_reach = plan.range_size * _UNIT_SECONDS * _GROWTH ** (plan.n - 20) <= seconds / 2
    result = Audit(plan.n, "backtracker" if in_reach else "join", len(stored), sum(stored.values()))
    order = random.Random(seed).sample(sorted(stored), len(stored))
    job = _backtracker(plan) if in_reach else _spot_checked_join(plan, seed)

    with thread_pool(job, threads) as (pool, counter):

        def recount(batch: range) -> list[int]:
            ranges = (plan.units(order[index]) for index in batch)
            return [counter(units.start, units.stop) for units in ranges]

        batches = in_batches(
            pool, recount, [range(len(order))], in_flight=lambda: 2 * threads, batch_seconds=0.05
        )
        with closing(batches):
            for finished in batches:
                for batch, counts in finished:
                    for index, count in zip(batch, counts, strict=True):
                        _compare(result, order[index], stored[order[index]], count)
                progress(result.checked_ranges, len(stored))
                if time.monotonic() > deadline:
                    break
    if not result.checked_solutions and result.stored_solutions and not result.wrong:
        raise LimitError(f"no work of N = {plan.n} could be recounted in time: raise the budget")
    return result


def _compare(result: Audit, number: int, stored: int, recounted: int) -> None:
    result.checked_ranges += 1
    result.checked_solutions += stored
    if stored != recounted:
        result.wrong.append({"range": number, "stored": stored, "recounted": recounted})


def _unit_by_unit(
    plan: Plan, new_count: Callable[[jobs.Stop], Callable[[int], int]]
) -> jobs.Job[int]:
    def new_counter(stop: jobs.Stop) -> jobs.Counter:
        count = new_count(stop)
        return lambda first, end: sum(map(count, range(first, end)))

    return jobs.Job(_join.unit_total(plan.n), new_counter)


def _backtracker(plan: Plan) -> jobs.Job[int]:
    return _unit_by_unit(plan, lambda stop: lambda number: Unit(plan.n, number).count(stop))


def _spot_checked_join(plan: Plan, seed: int) -> jobs.Job[int]:
    isa = jobs.instruction_set()

    def new_count(stop: jobs.Stop) -> Callable[[int], int]:
        join = _join.Counter(plan.n, isa, stop)

        def count(number: int) -> int:
            unit = Unit(plan.n, number)
            if part := unit.random_part(random.Random(seed + number)):
                joined = join.count_part(number, part.top_word, part.bottom_word)
                if joined != unit.backtrack(part, stop):
                    raise CheckError(f"the join and the backtracker disagree on unit {number}")
            return join.count(number, number + 1)

        return count

    return _unit_by_unit(plan, new_count)
