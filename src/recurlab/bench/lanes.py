"""Who runs in a race: the problem's own solvers, and then the user's."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, get_args

from recurlab.bench.entrant import Entrant
from recurlab.bench.problem import Problem, Solver, solvers_of
from recurlab.bench.record import Climb
from recurlab.bench.runners import FunctionRunner, MissingRunner, ProgramRunner, Runner
from recurlab.bench.stopwatch import Subject, Timing
from recurlab.checks.arguments import one_of
from recurlab.errors import RecurlabError
from recurlab.isolate.child import MAX_MEMORY, Setting
from recurlab.programs.languages import language_of
from recurlab.programs.modules import function_from
from recurlab.programs.python import PYTHON


class Settings(NamedTuple):
    """What the user has chosen for a run."""

    entrants: Sequence[Entrant] = ()
    budget: float = 10
    ours: bool = True
    threads: int = 1
    max_memory: int = MAX_MEMORY
    folder: Path | None = None
    start: int | None = None
    baseline: str | None = None
    timings: Mapping[str, Timing] = {}
    """By the name of a solver. The name "" stands for all of the user's."""


class Lane(NamedTuple):
    """One solver's place in one race. It has a `solver` if it is a function given from Python."""

    climb: Climb
    runner: Runner
    solver: Solver | None = None


TakeIn: TypeAlias = Callable[[Problem, Entrant, Settings], Runner]


def lanes_of(problem: Problem, settings: Settings, take_in: TakeIn | None = None) -> list[Lane]:
    """Only our own problems have a `take_in`. A name that is taken gets a number."""
    found, is_ours = [], take_in is not None
    timings = {n: way for n, way in settings.timings.items() if n or not is_ours}
    for name, solver in solvers_of(problem).items() if settings.ours or not is_ours else ():
        is_reference, entrant = name == problem.reference_name, Entrant(name, solver)
        climb = _climb(entrant, "the reference" if is_reference else "your function")
        climb.is_users = not is_ours and not is_reference
        climb.brief = is_ours and bool(settings.entrants)
        runner = runner_for(problem, entrant, settings._replace(timings=timings))
        found.append(Lane(climb, runner, solver))
    for entrant in settings.entrants:
        taken = {problem.reference_name, *(lane.climb.solver for lane in found)}
        names = chain([entrant.name], (f"{entrant.name} ({number})" for number in count(2)))
        entrant = entrant._replace(name=next(name for name in names if name not in taken))
        climb = _climb(entrant, "your function" if is_a_function(entrant) else "your program")
        why, make = entrant.missing, take_in or runner_for
        runner = MissingRunner(why) if why else make(problem, entrant, settings)
        found.append(Lane(climb, runner, entrant.solver))
    if not found:
        raise RecurlabError(f"{problem.name} has no reference, and no solver was given")
    return found


def _climb(entrant: Entrant, about: str) -> Climb:
    climb = Climb(entrant.name, about, False, None, False, [], is_users=True)
    if solver := entrant.solver:
        climb.about = solver.about or about
        climb.absent = not all(find_spec(module.partition(".")[0]) for module in solver.needs)
        climb.max_size = None if solver.max_size is None else min(float(solver.max_size), 1e300)
    return climb


def is_a_function(entrant: Entrant) -> bool:
    file = entrant.file
    return bool(entrant.solver or (file and file.function and language_of(file.path) is PYTHON))


def runner_for(problem: Problem, entrant: Entrant, settings: Settings) -> Runner:
    """For any problem: a function gets its arguments, and a program gets the size for {n}."""
    setting = Setting(max_memory=settings.max_memory)
    if any("{n}" in word for word in entrant.words):
        return ProgramRunner(entrant.words, entrant.count_pattern, setting)
    if not is_a_function(entrant):
        said = 'give --solver FILE.py:FUNCTION, or --command "./program {n}"'
        raise RecurlabError(f"for {problem.name}, {said}")
    timing = settings.timings.get(entrant.name) or settings.timings.get("")
    if solver := entrant.solver:
        function, answer = solver.function, solver.answer or problem.answer
        subject = Subject(lambda: function, solver.arguments, answer)
        return FunctionRunner(subject, timing or solver.timing, setting)
    assert entrant.file
    load = partial(function_from, entrant.file.path, str(entrant.file.function))
    return FunctionRunner(Subject(load, None, problem.answer), timing, setting)


def typed_timings(texts: Sequence[str]) -> dict[str, Any]:
    """From each [NAME=]WAY."""
    ways = (text.rpartition("=") for text in texts)
    return {n.strip(): one_of("--timing", w.strip().lower(), get_args(Timing)) for n, _, w in ways}
