"""A user's solver: a function, or what they type after --command and --solver."""

import re
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from recurlab._arguments import T, shown
from recurlab.bench.problem import Problem, Solver
from recurlab.errors import RecurlabError
from recurlab.isolate import child
from recurlab.isolate.answers import as_answer, timed_call
from recurlab.isolate.function import Function
from recurlab.isolate.modules import function_in, loaded
from recurlab.isolate.outcome import Outcome, StoppedError
from recurlab.isolate.system import split_command
from recurlab.isolate.worker import Trial
from recurlab.judge.counter.slots import matched
from recurlab.judge.submission import Submission, language_of, named

LOADING_SECONDS = 10
_SHELL_WORDS = re.compile(r"[|&;<>]+|[12]>.*|>.+")


class Entrant(NamedTuple):
    """It has one of `function`, `words`, `file` and `missing`."""

    name: str
    function: Callable[..., object] | None = None
    words: Sequence[str] = ()
    file: Submission | None = None
    missing: str = ""
    """Why it cannot be run."""
    count_pattern: re.Pattern[str] | None = None

    @property
    def about(self) -> str:
        is_function = self.function or (self.file and self.file.function)
        return "your function" if is_function else "your program"


class _MissingError(RecurlabError):
    """It is well written, but names nothing that is there."""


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
        submission = named(text)
    except RecurlabError as error:
        raise _MissingError(f"--solver: {error}") from None
    return Entrant(submission.name, file=submission)


def as_solver(entrant: Entrant, problem: Problem) -> Solver:
    """For any problem: a function gets its arguments, and a program gets the size for {n}."""
    file, maker = entrant.file, None
    if entrant.function:
        maker = partial(timed_call, entrant.function, problem.answer)
    elif file and file.function:
        maker = partial(_from_file, file.path, file.function, problem.answer)
    elif entrant.missing:
        return Solver(entrant.name, entrant.about, _Missing(entrant.missing))
    elif not any("{n}" in word for word in entrant.words):
        raise RecurlabError(
            f'for {problem.name}, give --solver FILE.py:FUNCTION, or --command "./program {{n}}"'
        )
    runner = Function(maker, fresh=True, patience=LOADING_SECONDS) if maker else Program(entrant)
    return Solver(entrant.name, entrant.about, runner)


def _from_file(path: Path, name: str, answer: Callable[[Any], T] | None, *given: object) -> Trial:
    return timed_call(function_in(loaded(path), name), answer, *given)


class _Missing:
    def __init__(self, why: str) -> None:
        self._why = why

    def run(self, arguments: Sequence[object], seconds: float) -> NoReturn:
        raise StoppedError("crashed", f"{self._why}.")

    def close(self) -> None:
        pass


class Program:
    """Its answer is the last line that it prints, and its time that of the whole process."""

    def __init__(self, entrant: Entrant) -> None:
        self._entrant = entrant

    def run(self, arguments: Sequence[object], seconds: float) -> Outcome:
        words: list[str] = []
        for word in self._entrant.words:
            words += (
                map(str, arguments) if word == "{n}" else [word.replace("{n}", str(arguments[0]))]
            )
        outcome = child.run(words, seconds, typed=None)
        if outcome.status:
            raise StoppedError("crashed", child.death(outcome))
        last: object = outcome.printed.strip().rpartition("\n")[2].strip()
        if pattern := self._entrant.count_pattern:
            last = matched(outcome.printed, pattern)
        elif re.fullmatch(r"-?\d{1,4000}", str(last)):
            last = int(str(last))
        if last in (None, ""):
            raise StoppedError("unreadable", f"It printed no answer: {outcome.printed[-200:]}")
        return outcome._replace(value=as_answer(last), start_up=outcome.wall)

    def close(self) -> None:
        pass
