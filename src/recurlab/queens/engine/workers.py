"""Share an engine's units out among workers, in batches, and collect the results as they come."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from typing import Any, Generic, TypeAlias, TypeVar

from recurlab.checks.arguments import function
from recurlab.errors import LimitError
from recurlab.queens.engine.base import C, Engine, Worker, new_stop
from recurlab.queens.puzzle import Puzzle

Progress: TypeAlias = Callable[[int, int], object]
"""Called in the caller's thread with the work done so far, and the work in all."""

_POLL_SECONDS = 0.25
T = TypeVar("T")


def checked_progress(progress: Progress | None) -> Progress:
    return (lambda done, total: None) if progress is None else function("progress", progress)


@contextmanager
def threads_explained() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "start new thread" not in str(error):
            raise
        raise LimitError(
            "the system would not start another thread: ask for fewer threads, or raise its "
            "limit on processes or memory"
        ) from None


class Team(Generic[C]):
    """A pool of threads, each with a worker of its own."""

    def __init__(self, workers: Sequence[Worker[C]], pool: Executor) -> None:
        self.pool = pool
        self.size = len(workers)
        self.stop = new_stop()
        self._idle = list(reversed(workers))
        self._own = threading.local()

    def mine(self) -> tuple[Worker[C], C]:
        """The calling thread's worker, and its counter."""
        if not hasattr(self._own, "worker"):
            self._own.worker = self._idle.pop()
        if not hasattr(self._own, "counter"):
            self._own.counter = self._own.worker.start(self.stop)
        return self._own.worker, self._own.counter


@contextmanager
def team_of(workers: Sequence[Worker[C]]) -> Iterator[Team[C]]:
    """Leaving stops the kernels."""
    with threads_explained(), ThreadPoolExecutor(len(workers), "recurlab") as pool:
        team = Team(workers, pool)
        try:
            yield team
        finally:
            team.stop[0] = 1


def _timed(task: Callable[[range], T], batch: range) -> tuple[T, float]:
    started = time.perf_counter()
    return task(batch), time.perf_counter() - started


def in_batches(
    executor: Executor,
    task: Callable[[range], T],
    spans: Iterable[range],
    *,
    in_flight: Callable[[], int],
    batch_seconds: float,
) -> Generator[list[tuple[range, T]], None, None]:
    """Run `task` over the spans. Several times a second, yield the batches that have finished.

    Batches grow until one takes `batch_seconds`, and shrink near the end so that all workers
    finish together.
    """
    waiting = deque(span for span in spans if span)
    left = sum(map(len, waiting))
    size = 1
    running: dict[Future[tuple[T, float]], range] = {}
    try:
        while waiting or running:
            most = in_flight()
            while waiting and len(running) < most:
                span = waiting.popleft()
                batch = span[: min(size, left // (2 * most) + 1)]
                if len(batch) < len(span):
                    waiting.appendleft(span[len(batch) :])
                left -= len(batch)
                running[executor.submit(_timed, task, batch)] = batch
            finished = []
            for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                batch = running.pop(future)
                result, seconds = future.result()
                size = max(1, int(len(batch) * min(4, batch_seconds / (seconds + 1e-9))))
                finished.append((batch, result))
            yield finished
    finally:
        for future in running:
            future.cancel()


def count_whole(engine: Engine[Any], puzzle: Puzzle, threads: object, progress: Progress) -> int:
    workers = engine.workers(puzzle, threads)
    if puzzle.has_a_dead_line():
        progress(1, 1)
        return 0
    units = engine.unit_total(puzzle)
    if puzzle.n < engine.threads_pay_from or not units:
        total: int = workers[0].start(new_stop()).count(0, units)
        progress(1, 1)
        return total
    total = done = 0
    with team_of(workers) as team:
        batches = in_batches(
            team.pool,
            lambda batch: team.mine()[1].count(batch.start, batch.stop),
            [range(units)],
            in_flight=lambda: 2 * team.size,
            batch_seconds=engine.batch_seconds,
        )
        with closing(batches):
            for finished in batches:
                total += sum(found for _, found in finished)
                done += sum(len(batch) for batch, _ in finished)
                progress(done, units)
    return total
