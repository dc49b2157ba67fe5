"""A user's solver: a function, or what they type after --command and --solver."""

import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, cast, get_args

from recurlab.bench.problem import Solver
from recurlab.bench.stopwatch import Timing
from recurlab.checks.arguments import one_of, shown
from recurlab.errors import RecurlabError
from recurlab.isolate.system import split_command
from recurlab.programs.handin import HandIn, named
from recurlab.programs.languages import language_of

_SHELL_WORDS = re.compile(r"[|&;<>]+|[12]>.*|>.+")


class Entrant(NamedTuple):
    """It has one of `solver`, `words`, `file` and `missing`."""

    name: str
    solver: Solver | None = None
    words: Sequence[str] = ()
    file: HandIn | None = None
    missing: str = ""
    """Why it cannot be run."""
    count_pattern: re.Pattern[str] | None = None
    timing: Timing | None = None

    @property
    def about(self) -> str:
        if self.solver:
            return self.solver.about or "your function"
        return "your function" if self.file and self.file.function else "your program"


class _MissingError(RecurlabError):
    """It is well written, but names nothing that is there."""


class _VariableError(RecurlabError):
    """Its = belongs to a variable, and so not to a name."""


def typed(
    commands: Sequence[str], files: Sequence[str], count_pattern: re.Pattern[str] | None
) -> list[Entrant]:
    """Each may begin with NAME=. One that is missing fails alone, unless there is no other."""
    found = [_entrant(text, _command) for text in commands] + [_entrant(t, _file) for t in files]
    if found and all(entrant.missing for entrant in found):
        raise RecurlabError(found[0].missing)
    return [entrant._replace(count_pattern=count_pattern) for entrant in found]


def _entrant(text: str, parse: Callable[[str], Entrant]) -> Entrant:
    """An = may belong to the solver or to its name, so take the first reading that works."""
    errors = []
    for start in (0, *(sign.end() for sign in re.finditer("=", text))):
        try:
            entrant = parse(text[start:].strip())
        except _VariableError:
            raise
        except RecurlabError as error:
            errors.append(error)
        else:
            return entrant._replace(name=text[: max(0, start - 1)].strip() or entrant.name)
    name = re.match(r"([^\s=]+)=", text)
    if isinstance(errors[bool(name)], _MissingError):
        return Entrant(name[1] if name else text[:40], missing=str(errors[bool(name)]))
    raise errors[bool(name)]


def _command(command: str) -> Entrant:
    if Path(command[:250]).is_dir() or (
        language_of(Path(command)) and Path(command[:250]).is_file()
    ):
        return _file(command)
    try:
        words = split_command(command)
    except ValueError as error:
        raise RecurlabError(f"--command {shown(command)}: {str(error).lower()}") from None
    if not words or any(map(_SHELL_WORDS.fullmatch, words)):
        raise RecurlabError("--command runs one program, without a shell: put pipes in a script")
    variable = re.fullmatch(r"[A-Z_][A-Z_0-9]*=(.*)", words[0])
    if variable and not shutil.which(variable[1]) and any(map(shutil.which, words[1:])):
        raise _VariableError(
            f"--command runs without a shell, so it cannot set {words[0]}: put env before it"
        )
    if not shutil.which(words[0]):
        hint = "no such program"
        if Path(words[0]).is_file():
            hint = "it is not executable, so give it as --solver, or name its interpreter first"
            hint = f"write ./{words[0]}" if shutil.which(f"./{words[0]}") else hint
        raise _MissingError(f"--command: cannot run {words[0]!r}: {hint}")
    name = " ".join(Path(word).name for word in words if "{n}" not in word) or "program"
    return Entrant(name[:40], words=words)


def _file(text: str) -> Entrant:
    try:
        handin = named(text)
    except RecurlabError as error:
        raise _MissingError(f"--solver: {error}") from None
    return Entrant(handin.name, file=handin)


def typed_timings(texts: Sequence[str]) -> dict[str, Timing]:
    """From each [NAME=]WAY. With no name, it is for all of the user's functions."""
    parts = (text.rpartition("=") for text in texts)
    return {
        name.strip(): cast(Timing, one_of("--timing", way.strip().lower(), get_args(Timing)))
        for name, _, way in parts
    }
