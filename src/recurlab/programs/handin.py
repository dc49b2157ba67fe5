"""One person's files, and how they are copied into a workspace."""

import os
import re
import shutil
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import cloudpickle

from recurlab.checks.arguments import T
from recurlab.errors import RecurlabError
from recurlab.isolate.worker import described
from recurlab.programs.archives import is_archive, unpack
from recurlab.programs.errors import CannotTellError
from recurlab.programs.language import Language
from recurlab.programs.languages import language_of
from recurlab.programs.modules import loaded
from recurlab.programs.native import HEADERS
from recurlab.programs.notebooks import code_in, is_notebook
from recurlab.text.phrases import in_words

MAX_BYTES = 100 * 2**20
MAX_SOURCE_BYTES = 2**20
_MAX_NESTING = 3  # archives within archives
_CLUTTER = {"__pycache__", "__MACOSX", "venv", "node_modules", "CMakeFiles", "results"}


class LoadError(RecurlabError):
    """A file of the user's raised an error as it was loaded."""


class HandIn(NamedTuple):
    name: str
    path: Path
    function: str | None = None
    """The one to call, if the user said."""
    id: str = ""
    """The number that a course site gave the student."""
    pieces: Mapping[str, Path] = {}
    """If a course site renamed its files: where each one is, by its real name."""
    classmates: Collection[Path] = ()
    """It is never given these, nor the teacher's own files, which are among them."""

    @property
    def is_one_file(self) -> bool:
        return not self.pieces and self.path.is_file() and not is_archive(self.path)


def named(text: str) -> HandIn:
    """From PATH or PATH:NAME. Every command that takes a user's code reads it here."""
    file, _, name = text.rpartition(":")
    if os.path.exists(text) or not (file and re.fullmatch(r"[^\W\d][\w.]*", name)):  # noqa: PTH110
        file = text
        name = ""
    if not os.path.exists(file):  # noqa: PTH110  # unlike Path's, it takes a name of any length
        raise RecurlabError(f"there is no file {file!r}")
    path = Path(os.path.abspath(file))  # noqa: PTH100  # a link keeps its own name
    return HandIn(f"{path.name}:{name}" if name else path.name, path, name or None)


def object_named(text: str, kind: type[T]) -> T:
    """From FILE.py:NAME, something of the user's own, such as a problem or an exercise."""
    given = named(text)
    name = given.function or ""
    if str(Path.cwd()) not in sys.path:  # as with python -m, it can import the project's own code
        sys.path.insert(0, str(Path.cwd()))
    try:
        with redirect_stdout(sys.stderr):
            module = loaded(given.path, name)
    except (Exception, SystemExit) as error:
        raise LoadError(f"{given.path.name} did not load. {described(error)}") from None
    if module.__name__ != given.path.stem:  # its name was taken, so no other process can find it
        cloudpickle.register_pickle_by_value(module)
    if not isinstance(found := getattr(module, name, None), kind):
        others = [each for each, thing in vars(module).items() if isinstance(thing, kind)]
        hint = f". Give the name of its variable: {in_words(others, 'or')}" if others else ""
        raise RecurlabError(f"{given.path.name} has no {kind.__name__} called {name}{hint}")
    return found


def entries_in(folder: Path) -> list[Path]:
    """Without hidden files, and those that tools leave behind."""
    found = (p for p in folder.iterdir() if not p.name.startswith(".") and p.name not in _CLUTTER)
    return sorted(found, key=lambda path: path.name.casefold())


def files_in(path: Path, within: Path | None = None) -> Iterator[Path]:
    """A link counts only if it leads to a file within the path, and so to no classmate's."""
    if path.is_file():
        yield path
    elif path.is_dir():
        within = within or path.resolve()
        for entry in entries_in(path):
            if not entry.is_symlink() or (
                entry.is_file() and entry.resolve().is_relative_to(within)
            ):
                yield from files_in(entry, within)


def copy(handin: HandIn, home: Path) -> None:
    """Archives are unpacked, and each notebook becomes a script."""
    pieces = handin.pieces or {"" if handin.path.is_dir() else handin.path.name: handin.path}
    if handin.is_one_file:
        pieces = {path.name: path for path in _with_neighbours(handin.path, handin.classmates)}
    files = ((name, piece, file) for name, piece in pieces.items() for file in files_in(piece))
    targets = {home / name / file.relative_to(piece): file for name, piece, file in files}
    if sum(file.stat().st_size for file in targets.values()) > MAX_BYTES:
        raise CannotTellError(f"It is past the limit of {MAX_BYTES >> 20} MB.")
    for target, file in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
        target.chmod(file.stat().st_mode | 0o600)
    for _ in range(_MAX_NESTING):
        for archive in list(filter(is_archive, files_in(home))):
            room = MAX_BYTES - sum(f.stat().st_size for f in files_in(home) if f != archive)
            unpack(archive, archive.with_name(archive.name.replace(".", "_")), room)
            archive.unlink()
    for notebook in list(filter(is_notebook, files_in(home))):
        try:
            script_for(notebook).write_bytes(code_in(notebook))
        except ValueError as error:
            raise CannotTellError(f"{error}.") from None
        notebook.unlink()


def script_for(file: Path) -> Path:
    return file.with_name(f"{file.name}.py") if is_notebook(file) else file


def _with_neighbours(file: Path, classmates: Collection[Path]) -> list[Path]:
    """A file that is given alone brings along the modules, headers and data that it names."""
    found = [file]
    others = [path for path in entries_in(file.parent) if path not in classmates]
    for known in found:  # it grows as we go
        language = language_of(known)
        is_code = language or known.suffix.lower() in HEADERS
        if not is_code or not known.is_file() or known.stat().st_size > MAX_SOURCE_BYTES:
            continue
        code = known.read_bytes()
        quoted = set(re.findall(rb"""(?=["'<](?:\./)?([^"'<>/\n]+/?))""", code))
        names = {os.fsdecode(name) for name in quoted}
        imported = _imported(known, language, others) if language else []
        named = [p for p in others if (f"{p.name}/" if p.is_dir() else p.name) in names]
        found += [path for path in dict.fromkeys([*named, *imported]) if path not in found]
    return found


def _imported(file: Path, language: Language, others: list[Path]) -> list[Path]:
    """ways.h brings ways.c. A file that would hide one of the language's own modules stays."""
    outline = language.outline(file)
    is_native = language.is_native
    stems, kinds = (outline.imports, [language]) if is_native else (outline.wants, [language, None])
    return [p for p in others if p.name.partition(".")[0] in stems and language_of(p) in kinds]
