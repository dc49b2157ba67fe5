import os
import select
import signal
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import LocalCluster

from benchmarks.targets.measuring import call, checked_count, cost, side_by_side, speed
from recurlab import queens
from recurlab._durations import duration_text
from recurlab.queens import checkpoint
from recurlab.queens.longrun import count_shard
from recurlab.queens.longrun.cluster import dask_workers
from recurlab.queens.longrun.plan import Plan, Shard


def with_checkpoint(plan, progress=lambda done, total: None):
    with TemporaryDirectory() as folder:
        path = Path(folder, "count.db")
        return count_shard(
            plan, checkpoint=path, executor=None, workers=lambda: 2, progress=progress
        )


def two_workers():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=2, threads_per_worker=1, **local)


def count_when_told(way):
    """Runs in a process of its own."""
    with ExitStack() as stack:
        options = {"threads": 2}
        if way == "checkpoint":
            options["checkpoint"] = Path(stack.enter_context(TemporaryDirectory()), "count.db")
        if way == "dask":
            cluster = stack.enter_context(two_workers())
            options["executor"], _ = stack.enter_context(dask_workers(cluster.scheduler_address))
        input("ready\n")
        checked_count(20, **options)
        input("done\n")


def in_turns(*ways):
    """Whole counts, which take turns of a second at the machine. A machine drifts by more than
    these targets allow within one count, and this way it drifts for all alike."""
    code = "import sys, benchmarks.targets.long_counts as m; m.count_when_told(sys.argv[1])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0, "process_group": 0}
    children = [subprocess.Popen([sys.executable, "-uc", code, way], **pipes) for way in ways]
    seconds, running = dict.fromkeys(children, 0.0), list(children)
    try:
        for child in children:
            assert child.stdout.readline() == b"ready\n"
            os.killpg(child.pid, signal.SIGSTOP)
            child.stdin.write(b"go\n")
        while running:
            child, started = running.pop(0), time.perf_counter()
            os.killpg(child.pid, signal.SIGCONT)
            finished, _, _ = select.select([child.stdout], [], [], 1)
            os.killpg(child.pid, signal.SIGSTOP)
            seconds[child] += time.perf_counter() - started
            if finished:
                assert child.stdout.readline() == b"done\n"
            else:
                running.append(child)
    finally:
        for child in children:
            os.killpg(child.pid, signal.SIGCONT)
            child.communicate(b"\n")
    return list(seconds.values())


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
    plain, kept, on_dask = in_turns("plain", "checkpoint", "dask")
    yield cost("Checkpointing, N = 20", 1.02, kept, plain)
    yield speed("Two Dask workers over two threads, N = 20, in turns", 0.9, on_dask, plain)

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
