"""The folder that holds a class's marks. See docs/formats.md.

Its index keeps every mark, so that marking one student again keeps the others. It also keeps a
digest of each file that we wrote, so that no file of the teacher's is written over.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import msgspec

from recurlab.checks.arguments import T
from recurlab.errors import RecurlabError
from recurlab.host.files import write_whole
from recurlab.host.stored import read_stored
from recurlab.judge.by_hand import ByHand, Student, the_one_called
from recurlab.judge.marks import Mark, tally
from recurlab.judge.sheets import Sheet
from recurlab.text.pages import page
from recurlab.text.phrases import spreadsheet

INDEX = "marks.json"
PAGE = "marks.html"
GRADE_BOOK = "marks.csv"
FOR_UPLOAD = "upload.csv"
FORMAT = "recurlab-marks"
VERSION = 2

_FOR_EXCEL = "marks-excel.csv"
_COLUMNS = "name", "status", "cause", "reached", "message", "warnings", "id", "score"
_ADVICE_IN_VERSION_1 = re.compile(
    r"(?<=\. )(?:[^.]* --[a-z]|Give one file|Name one, as|The exercise needs).*"
)


class _Index(msgspec.Struct):
    format: str
    version: int
    exercise: str
    marks: list[Mark]
    """As the judge gave them."""
    digests: dict[str, list[str]]
    """For each file, those of its last two contents, in case we are killed between the two."""
    sheet: tuple[str | None, str] | None = None
    """The column and the text of the last grade sheet, so that its marks never go stale."""
    scores: dict[str, float] = {}
    comments: dict[str, str] = {}
    """Those that the teacher gave by hand, by the stem of the student's page."""


