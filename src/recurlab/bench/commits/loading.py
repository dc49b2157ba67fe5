"""In a solver's process: find a problem's solver in one commit's copy of the problem's file."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from recurlab.bench.observe.probe import Parts
from recurlab.bench.problem import Problem, solvers_of
from recurlab.isolate.worker import ResultError
from recurlab.programs.modules import loaded


def parts_in(file: Path, variable: str, problem: str, solver: str) -> Parts:
    """The `variable` holds the problem, or a list with it."""
    held = getattr(_module(file, variable), variable, None)
    for each in held if isinstance(held, list | tuple) else [held]:
        if isinstance(each, Problem) and each.name == problem and solver in solvers_of(each):
            found = solvers_of(each)[solver]
            return Parts(found.function, found.arguments, found.answer or each.answer)
    raise ResultError(f"{file.name} has no such solver.")


def _module(file: Path, variable: str) -> ModuleType:
    """A file in a package is imported as a part of it, as pytest does."""
    top = file
    while (top.parent / "__init__.py").exists():
        top = top.parent
    if top == file:
        return loaded(file, variable)
    sys.path.insert(0, str(top.parent))
    return import_module(".".join(file.with_suffix("").relative_to(top.parent).parts))
