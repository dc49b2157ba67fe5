"""How course sites name the files in a download.

Moodle        Ann Lee_123_assignsubmission_file/queens.c, or with no folders, …_file_queens.c
Canvas        leeann_LATE_123_456_queens.c, where 123 is the student and 456 the file
a Canvas quiz lee_ann123_question_77_456_queens.c
Blackboard    Lab 3_alee_attempt_2026-10-14-12-00-00_queens.c, beside a receipt that ends in .txt
"""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from recurlab.programs.handin import HandIn, entries_in

_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<start>.+)_(?P<name>[^_]+)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_CANVAS_QUIZ = re.compile(r"(?P<name>[-\w]*?)(?P<id>\d+)_question_\d+_\d+_(?P<file>.+)")
# A name has only letters, marks, digits and _. A group's may end in a small number, as team_3 does.
_CANVAS = re.compile(
    r"(?:LATE_)?(?:(?P<anon>anon_[^\W_]+)|(?P<name>[^\s.-]*?(?:_\d\d?)?)(?:_LATE|_late)?_(?P<id>\d+))"
    r"_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
# Canvas makes queens-1.c of a second queens.c. From the eighth on, it adds a random UUID.
_HANDED_IN_AGAIN = re.compile(r"-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)+$)")


def students_in(entries: Sequence[Path]) -> tuple[list[HandIn], list[Path]]:
    """The hand-ins, and the entries that are not named as the site names them."""
    for site in [_MOODLE], [_BLACKBOARD], [_CANVAS, _CANVAS_QUIZ]:  # the later match wins
        is_canvas = _CANVAS in site
        named = [path for path in entries if not (is_canvas and path.is_dir())]
        found = ((path, pattern.fullmatch(path.name)) for path in named for pattern in site)
        if matches := {path: match for path, match in found if match}:
            return _grouped(matches, is_canvas), [path for path in entries if path not in matches]
    return [], list(entries)


def as_its_students(handin: HandIn) -> HandIn:
    """A file from a student's folder in Moodle's download goes by that student's name."""
    match = _MOODLE.fullmatch(handin.path.absolute().parent.name)
    return handin._replace(name=match["name"], id=match["id"] or "") if match else handin


def _grouped(matches: dict[Path, re.Match[str]], is_canvas: bool) -> list[HandIn]:
    students: dict[tuple[str, str], dict[str, Path]] = defaultdict(dict)
    attempts: dict[tuple[str, str], str] = {}
    start = os.path.commonprefix([path.name for path in matches]).rpartition("_")[0]  # noqa: RUF071
    for path, match in sorted(matches.items()):
        fields = match.groupdict()
        file = match["file"]
        name = fields.get("anon") or match["name"]
        if "start" in fields and match["start"].startswith(f"{start}_"):  # the user's name has a _
            name = f"{match['start'].removeprefix(f'{start}_')}_{name}"
        whose = (name, fields.get("id") or "")
        attempt = fields.get("attempt", "")
        if attempts.setdefault(whose, attempt) != attempt:  # the last attempt counts
            attempts[whose] = attempt
            students[whose] = {}
        pieces = students[whose]
        if path.is_dir():
            pieces |= {each.name: each for each in entries_in(path)}
        elif file:
            first_name = _HANDED_IN_AGAIN.sub("", file) if is_canvas else file
            pieces[file if first_name in pieces else first_name] = path
    return [
        HandIn(name, next(iter(matches)).parent, id=number, pieces=pieces or {"": Path(os.devnull)})
        for (name, number), pieces in students.items()
    ]
