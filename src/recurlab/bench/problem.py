"""All that the harness knows of a problem, and of its solvers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from importlib.util import find_spec
from itertools import islice, pairwise
from numbers import Real
from typing import Any, TypeAlias, get_args

from recurlab.answers.floats import checked_tolerance
from recurlab.bench.stopwatch import Timing
from recurlab.checks.arguments import flag, function, instance, items, one_of
from recurlab.errors import LimitError, RecurlabError

MAX_SIZES = 1000

Costs: TypeAlias = Mapping[str, Callable[[Any], float]]
"""Ways in which time may grow: each ends "it grows like …", and gives the work at a size."""


@dataclass(frozen=True)
class Solver:
    """A function to race, with options. Use one wherever a plain function would do.

    `timing` is "warm", "fresh" or "cold". By default an experiment chooses. `arguments` turns the
    problem's arguments into this function's, and `answer` replaces the problem's. Neither is
    timed. It is left out unless the modules that it `needs` are installed, and stops after
    `max_size`. `costs` replaces the problem's. `sample(size, seconds)` may run a part of a size,
    and return the seconds for the whole and the factor by which that may be out.

    >>> solver = Solver(sorted, timing="cold", about="the built-in sort")
    >>> Problem("sorting", [10, 100], solver, arguments=lambda n: [range(n)]).name
    'sorting'
    """

    function: Callable[..., object]
    _: KW_ONLY
    about: str = ""
    timing: Timing | None = None
    arguments: Callable[..., Sequence[object]] | None = None
    answer: Callable[[Any], object] | None = None
    needs: Sequence[str] = ()
    max_size: float | None = None
    costs: Costs | None = None
    sample: Callable[[Any, float], tuple[float, float] | None] | None = None

    def __post_init__(self) -> None:
        function("function", self.function)
        instance("about", self.about, str)
        if self.timing is not None:
            one_of("timing", self.timing, get_args(Timing))
        _check_optional_functions(self, "arguments", "answer", "sample")
        needs = [instance("a module", name, str) for name in items("needs", self.needs, "names")]
        object.__setattr__(self, "needs", needs)
        if self.max_size is not None:
            instance("max_size", self.max_size, Real)  # type: ignore[type-abstract]
        _check_costs(self.costs or {})


Solvers: TypeAlias = Mapping[str, Callable[..., object] | Solver]


@dataclass(frozen=True)
class Problem:
    """Something to race solvers on. Each is called with the size, or with `*arguments(size)`.

    Every answer is compared with the `reference`'s, and with `known(size)` unless that is None.
    `answer` turns a result into what solvers must agree on, such as `sorted`. Floats agree within
    `tolerance`, and `agree(expected, got)` replaces the whole comparison. `solvers` always race
    beside the reference.

    `costs` names the ways in which time may grow, for forecasts. If time grows `steady` from size
    to size, a size that would plainly overrun is not started. The other options are words for the
    report.

    >>> Problem("sums", sizes=[10, 100], reference=lambda n: sum(range(n))).name
    'sums'
    """

    name: str
    sizes: Iterable[Any]
    reference: Callable[..., object] | Solver | None = None
    _: KW_ONLY
    arguments: Callable[[Any], Sequence[object]] = lambda size: (size,)
    answer: Callable[[Any], object] | None = None
    known: Callable[[Any], object] | None = None
    tolerance: float | tuple[float, float] | None = None
    agree: Callable[[Any, Any], bool] | None = None
    costs: Costs = field(default_factory=dict)
    steady: bool = False
    solvers: Solvers = field(default_factory=dict)
    title: str = ""
    label: Callable[[Any], str] = str
    size_name: str = "size"
    answer_name: str = "answer"
    reference_name: str = "reference"
    known_name: str = "known"

    def __post_init__(self) -> None:
        for name in "name", "title", "size_name", "answer_name", "reference_name", "known_name":
            instance(name, getattr(self, name), str)
        function("label", self.label)
        sizes = list(
            islice(items("sizes", self.sizes, "sizes, such as range(1, 20)"), MAX_SIZES + 1)
        )
        if len(sizes) > MAX_SIZES:
            raise LimitError(f"a problem has at most {MAX_SIZES:,} sizes")
        if not sizes or len(set(map(self.label, sizes))) < len(sizes):
            raise RecurlabError("sizes must hold at least one size, and none twice")
        if all(isinstance(each, Real) for each in sizes) and any(a > b for a, b in pairwise(sizes)):
            raise RecurlabError("sizes must run from small to large")
        object.__setattr__(self, "sizes", tuple(sizes))
        function("arguments", self.arguments)
        if not isinstance(self.reference, Solver):
            _check_optional_functions(self, "reference")
        _check_optional_functions(self, "answer", "known", "agree")
        checked_tolerance(self.tolerance)
        flag("steady", self.steady)
        _check_costs(self.costs)
        if self.reference_name in named_solvers(self.solvers) and self.reference is not None:
            raise RecurlabError(f"{self.reference_name!r} names both the reference and a solver")


def named_solvers(solvers: Any) -> dict[str, Solver]:
    return {
        name: each if isinstance(each, Solver) else Solver(function(f"solvers[{name!r}]", each))
        for name, each in _named("solvers", solvers).items()
    }


def is_installed(solver: Solver) -> bool:
    return all(find_spec(module.partition(".")[0]) for module in solver.needs)


def _named(what: str, things: Any) -> dict[str, Any]:
    for name in instance(what, things, Mapping):  # type: ignore[type-abstract]
        instance(f"a name in {what}", name, str)
    return dict(things)


def _check_costs(costs: Costs) -> None:
    for name, cost in _named("costs", costs).items():
        function(f"costs[{name!r}]", cost)


def _check_optional_functions(holder: object, *names: str) -> None:
    for name in names:
        if getattr(holder, name) is not None:
            function(name, getattr(holder, name))
