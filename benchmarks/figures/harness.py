"""The harness itself: its gate and its forecasts on a busy machine, and how long a race takes."""

import inspect
import json
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures.growths import edit_distance, numbers
from benchmarks.figures.measuring import busy_core
from recurlab import bench
from recurlab.bench.decide import gate
from recurlab.host.cores import usable_cores
from recurlab.queens import longrun
from recurlab.text.durations import duration_text

TRIES = 20
GATE = 0.2
EDITS = inspect.getsource(edit_distance)
EDITS += """
def distance(a, b):
    return min(edit_distance(a, b) for _ in range({passes}))
"""
RACE = """
import random
from recurlab import bench
from edits import distance

def words(n):
    return ["".join(random.choices("acgt", k=n)) for _ in range(2)]

edits = bench.Problem("edits", [8, 25, 75], distance, arguments=words)
"""
THREE_WAYS = """
import random
from functools import cache
import pytest
from recurlab import bench

def recursive(a, b):
    if not a or not b:
        return len(a) + len(b)
    change = recursive(a[1:], b[1:]) + (a[0] != b[0])
    return min(change, recursive(a[1:], b) + 1, recursive(a, b[1:]) + 1)

def memoised(a, b):
    @cache
    def cost(i, j):
        if i == len(a) or j == len(b):
            return len(a) - i + len(b) - j
        return min(cost(i + 1, j + 1) + (a[i] != b[j]), cost(i + 1, j) + 1, cost(i, j + 1) + 1)
    return cost(0, 0)

def table(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]

def words(n):
    dice = random.Random(n)
    return ["".join(dice.choices("acgt", k=n)) for _ in range(2)]

SIZES = 3, 5, 7, 9
problem = bench.Problem(
    "edits", SIZES, recursive, arguments=words, reference_name="recursive",
    solvers={"memoised": memoised, "table": table},
)

@pytest.mark.parametrize("way", [recursive, memoised, table])
@pytest.mark.parametrize("n", SIZES)
def test_way(benchmark, way, n):
    benchmark(way, *words(n))
"""


def rows():
    for machine, spinners in ("the other core", 1), ("every core", usable_cores()):
        with ExitStack() as busy:
            for _ in range(spinners):
                busy.enter_context(busy_core())
            yield from (
                (f"{what}, with {machine} busy", found) for what, found in on_a_busy_machine()
            )
    with busy_core():
        yield from against_a_commit()
    yield from beside_pytest_benchmark()


def repeated(times, one, other):
    """Two passes stand for the old code, and three for code that takes 1.5 times as long."""
    return {edit_distance(one, other) for _ in range(times)}


def on_a_busy_machine():
    words = {n: (numbers(n), numbers(n)) for n in (25, 50, 100, 200)}
    problem = bench.Problem("edits", words, arguments=words.get)

    def run(times):
        return bench.race(problem, {"mine": partial(repeated, times)}).record

    for what, times in ("The same code", 2), ("Code 1.5 times as slow", 3):
        pairs = [(run(2), run(times)) for _ in range(TRIES)]
        failed = sum(bool(gate.faults(*pair, gate.Limits(GATE))) for pair in pairs)
        ratios = [change.ratio for pair in pairs for change in gate.changes(*pair)]
        span = f"ratios from {min(ratios):.2f} to {max(ratios):.2f}"
        yield f"{what} at a {GATE:.0%} gate", f"fails {failed} of {TRIES} times; {span}"
    costs = [longrun.forecast(23) for _ in range(2)]
    spans = (f"{cost.low:.2f} to {cost.high:.2f}" for cost in costs)
    yield "Two forecasts of N = 23", f"{', and '.join(spans)} core-hours"


def against_a_commit():
    """The whole command is timed, in a project whose working tree makes so many passes."""
    for what, passes in ("The same code", 10), ("Code 10% slower", 11):
        with TemporaryDirectory() as folder:
            Path(folder, "race.py").write_text(RACE)
            Path(folder, "edits.py").write_text(EDITS.format(passes=10))
            for words in "init", "add .", "-c user.name=- -c user.email=- commit -m old":
                subprocess.run(["git", *words.split()], cwd=folder, check=True, capture_output=True)
            Path(folder, "edits.py").write_text(EDITS.format(passes=passes))
            failures, times = zip(*(gated(folder) for _ in range(TRIES)), strict=True)
        span = f"in {duration_text(min(times))} to {duration_text(max(times))}"
        yield (
            f"{what} at a 5% gate, in turns, with the other core busy",
            f"fails {sum(failures)} of {TRIES} times, {span}",
        )


def gated(folder):
    """Whether the gate failed, and the seconds that it took."""
    words = "-m recurlab bench --problem race.py:edits --against HEAD --fail-if-slower 5%"
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *words.split()], cwd=folder, capture_output=True)
    assert done.returncode == 0 or b"times as long" in done.stderr, done.stderr
    return bool(done.returncode), time.perf_counter() - started


def beside_pytest_benchmark():
    with TemporaryDirectory() as folder:
        Path(folder, "test_edits.py").write_text(THREE_WAYS)
        whole = []
        only_ours = ["--benchmark", "--out=out", "-k=not test_way"]  # or it would run theirs too
        for options in only_ours, ["--benchmark-json=theirs.json"]:
            started = time.perf_counter()
            command = [sys.executable, "-m", "pytest", *options]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            whole.append(time.perf_counter() - started)
        ours = {
            f"{r['size']}-{r['solver']}": r["wall_seconds"]
            for r in bench.load(f"{folder}/out").rows()
        }
        theirs = json.loads(Path(folder, "theirs.json").read_text())["benchmarks"]
    said = "{} against {}".format(*map(duration_text, whole))
    yield (
        "A whole race, beside pytest-benchmark's",
        f"{whole[0] / whole[1]:.2f} times as long ({said})",
    )
    for figure in "mean", "median":
        ratios = [ours[case["param"]] / case["stats"][figure] for case in theirs]
        yield (
            f"Its twelve times, beside that {figure}",
            f"{min(ratios):.2f} to {max(ratios):.2f} times",
        )
