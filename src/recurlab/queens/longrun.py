"""A count with the join that can be resumed, cut into shards, and run on other machines."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial

from recurlab._arguments import FileName, file_path, instance
from recurlab.errors import RecurlabError
from recurlab.queens import _join, jobs
from recurlab.queens.checkpoint import resumed
from recurlab.queens.plan import Plan
from recurlab.queens.workers import Progress, in_batches, thread_pool

_SAVE_SECONDS = 1.0
_worker = threading.local()


def count_shard(
    plan: Plan,
    *,
    checkpoint: FileName | None,
    executor: Executor | None,
    workers: Callable[[], int],
    progress: Progress,
) -> int:
    """`workers` says how many threads to start, or how many the executor has just now."""
    job = _ranges_job(plan)
    with ExitStack() as stack:
        if executor is None:
            pool, counter = stack.enter_context(thread_pool(job, workers()))
            task, batch_seconds = partial(_count_ranges, counter), 0.1
        else:
            pool = instance("executor", executor, Executor)
            task, batch_seconds = partial(_count_ranges_elsewhere, plan), 1.0
        file, stored = None, {}
        if checkpoint is not None:
            file = stack.enter_context(resumed(file_path("checkpoint", checkpoint), plan))
            stored = file.counts
        ranges, total, done = plan.ranges(), sum(stored.values()), len(stored)
        progress(done, len(ranges))

        unsaved: dict[int, int] = {}
        saved_at = time.monotonic()

        def save() -> None:
            counts = unsaved.copy()
            unsaved.clear()
            if file and counts:
                file.save(counts)

        stack.callback(save)
        batches = in_batches(
            pool,
            task,
            _missing(ranges, stored),
            in_flight=lambda: 2 * workers(),
            batch_seconds=batch_seconds,
        )
        for finished in stack.enter_context(closing(batches)):
            for batch, counts in finished:
                unsaved.update(zip(batch, counts, strict=True))
                total, done = total + sum(counts), done + len(batch)
            if time.monotonic() - saved_at >= _SAVE_SECONDS:
                saved_at = time.monotonic()
                save()
            progress(done, len(ranges))
    return total


def _missing(ranges: range, stored: Collection[int]) -> Iterator[range]:
    start = ranges.start
    for number in (*sorted(stored), ranges.stop):
        if start < number:
            yield range(start, number)
        start = number + 1


def _ranges_job(plan: Plan) -> jobs.Job[list[int]]:
    """Its units are the plan's ranges, and each gets a count of its own."""
    isa = jobs.instruction_set()
    return jobs.Job(
        plan.ranges().stop,
        lambda stop: partial(_join.Counter(plan.n, isa, stop).count_ranges, plan.range_size),
    )


def _count_ranges(counter: Callable[[int, int], list[int]], numbers: range) -> list[int]:
    return counter(numbers.start, numbers.stop)


def _count_ranges_elsewhere(plan: Plan, numbers: range) -> list[int]:
    """Runs in the executor's workers. Each keeps its tables from one task to the next."""
    if plan.scheme != _join.UNIT_SCHEME:
        raise RecurlabError("a worker numbers its units differently: install one release on all")
    kept_n, counter = vars(_worker).pop("kept", (None, None))  # not put back if counting fails
    if kept_n != plan.n:
        counter = _ranges_job(plan).new_counter(jobs.new_stop())
    counts = _count_ranges(counter, numbers)
    _worker.kept = plan.n, counter
    return counts
