"""All that the harness knows of a problem, and of its solvers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from numbers import Real
from typing import Any, TypeAlias, get_args

from recurlab.answers.floats import checked_tolerance
from recurlab.bench.facts import Timing
from recurlab.checks import arguments as check
from recurlab.errors import RecurlabError

MAX_SIZES = 1000

Costs: TypeAlias = Mapping[str, Callable[[Any], float]]
"""Ways in which time may grow: each ends "it grows like …", and gives the work at a size."""


@dataclass(frozen=True)
class Solver:
    """A function to race, with options. Use one wherever a plain function would do.

    about                   words for the report
    timing                  "warm", "fresh" or "cold". By default the harness finds out.
    arguments(*arguments)   turns the problem's arguments into this function's, untimed
    answer(result)          takes the place of the problem's, untimed
    needs                   the modules without which it is left out
    max_size                the last size that it takes
    costs                   take the place of the problem's
    sample(size, seconds)   runs a part of a size, and returns the seconds for the whole, and the
                            factor by which that may be out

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
        check.function("function", self.function)
        check.instance("about", self.about, str)
        check.one_of("timing", "warm" if self.timing is None else self.timing, get_args(Timing))
        check.optional_functions(self, "arguments", "answer", "sample")
        needs = check.items("needs", self.needs, "names")
        object.__setattr__(self, "needs", [check.instance("a module", n, str) for n in needs])
        if self.max_size is not None:
            check.instance("max_size", self.max_size, Real)  # type: ignore[type-abstract]
        check.by_name("costs", self.costs or {}, check.function)


Arguments: TypeAlias = Callable[..., Sequence[object]]
Solvers: TypeAlias = Mapping[str, Callable[..., object] | Solver]


@dataclass(frozen=True)
class Problem:
    """Something to race solvers on. Each is called with the size, or with `*arguments(size)`.

    Every answer is compared with the `reference`'s. The rest is optional:

    arguments(size)         the tuple for one call. It is called again for each input, with `random`
                            and NumPy seeded, and with a new `seed` if it has that parameter.
                            A dict of such functions gives a family of inputs for each.
    answer(result)          what solvers must agree on, such as `sorted`
    known(size)             the right answer, or None. It is seeded just as `arguments` is.
    tolerance               how far floats may differ
    agree(expected, got)    takes the place of the whole comparison
    stdin(*arguments)       the text that a program is given
    read(stdout)            the answer in what a program prints
    solvers                 those that always race beside the reference
    costs                   the ways in which time may grow, for forecasts
    steady                  whether each size takes longer than the last. If so, one that would
                            plainly overrun is not started.

    The other options are words for the report.

    >>> Problem("sums", sizes=[10, 100], reference=lambda n: sum(range(n))).name
    'sums'
    """

    name: str
    sizes: Iterable[Any]
    reference: Callable[..., object] | Solver | None = None
    _: KW_ONLY
    arguments: Arguments | Mapping[str, Arguments] = lambda size: (size,)
    answer: Callable[[Any], object] | None = None
    known: Callable[..., object] | None = None
    tolerance: float | tuple[float, float] | None = None
    agree: Callable[[Any, Any], bool] | None = None
    stdin: Callable[..., str] | None = None
    read: Callable[[str], object] | None = None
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
            check.instance(name, getattr(self, name), str)
        check.function("label", self.label)
        if not isinstance(self.arguments, Mapping):
            check.function("arguments", self.arguments)
        elif not check.by_name("arguments", self.arguments, check.function):
            raise RecurlabError("arguments must hold at least one family")
        sizes = check.at_most(MAX_SIZES, "sizes", self.sizes, "sizes, such as range(1, 20)")
        if not sizes or len(set(map(self.label, sizes))) < len(sizes):
            raise RecurlabError("sizes must hold at least one size, and none twice")
        if all(isinstance(each, Real) for each in sizes) and any(a > b for a, b in pairwise(sizes)):
            raise RecurlabError("sizes must run from small to large")
        object.__setattr__(self, "sizes", tuple(sizes))
        check.optional_functions(self, "answer", "known", "agree", "stdin", "read")
        checked_tolerance(self.tolerance)
        check.flag("steady", self.steady)
        check.by_name("costs", self.costs, check.function)
        if len(solvers_of(self)) < len(self.solvers) + (self.reference is not None):
            raise RecurlabError(f"{self.reference_name!r} names both the reference and a solver")
        if self.known and self.known_name in solvers_of(self):
            raise RecurlabError(f"{self.known_name!r} names both the known answers and a solver")


def as_solver(name: str, given: Any) -> Solver:
    return given if isinstance(given, Solver) else Solver(check.function(name, given))


def solvers_of(problem: Problem) -> dict[str, Solver]:
    """The reference comes first."""
    others = check.by_name("solvers", problem.solvers, as_solver)
    if problem.reference is None:
        return others
    return {problem.reference_name: as_solver("reference", problem.reference), **others}
