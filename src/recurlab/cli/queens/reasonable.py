"""`recurlab queens reasonable`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from recurlab.cli.bench import with_progress
from recurlab.cli.options import TIME, entrant_options, json_flag, threads_option
from recurlab.cli.output import print_result
from recurlab.text.durations import duration_text, rough_duration
from recurlab.text.phrases import plural, printable

if TYPE_CHECKING:
    import re

    from recurlab.bench import Forecast

LONGEST_RUN = {"ours": 0.6, "yours": 5.0}  # seconds: past this, a size is forecast
_NEXT_FEW, _HALF_A_DAY = 3, 43_200


@click.command()
@click.option("--budget", type=TIME, default="1m", help="How long you would wait, as in 30s or 2h.")
@entrant_options
@threads_option
@json_flag
def reasonable(
    budget: float,
    commands: Sequence[str],
    files: Sequence[str],
    count_pattern: re.Pattern[str] | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Say how large an N your counter, or each of ours, reaches within a budget.

    It takes about half a minute, whatever the budget.
    """
    from recurlab.bench import entrant
    from recurlab.bench.harness import Harness
    from recurlab.bench.lanes import Settings
    from recurlab.bench.report.tables import alarms
    from recurlab.host.cores import checked_threads, usable_cores

    threads = min(checked_threads(threads), usable_cores())
    yours = entrant.typed(commands, files, count_pattern)
    longest = LONGEST_RUN["yours" if yours else "ours"]
    settings = Settings(yours, min(longest, max(2 * budget, 0.5)), ours=not yours, threads=threads)
    run = with_progress(harness := Harness(["queens"], settings))
    on_threads = "" if yours else f", on {plural(threads, 'thread')}"
    lines, backends = [f"Within {duration_text(budget)}{on_threads}:"], {}
    [referee], report = harness.referees, run.report
    for climb, runner, solver in referee.lanes:
        found: dict[int, Forecast] = {}
        if climb.timed and not climb.failed:
            for n, each in report.outlooks["queens", climb.solver].each_size(solver):
                found[n] = each
                too_slow = sum(other.seconds > budget for other in found.values())
                if too_slow >= _NEXT_FEW and n > 8 and (each.seconds > _HALF_A_DAY or not yours):
                    break
        largest = max((n for n in found if found[n].seconds <= budget), default=0)
        growth = next((each.growth for each in found.values() if each.growth), "")
        times = [{"n": n, **each._asdict()} for n, each in found.items()]
        backends[climb.solver] = {"largest_n": largest, "growth": growth, "times": times}
        if found:
            lines += ["", *_told(printable(climb.solver), found, largest, budget, growth)]
        if runner.note:
            lines.append(f"  {printable(runner.note)}")
    troubles = list(alarms(report))
    lines += map(printable, troubles)
    data = {"budget": budget, "threads": threads, "backends": backends, "problems": troubles}
    print_result(as_json, data, "\n".join(lines))
    sys.exit(0 if run.ok else 1)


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
