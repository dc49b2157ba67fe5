"""Put a teacher's exercise to a hand-in, which is a Python function or a whole program."""

from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache, partial

from recurlab.answers.in_place import Habit
from recurlab.answers.words import words_in
from recurlab.checks.arguments import shown
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.worker import described
from recurlab.judge.answers import Answer, Key, Question
from recurlab.judge.cases import check
from recurlab.judge.exercise import Examiner, Exercise, Work, parts_of
from recurlab.judge.verdict import Verdict, VerdictError, by_parts, of_stop
from recurlab.programs import called, calling
from recurlab.programs.errors import BuildError, CannotTellError, ProgramError
from recurlab.programs.language import Build, Source
from recurlab.programs.program import Program, the_one
from recurlab.programs.python import PYTHON
from recurlab.programs.trouble import failure_in, finished_run, opening_of, waits_for_input

_UNJUDGED = "It could not be judged."


def judge_for(exercise: Exercise) -> Callable[[Work], Verdict]:
    """The reference is run here, once for the whole class."""
    parts = parts_of(exercise)
    keys = {name: Key(part) for name, part in parts.items() if isinstance(part, Exercise)}

    def judge(work: Work) -> Verdict:
        examined = cache(partial(_examined, work))  # one function may serve several parts

        def judge_part(name: str) -> int:
            if name in keys:
                return _judge_part(keys[name], work.program)
            if isinstance(said := examined(parts[name]), str):
                raise VerdictError(Verdict("wrong", said))
            if said is not None:
                fault = f"should return None or what is wrong, and returned {shown(said)}"
                raise CannotTellError(
                    _UNJUDGED, advice=f'The function of the part "{name}" {fault}.'
                )
            return 0

        first = next(iter(parts.values()))
        if callable(first) and isinstance(whole := examined(first), Verdict):
            return whole
        return by_parts({name: partial(judge_part, name) for name in parts})

    return judge


def _examined(work: Work, examine: Examiner) -> object:
    try:
        return examine(work)
    except (VerdictError, ProgramError):
        raise
    except Exception as error:
        advice = f"A function of the exercise failed. {described(error)}"
        raise CannotTellError(_UNJUDGED, advice=advice) from None


def _judge_part(key: Key, program: Program) -> int:
    program.warn_of_chance()
    name = program.function or key.exercise.name
    in_python = [each for each in program.own if each.language is PYTHON]
    titles = {s.path: f.title for s, f in program.defining(name)}
    holders = [each for each in in_python if each.path in titles]
    holders = holders or [each for each in in_python if _may_make(each, name)]
    if not holders and program.function:
        raise (BuildError if in_python else CannotTellError)(f"It has no Python function {name}.")
    if not holders:
        return _as_a_program(key, program, _the_main(program, name))
    source = the_one(holders)
    as_function = partial(_as_a_function, key, program, source, titles.get(source.path, name))
    if program.function or not source.outline.has_main:
        return as_function()
    return _as_both(key, program, source, name, as_function)


def _may_make(source: Source, name: str) -> bool:
    """Whether it may make that function in a way that its outline does not show."""
    return name in source.outline.words and not source.outline.reads_input


def _as_both(
    key: Key, program: Program, source: Source, name: str, as_function: Callable[[], int]
) -> int:
    """A right function does not make up for a program that crashes, or prints a wrong answer."""
    try:
        if source.outline.reads_input:
            return _as_a_program(key, program, source)
        _only_run(program, source)
    except CannotTellError:
        pass
    except VerdictError as error:
        if error.verdict.status != "unclear":
            with suppress(VerdictError):
                as_function()
                said = f"The function {name} is right, but the program is not."
                error.verdict.message = f"{said} {error.verdict.message}"
            raise
        program.workspace.warn("Its main part could not be checked, so only its function was.")
    return as_function()


