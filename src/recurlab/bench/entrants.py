"""Users' solvers, from what they type after --command and --solver."""

import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from recurlab._arguments import shown
from recurlab.bench.runners import Function, Program
from recurlab.bench.suites import Solver
from recurlab.errors import RecurlabError
from recurlab.queens.counting import BACKENDS

T = TypeVar("T")
_LOADING_SECONDS = 10
_SHELL_WORDS = re.compile(r"[|&;<>]+|[12]>.*|>.+")


def entrants(
    commands: Sequence[str], functions: Sequence[str], count_pattern: str | None
) -> list[Solver]:
    """Each may begin with NAME=."""
    try:
        pattern = re.compile(count_pattern, re.MULTILINE) if count_pattern else None
    except (re.error, OverflowError, RecursionError) as error:
        raise RecurlabError(f"--count-pattern is not a regular expression: {error}") from None
    solvers = []
    for command in commands:
        name, words = _named(command, _program_words)
        default = " ".join(Path(word).name for word in words if "{n}" not in word) or "program"
        solvers.append(Solver(name or default[:40], "your program", Program(words, pattern)))
    for function in functions:
        name, (file, called) = _named(function, _file_and_function)
        maker = "recurlab.bench.worker.users_function"
        runner = Function(maker, str(file), called, fresh=True, patience=_LOADING_SECONDS)
        solvers.append(Solver(name or f"{file.name}:{called}", "your Python function", runner))

    taken = set(BACKENDS)
    for index, solver in enumerate(solvers):
        names = (solver.name, *(f"{solver.name} ({i})" for i in range(2, len(taken) + 2)))
        solvers[index] = solver._replace(name=next(name for name in names if name not in taken))
        taken.add(solvers[index].name)
    return solvers


def _named(text: str, parse: Callable[[str], T]) -> tuple[str, T]:
    """An = may belong to the solver or to its name, so take the first reading that works."""
    errors = []
    for start in (0, *(sign.end() for sign in re.finditer("=", text))):
        try:
            return text[: max(0, start - 1)].strip(), parse(text[start:].strip())
        except RecurlabError as error:
            errors.append(error)
    raise errors[1 if re.match(r"[^\s=]+=", text) else 0]


def _program_words(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise RecurlabError(f"--command {shown(command)}: {str(error).lower()}") from None
    if "{n}" not in command:
        raise RecurlabError('--command needs {n} where N goes, as in "./queens {n}"')
    if any(map(_SHELL_WORDS.fullmatch, words)):
        raise RecurlabError("--command runs without a shell: put pipes and redirects in a script")
    if not shutil.which(words[0]):
        hint = ""
        if Path(words[0]).is_file():
            hint = (
                f": write ./{words[0]}"
                if shutil.which(f"./{words[0]}")
                else ": it is not executable, so compile it, or name its interpreter first"
            )
        raise RecurlabError(f"--command: cannot run {words[0]!r}{hint or ': no such program'}")
    return words


def _file_and_function(text: str) -> tuple[Path, str]:
    file, _, function = text.rpartition(":")
    if not file or not function.isidentifier():
        raise RecurlabError(f"--solver is written FILE.py:FUNCTION, got {shown(text)}")
    if not Path(file).is_file():
        raise RecurlabError(f"--solver: there is no file {file!r}")
    return Path(file).resolve(), function
