"""`recurlab bench`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recurlab._arguments import one_of
from recurlab.cli.options import TIME, json_flag, threads_option
from recurlab.cli.output import print_result
from recurlab.errors import RecurlabError

if TYPE_CHECKING:
    from recurlab.bench.record import Record

_FOLDER = click.Path(path_type=Path, file_okay=False)
_RECORD = click.Path(path_type=Path, exists=True)
_baseline_option = click.option(
    "--baseline", metavar="NAME", help="Show speeds as multiples of this solver's."
)


@click.group(invoke_without_command=True)
@click.option("--budget", type=TIME, default="10s", help="The longest that one run may take.")
@click.option(
    "--command",
    "commands",
    multiple=True,
    metavar="[NAME=]COMMAND",
    help='An N-queens program, as in "./queens {n}".',
)
@click.option(
    "--solver",
    "functions",
    multiple=True,
    metavar="[NAME=]FILE:FUNCTION",
    help="A Python function that takes N and returns the count.",
)
@click.option(
    "--count-pattern", metavar="REGEX", help="Where a program's count is, as in 'total: (\\d+)'."
)
@click.option("--start", type=click.IntRange(1, 27), default=1, help="The first N.")
@threads_option
@_baseline_option
@click.option("--out", type=_FOLDER, help="Where to write.  [default: results/local/DATE_TIME]")
@json_flag
@click.pass_context
def bench(
    context: click.Context,
    budget: float,
    commands: Sequence[str],
    functions: Sequence[str],
    count_pattern: str | None,
    start: int,
    threads: int | None,
    baseline: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Time, check and chart every solver.

    With --command or --solver, race yours against our N-queens counters instead.
    """
    if context.invoked_subcommand:
        return
    from recurlab.bench import entrants, suites
    from recurlab.bench.harness import Harness
    from recurlab.queens.workers import checked_threads

    others, threads = (
        entrants.entrants(commands, functions, count_pattern),
        checked_threads(threads),
    )
    chosen = (
        [suites.queens_suite(threads, start, others)]
        if others
        else suites.all_suites(threads, start)
    )
    harness, complete = Harness(chosen, budget, threads, baseline, out), False
    try:
        for racer in harness.racers:
            click.echo(f"{racer.suite.title}, {racer.suite.size_name} =", nl=False, err=True)
            for index, size in enumerate(racer.suite.sizes):
                if racer.going(index):
                    click.echo(f" {size.label}", nl=False, err=True)
                    harness.measure(racer, index)
            click.echo(err=True)
        complete = True
    finally:
        harness.finish(complete=complete)
        _print_run(harness.record, harness.folder, baseline, as_json)
    sys.exit(1 if harness.record.failed else 0)


@bench.command()
@click.argument("old", type=_RECORD)
@click.argument("new", type=_RECORD)
@json_flag
def compare(old: Path, new: Path, as_json: bool) -> None:
    """Compare two runs. Give each as its record.json, or its folder."""
    from recurlab.bench import comparing, record, rendering

    records = record.load(old), record.load(new)
    changes, warnings = comparing.changes(*records), comparing.warnings(*records)
    if not changes:
        raise RecurlabError("the two runs timed no solver at the same size")
    if as_json:
        print_result(True, {"changes": [c._asdict() for c in changes], "warnings": warnings}, "")
    else:
        rendering.print_blocks(comparing.comparison(changes, warnings))


@bench.command()
@click.argument("path", metavar="RECORD", type=_RECORD)
@_baseline_option
@click.option("--out", type=_FOLDER, help="Where to write.  [default: beside the record]")
@json_flag
def report(path: Path, baseline: str | None, out: Path | None, as_json: bool) -> None:
    """Write a run's charts and reports again, such as after it was killed."""
    from recurlab.bench import publishing
    from recurlab.bench.record import load

    record, folder = load(path), out or (path if path.is_dir() else path.parent)
    if baseline is not None:
        one_of("--baseline", baseline, record.solvers)
    folder.mkdir(parents=True, exist_ok=True)
    publishing.publish(record, folder, baseline)
    _print_run(record, folder, baseline, as_json)


def _print_run(record: Record, folder: Path, baseline: str | None, as_json: bool) -> None:
    from recurlab.bench import rendering
    from recurlab.bench.report import answer, times

    if as_json:
        click.echo(record.as_json())
    else:
        rendering.print_blocks([*times(record, baseline), *answer(record)])
    click.echo(f"The report is {folder / 'report.html'}", err=True)
