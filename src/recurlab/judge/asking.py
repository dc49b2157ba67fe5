"""Put a teacher's exercise to a hand-in, which is a Python function or a whole program."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import cache, partial
from pathlib import Path
from typing import Any

from recurlab.answers.sealing import Sealed
from recurlab.checks.arguments import shown
from recurlab.isolate import child
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.worker import described, ignore_stderr, timed
from recurlab.judge.answers import Answer, Key, Question
from recurlab.judge.cases import check, of_stop
from recurlab.judge.exercise import Examiner, Exercise, Work, parts_of
from recurlab.judge.verdict import Verdict, VerdictError, by_parts
from recurlab.programs import modules
from recurlab.programs.calling import LOADING_SECONDS
from recurlab.programs.finishing import finished
from recurlab.programs.language import Build, Source
from recurlab.programs.program import Program
from recurlab.programs.python import PYTHON
from recurlab.programs.trouble import crash_in, failure_in, waits_for_input
from recurlab.text.phrases import in_words


def judge_for(exercise: Exercise) -> Callable[[Work], Verdict]:
    """The reference is run here, once for the whole class."""
    parts = parts_of(exercise)
    keys = {name: Key(part) for name, part in parts.items() if isinstance(part, Exercise)}

    def judge(work: Work) -> Verdict:
        examined = cache(partial(_examined, work))  # one function may serve several parts

        def judge_part(name: str) -> int:
            if name in keys:
                work.program.warn_of_chance()
                return _judge_part(keys[name], work.program)
            if (fault := examined(parts[name])) is not None:
                if not isinstance(fault, str):
                    said = f"should return None or what is wrong, and returned {shown(fault)}"
                    raise VerdictError("unclear", f'The function of the part "{name}" {said}.')
                raise VerdictError("wrong", fault)
            return 0

        first = next(iter(parts.values()))
        if callable(first) and _is_ours(first) and isinstance(whole := examined(first), Verdict):
            return whole
        return by_parts({name: partial(judge_part, name) for name in parts})

    return judge


def _is_ours(examine: Examiner) -> bool:
    return str(getattr(examine, "__module__", "")).startswith("recurlab.")


def _examined(work: Work, examine: Examiner) -> object:
    try:
        return examine(work)
    except Exception as error:
        if _is_ours(examine):
            raise
        said = f"A function of the exercise failed on it. {described(error)}"
        raise VerdictError("unclear", said) from None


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

    @cache
    def opening() -> str:
        """What it prints before it reads anything, which can be no answer."""
        try:
            child.run(command, 1, "", workspace.unbuffered, keep_open=True)
        except StoppedError as stop:
            return stop.output if stop.status == "idle" else ""
        return ""

    def ask(question: Question) -> Answer:
        with workspace.timed() as seconds:
            outcome = child.run(command, seconds, question.stdin, workspace.setting)
        if crash := crash_in(outcome):
            raise StoppedError("crashed", crash, outcome.stderr)
        answer = Answer(outcome.stdout)
        if (
            question.fault(answer)
            and not outcome.stdout.strip().isdigit()
            and not key.exercise.read
        ):
            answer = Answer(outcome.stdout.removeprefix(opening()))
        if not question.fault(answer) and (failure := failure_in(outcome, workspace)):
            if not main.language.suffixes:  # its main may be void
                raise VerdictError("unclear", f"Its answer is right, but {failure}")
            raise StoppedError("crashed", f"Its answer is right, but {failure}")
        return answer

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
        """A wrong answer stands. A new process only shows whether earlier calls are the cause."""
        if question.fault(answer := call(question)):
            worker.close()
            if not question.fault(call(question)):
                workspace.warn(f"{name} is right on its first call. Does it keep something after?")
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
    return Sealed(timed(lambda: finished(function(*arguments), deepcopy)).value), list(
        map(Sealed, arguments)
    )
