"""`recurlab judge` and `recurlab starter`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from recurlab.cli.options import FILE, FOLDER, TIME, count_pattern_option, json_flag, threads_option
from recurlab.cli.output import print_result
from recurlab.host.files import new_results_folder
from recurlab.text.notation import parse_pattern
from recurlab.text.phrases import in_words, printable, printable_lines

if TYPE_CHECKING:
    from recurlab.judge import Mark
    from recurlab.judge.marking import Marking


@click.command()
@click.argument("name", metavar="EXERCISE")
@click.argument("paths", metavar="PATH...", nargs=-1)
@click.option("--one", is_flag=True, help="For queens: the task is to find one solution.")
@click.option("--time-limit", type=TIME, default="10s", help="For judging one hand-in.")
@click.option(
    "--budget", type=TIME, default="1s", help="For each N, to see how far a counter gets."
)
@count_pattern_option
@click.option(
    "--input", "typed", metavar="TEXT", help="For queens: what to type, as in '1\\n{n}\\n'."
)
@click.option(
    "--allow", type=click.Path(path_type=Path), multiple=True, help="Let hand-ins read this too."
)
@click.option(
    "--set", "scores", multiple=True, metavar="NAME=SCORE", help="Your own score, from 0 to 1."
)
@click.option("--comment", "comments", multiple=True, metavar="NAME=TEXT", help="Your own remark.")
@threads_option
@click.option("--out", type=FOLDER, help="Where to write.  [default: results/local/DATE_TIME]")
@click.option("--grade-sheet", type=FILE, help="From Moodle or Canvas, to be filled in.")
@click.option("--column", metavar="NAME", help="The sheet's column for this exercise.")
@json_flag
def judge(
    name: str,
    paths: Sequence[str],
    one: bool,
    time_limit: float,
    budget: float,
    count_pattern: str | None,
    typed: str | None,
    allow: Sequence[Path],
    scores: Sequence[str],
    comments: Sequence[str],
    threads: int | None,
    out: Path | None,
    grade_sheet: Path | None,
    column: str | None,
    as_json: bool,
) -> None:
    """Say whether programs are right, and if not, why.

    EXERCISE is queens, mines, inarow, htree, or a judge.Exercise of your own, as FILE.py:NAME.

    A PATH is a source file, a notebook, a folder, an executable, or FILE:FUNCTION. A folder or zip
    with a file or folder for each student is a class.

    On Linux the programs are kept from your files. Elsewhere they run with your rights.
    To change only a score or a comment, give --out and no PATH.
    """
    from recurlab.host.cores import checked_threads
    from recurlab.host.signals import take_stops_as_ctrl_c
    from recurlab.judge import Exercise, exercises
    from recurlab.judge.by_hand import ByHand
    from recurlab.judge.exercise import Options
    from recurlab.judge.marking import Marking
    from recurlab.programs.handin import named, object_named

    by_hand = ByHand.typed(scores, comments)
    if not paths and not (any(by_hand) and out):
        raise click.UsageError("Missing argument 'PATH...'.")
    exercise = object_named(name, Exercise) if ":" in name else exercises.named(name.lower())
    options = Options(budget, parse_pattern(count_pattern), one, (typed or "").replace("\\n", "\n"))
    marking = Marking(exercise, options, time_limit, allow)
    if ":" in name:
        marking.teachers_files.append(named(name).path)
    if out or grade_sheet or any(by_hand):
        marking.write_to(out or new_results_folder(), grade_sheet, column)

    take_stops_as_ctrl_c()
    try:
        marking.run(paths, checked_threads(threads), by_hand, partial(_show_progress, marking))
    finally:
        _show_the_marks(marking, exercise.name, as_json)
    sys.exit(0 if all(each.status == "right" for each in marking.verdicts.values()) else 1)


def _show_progress(marking: Marking, place: int | None) -> None:
    """`place` is that of the hand-in which has just been judged, or None at the start."""
    total = len(marking.handins)
    if total <= 1:
        return
    if place is None:
        click.echo(f"Judging {total} hand-ins.", err=True)
    else:
        said = f"{printable(marking.handins[place].name)}: {marking.verdicts[place].status}"
        click.echo(f"[{len(marking.verdicts)}/{total}] {said}", err=True)


def _show_the_marks(marking: Marking, exercise: str, as_json: bool) -> None:
    from recurlab.judge.marks import tally

    is_class = len(marking.handins) > 1
    has_picture = any(verdict.picture for verdict in marking.verdicts.values())
    if marking.verdicts and not marking.folder and (is_class or has_picture):
        marking.write_to(new_results_folder())
    marks = marking.finish()
    if not marks:
        return
    lines = [_told(mark, brief=is_class) for mark in marks]
    if is_class:
        lines.append(tally(marks))
    data = {"exercise": exercise, "submissions": list(map(asdict, marks))}
    print_result(as_json, data, "\n".join(lines))
    if has_picture and not is_class:
        click.echo(f"The picture is {marks[0].picture}", err=True)
    else:
        _say_where_they_are(marking)


def _say_where_they_are(marking: Marking) -> None:
    from recurlab.judge.folder import FOR_UPLOAD, GRADE_BOOK, PAGE

    if not marking.folder:
        return
    sheet = marking.folder.sheet
    names = [marking.folder.path / PAGE, GRADE_BOOK]
    if sheet:
        names.append(FOR_UPLOAD)
    click.echo(f"The marks are {in_words(names)}", err=True)
    if sheet:
        click.echo(sheet.what_the_site_skips, err=True)


def _told(mark: Mark, *, brief: bool) -> str:
    lines = [f"{printable(mark.name)}: {mark.status}. {printable(mark.message)}"]
    lines += [f"  Warning: {printable(warning)}" for warning in mark.warnings]
    if mark.is_by_hand:
        lines.append(f"  Your score: {mark.score:.0%}")
    if mark.comment:
        lines.append(f"  Your comment: {printable(mark.comment)}")
    if mark.shown and not brief:
        lines += ["", indent(printable_lines(mark.shown), "    ")]
    return "\n".join(lines)


@click.command()
@click.argument("name", metavar="EXERCISE")
@click.option("--language", type=click.Choice(["c", "python"], case_sensitive=False), required=True)
@click.option("--out", type=FOLDER, default=".", help="Where to write.")
@json_flag
def starter(name: str, language: str, out: Path, as_json: bool) -> None:
    """Write the files to fill in for queens, mines, inarow or htree."""
    from recurlab.judge import exercises
    from recurlab.judge.starter import write_starter

    name = exercises.named(name.lower()).name
    files = [str(file) for file in write_starter(name, language, out)]
    yours = out / f"{name}.{'c' if language == 'c' else 'py'}"
    text = f"Wrote {', '.join(files)}.\nFill in {yours}, then: recurlab judge {name} {yours}"
    print_result(as_json, {"files": files}, text)
