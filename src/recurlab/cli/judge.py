"""`recurlab judge` and `recurlab starter`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from recurlab._files import new_results_folder
from recurlab._text import printable, printable_lines
from recurlab.cli.options import FOLDER, TIME, count_pattern_option, json_flag, threads_option
from recurlab.cli.output import print_result
from recurlab.judge import exercises

if TYPE_CHECKING:
    import re

    from recurlab.judge.verdict import Verdict

_exercise_argument = click.argument(
    "name", type=click.Choice(exercises.NAMES, case_sensitive=False)
)


@click.command()
@_exercise_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--time-limit", type=TIME, default="10s", help="For judging one submission.")
@click.option(
    "--budget", type=TIME, default="1s", help="For each N, to see how far a counter gets."
)
@count_pattern_option
@threads_option
@click.option("--out", type=FOLDER, help="Where to write.  [default: results/local/DATE_TIME]")
@json_flag
def judge(
    name: str,
    paths: Sequence[str],
    time_limit: float,
    budget: float,
    count_pattern: re.Pattern[str] | None,
    threads: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Say whether programs are right, and if not, why.

    A PATH is a source file, a folder of them, an executable, or FILE:FUNCTION. A folder with a
    file or folder for each student is a class.

    This runs the programs with your rights. It is no sandbox.
    """
    from recurlab._cores import checked_threads
    from recurlab.judge import classroom
    from recurlab.judge.desk import Rules
    from recurlab.judge.submission import submissions

    exercise, handed_in = exercises.named(name), submissions(paths)
    rules, threads = Rules(time_limit, budget, count_pattern), checked_threads(threads)
    is_class, done = len(handed_in) > 1, []
    if out:
        out.mkdir(parents=True, exist_ok=True)
    if is_class:
        click.echo(
            f"Running {len(handed_in)} programs with your rights: this is no sandbox.", err=True
        )

    def judged(name: str, verdict: Verdict) -> None:
        done.append(name)
        if is_class:
            click.echo(
                f"[{len(done)}/{len(handed_in)}] {printable(name)}: {verdict.status}", err=True
            )

    verdicts = classroom.judge_all(exercise, handed_in, rules, threads, judged)
    rows, folder = classroom.rows(verdicts), out
    if not out and (is_class or any(verdict.picture for verdict in verdicts.values())):
        folder = new_results_folder()
    pictures = classroom.publish(exercise, verdicts, rules, folder) if folder else {}
    for row, student in zip(rows, verdicts, strict=True):
        row["picture"] = str(pictures[student]) if student in pictures else None
    lines = [_told(student, verdict, brief=is_class) for student, verdict in verdicts.items()]
    lines += [classroom.tally(verdicts)] * is_class
    print_result(as_json, {"exercise": name, "submissions": rows}, "\n".join(lines))
    if folder and (is_class or not pictures):
        click.echo(f"The marks are {folder / classroom.PAGE} and {classroom.GRADE_BOOK}", err=True)
    elif pictures:
        click.echo(f"The picture is {next(iter(pictures.values()))}", err=True)
    sys.exit(any(verdict.status != "right" for verdict in verdicts.values()) * 1)


def _told(name: str, verdict: Verdict, *, brief: bool) -> str:
    lines = [f"{printable(name)}: {verdict.status}. {printable(verdict.summary)}"]
    lines += [f"  Warning: {printable(warning)}" for warning in verdict.warnings]
    if verdict.shown and not brief:
        lines += ["", indent(printable_lines(verdict.shown), "    ")]
    return "\n".join(lines)


@click.command()
@_exercise_argument
@click.option("--language", type=click.Choice(["c", "python"], case_sensitive=False), required=True)
@click.option("--out", type=FOLDER, default=".", help="Where to write.")
@json_flag
def starter(name: str, language: str, out: Path, as_json: bool) -> None:
    """Write the files to fill in for an exercise."""
    files = [str(file) for file in exercises.named(name).write_starter(language, out)]
    yours = out / f"{name}.{'c' if language == 'c' else 'py'}"
    text = f"Wrote {', '.join(files)}.\nFill in {yours}, then: recurlab judge {name} {yours}"
    print_result(as_json, {"files": files}, text)
