"""Who runs in a race: the problem's own solvers, and then the user's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from recurlab.bench.entrant import Entrant
from recurlab.bench.problem import Problem, Solver, named_solvers
from recurlab.bench.runners import FunctionRunner, MissingRunner, ProgramRunner, Runner
from recurlab.bench.stopwatch import Timing
from recurlab.errors import RecurlabError
from recurlab.isolate.child import ANYWHERE, Setting
from recurlab.programs.languages import language_of
from recurlab.programs.modules import function_from
from recurlab.programs.python import PYTHON


class Lane(NamedTuple):
    """One solver's place in one race."""

    name: str
    about: str
    runner: Runner
    is_users: bool
    solver: Solver | None = None
    """Its options, if it is a function that was given from Python."""
    brief: bool = False
    """Whether it runs only to be compared with, and so gets little time."""


class Rules(NamedTuple):
    timings: Mapping[str, Timing] = {}
    """The user's choice for the solvers of these names. The name "" stands for all of theirs."""
    setting: Setting = ANYWHERE


def of_problem(problem: Problem, is_ours: bool, rules: Rules) -> list[Lane]:
    reference = {} if problem.reference is None else {problem.reference_name: problem.reference}
    lanes = []
    for name, solver in named_solvers({**reference, **problem.solvers}).items():
        timing = rules.timings.get(name) or (None if is_ours else rules.timings.get(""))
        runner = _for_solver(solver, problem.answer, timing, rules.setting)
        about = solver.about or ("the reference" if name in reference else "your function")
        lanes.append(Lane(name, about, runner, not is_ours and name not in reference, solver))
    return lanes


def with_entrants(
    lanes: Sequence[Lane],
    problem: Problem,
    entrants: Sequence[Entrant],
    rules: Rules,
    take_in: Callable[[Entrant, Setting], Runner],
) -> list[Lane]:
    """A name that is taken gets a number."""
    found = list(lanes)
    for entrant in entrants:
        taken = {problem.reference_name, *(lane.name for lane in found)}
        numbered = (f"{entrant.name} ({number})" for number in count(2))
        name = entrant.name
        while name in taken:
            name = next(numbered)
        timing = rules.timings.get(name) or rules.timings.get("")
        entrant = entrant._replace(name=name, timing=timing)
        runner = MissingRunner(why) if (why := entrant.missing) else take_in(entrant, rules.setting)
        found.append(Lane(name, entrant.about, runner, True, entrant.solver))
    if not found:
        raise RecurlabError(f"{problem.name} has no reference, and no solver was given")
    return found


def runner_for(problem: Problem, entrant: Entrant, setting: Setting) -> Runner:
    """For any problem: a function gets its arguments, and a program gets the size for {n}."""
    if runner := as_function(entrant, problem.answer, setting):
        return runner
    if not any("{n}" in word for word in entrant.words):
        raise RecurlabError(
            f'for {problem.name}, give --solver FILE.py:FUNCTION, or --command "./program {{n}}"'
        )
    return ProgramRunner(entrant.words, entrant.count_pattern, setting)


def as_function(
    entrant: Entrant, answer: Callable[[Any], object] | None, setting: Setting
) -> Runner | None:
    """None unless it is a function in Python."""
    if entrant.solver:
        return _for_solver(entrant.solver, answer, entrant.timing, setting)
    if (file := entrant.file) and file.function and language_of(file.path) is PYTHON:
        load = partial(function_from, file.path, file.function)
        return FunctionRunner(load, Solver(load, answer=answer, timing=entrant.timing), setting)
    return None


def _for_solver(
    solver: Solver, answer: Callable[[Any], object] | None, timing: Timing | None, setting: Setting
) -> Runner:
    solver = replace(solver, answer=solver.answer or answer, timing=timing or solver.timing)
    function = solver.function
    return FunctionRunner(lambda: function, solver, setting)
