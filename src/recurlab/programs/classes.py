"""Whose files are whose: one hand-in, or a class of them, as a course site packs it."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.programs.archives import is_archive, unpack
from recurlab.programs.errors import CannotTellError
from recurlab.programs.handin import HandIn, entries_in, files_in, named
from recurlab.programs.languages import is_executable, language_of
from recurlab.programs.native import HEADERS
from recurlab.programs.program import sources_among, used_by, without_extras
from recurlab.text.phrases import in_words

MAX_CLASS_BYTES = 2**30
_PAPERS = {"", *HEADERS, ".md", ".txt", ".csv", ".tsv", ".html", ".png", ".o", ".class"}
_OWN_FOLDERS = {"src", "lib", "include", "test", "tests"}

# Ann Lee_123_assignsubmission_file/queens.c, or with no folders, …_file_queens.c
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# leeann_LATE_123_456_queens.c, where 123 is the student and 456 the file
_CANVAS = re.compile(
    r"(?:LATE_)?(?P<name>anon_[^\W_]+|\w*?)(?:(?:_LATE|_late)?_(?P<id>\d+))?"
    r"_(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_HANDED_IN_AGAIN = re.compile(r"-\d+(?=\.\w+$)")  # Canvas makes queens-1.c of a second queens.c


def handins(texts: Sequence[str], scratch: Path) -> list[HandIn]:
    """A folder or archive that is given alone is a class, unless its files make up one program."""
    found = [named(text) for text in texts]
    if len({each.name for each in found}) < len(found):
        found = [each._replace(name=text) for each, text in zip(found, texts, strict=True)]
    if len(found) == 1 and not found[0].function:
        found = _opened(found[0], scratch)
    paths = {each.path for each in found}
    return [each._replace(classmates=paths) for each in found]


def _opened(given: HandIn, scratch: Path) -> list[HandIn]:
    folder = given.path
    if is_archive(folder):
        try:
            unpack(given.path, folder := Path(mkdtemp(dir=scratch)), MAX_CLASS_BYTES)
        except CannotTellError as error:
            raise RecurlabError(error.message.rstrip(".")) from None
    if not folder.is_dir():
        return [given]
    if from_a_site := _from_a_course_site(entries_in(folder)):
        return from_a_site
    if _is_one_program(folder):
        return [given._replace(path=folder)]
    found = [HandIn(path.name, path) for path in filter(_may_be_a_program, entries_in(folder))]
    if not found:
        raise RecurlabError(f"{given.name} holds no programs")
    _warn_of([path for path in entries_in(folder) if not _may_be_a_program(path)])
    # Unzipping often leaves a class one folder further down.
    return _opened(found[0], scratch) if len(found) == 1 and found[0].path.is_dir() else found


def _from_a_course_site(entries: Sequence[Path]) -> list[HandIn]:
    """Canvas's names could come about by chance, so there every program must have one."""
    matches = {path: match for path in entries if (match := _MOODLE.fullmatch(path.name))}
    if not matches:
        matches = {path: match for path in entries if (match := _canvas_name(path))}
        if any(_may_be_a_program(path) and path not in matches for path in entries):
            return []
    students: dict[tuple[str, str], dict[str, Path]] = defaultdict(dict)
    for path, match in matches.items():
        pieces, file = students[match["name"], match["id"] or ""], match["file"]
        if path.is_dir():
            pieces |= {each.name: each for each in entries_in(path)}
        else:
            first_name = _HANDED_IN_AGAIN.sub("", file)
            pieces[file if first_name in pieces else first_name] = path
    if matches:
        _warn_of([path for path in entries if path not in matches])
    return [
        HandIn(name, entries[0].parent, id=number, pieces=pieces or {"": Path(os.devnull)})
        for (name, number), pieces in students.items()
    ]


def _canvas_name(path: Path) -> re.Match[str] | None:
    match = _CANVAS.fullmatch(path.name)
    is_whole = match and path.is_file() and (match["id"] or match["name"].startswith("anon_"))
    return match if is_whole else None


def _may_be_a_program(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() not in _PAPERS or is_executable(path)


def _warn_of(left_out: Sequence[Path]) -> None:
    if left_out:
        said = f"not judged, as not named like programs: {in_words(p.name for p in left_out)}"
        warnings.warn(said, RecurlabWarning, stacklevel=2)


def _is_one_program(folder: Path) -> bool:
    """Whether one of its source files uses all the others."""
    for entry in entries_in(folder):
        holds_code = any(language_of(file) or is_archive(file) for file in files_in(entry))
        if holds_code and not language_of(entry) and entry.name not in _OWN_FOLDERS:
            return False
    try:
        sources = without_extras(sources_among(files_in(folder)))
    except CannotTellError:
        return False
    if len({each.language for each in sources}) > 1:
        return False
    return any(len(used_by(each, sources)) == len(sources) for each in sources)
