"""Each topic's `rows` yields what was measured, its target, the figure, and whether it is met."""

import statistics
import sys
import time
from functools import partial

from recurlab import queens
from recurlab._durations import duration_text, three_figures
from recurlab.isolate.child import run
from recurlab.isolate.worker import Trial


def side_by_side(*makers, rounds=5):
    """The median seconds of each, in interleaved rounds. A maker returns a Trial, untimed."""
    times = [[] for _ in makers]
    for _ in range(rounds):
        for make, taken in zip(makers, times, strict=True):
            trial = make()
            started = time.perf_counter()
            trial.run()
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken) for taken in times]


def call(function, *arguments, **options):
    return lambda: Trial(partial(function, *arguments, **options))


def checked_count(n, **options):
    assert queens.count(n, **options) == queens.known_count(n)


def bitboard(n):
    return call(checked_count, n, backend="bitboard", threads=1)


def speed(what, at_least, ours, theirs):
    times = f"{duration_text(ours)} against {duration_text(theirs)}"
    measured = f"{three_figures(theirs / ours)}× ({times})"
    return what, f"speed ≥ {at_least:,}×", measured, theirs / ours >= at_least


def cost(what, under, ours, theirs):
    times = f"{duration_text(ours)} against {duration_text(theirs)}"
    return what, f"time < {under}×", f"{ours / theirs:.3g}× ({times})", ours / theirs < under


def memory(what, under, code):
    """The peak of a whole Python process that runs the code."""
    outcome = run([sys.executable, "-c", code], seconds=3600)
    assert not outcome.status, outcome.complaints
    peak = outcome.peak_bytes / 1e6
    return what, f"< {under:,} MB" if under else "", f"{peak:,.0f} MB", under and peak < under
