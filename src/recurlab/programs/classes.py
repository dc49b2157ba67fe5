"""Whose files are whose: one hand-in, or a class of them, as a course site packs it."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.programs.archives import is_archive, unpack
from recurlab.programs.errors import CannotTellError
from recurlab.programs.handin import HandIn, entries_in, files_in, named
from recurlab.programs.language import Source
from recurlab.programs.languages import is_executable, language_of
from recurlab.programs.native import HEADERS
from recurlab.programs.program import sources_among, tested_by, used_by
from recurlab.programs.sites import as_its_students, students_in
from recurlab.text.phrases import in_words

MAX_CLASS_BYTES = 2**30
_PAPERS = {"", *HEADERS, ".md", ".txt", ".csv", ".tsv", ".html", ".png", ".o", ".class"}
_OWN_FOLDERS = {"src", "lib", "include", "test", "tests"}

_DOCUMENT = re.compile("report|rapport|bericht|informe|write.?up|read.?me|notes|lab", re.IGNORECASE)


def handins(texts: Sequence[str], scratch: Path) -> list[HandIn]:
    """A folder or archive that is given alone is a class, unless its files make up one program."""
    found = [named(text) for text in texts]
    from_a_site, others = students_in([each.path for each in found])
    if not others and not any(each.function for each in found):
        return from_a_site
    found = list(map(as_its_students, found))
    if len({each.name for each in found}) < len(found):
        found = [each._replace(name=text) for each, text in zip(found, texts, strict=True)]
    if len(found) == 1 and not found[0].function:
        found = _opened(found[0], scratch)
    paths = {each.path for each in found}
    return [each._replace(classmates=paths) for each in found]


def _opened(given: HandIn, scratch: Path) -> list[HandIn]:
    folder = _unpacked(given.path, scratch) if is_archive(given.path) else given.path
    if not folder.is_dir():
        return [given]
    from_a_site, others = students_in(entries_in(folder))
    if from_a_site:  # a file that the teacher has added gets a row of its own
        _warn_of([path for path in others if not _may_be_a_program(path)])
        if len(from_a_site) > 1 or not any(map(_may_be_a_program, others)):
            return [*from_a_site, *(HandIn(p.name, p) for p in others if _may_be_a_program(p))]
    if _is_one_program(folder):
        return [given._replace(path=folder)]
    found = [HandIn(path.name, path) for path in filter(_may_be_a_program, entries_in(folder))]
    if not found:
        raise RecurlabError(f"{given.name} holds no programs")
    _warn_of([path for path in entries_in(folder) if not _may_be_a_program(path)])
    # Unzipping often leaves a class one folder further down.
    return _opened(found[0], scratch) if len(found) == 1 and found[0].path.is_dir() else found


def _unpacked(archive: Path, scratch: Path) -> Path:
    folder = Path(mkdtemp(dir=scratch))
    try:
        unpack(archive, folder, MAX_CLASS_BYTES)
    except CannotTellError as error:
        raise RecurlabError(error.message.rstrip(".")) from None
    return folder


def _may_be_a_program(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() not in _PAPERS or is_executable(path)


def _warn_of(left_out: Sequence[Path]) -> None:
    if left_out:
        said = f"not judged, as not named like programs: {in_words(p.name for p in left_out)}"
        warnings.warn(said, RecurlabWarning, stacklevel=2)


def _is_one_program(folder: Path) -> bool:
    """Whether one of its source files uses all the others, but for its own tests and packages."""
    entries = entries_in(folder)
    try:
        top = sources_among(path for path in entries if path.is_file())
        packages = _packages(entries, top)
        if any(_is_other_code(entry, packages if top else ()) for entry in entries):
            return False
        sources = _main_sources(folder, packages)
    except CannotTellError:
        return False
    if len(top) == 1 and not packages and _has_strangers(entries, sources):
        return False
    if len({each.language for each in sources}) > 1:
        return False
    return any(len(used_by(each, sources)) == len(sources) for each in sources)


def _packages(entries: Sequence[Path], top: Sequence[Source]) -> list[Path]:
    imported = {name for each in top for name in each.outline.imports}
    return [path for path in entries if path.name in imported or (path / "__init__.py").exists()]


def _is_other_code(entry: Path, packages: Sequence[Path]) -> bool:
    """Whether it is a folder or an archive of code that a single program would not have."""
    holds_code = any(language_of(file) or is_archive(file) for file in files_in(entry))
    is_own = language_of(entry) or entry.name in _OWN_FOLDERS or entry in packages
    return holds_code and not is_own


def _main_sources(folder: Path, packages: Sequence[Path]) -> list[Source]:
    """Its source files, less its packages and its tests."""
    files = (file for file in files_in(folder) if not any(map(file.is_relative_to, packages)))
    sources = sources_among(files)
    return [each for each in sources if not tested_by(each, sources)] or sources


def _has_strangers(entries: Sequence[Path], sources: Sequence[Source]) -> bool:
    """Beside a lone source file, bo.pdf is another student's work, and report.pdf is not."""
    files = [path for path in entries if path.is_file() and _may_be_a_program(path)]
    stems = {path.stem for path in files if not language_of(path) and not is_executable(path)}
    stems -= {each.path.stem for each in sources}
    return not all(map(_DOCUMENT.search, stems))
