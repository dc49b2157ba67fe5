"""Dask, on this machine's loopback address, started as docs/long-counts.md says."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from recurlab import queens

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[2] / "docs" / "long-counts.md").read_text(encoding="utf-8")


def line(start):
    return re.search(rf"^{start}.*", MANUAL, re.MULTILINE)[0]


@pytest.fixture
def start(spawn, is_wine):
    """Run a command of the manual's, on a port that is free."""
    if is_wine:
        pytest.skip("Dask waits for Windows's clock to tick coarsely, which Wine's never does")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, started = probe.getsockname()[1], []

    def run(command, *more, **options):
        words = shlex.split(line(command).replace("8786", str(port)).rstrip(" &"))
        if words[0] == "dask":
            options |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        started.append(spawn("-m", *words, *more, **options))
        return started[-1]

    run.address = f"tcp://127.0.0.1:{port}"
    yield run
    for process in started:
        if process.poll() is None:
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
            process.kill()


def test_the_manuals_cluster_counts_though_a_worker_dies(start):
    from distributed import Client

    start("dask scheduler")
    start("dask worker")
    with Client(start.address, timeout=60) as client:
        client.wait_for_workers(2, timeout=60)
        worker, pid = client.run(os.getpid).popitem()
        process = start("recurlab queens count 19 --scheduler", "--json")
        while not client.processing().get(worker):
            assert process.poll() is None
            time.sleep(0.01)
        psutil.Process(pid).kill()
        assert json.loads(process.communicate(timeout=200)[0])["count"] == queens.known_count(19)


@pytest.mark.parametrize(
    ("who", "source", "said"),
    [
        ("scheduler", "raise ModuleNotFoundError", "lacks recurlab"),
        ("worker", "__version__ = '0.9'", "has recurlab 0.9"),
    ],
)
def test_another_release_gets_one_line(start, tmp_path, who, source, said):
    from distributed import Client

    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "recurlab.py").write_text(source)
    other = {"env": {**os.environ, "PYTHONPATH": str(tmp_path / "other")}}
    start("dask scheduler", **other if who == "scheduler" else {})
    with Client(start.address, timeout=60) as client:
        if who == "worker":
            start("dask worker", "--nworkers", 1, **other)
            client.wait_for_workers(1, timeout=60)
    process = start("recurlab queens count 19 --scheduler")
    [error] = process.communicate(timeout=60)[1].splitlines()
    assert re.fullmatch(f"Error: the {who} at .* {said}: install release .*", error)


def test_a_worker_holds_no_memory_between_tasks(spawn):
    code = (
        "import psutil, recurlab; from recurlab.queens.longrun import plan, shard\n"
        "from recurlab.queens.puzzle import Puzzle\n"
        "before = psutil.Process().memory_info().rss\n"
        "shard._count_elsewhere(plan.Plan(Puzzle(24), 2), recurlab.__version__, 'colours', None, "
        "range(1))\n"
        "print(psutil.Process().memory_info().rss - before)"
    )
    assert int(spawn("-c", code).communicate()[0]) < 20e6


@pytest.mark.skipif(sys.platform == "win32", reason="Slurm's scripts need a POSIX shell")
def test_the_manuals_slurm_script_counts_its_shard(tmp_path):
    script = re.search(r"#!/bin/bash.*?(?=```)", MANUAL, re.DOTALL)[0]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    given = {"PATH": path, "SLURM_ARRAY_TASK_ID": "3", "SLURM_CPUS_PER_TASK": "2"}
    small = re.sub(r"count \d+", "count 16", script)
    said = subprocess.check_output(["bash", "-c", small], cwd=tmp_path, env=given, text=True)
    assert "shard 3/1000 only" in said
    assert (tmp_path / "part3.db").exists()
