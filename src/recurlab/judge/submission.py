"""Whose files are whose: one program, or a class of them."""

import ast
import os
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from recurlab._text import in_words
from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.judge.outline import definitions, nodes, python_tree
from recurlab.judge.verdict import VerdictError

LANGUAGES = {".c": "C", ".java": "Java", ".py": "Python"}
LANGUAGES |= dict.fromkeys([".cpp", ".cc", ".cxx", ".c++"], "C++")
MAX_SOURCES, MAX_SOURCE_BYTES = 100, 2**20

_PAPERS = {"", ".h", ".hpp", ".md", ".txt", ".csv", ".tsv", ".html", ".png", ".o", ".class"}
_ARCHIVES = {".zip", ".tar", ".gz", ".tgz", ".rar", ".7z"}
_CLUTTER = {"__pycache__", "__MACOSX", "venv", "node_modules", "CMakeFiles", "results"}


class Submission(NamedTuple):
    name: str
    path: Path
    function: str | None = None
    """The one to call, if the user said."""

    def sources(self) -> tuple[str, list[Path]]:
        """Its language and files. An executable has no language."""
        found = _sources(self.path)
        if not found:
            files = self.path.iterdir() if self.path.is_dir() else [self.path]
            if programs := sorted(filter(_is_executable, files)):
                return "", programs
            said = "It is no executable, and has no C, C++, Java or Python."
            inside = self.path.rglob("*") if self.path.is_dir() else [self.path]
            packed = any(file.suffix.lower() in _ARCHIVES for file in inside)
            raise VerdictError("unclear", said + " Unpack its archive first." * packed)
        if len(found) > MAX_SOURCES or any(f.stat().st_size > MAX_SOURCE_BYTES for f in found):
            limit = f"{MAX_SOURCES} source files of {MAX_SOURCE_BYTES >> 20} MB each"
            raise VerdictError("unclear", f"It is past the limit of {limit}.")
        [(language, _)] = Counter(map(language_of, found)).most_common(1)
        return str(language), [file for file in found if language_of(file) == language]


def language_of(file: Path) -> str | None:
    return LANGUAGES.get(file.suffix.lower())


def named(text: str) -> Submission:
    """From PATH or PATH:FUNCTION."""
    file, _, function = text.rpartition(":")
    if Path(text).exists() or not (file and re.fullmatch(r"[^\W\d][\w.]*", function)):
        file, function = text, ""
    if not Path(file).exists():
        raise RecurlabError(f"there is no file {file!r}")
    path = Path(os.path.abspath(file))  # noqa: PTH100  # a link keeps its own name
    return Submission(path.name + f":{function}" * bool(function), path, function or None)


def submissions(texts: Sequence[str]) -> list[Submission]:
    """A folder that is given alone is a class, unless its files make up one program."""
    found = [named(text) for text in texts]
    if len({each.name for each in found}) < len(found):
        return [each._replace(name=text) for each, text in zip(found, texts, strict=True)]
    # Unzipping often leaves a class one folder further down.
    while len(found) == 1 and found[0].path.is_dir() and not _is_one_program(found[0].path):
        folder = found[0].path
        found = [Submission(path.name, path) for path in _handed_in(folder)]
        if not found:
            raise RecurlabError(f"{texts[0]} holds no programs")
        names = {path.name for path in folder.iterdir() if _is_theirs(path)}
        if left := sorted(names - {each.name for each in found}):
            said = f"not judged, as not named like programs: {in_words(left)}"
            warnings.warn(said, RecurlabWarning, stacklevel=2)
    return found


def _handed_in(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.iterdir(), key=lambda path: path.name.casefold())
        if _is_theirs(path)
        and (path.is_dir() or path.suffix.lower() not in _PAPERS or _is_executable(path))
    ]


def _is_theirs(path: Path) -> bool:
    return not path.name.startswith(".") and path.name not in _CLUTTER


def _is_executable(path: Path) -> bool:
    """Some disks and archives mark every file as executable, so look inside too."""
    if not path.is_file() or not os.access(path, os.X_OK):
        return False
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa", b"\xca\xfe"))


def _sources(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if language_of(path) and path.is_file() else []
    inside = (each for each in sorted(path.iterdir()) if _is_theirs(each))
    return [
        f for each in inside if not (each.is_symlink() and each.is_dir()) for f in _sources(each)
    ]


def _is_one_program(folder: Path) -> bool:
    """Whether one file uses all the others, directly or not."""
    if any(
        not language_of(path) and path.is_file() and not _is_executable(path)
        for path in _handed_in(folder)
    ):
        return False
    folders = {path.name for path in _handed_in(folder) if path.is_dir() and _sources(path)}
    files = _sources(folder)
    if folders - {"src", "lib"} or len(set(map(language_of, files))) != 1:
        return False
    if len(files) > MAX_SOURCES or any(f.stat().st_size > MAX_SOURCE_BYTES for f in files):
        return False
    names = {file: _offered_and_wanted(file) for file in files}
    if sum("main" in offered for offered, _ in names.values()) > 1:
        return False
    used = {b for a in files for b in files if names[b][0] & (names[a][1] - names[a][0])}
    return len(files) - len(used) <= 1


def _offered_and_wanted(file: Path) -> tuple[set[str], set[str]]:
    if language_of(file) == "Python":
        tree = python_tree(file)
        imported = {alias.name for node in nodes(tree, ast.Import) for alias in node.names}
        imported |= {node.module or "" for node in nodes(tree, ast.ImportFrom)}
        return {f"module {file.stem}"}, {f"module {name}" for name in imported}
    found = definitions(file)
    offered = {name for each in found for name in (each.name, each.owner) if name}
    return offered, {name for each in found for name in each.mentions}
