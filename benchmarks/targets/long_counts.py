import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import LocalCluster

from benchmarks.targets.measuring import call, checked_count, cost, side_by_side, speed
from recurlab import queens
from recurlab._durations import duration_text
from recurlab.queens import checkpoint
from recurlab.queens.cluster import dask_workers
from recurlab.queens.longrun import count_shard
from recurlab.queens.plan import Plan, Shard


def with_checkpoint(plan, progress=lambda done, total: None):
    with TemporaryDirectory() as folder:
        path = Path(folder, "count.db")
        return count_shard(
            plan, checkpoint=path, executor=None, workers=lambda: 2, progress=progress
        )


def on_dask(address):
    with dask_workers(address) as (executor, workers):
        checked_count(20, executor=executor, threads=workers())


def seconds_to_start(n):
    def stop(done, total):
        raise StopIteration(time.perf_counter() - started)

    started = time.perf_counter()
    try:
        with_checkpoint(Plan(n), stop)
    except StopIteration as stopped:
        return stopped.value


def size_when_complete(n):
    """With every range given the mean count."""
    ranges = Plan(n).ranges()
    with TemporaryDirectory() as folder:
        path = Path(folder, "count.db")
        with checkpoint.resumed(path, Plan(n)) as file:
            file.save(dict.fromkeys(ranges, queens.known_count(n) // len(ranges)))
        return path.stat().st_size / 1e6


def rows():
    plain = call(checked_count, 20, threads=2)
    kept = call(with_checkpoint, Plan(20))
    times = side_by_side(kept, plain, plain, kept, rounds=2)
    yield cost("Checkpointing, N = 20", 1.02, (times[0] + times[3]) / 2, (times[1] + times[2]) / 2)

    local = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        times = side_by_side(call(on_dask, cluster.scheduler_address), plain, rounds=3)
    yield speed("Two Dask workers over two threads, N = 20", 0.9, *times)

    shards = (call(with_checkpoint, Plan(20, Shard(number, 8))) for number in range(1, 9))
    times = side_by_side(*shards, rounds=3)
    furthest = max(abs(taken / statistics.mean(times) - 1) for taken in times)
    yield (
        "Eight shards of N = 20, from their mean",
        "within 15%",
        f"{furthest:.0%}",
        furthest <= 0.15,
    )

    start, size = duration_text(seconds_to_start(27)), size_when_complete(27)
    yield (
        "A complete checkpoint of N = 27",
        "< 50 MB",
        f"{size:.0f} MB; starts in {start}",
        size < 50,
    )
