"""`recurlab queens reasonable`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import click

from recurlab.cli.bench import progress
from recurlab.cli.options import TIME, json_flag, solver_options, threads_option
from recurlab.cli.output import print_result
from recurlab.text.durations import duration_text, rough_duration
from recurlab.text.phrases import plural, printable

if TYPE_CHECKING:
    from recurlab.bench import Forecast

LONGEST_RUN = {"ours": 0.6, "yours": 5.0}  # seconds: past this, a size is forecast
_NEXT_FEW = 3
_HALF_A_DAY = 43_200


@click.command()
@click.option("--budget", type=TIME, default="1m", help="How long you would wait, as in 30s or 2h.")
@solver_options
@threads_option
@json_flag
def reasonable(
    budget: float,
    command: Sequence[str],
    solver: Sequence[str],
    count_pattern: str | None,
    flags: Sequence[str],
    threads: int | None,
    as_json: bool,
) -> None:
    """Say how large an N your counter, or each of ours, reaches within a budget.

    It takes about half a minute, whatever the budget.
    """
    from recurlab.bench.command import typed_flags
    from recurlab.bench.harness import Harness
    from recurlab.bench.options import Options
    from recurlab.bench.plan import named
    from recurlab.bench.report.tables import alarms
    from recurlab.bench.sampling import each_size
    from recurlab.host.cores import checked_threads, usable_cores
    from recurlab.text.notation import parse_pattern

    threads = min(checked_threads(threads), usable_cores())
    yours = named.typed(command, solver, parse_pattern(count_pattern))
    longest = min(LONGEST_RUN["yours" if yours else "ours"], max(2 * budget, 0.5))
    options = Options(yours, longest, ours=not yours, threads=threads, flags=typed_flags(flags))
    harness = Harness(["queens"], options)
    with closing(progress()) as shown:
        run = harness.run_all(shown.starting)
    on_threads = "" if yours else f", on {plural(threads, 'thread')}"
    lines = [f"Within {duration_text(budget)}{on_threads}:"]
    backends = {}
    report = run.report
    for runner in harness.runners:
        climb = runner.climb
        found: dict[int, Forecast] = {}
        if climb.timed and not climb.failed:
            sizes = each_size(report.outlooks["queens", climb.solver], runner.named.solver)
            found = _until_far_too_slow(sizes, budget, _HALF_A_DAY if yours else 0)
        largest = max((n for n in found if found[n].seconds <= budget), default=0)
        growth = next((each.growth for each in found.values() if each.growth), "")
        times = [{"n": n, **each._asdict()} for n, each in found.items()]
        backends[climb.solver] = {"largest_n": largest, "growth": growth, "times": times}
        if found:
            lines += ["", *_told(printable(climb.solver), found, largest, budget, growth)]
        if note := runner.observer.note():
            lines.append(f"  {printable(note)}")
    troubles = list(alarms(report))
    lines += map(printable, troubles)
    data = {"budget": budget, "threads": threads, "backends": backends, "problems": troubles}
    print_result(as_json, data, "\n".join(lines))
    sys.exit(0 if run.ok else 1)


def _until_far_too_slow(
    sizes: Iterator[tuple[int, Forecast]], budget: float, at_least: float
) -> dict[int, Forecast]:
    """A few sizes past the budget, and on to one that takes `at_least` so many seconds."""
    found = {}
    for n, forecast in sizes:
        found[n] = forecast
        too_slow = sum(each.seconds > budget for each in found.values())
        if too_slow >= _NEXT_FEW and n > 8 and forecast.seconds > at_least:
            break
    return found


def _told(
    name: str, found: dict[int, Forecast], largest: int, budget: float, growth: str
) -> Iterator[str]:
    doubt = ", though it may run over" if largest and found[largest].high > budget else ""
    reach = f"counts up to N = {largest}{doubt}" if largest else "counts nothing"
    yield f"{name} {reach}." + (f" It grows like {growth}." if growth else "")
    for n, (seconds, low, high, method, _) in found.items():
        if n >= largest - 1 and method == "measured":
            yield f"  N = {n:<2}  takes {duration_text(seconds)}"
        elif n >= largest - 1:
            span = f"{duration_text(low)} to {duration_text(high)}, {method}"
            yield f"  N = {n:<2}  {rough_duration(seconds):<20} ({span})"