def _the_main(program: Program, name: str) -> Source:
    if not (mains := [each for each in program.mains if each.outline.reads_input]):
        program.check()
        said = f"It has no Python function {name}, and no program that reads standard input."
        raise (CannotTellError if program.own[1:] or program.mains else BuildError)(said)
    return the_one([each for each in mains if name.lower() in each.path.stem.lower()] or mains)


def _as_a_program(key: Key, program: Program, main: Source) -> int:
    workspace = program.workspace
    command = program.command(main, Build(False, sanitized=True))
    other = next((each for each in key.questions if each.text), None)
    opening = cache(partial(opening_of, command, workspace))

    def ask(question: Question) -> Answer:
        """What it prints before it reads may be a prompt, whatever that looks like."""
        outcome = finished_run(command, question.stdin, workspace)
        answer = Answer(outcome.stdout)
        may_prompt = not outcome.stdout.strip().isdigit()
        if may_prompt and not key.exercise.read and question.fault(answer):
            answer = Answer(outcome.stdout.removeprefix(opening()))
        if other and not question.text and not key.exercise.read and question.fault(answer):
            # Beside an empty answer, only words that it prints for another case too are a label.
            labels = words_in(finished_run(command, other.stdin, workspace).stdout)
            if {*words_in(outcome.stdout)} <= {*filter(key.is_prose, labels)}:
                answer = Answer("")
        if (failure := failure_in(outcome, workspace)) and not question.fault(answer):
            if not main.language.suffixes:  # its main may be void
                raise CannotTellError(f"Its answer is right, but {failure}")
            raise StoppedError("crashed", f"Its answer is right, but {failure}")
        return answer

    try:
        return check(key.questions, ask, workspace)
    except VerdictError as error:
        if not main.outline.reads_stdin:
            raise CannotTellError("It takes arguments, and should read standard input.") from None
        if waits_for_input(command, key.questions[0].stdin, workspace):
            said = f"It waits for more input than the arguments of {key.questions[0].call}."
            said += f" If it only reads to the end, then: {error.verdict.message}"
            raise CannotTellError(said, error.verdict.shown) from None
        raise


def _only_run(program: Program, main: Source) -> None:
    """Run a main part that is only a demonstration. It may take long, but must not crash."""
    try:
        finished_run(program.command(main), "", program.workspace, share=0.1)
    except StoppedError as stop:
        if stop.status == "crashed":
            raise VerdictError(of_stop(stop, main.path.name)) from None


def _as_a_function(key: Key, program: Program, source: Source, name: str) -> int:
    workspace = program.workspace
    worker = calling.worker_for(partial(called.loaded, source.path, name), workspace.setting)

    def call(question: Question) -> Answer:
        with workspace.timed() as seconds:
            outcome = calling.call(worker, question.arguments, seconds, key.classes)
        return Answer(outcome.stdout, outcome.value[0], outcome.value[1:])

    @cache
    def places() -> list[int]:
        """The arguments in which it leaves its answer. Only all the cases together show that."""
        habit = Habit()
        with closing(worker), suppress(StoppedError):
            for question in key.questions:
                if habit.has_returned_a_value or workspace.seconds_left < workspace.time_limit / 2:
                    break
                answer = call(question)
                changed = key.changed_in(question.arguments, answer.arguments or ())
                habit = habit.after(returned_none=answer.result is None, changed=changed)
        return habit.places

    def answer_to(question: Question) -> Answer:
        answer = call(question)
        is_lacking = key.is_returned and answer.result is None and question.expected is not None
        if is_lacking and answer.arguments and places():
            return answer._replace(result=answer.arguments[places()[0]])
        return answer

    def ask(question: Question) -> Answer:
        """A wrong answer stands. A new process only shows whether earlier calls are the cause."""
        if question.fault(answer := answer_to(question)):
            worker.close()
            if not question.fault(answer_to(question)):
                workspace.warn(f"{name} is right on its first call. Does it keep something after?")
        return answer

    with closing(worker):
        return check(key.questions, ask, workspace)
