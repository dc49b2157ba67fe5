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

from recurlab.errors import RecurlabError
from recurlab.host.files import write_whole
from recurlab.host.stored import read_stored
from recurlab.judge.marks import Mark, tally
from recurlab.judge.sheets import Sheet
from recurlab.text.pages import page
from recurlab.text.phrases import spreadsheet

INDEX, PAGE, GRADE_BOOK, FOR_UPLOAD = "marks.json", "marks.html", "marks.csv", "upload.csv"
FORMAT, VERSION = "recurlab-marks", 1
_FOR_EXCEL = "marks-excel.csv"
_COLUMNS = "name", "status", "cause", "reached", "message", "warnings", "id", "score"


class _Index(msgspec.Struct):
    format: str
    version: int
    exercise: str
    marks: list[Mark]
    digests: dict[str, list[str]]
    """For each file, those of its last two contents, in case we are killed between the two."""
    sheet: tuple[str | None, str] | None = None
    """The column and the text of the last grade sheet, so that its marks never go stale."""


class Folder:
    """Making one checks that it can be written to, before any hand-in is judged."""

    def __init__(self, path: Path, exercise: str, sheet: Sheet | None = None) -> None:
        self.path = path
        self._index = _Index(FORMAT, VERSION, exercise, [], {})
        if (path / INDEX).exists():
            what = "an index of recurlab's marks"
            self._index = read_stored(path / INDEX, FORMAT, VERSION, _Index, what, 2**28)
        if self._index.exercise != exercise:
            raise RecurlabError(f"{path} holds marks for {self._index.exercise}: choose another")
        if not sheet and self._index.sheet:
            sheet = Sheet(path / INDEX, *self._index.sheet)
        self._sheet, self._index.sheet = sheet, sheet.given if sheet else None
        self._check([PAGE, GRADE_BOOK, _FOR_EXCEL, *([FOR_UPLOAD] if sheet else [])])
        path.mkdir(parents=True, exist_ok=True)

    def check_room_for(self, students: Iterable[tuple[str, str]]) -> None:
        """Each is a name and an id."""
        stems = [_stem(*each) for each in students]
        self._check(name for stem in stems for name in (f"{stem}.png", f"students/{stem}.html"))

    def add(self, judged: Sequence[tuple[Mark, bytes | None]], note: str) -> list[Mark]:
        """Each mark comes with its picture, and comes back with that picture's path."""
        title, files, new = self._index.exercise, dict[str, bytes | str](), dict[str, Mark]()
        for mark, picture in judged:
            stem = _stem(mark.name, mark.id)
            new[stem] = mark = replace(mark, picture=f"{stem}.png" if picture else None)
            files |= {f"{stem}.png": picture} if picture else {}
            own = page("student.html", title=title, mark=mark, picture=picture)
            files[f"students/{stem}.html"] = own
        marks = {_stem(mark.name, mark.id): mark for mark in self._index.marks} | new
        rows = [(m, files.get(f"{s}.png") or self._picture(m), s) for s, m in marks.items()]
        self._index.marks = everyone = list(marks.values())
        files[PAGE] = page("marks.html", title=title, rows=rows, tally=tally(everyone), note=note)
        files[GRADE_BOOK] = grade_book = _grade_book(everyone)
        files[_FOR_EXCEL] = "\ufeff" + grade_book
        files |= {FOR_UPLOAD: self._sheet.filled(everyone)} if self._sheet else {}
        self._write(files)
        return [replace(m, picture=m.picture and str(self.path / m.picture)) for m in new.values()]

    def _picture(self, mark: Mark) -> bytes | None:
        file = self.path / f"{_stem(mark.name, mark.id)}.png"
        return file.read_bytes() if mark.picture and file.exists() else None

    def _check(self, names: Iterable[str]) -> None:
        for name in names:
            file, ours = self.path / name, self._index.digests.get(name, [])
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


def _stem(name: str, number: str) -> str:
    """It depends on no classmate, and no two students share one, even where case is ignored."""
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
    return spreadsheet([*_COLUMNS, *parts.values()], rows)
