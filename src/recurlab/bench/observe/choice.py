"""Which observer a solver needs."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from recurlab.answers.sealing import Classes
from recurlab.bench.observe.functions import FunctionObserver
from recurlab.bench.observe.observer import Observer, Unable
from recurlab.bench.observe.probe import Parts, parts_from
from recurlab.bench.observe.programs import ProgramObserver
from recurlab.bench.plan.named import Named
from recurlab.bench.problem import Problem
from recurlab.isolate.child import Setting
from recurlab.isolate.outcome import StoppedError

Choose: TypeAlias = Callable[[Problem, Named, Setting, Classes], Observer]


def observer_for(problem: Problem, named: Named, setting: Setting, classes: Classes) -> Observer:
    if named.missing:
        return Unable(StoppedError("crashed", f"{named.missing}."))
    if not named.is_a_function:
        return ProgramObserver(problem, named, setting)
    return FunctionObserver(loader_for(problem, named), setting, classes)


def loader_for(problem: Problem, named: Named) -> Callable[[], Parts]:
    """What loads a solver's function. It is called in that function's process."""
    if solver := named.solver:
        return partial(Parts, solver.function, solver.arguments, solver.answer or problem.answer)
    assert named.file
    return partial(parts_from, named.file.path, str(named.file.function), problem.answer)
