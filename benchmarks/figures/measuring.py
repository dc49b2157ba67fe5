"""Each topic's `rows` yields what was measured, and the figure."""

import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from recurlab import queens
from recurlab.bench import problems
from recurlab.isolate.child import run
from recurlab.text.durations import duration_text, three_figures


class Trial(NamedTuple):
    """One call, ready to be timed, and what turns its result into an answer."""

    run: Callable
    answer: Callable = lambda result: result


def side_by_side(*makers, rounds=5):
    """The median seconds of each, in interleaved rounds. A maker returns a Trial, untimed."""
    times = [[] for _ in makers]
    for _ in range(rounds):
        for make, seconds in zip(makers, times, strict=True):
            trial = make()
            started = time.perf_counter()
            trial.run()
            seconds.append(time.perf_counter() - started)
    return [statistics.median(seconds) for seconds in times]


def call(function, *arguments, **options):
    return lambda: Trial(partial(function, *arguments, **options))


def checked_count(n, **options):
    assert queens.count(n, **options) == queens.known_count(n)


def bitboard(n):
    return call(checked_count, n, backend="bitboard", threads=1)


def speed(what, ours, theirs):
    times = f"{duration_text(ours)} against {duration_text(theirs)}"
    return what, f"{three_figures(theirs / ours)}× as fast ({times})"


def taken(what, maker, rounds=5):
    return what, duration_text(*side_by_side(maker, rounds=rounds))


def memory(what, code):
    """The peak of a whole Python process that runs the code."""
    outcome = run([sys.executable, "-c", code], seconds=3600)
    assert not outcome.status, outcome.stderr
    return what, f"{outcome.peak_bytes / 1e6:,.0f} MB"


@contextmanager
def busy_core():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


def built_textbook():
    """The baseline in C, with all that the compiler can do for this CPU."""
    source = Path(problems.__file__).with_name("textbook.c")
    program = Path("build", "textbook.exe")
    program.parent.mkdir(exist_ok=True)
    native = "-mcpu=native" if platform.machine() in ("arm64", "aarch64") else "-march=native"
    subprocess.run(["cc", "-O3", native, source, "-o", program], check=True)
    return program.absolute()
