"""Race anyone's solvers on any problem: time them, check them, and forecast larger sizes.

    plan/       the cases, and their inputs
    observe/    runs a solver, and gives plain facts (facts.py)
    decide/     from facts to the way to time, a status and the figures (record.py)
    report/     from the record to words and pictures

loop.py joins those four steps. docs/architecture.md follows one case through them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Forecast", "Problem", "Run", "Solver", "load", "race"]

if TYPE_CHECKING:
    from recurlab.bench.decide.forecast import Forecast
    from recurlab.bench.harness import race
    from recurlab.bench.problem import Problem, Solver
    from recurlab.bench.run import Run, load
else:
    _HOMES = {
        "Forecast": "decide.forecast",
        "Problem": "problem",
        "Run": "run",
        "Solver": "problem",
        "load": "run",
        "race": "harness",
    }

    def __getattr__(name):
        """A name is imported when it is used, since each solver's process loads this file too."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__():
        return __all__
