"""A count that can be resumed, cut into shards, and run on other machines."""

import math
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from recurlab import __version__
from recurlab.checks.arguments import (
    FileName,
    Squares,
    Whole,
    file_path,
    instance,
    size_within,
    whole_number,
)
from recurlab.errors import RecurlabError
from recurlab.host.cores import checked_threads
from recurlab.queens.engine.base import Backend, Engine
from recurlab.queens.engine.choice import engine_for
from recurlab.queens.engine.engines import ENGINES, MAX_N
from recurlab.queens.engine.workers import (
    Progress,
    Team,
    checked_progress,
    in_batches,
    team_of,
    threads_explained,
)
from recurlab.queens.longrun.checkpoint import Checkpoint, resumed
from recurlab.queens.longrun.cluster import dask_workers
from recurlab.queens.longrun.keeping import Keeper
from recurlab.queens.longrun.layout import Row
from recurlab.queens.longrun.plan import MAX_SHARDS, Plan, Shard, long_engine
from recurlab.queens.oeis import check_total
from recurlab.queens.puzzle import Puzzle, checked_puzzle

LONG_SECONDS = 600
_SAVE_SECONDS = 1.0


def count_shard(
    n: Whole,
    shard: Whole = 1,
    shards: Whole = 1,
    *,
    backend: Backend = "auto",
    placed: Squares = (),
    blocked: Squares = (),
    checkpoint: FileName | None = None,
    threads: Whole | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    isa: str | None = None,
    progress: Progress | None = None,
) -> int:
    """Count the solutions in one of several equal parts of the work, numbered from 1.

    Finished work is kept in the `checkpoint`, and a second call carries on from it. The counting
    is done by threads, by an `executor`, or by the workers of the Dask `scheduler` at an address.
    With `backend="gpu"`, it is done on the cards of whichever machine counts.

    >>> count_shard(10, 1, 2) + count_shard(10, 2, 2)
    724
    """
    shards = size_within("shards", shards, 1, MAX_SHARDS)
    part = Shard(whole_number("shard", shard, 1, shards), shards)
    puzzle = checked_puzzle(n, placed, blocked, plain_limit=MAX_N)
    path = None if checkpoint is None else file_path("checkpoint", checkpoint)
    if scheduler is not None and (executor is not None or threads is not None):
        raise RecurlabError("a scheduler's workers set the threads: give no threads or executor")
    count = LongCount(puzzle, part, long_engine(backend), threads, executor, scheduler, isa)
    total, _ = count.run(path, checked_progress(progress))
    if puzzle.is_plain and shards == 1:
        check_total(puzzle.n, total)
    return total


@dataclass
class LongCount:
    puzzle: Puzzle
    shard: Shard
    named: Engine[Any] | None
    threads: object = None
    executor: Executor | None = None
    scheduler: str | None = None
    isa: str | None = None

    def run(
        self, path: Path | None, progress: Progress, keeper: Keeper | None = None
    ) -> tuple[int, Engine[Any]]:
        """The total, and the engine that counted it. A `keeper` takes the place of a `path`."""
        engine = engine_for(self.puzzle, self.named, repeatably=self.shard.of > 1)
        if path is None and self.puzzle.has_a_dead_line():
            return 0, engine
        plan = Plan(self.puzzle, engine.scheme, self.shard)
        with threads_explained(), ExitStack() as stack:
            ledger = _Ledger(keeper)

            def open_file(path: Path) -> None:
                ledger.file = stack.enter_context(resumed(path, plan, self.named))

            # An old file chooses the engine. A new one is made only once the engine has started.
            path = keeper.unfinished() if keeper else path
            is_old = path is not None and path.exists()
            if path and is_old:
                with ledger.sparing_the_count():
                    open_file(path)
            if ledger.file:
                plan = ledger.file.plan
                engine = ledger.file.engine
            pool, task, workers, batch_seconds = self._started(plan, engine, stack)
            if path and not is_old:
                open_file(path)
            stored = ledger.take_stored()
            batches = in_batches(
                pool,
                task,
                _missing(plan.ranges(), stored),
                in_flight=lambda: 2 * workers(),
                batch_seconds=batch_seconds,
            )
            ranges = len(plan.ranges())
            started = time.monotonic()
            may_keep = path is None
            progress(ledger.done, ranges)
            try:
                for finished in stack.enter_context(closing(batches)):
                    ledger.add(finished)
                    spent = time.monotonic() - started
                    # The ranges under way count as done, so this is on the low side.
                    whole = spent * ranges / (ledger.done + 2 * workers())
                    if keeper and may_keep and whole > LONG_SECONDS and spent > _SAVE_SECONDS:
                        may_keep = False
                        with ledger.sparing_the_count():
                            open_file(path := keeper.new())
                            keeper.announce(path)
                    progress(ledger.done, ranges)
            finally:
                ledger.save()
        return ledger.total, engine

    def _started(
        self, plan: Plan, engine: Engine[Any], stack: ExitStack
    ) -> tuple[Executor, Callable[[range], list[Row]], Callable[[], int], float]:
        """Who counts, what they call, how many they are, and how much each takes at a time."""
        workers: Callable[[], int] = partial(int, checked_threads(self.threads))
        if self.scheduler is not None:
            address = instance("scheduler", self.scheduler, str)
            pool, workers = stack.enter_context(dask_workers(address))
        elif self.executor is not None:
            pool = instance("executor", self.executor, Executor)
        else:
            team = stack.enter_context(team_of(engine.workers(plan.puzzle, self.threads, self.isa)))
            task = partial(_count_here, plan, engine, team)
            return team.pool, task, lambda: team.size, 2 * engine.batch_seconds
        task = partial(_count_elsewhere, plan, __version__, engine.name, self.isa)
        return pool, task, workers, 2.0 if plan.puzzle.n < 22 else engine.task_seconds


