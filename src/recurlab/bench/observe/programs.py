"""Run a whole program on any problem. Its time is that of its process."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from recurlab.answers.words import Printed, matched
from recurlab.bench.facts import Call
from recurlab.bench.observe.observer import Observer
from recurlab.bench.plan.inputs import Input
from recurlab.bench.plan.named import Named
from recurlab.bench.problem import Problem
from recurlab.errors import RecurlabError
from recurlab.isolate import child
from recurlab.isolate.child import Setting
from recurlab.isolate.outcome import StoppedError
from recurlab.programs.dialogue import input_text
from recurlab.programs.errors import BuildError, ProgramError
from recurlab.programs.program import Program, the_one
from recurlab.programs.workspace import Workspace


class ProgramObserver(Observer):
    def __init__(self, problem: Problem, named: Named, setting: Setting) -> None:
        self._problem = problem
        self._named = named
        self._setting = setting
        self._workspace = Workspace()

    def call_alone(self, given: Input, seed: int, seconds: float) -> Call:
        words = [word.replace("{n}", str(given.size)) for word in self._words]
        stdin = self._stdin(given)
        outcome = child.run(words, seconds, stdin, self._setting)
        if outcome.status and not self._workspace.ignores_status:
            raise StoppedError("crashed", self._workspace.without_paths(child.death(outcome)))
        return Call(
            result=self._answer_in(outcome.stdout, stdin),
            usage=outcome.usage,
            input=given.number,
            seed=seed,
            is_first=True,
            peak_bytes=outcome.peak_bytes,
            start_up=outcome.usage.wall,
            is_whole_process=True,
        )

    def close(self) -> None:
        self._workspace.close()

    @cached_property
    def _words(self) -> Sequence[str]:
        """A file is built. If it reads arguments and no input, it is given the size."""
        if not self._named.file:
            return self._named.words
        with as_stops(self._workspace):
            program = Program(self._named.file, self._workspace, self._named.flags)
            self.flags = flags_of(program)
            if program.function or not program.mains:
                program.check()
                said = "Give a program that has a main, or a function in Python as FILE.py:NAME."
                raise ProgramError(said)
            main = the_one(program.mains)
            takes_the_size = main.outline.reads_arguments and not main.outline.reads_stdin
            return [*program.command(main), *(["{n}"] if takes_the_size else [])]

    def _stdin(self, given: Input) -> str:
        try:
            return input_text(pickle.loads(given.sent), self._problem.stdin)
        except Exception as error:
            raise RecurlabError(f"the problem's stdin raised {error!r}") from error

    def _answer_in(self, stdout: str, stdin: str) -> Any:
        problem = self._problem
        ending = stdout[-200:].strip()
        if problem.read:
            try:
                answer = problem.read(stdout)
                return problem.answer(answer) if problem.answer else answer
            except Exception as error:
                said = f"Reading its output raised {error!r}. It printed: {ending}"
                raise StoppedError("unreadable", said) from None
        if self._named.count_pattern:
            if (count := matched(stdout, self._named.count_pattern)) is None:
                raise StoppedError("unreadable", f"The pattern is not in its output: {ending}")
            return count
        printed = Printed(stdout)
        printed.stdin = stdin
        return printed


def flags_of(program: Program) -> str:
    """The compiler's flags that bear on a program's speed. The last -O wins."""
    if not program.own[0].language.is_native:
        return ""
    has_its_own_level = any(flag.startswith("-O") for flag in program.flags)
    return " ".join(program.flags if has_its_own_level else ["-O2", *program.flags])


@contextmanager
def as_stops(workspace: Workspace) -> Iterator[None]:
    """Turn the reasons why a program cannot be run into statuses."""
    try:
        yield
    except ProgramError as error:
        said = workspace.without_paths(
            " ".join(filter(None, (error.message, error.advice, error.shown)))
        )
        raise StoppedError(
            "not built" if isinstance(error, BuildError) else "unreadable", said
        ) from None