class Folder:
    """Making one checks that it can be written to, before any hand-in is judged."""

    def __init__(self, path: Path, exercise: str, sheet: Sheet | None = None) -> None:
        self.path = path
        self._index = _Index(FORMAT, VERSION, exercise, [], {})
        if (path / INDEX).exists():
            self._index = _read(path / INDEX)
        if self._index.exercise != exercise:
            raise RecurlabError(f"{path} holds marks for {self._index.exercise}: choose another")
        if not sheet and self._index.sheet:
            sheet = Sheet(path / INDEX, *self._index.sheet)
        self.sheet = sheet
        self._index.sheet = sheet.given if sheet else None
        self._changed_by_hand: set[str] = set()
        self._check([PAGE, GRADE_BOOK, _FOR_EXCEL, *([FOR_UPLOAD] if sheet else [])])
        path.mkdir(parents=True, exist_ok=True)

    def expect(self, new: Sequence[Student], by_hand: ByHand) -> None:
        """Raise now, and not after the judging, if those students' marks could not be written."""
        everyone = list(dict.fromkeys([*map(_student, self._index.marks), *new]))
        for name, score in by_hand.scores.items():
            self._give(self._index.scores, the_one_called(name, everyone), score)
        for name, comment in by_hand.comments.items():
            self._give(self._index.comments, the_one_called(name, everyone), comment or None)
        stems = {*map(_stem, new), *self._changed_by_hand}
        self._check(name for stem in stems for name in (f"{stem}.png", f"students/{stem}.html"))
        if self.sheet:
            self.sheet.rows_of(everyone)

    def add(self, judged: Sequence[tuple[Mark, bytes | None]], note: str) -> list[Mark]:
        """Each mark comes with its picture, and comes back with that picture's path.

        With them come any others that the teacher has just changed.
        """
        marks = {_stem(_student(mark)): mark for mark in self._index.marks}
        pictures = {stem: self._picture(mark) for stem, mark in marks.items()}
        files: dict[str, bytes | str] = {}
        changed = []
        for mark, picture in judged:
            changed.append(stem := _stem(_student(mark)))
            marks[stem] = replace(mark, picture=f"{stem}.png" if picture else None)
            pictures[stem] = picture
            if picture:
                files[f"{stem}.png"] = picture
        changed += [stem for stem in marks if stem in self._changed_by_hand - {*changed}]
        self._index.marks = list(marks.values())
        final = {stem: self._with_the_teachers_word(stem, mark) for stem, mark in marks.items()}
        title = self._index.exercise
        for stem in changed:
            own = page("student.html", title=title, mark=final[stem], picture=pictures[stem])
            files[f"students/{stem}.html"] = own
        everyone = list(final.values())
        rows = [(mark, pictures[stem], stem) for stem, mark in final.items()]
        files[PAGE] = page("marks.html", title=title, rows=rows, tally=tally(everyone), note=note)
        files[GRADE_BOOK] = _grade_book(everyone)
        files[_FOR_EXCEL] = "\ufeff" + _grade_book(everyone)
        if self.sheet:
            files[FOR_UPLOAD] = self.sheet.filled(everyone)
        self._write(files)
        return [self._with_its_path(final[stem]) for stem in changed]

    def _give(self, given: dict[str, T], student: Student, value: T | None) -> None:
        """None takes back what was given."""
        self._changed_by_hand.add(stem := _stem(student))
        if value is None:
            given.pop(stem, None)
        else:
            given[stem] = value

    def _with_the_teachers_word(self, stem: str, mark: Mark) -> Mark:
        scores = self._index.scores
        comment = self._index.comments.get(stem, "")
        return replace(
            mark, score=scores.get(stem, mark.score), is_by_hand=stem in scores, comment=comment
        )

    def _with_its_path(self, mark: Mark) -> Mark:
        return replace(mark, picture=mark.picture and str(self.path / mark.picture))

    def _picture(self, mark: Mark) -> bytes | None:
        file = self.path / f"{_stem(_student(mark))}.png"
        return file.read_bytes() if mark.picture and file.exists() else None

    def _check(self, names: Iterable[str]) -> None:
        for name in names:
            file = self.path / name
            ours = self._index.digests.get(name, [])
            if file.exists() and _digest(file.read_bytes()) not in ours:
                said = "has been changed" if ours else "is not recurlab's to replace"
                raise RecurlabError(f"{file} {said}: move it, or choose another folder")

    def _write(self, files: dict[str, bytes | str]) -> None:
        self._check(files)
        for name, data in files.items():
            before = [_digest(file.read_bytes())] if (file := self.path / name).exists() else []
            self._index.digests[name] = [*before, _digest(data)]
        write_whole(self.path / INDEX, json.dumps(msgspec.to_builtins(self._index)) + "\n")
        (self.path / "students").mkdir(exist_ok=True)
        for name, contents in files.items():
            write_whole(self.path / name, contents)


def _read(file: Path) -> _Index:
    """Version 1 did not say which part of a message is advice for the teacher."""
    index = read_stored(file, FORMAT, VERSION, _Index, "an index of recurlab's marks", 2**28)
    if index.version == 1:
        for place, mark in enumerate(index.marks):
            if advice := _ADVICE_IN_VERSION_1.search(mark.message):
                index.marks[place] = replace(mark, advice=advice[0])
    index.version = VERSION
    return index


def _student(mark: Mark) -> Student:
    return Student(mark.name, mark.id)


def _stem(student: Student) -> str:
    """The name of a student's files.

    It depends on no classmate, and no two students share one, even where case is ignored.
    """
    name, number = student
    whose = _digest(f"{name}\0{number}".encode(errors="backslashreplace"))[:8]
    return re.sub(r"[^\w.-]", "_", name)[:50].lstrip(".") + f"-{whose}"


def _digest(data: bytes | str) -> str:
    data = data.encode(errors="replace") if isinstance(data, str) else data
    return hashlib.sha256(data).hexdigest()[:32]


def _grade_book(marks: Sequence[Mark]) -> str:
    parts = {name: f"part: {name}" for mark in marks for name in mark.parts}
    rows = (
        asdict(mark)
        | {"warnings": " ".join(mark.warnings)}
        | {column: mark.parts.get(name, "") for name, column in parts.items()}
        for mark in marks
    )
    comments = ["comment"] if any(mark.comment for mark in marks) else []
    return spreadsheet([*_COLUMNS, *parts.values(), *comments], rows)