class _Ledger:
    """The finished ranges. They wait here until there is a file, and then for a second at most."""

    def __init__(self, keeper: Keeper | None) -> None:
        self.file: Checkpoint | None = None
        self.done = 0
        self.total = 0
        self._keeper = keeper
        self._unsaved: dict[int, Row] = {}
        self._saved_at = time.monotonic()

    def take_stored(self) -> Collection[int]:
        """Add in the ranges that the file has already, and return their numbers."""
        stored = self.file.rows if self.file else {}
        self.done += len(stored)
        self.total += sum(row.solutions for row in stored.values())
        return stored

    @contextmanager
    def sparing_the_count(self) -> Iterator[None]:
        """Trouble with a file that nobody asked for only ends the saving."""
        try:
            yield
        except (RecurlabError, OSError) as error:
            if not self._keeper:
                raise
            self.file = None
            self._keeper.give_up(error)

    def add(self, finished: list[tuple[range, list[Row]]]) -> None:
        for batch, rows in finished:
            self._unsaved.update(zip(batch, rows, strict=True))
            self.done += len(batch)
            self.total += sum(row.solutions for row in rows)
        if time.monotonic() - self._saved_at >= _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self.file and self._unsaved:
            rows = self._unsaved
            self._unsaved = {}
            self._saved_at = time.monotonic()
            with self.sparing_the_count():
                self.file.save(rows)


def _missing(ranges: range, stored: Collection[int]) -> Iterator[range]:
    start = ranges.start
    for number in (*sorted(stored), ranges.stop):
        if start < number:
            yield range(start, number)
        start = number + 1


def _count_here(plan: Plan, engine: Engine[Any], team: Team[Any], numbers: range) -> list[Row]:
    worker, counter = team.mine()
    started = worker.clock()
    if plan.puzzle.has_a_dead_line():
        counts = [0] * len(numbers)
    else:
        counts = engine.count_ranges(counter, plan.range_size, plan.units(numbers))
    each = round((worker.clock() - started) * worker.share * 1e6 / len(counts)) or 1
    return [Row(found, __version__, worker.isa, each) for found in counts]


def _count_elsewhere(
    plan: Plan, release: str, backend: str, isa: str | None, numbers: range
) -> list[Row]:
    """Runs in an executor's worker, on one core or on every card. It holds no memory afterwards."""
    if release != __version__:
        raise RecurlabError(
            f"a worker has recurlab {__version__}, not {release}: install one on all"
        )
    engine = ENGINES[backend]
    with engine.turn, team_of(engine.workers(plan.puzzle, 1, isa)) as team:
        size = math.ceil(len(numbers) / team.size)
        shares = [numbers[start : start + size] for start in range(0, len(numbers), size)]
        counted = team.pool.map(partial(_count_here, plan, engine, team), shares)
        return [row for rows in counted for row in rows]
