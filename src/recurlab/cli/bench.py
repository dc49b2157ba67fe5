"""`recurlab bench`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recurlab.cli.options import FOLDER, TIME, Parsed, entrant_options, json_flag
from recurlab.cli.output import print_result
from recurlab.errors import CheckError, RecurlabError
from recurlab.host.files import new_results_folder
from recurlab.host.signals import take_stops_as_ctrl_c
from recurlab.text.notation import parse_bytes, parse_share
from recurlab.text.phrases import printable

if TYPE_CHECKING:
    import re

    from recurlab.bench import Run
    from recurlab.bench.harness import Harness
    from recurlab.bench.referee import Referee

_RECORD = click.Path(path_type=Path, exists=True)
_baseline_option = click.option(
    "--baseline", metavar="NAME", help="Show speeds as multiples of this solver's."
)


@click.group(invoke_without_command=True)
@click.option("--budget", type=TIME, default="10s", help="The longest that one run may take.")
@click.option(
    "--problem",
    "problems",
    multiple=True,
    metavar="NAME|FILE:NAME",
    help="queens, uncover, inarow, or a bench.Problem in a Python file.",
)
@entrant_options
@click.option("--only-mine", is_flag=True, help="Leave our solvers out.")
@click.option("--start", type=click.IntRange(1), help="The first N, or size of your problem.")
@click.option("--threads", type=int, default=1, help="For our native counters.")
@click.option(
    "--max-memory", type=Parsed("size", parse_bytes), default="4GB", help="For each solver."
)
@_baseline_option
@click.option(
    "--timing",
    "timings",
    multiple=True,
    metavar="[NAME=]warm|fresh|cold",
    help="How to time a function.  [default: found by experiment]",
)
@click.option("--out", type=FOLDER, help="Where to write.  [default: results/local/DATE_TIME]")
@json_flag
@click.pass_context
def bench(
    context: click.Context,
    budget: float,
    problems: Sequence[str],
    commands: Sequence[str],
    files: Sequence[str],
    count_pattern: re.Pattern[str] | None,
    only_mine: bool,
    start: int | None,
    threads: int,
    max_memory: int,
    baseline: str | None,
    timings: Sequence[str],
    out: Path | None,
    as_json: bool,
) -> None:
    """Time, check and chart solvers: all of ours, or yours beside them.

    Yours count N-queens, unless you give --problem.
    """
    if context.invoked_subcommand:
        return
    from recurlab.bench import entrant
    from recurlab.bench.harness import Harness
    from recurlab.bench.lanes import Settings, typed_timings
    from recurlab.bench.problems import chosen

    folder = out or new_results_folder()
    settings = Settings(
        entrants=entrant.typed(commands, files, count_pattern),
        budget=budget,
        ours=not only_mine,
        threads=threads,
        max_memory=max_memory,
        folder=folder,
        start=start,
        baseline=baseline,
        timings=typed_timings(timings),
    )
    harness = Harness([chosen(text) for text in problems], settings)
    harness.start()
    try:
        with_progress(harness)
    finally:
        _print_run(harness.run, folder, as_json)
    sys.exit(0 if harness.run.ok else 1)


def with_progress(harness: Harness) -> Run:
    named: list[Referee] = []

    def starting(referee: Referee, index: int) -> None:
        if referee not in named:
            title = printable(f"{referee.race.title}, {referee.race.size_name} =")
            click.echo(f"\n{title}" if named else title, nl=False, err=True)
            named.append(referee)
        click.echo(f" {printable(referee.race.sizes[index])}", nl=False, err=True)

    take_stops_as_ctrl_c()
    try:
        return harness.run_all(starting)
    finally:
        click.echo(err=True)


@bench.command()
@click.argument("old", type=_RECORD)
@click.argument("new", type=_RECORD)
@click.option(
    "--fail-if-slower",
    "share",
    type=Parsed("percent", parse_share),
    help="Exit 1 if a solver is this much slower, as in 20%, or fails, has gone or has changed.",
)
@json_flag
def compare(old: Path, new: Path, share: float | None, as_json: bool) -> None:
    """Compare two runs. Give each as its record.json, or its folder."""
    from recurlab.bench import comparison, record
    from recurlab.bench.report.terminal import show

    records = record.load(old), record.load(new)
    (cases, solvers), warnings = comparison.compared(*records), list(comparison.warnings(*records))
    if not cases and not any(each.failed for each in solvers):
        raise RecurlabError("the two runs timed no solver at the same size")
    commits = dict(zip(("old", "new"), (each.commit for each in records), strict=True))
    if as_json:
        data = {"changes": [c._asdict() for c in cases], "solvers": [s._asdict() for s in solvers]}
        print_result(True, data | {"commits": commits, "warnings": warnings}, "")
    else:
        notes = [f"The {run} run is of commit {at}." for run, at in commits.items() if at]
        show(comparison.tables(cases, solvers), [f"Warning: {each}" for each in warnings], notes)
    if share is not None and (slower := [each for each in solvers if each.is_slower_by(share)]):
        said = (
            f"{each.solver} at {each.problem} "
            + (each.verdict if each.failed else f"takes {each.ratio:.2f} times as long")
            for each in slower
        )
        raise CheckError(printable("; ".join(said)))


@bench.command()
@click.argument("path", metavar="RECORD", type=_RECORD)
@_baseline_option
@click.option("--out", type=FOLDER, help="Where to write.  [default: beside the record]")
@json_flag
def report(path: Path, baseline: str | None, out: Path | None, as_json: bool) -> None:
    """Write a run's charts and reports again, such as after it was killed."""
    from recurlab.bench import record
    from recurlab.bench.run import stored

    run = stored(record.load(path), baseline)
    folder = out or (path if path.is_dir() else path.parent)
    run.save(folder)
    _print_run(run, folder, as_json)


def _print_run(run: Run, folder: Path, as_json: bool) -> None:
    from recurlab.bench.report.terminal import print_report

    if as_json:
        click.echo(run.record.as_json())
    else:
        print_report(run.report)
    click.echo(f"The report is {folder / 'report.html'}", err=True)
