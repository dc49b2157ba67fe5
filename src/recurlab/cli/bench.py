"""`recurlab bench`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from recurlab.cli.options import FOLDER, json_flag, solver_options, together
from recurlab.cli.output import print_result
from recurlab.errors import CheckError, RecurlabError
from recurlab.host.signals import take_stops_as_ctrl_c
from recurlab.text.phrases import printable

if TYPE_CHECKING:
    from collections.abc import Sequence

    from recurlab.bench.command import Progress
    from recurlab.bench.decide.gate import Fault

_RECORD = click.Path(path_type=Path, exists=True)
_MOST_FAULTS_SHOWN = 10
_baseline_option = click.option(
    "--baseline", metavar="NAME", help="Show speeds as multiples of this solver's."
)
_gate_options = together(
    click.option(
        "--fail-if-slower",
        metavar="PERCENT",
        help="Exit 1 if a case is this much slower, as in 20%, or fails, has gone or has changed.",
    ),
    click.option(
        "--fail-if-larger", metavar="PERCENT", help="The same, for this much more memory."
    ),
)


@click.group(invoke_without_command=True)
@click.option("--budget", metavar="TIME", default="10s", help="The longest that one run may take.")
@click.option(
    "--problem",
    multiple=True,
    metavar="NAME|FILE:NAME",
    help="queens, uncover, inarow, or a bench.Problem in a Python file.",
)
@solver_options
@click.option("--only-mine", is_flag=True, help="Leave our solvers out.")
@click.option("--start", type=int, help="The first N, or size of your problem.")
@click.option("--threads", type=int, default=1, help="For our native counters.")
@click.option("--max-memory", metavar="SIZE", default="4GB", help="For each solver.")
@_baseline_option
@click.option(
    "--timing",
    multiple=True,
    metavar="[NAME=]warm|fresh|cold",
    help="How to time a function.  [default: found by experiment]",
)
@click.option(
    "--against",
    metavar="COMMIT|OLD..NEW",
    help="Race the working tree against a commit, or each commit against the one before.",
)
@_gate_options
@click.option("--out", type=FOLDER, help="Where to write.  [default: results/local/DATE_TIME]")
@json_flag
@click.pass_context
def bench(context: click.Context, /, as_json: bool, **typed: Any) -> None:
    """Time, check and chart solvers: all of ours, or yours beside them.

    Yours count N-queens, unless you give --problem.
    """
    if context.invoked_subcommand:
        return
    from recurlab.bench.command import Command

    command = Command(typed, Path())
    command.harness.claim_folder()
    try:
        command.run(progress())
    finally:
        if not command.against or command.against.steps:
            if as_json:
                click.echo(command.harness.run.record.as_json())
            else:
                command.print_report()
            click.echo(command.where_it_is(), err=True)
    _fail_for(command.faults)
    sys.exit(0 if command.harness.run.ok else 1)


def progress() -> Progress:
    from recurlab.bench.command import Progress

    take_stops_as_ctrl_c()
    return Progress(lambda text: click.echo(text, nl=False, err=True))


def _fail_for(faults: Sequence[Fault]) -> None:
    from recurlab.bench.report.comparison import fault_text

    lines = [printable(fault_text(fault)) for fault in faults[:_MOST_FAULTS_SHOWN]]
    if more := faults[_MOST_FAULTS_SHOWN:]:
        lines.append(f"and {len(more):,} more")
    if lines:
        raise CheckError("\n".join(lines))


@bench.command()
@click.argument("old_path", metavar="OLD", type=_RECORD)
@click.argument("new_path", metavar="NEW", type=_RECORD)
@_gate_options
@json_flag
def compare(
    old_path: Path,
    new_path: Path,
    fail_if_slower: str | None,
    fail_if_larger: str | None,
    as_json: bool,
) -> None:
    """Compare two runs. Give each as its record.json, or its folder."""
    from recurlab.bench import record
    from recurlab.bench.decide import gate
    from recurlab.bench.report import comparison
    from recurlab.bench.report.terminal import show

    limits = gate.Limits.typed(fail_if_slower, fail_if_larger)
    old = record.load(old_path)
    new = record.load(new_path)
    changes = gate.changes(old, new)
    faults = gate.faults(old, new, limits)
    if not changes and not faults:
        raise RecurlabError("the two runs timed no solver at the same size")
    warnings = list(comparison.warnings(old, new))
    commits = {"old": old.commit, "new": new.commit}
    if as_json:
        data = {
            "changes": [change._asdict() for change in changes],
            "solvers": comparison.summaries(old, new, gate.Limits()),
            "commits": commits,
            "warnings": warnings,
        }
        print_result(True, data, "")
    else:
        notes = [f"The {run} run is of commit {at}." for run, at in commits.items() if at]
        alarms = [f"Warning: {each}" for each in warnings]
        show(comparison.tables(old, new, limits), alarms, notes)
    if limits != gate.Limits():
        _fail_for(faults)


@bench.command()
@click.argument("path", metavar="RECORD", type=_RECORD)
@_baseline_option
@click.option("--out", type=FOLDER, help="Where to write.  [default: beside the record]")
@json_flag
def report(path: Path, baseline: str | None, out: Path | None, as_json: bool) -> None:
    """Write a run's charts and reports again, such as after it was killed."""
    from recurlab.bench import record
    from recurlab.bench.report.terminal import print_report
    from recurlab.bench.run import stored

    run = stored(record.load(path), baseline)
    folder = out or (path if path.is_dir() else path.parent)
    run.save(folder)
    if as_json:
        click.echo(run.record.as_json())
    else:
        print_report(run.report)
    click.echo(f"The report is {folder / 'report.html'}", err=True)
