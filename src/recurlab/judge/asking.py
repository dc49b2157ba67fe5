"""Put a teacher's exercise to a hand-in, which is a Python function or a whole program."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from recurlab.answers.plain import with_lists as plain
from recurlab.isolate import child
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.worker import ignore_stderr, timed
from recurlab.judge.answers import Answer, Key, Question, finished
from recurlab.judge.cases import check, of_stop
from recurlab.judge.exercise import Exercise, Options, parts_of
from recurlab.judge.verdict import Verdict, VerdictError, by_parts
from recurlab.programs import modules
from recurlab.programs.calling import LOADING_SECONDS
from recurlab.programs.language import Build, Source
from recurlab.programs.program import Program
from recurlab.programs.python import PYTHON
from recurlab.programs.trouble import crash_in, waits_for_input
from recurlab.text.phrases import in_words


def judge_for(exercise: Exercise) -> Callable[[Program, Options], Verdict]:
    """The reference is run here, once for the whole class."""
    keys = {name: Key(part) for name, part in parts_of(exercise).items()}

    def judge(program: Program, options: Options) -> Verdict:
        return by_parts({name: partial(_judge_part, key, program) for name, key in keys.items()})

    return exercise.judge or judge


def _judge_part(key: Key, program: Program) -> int:
    name = program.function or key.exercise.name
    in_python = [each for each in program.own if each.language is PYTHON]
    holders = {s.path: (s, f.title) for s, f in program.defining(name) if s.language is PYTHON}
    holders = holders or {
        s.path: (s, name)
        for s in in_python
        if name in s.outline.words and not s.outline.reads_input
    }
    if not holders:
        if program.function:
            raise VerdictError(
                "failed" if in_python else "unclear", f"It has no Python function {name}."
            )
        return _as_a_program(key, program, _the_main(program, name))
    if len(holders) > 1:
        files = in_words(path.name for path in holders)
        raise VerdictError("unclear", f"{files} each hold a solution: give one file.")
    [(source, title)] = holders.values()
    as_function = partial(_as_a_function, key, program, source.path, title)
    if program.function or not source.outline.has_main:
        return as_function()
    return _as_both(key, program, source, as_function)


def _as_both(key: Key, program: Program, source: Source, as_function: Callable[[], int]) -> int:
    """A right function does not make up for a program that crashes, or prints a wrong answer."""
    try:
        if source.outline.reads_input:
            return _as_a_program(key, program, source)
        _only_run(program, source)
    except VerdictError as error:
        if error.verdict.status != "unclear":
            with suppress(VerdictError):
                as_function()
                said = f"The function {key.exercise.name} is right, but the program is not."
                error.verdict.message = f"{said} {error.verdict.message}"
            raise
    return as_function()


def _the_main(program: Program, name: str) -> Source:
    mains = [each for each in program.mains if each.outline.reads_input] or program.mains
    mains = [each for each in mains if name.lower() in each.path.stem.lower()] or mains
    if len(mains) > 1:
        files = in_words(each.path.name for each in mains)
        raise VerdictError("unclear", f"{files} each hold a program: give one file.")
    if not mains or not mains[0].outline.reads_input:
        program.check()
        said = f"It has no Python function {name}, and no program that reads standard input."
        raise VerdictError("failed" if len(program.own) == 1 and not mains else "unclear", said)
    return mains[0]


def _as_a_program(key: Key, program: Program, main: Source) -> int:
    workspace, command = program.workspace, program.command(main, Build(False, sanitized=True))

    def ask(question: Question) -> Answer:
        with workspace.timed() as seconds:
            outcome = child.run(command, seconds, question.stdin, workspace.setting)
        if crash := crash_in(outcome):
            raise StoppedError("crashed", crash, outcome.stderr)
        return Answer(outcome.stdout)

    try:
        return check(key.questions, ask, workspace)
    except VerdictError as error:
        first = key.questions[0]
        if not main.outline.reads_stdin:
            raise VerdictError(
                "unclear", "It takes arguments, and should read standard input."
            ) from None
        if waits_for_input(command, first.stdin, workspace):
            said = f"It waits for more input than the arguments of {first.call}."
            raise VerdictError("unclear", said, error.verdict.shown) from None
        raise


def _only_run(program: Program, main: Source) -> None:
    """Its main part is a demonstration. It may take long, but it must not crash."""
    with suppress(StoppedError), program.workspace.timed(0.1) as seconds:
        outcome = child.run(program.command(main), seconds, "", program.workspace.setting)
        if crash := crash_in(outcome):
            stop = StoppedError("crashed", crash, outcome.stderr)
            raise VerdictError(of_stop(stop, main.path.name))


def _as_a_function(key: Key, program: Program, file: Path, name: str) -> int:
    workspace = program.workspace
    worker = Worker(partial(_call, file, name), patience=LOADING_SECONDS, setting=workspace.setting)

    def call(question: Question) -> Answer:
        with workspace.timed() as seconds:
            outcome = worker.run(question.arguments, seconds)
        return Answer(outcome.stdout.rpartition(_LOADED)[2], *outcome.value)

    def ask(question: Question) -> Answer:
        if not question.fault(answer := call(question)):
            return answer
        worker.close()
        if not question.fault(answer := call(question)):
            workspace.warn(
                f"{name} is right only on its first call. Does it keep something, such as a global?"
            )
        return answer

    try:
        return check(key.questions, ask, workspace)
    finally:
        worker.close()


_LOADED = "\f\f"
_function_from = cache(modules.function_from)


def _call(file: Path, name: str, *arguments: Any) -> tuple[Any, Any]:
    """In the worker."""
    ignore_stderr()
    function = _function_from(file, name)
    print(end=_LOADED)
    return plain(timed(lambda: finished(function(*arguments))).value), plain(arguments)
