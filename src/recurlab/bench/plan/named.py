"""A solver with its name: a function, or what was typed after --command or --solver."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from recurlab.bench.facts import Timing
from recurlab.bench.problem import Solver
from recurlab.checks.arguments import shown
from recurlab.errors import RecurlabError
from recurlab.isolate.system import split_command
from recurlab.programs.handin import HandIn, named
from recurlab.programs.languages import language_of
from recurlab.programs.python import PYTHON

_SHELL_WORDS = re.compile(r"[|&;<>]+|[12]>.*|>.+")


class Named(NamedTuple):
    """A solver that the user gave, with its name.

    It has one of `solver`, `words` and `file`, or else it is `missing`, for that reason.
    """

    name: str
    solver: Solver | None = None
    words: Sequence[str] = ()
    file: HandIn | None = None
    missing: str = ""
    count_pattern: re.Pattern[str] | None = None
    is_ours: bool = False
    timing: Timing | None = None
    flags: Sequence[str] = ()
    """For the compiler."""

    @property
    def is_a_function(self) -> bool:
        if self.file:
            return bool(self.file.function) and language_of(self.file.path) is PYTHON
        return bool(self.solver)


class _MissingError(RecurlabError):
    """An option that is well written, but names nothing that is there."""


def typed(
    commands: Sequence[str], files: Sequence[str], count_pattern: re.Pattern[str] | None
) -> list[Named]:
    """Each may begin with NAME=. One that is missing fails alone, unless there is no other."""
    found = [_named(text, _command) for text in commands] + [_named(text, _file) for text in files]
    if found and all(each.missing for each in found):
        raise RecurlabError(found[0].missing)
    return [each._replace(count_pattern=count_pattern) for each in found]


def _named(text: str, parse: Callable[[str], Named]) -> Named:
    """An = may belong to the solver, as in `env X=1 ./queens`, so first try the whole text."""
    with suppress(RecurlabError):
        return parse(text.strip())
    name, rest = text.split("=", 1) if re.match(r"(?:(?! -)[^=])+=", text) else ("", text)
    try:
        found = parse(rest.strip())
    except _MissingError as error:
        if re.fullmatch("[A-Z_0-9]+", name) and any(map(shutil.which, split_command(rest)[1:])):
            said = f"--command runs without a shell, so it cannot set {text.split()[0]}"
            raise RecurlabError(f"{said}: put env before it") from None
        found = Named(text[:40], missing=str(error))
    return found._replace(name=name.strip() or found.name)


def _command(command: str) -> Named:
    if os.path.isdir(command) or (language_of(Path(command)) and os.path.isfile(command)):  # noqa: PTH112, PTH113
        return _file(command)
    try:
        words = split_command(command)
    except ValueError as error:
        raise RecurlabError(f"--command {shown(command)}: {str(error).lower()}") from None
    if not words or any(map(_SHELL_WORDS.fullmatch, words)):
        raise RecurlabError("--command runs one program, without a shell: put pipes in a script")
    if not shutil.which(words[0]):
        hint = "no such program, or it is not executable. Give source code as --solver"
        hint = f"write ./{words[0]}" if shutil.which(f"./{words[0]}") else hint
        raise _MissingError(f"--command: cannot run {words[0]!r}: {hint}")
    name = " ".join(Path(word).name for word in words if "{n}" not in word) or "program"
    return Named(name[:40], words=words)


def _file(text: str) -> Named:
    try:
        handin = named(text)
    except RecurlabError as error:
        raise _MissingError(f"--solver: {error}") from None
    return Named(handin.name, file=handin)
