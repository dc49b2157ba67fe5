"""Choose what to judge in a hand-in: its program or, if it has none, its functions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens import mains
from recurlab.judge.exercises.queens.bugs import UP_TO_SYMMETRY
from recurlab.judge.exercises.queens.entries import Entry
from recurlab.judge.exercises.queens.experiment import Experiment
from recurlab.judge.verdict import Verdict, VerdictError, verdict_for
from recurlab.programs.errors import ProgramError
from recurlab.programs.language import Function, Source
from recurlab.programs.program import Program
from recurlab.programs.python import PYTHON
from recurlab.text.phrases import in_words

_MAX_MAINS, _MAX_FUNCTIONS = 4, 8
_NAMED_AS_A_SOLVER = re.compile("count|total|solve|queen", re.IGNORECASE)
_NAMED_AS_N = re.compile(r"\b(n|\w*size|\w*queens|side|num\w*|dim\w*)$", re.IGNORECASE)
_DECIDED = "right", "wrong"


def take_in(program: Program, options: Options) -> Experiment:
    """Raises VerdictError or ProgramError if there is no way in."""
    if program.function:
        return _called(program, *_the_named_function(program, program.function), options)
    whole = _best_main(program, options)
    if whole and whole.verdict.status == "right":
        return whole
    part = _best_function(program, options, is_alone=not whole or _is_idle(whole, program))
    if not whole and not part:
        program.check()
        raise VerdictError(
            "unclear",
            "It has no main, and no function that answers when given N. "
            "Add a main that reads N and prints the number of solutions.",
        )
    if not whole or (part and _is_idle(whole, program)):
        assert part
        return part
    if part and part.verdict.status == "right":
        if whole.finding.right_so_far and not whole.follows_n():  # its main is a right example
            return part
        rest = "fails" if whole.verdict.status == "failed" else f"is {whole.verdict.status}"
        said = f"The function {part.entry.function} is right, but the program {rest}."
        whole.verdict.message = f"{said} {whole.verdict.message}"
    return whole


def _is_idle(whole: Experiment, program: Program) -> bool:
    """A main that reads nothing and shows no answer, such as one that only runs tests."""
    reads_input = any(main.outline.reads_input for main in program.mains)
    has_numbers = any(re.search(r"\d|\n.*\n.*\n", output) for output in whole.outputs.values())
    return whole.verdict.status == "unclear" and not (reads_input or has_numbers or whole.stops)


def _best_main(program: Program, options: Options) -> Experiment | None:
    found, errors = dict[str, Experiment](), dict[str, ProgramError]()
    ordered = sorted(
        program.mains, key=lambda main: not re.search("main|queen", main.path.stem.lower())
    )
    for source in ordered[:_MAX_MAINS]:
        sources = [*program.needed_by(source), *program.headers]
        main = mains.Main(partial(program.command, source), sources, program.workspace, options)
        try:
            found[source.path.name] = mains.judged(main)
        except ProgramError as error:
            errors[source.path.name] = error
    if errors and not any(each.verdict.status in _DECIDED for each in found.values()):
        raise next(iter(errors.values()))
    if not found:
        return None
    verdicts = {name: each.verdict for name, each in found.items()}
    verdicts |= {name: verdict_for(error) for name, error in errors.items()}
    name = min(
        found, key=lambda name: (*_DECIDED, "failed", "unclear").index(verdicts[name].status)
    )
    _check_that_it_hides_nothing(name, verdicts)
    return found[name]


def _check_that_it_hides_nothing(best: str, verdicts: dict[str, Verdict]) -> None:
    """A right file, such as the teacher's example, must not pass for a bad one beside it."""
    if verdicts[best].status != "right":
        return
    for name, verdict in verdicts.items():
        if _is_a_wrong_count(verdict):
            said = f"Its programs disagree: {best} is right and {name} is wrong. Give one file."
            raise VerdictError("unclear", said, verdict.shown)
        if verdict.status == "failed":
            said = f"{best} is right, but {name} fails."
            if "queen" in name.lower() and "queen" not in best.lower():
                raise VerdictError("unclear", f"{said} Give one file.")
            verdicts[best].warnings.append(said)


def _is_a_wrong_count(verdict: Verdict) -> bool:
    """A counter of the solutions up to symmetry may stand beside a right one."""
    return verdict.status == "wrong" and verdict.cause != UP_TO_SYMMETRY


def _the_named_function(program: Program, name: str) -> tuple[Source, Function]:
    for source, function in _taking_n(program):
        if name in (function.name, function.title):
            return source, function
    if program.own[0].language is PYTHON:  # it may be made in a way that its outline does not show
        return program.own[0], Function(name, "", ["n"], True, frozenset())
    raise VerdictError("failed", f"It has no function {name} that takes N alone.")


def _taking_n(program: Program) -> Iterator[tuple[Source, Function]]:
    """N goes to the function, or to its class."""
    for source in program.own:
        functions = source.outline.functions
        makers = [f for f in functions if f.name in ("__init__", f.owner.rpartition(".")[2])]
        made_from_n = {each.owner for each in makers if each.takes_number}
        for each in functions:
            is_special = each in makers or each.name.startswith(("__", "~", "toString"))
            takes_n = each.takes_number or (each.owner in made_from_n and not each.parameters)
            if takes_n and not is_special and (each.name != "main" or source.language is PYTHON):
                yield source, each


def _called(program: Program, source: Source, function: Function, options: Options) -> Experiment:
    runner, title = partial(program.caller, source, function), function.title
    entry = Entry(
        runner, title, f"The function {title} was called.", is_native=source.language.is_native
    )
    return Experiment(entry, program.workspace, options)


def _best_function(program: Program, options: Options, is_alone: bool) -> Experiment | None:
    """First those that nothing else calls, and then the rest. We picked them ourselves, so a bad
    result counts only if the function was plainly meant to answer."""
    candidates = sorted(
        _taking_n(program), key=lambda pair: not _NAMED_AS_A_SOLVER.search(pair[1].name)
    )
    everything = [each for source in program.own for each in source.outline.functions]

    def is_called(one: Function) -> bool:
        return any(one.name in f.mentions for f in everything if f.name not in (one.name, "main"))

    doubtful = []
    for called in False, True:
        group = [pair for pair in candidates if is_called(pair[1]) == called][:_MAX_FUNCTIONS]
        tried = list(_tried(program, group, options))
        right = [each for _, each in tried if each.verdict.status == "right"]
        wrong = [e for _, e in tried if e.verdict.status == "wrong" and e.finding.firm and is_alone]
        if right and (rivals := [each for each in wrong if _is_a_wrong_count(each.verdict)]):
            names = in_words(each.entry.function for each in (right[0], rivals[0]))
            said = f"Its functions {names} disagree: name one, as in FILE:FUNCTION."
            raise VerdictError("unclear", said, rivals[0].verdict.shown)
        if right or wrong:
            return (right or wrong)[0]
        doubtful += [each for function, each in tried if not called and _is_meant(function)]
    return min(doubtful, key=lambda each: each.verdict.status == "failed", default=None)


def _tried(
    program: Program, group: Sequence[tuple[Source, Function]], options: Options
) -> Iterator[tuple[Function, Experiment]]:
    for source, function in group:
        if program.workspace.seconds_left > 0:
            with suppress(ProgramError):  # our call does not fit it, or else `check` will tell
                yield function, _called(program, source, function, options)


def _is_meant(function: Function) -> bool:
    takes_n = all(_NAMED_AS_N.search(parameter) for parameter in function.parameters[:1])
    return takes_n and bool(_NAMED_AS_A_SOLVER.search(function.name))
