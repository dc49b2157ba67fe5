"""Race anyone's solvers on any problem: time them, check them, and forecast larger sizes."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Forecast", "Problem", "Run", "Solver", "load", "race"]

if TYPE_CHECKING:
    from recurlab.bench.forecast import Forecast
    from recurlab.bench.harness import race
    from recurlab.bench.problem import Problem, Solver
    from recurlab.bench.run import Run, load
else:
    _HOMES = "forecast", "problem", "run", "problem", "run", "harness"

    def __getattr__(name):
        """A name is imported when it is used, since each solver's process loads this file too."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[__all__.index(name)]}"), name)
