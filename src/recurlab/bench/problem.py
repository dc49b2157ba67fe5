"""All that the harness knows of a problem."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from importlib.util import find_spec
from itertools import islice, pairwise
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from recurlab._arguments import function, instance, items
from recurlab.errors import LimitError, RecurlabError
from recurlab.isolate.outcome import Outcome

if TYPE_CHECKING:
    from recurlab.bench.entrant import Entrant
    from recurlab.bench.record import Answer

MAX_SIZES = 1000
REFERENCE = "reference"

Costs: TypeAlias = Mapping[str, Callable[[Any], float]]
"""Ways in which time may grow: each ends "it grows like …", and gives the work at a size."""


class Runner(Protocol):
    def run(self, arguments: Sequence[Any], seconds: float) -> Outcome:
        """Raises StoppedError when there is no answer in time. A value of None skips the size."""

    def close(self) -> None: ...


class Solver(NamedTuple):
    name: str
    about: str
    runner: Runner
    needs: Sequence[str] = ()
    """The modules from the `peers` extra."""
    max_sizes: int | None = None
    """How many of the sizes are within its limits."""
    steady: bool = False
    """Whether its times grow so steadily that a run far over the budget need not be started."""
    brief: bool = False
    """Whether it runs only to be compared with, and so gets little time."""
    costs: Costs | None = None
    """Its own, where the problem's do not describe it."""
    sample: Callable[[Any, float], tuple[float, float] | None] | None = None
    """Run part of a size for so many seconds. Gives the whole's seconds, and a factor of doubt."""
    explain: Callable[[Mapping[Any, Answer]], str] = lambda answers: ""
    """Say why its answers are wrong."""
    note: Callable[[], str] = lambda: ""
    """What running it has shown, for the report."""

    @property
    def absent(self) -> bool:
        return not all(map(find_spec, self.needs))


@dataclass(frozen=True)
class Problem:
    """Something to race solvers on. Each is called with the size, or with `*arguments(size)`.

    Every answer is held against the `reference`'s, and against `known(size)` unless that is None.
    `answer` turns a result into what solvers must agree on, such as `sorted`. `costs` names the
    ways in which time may grow, for forecasts. `solvers` always race beside the reference.

    >>> Problem("sums", sizes=[10, 100], reference=lambda n: sum(range(n))).name
    'sums'
    """

    name: str
    sizes: Iterable[Any]
    reference: Callable[..., object] | None = None
    _: KW_ONLY
    arguments: Callable[[Any], Sequence[object]] = lambda size: (size,)
    answer: Callable[[Any], object] | None = None
    known: Callable[[Any], object] | None = None
    costs: Costs = field(default_factory=dict)
    solvers: Mapping[str, Callable[..., object]] = field(default_factory=dict)
    size_name: str = "size"

    def __post_init__(self) -> None:
        instance("name", self.name, str)
        sizes = list(
            islice(items("sizes", self.sizes, "sizes, such as range(1, 20)"), MAX_SIZES + 1)
        )
        if len(sizes) > MAX_SIZES:
            raise LimitError(f"a problem has at most {MAX_SIZES:,} sizes")
        if not sizes or len(set(map(str, sizes))) < len(sizes):
            raise RecurlabError("sizes must hold at least one size, and none twice")
        if all(isinstance(each, Real) for each in sizes) and any(a > b for a, b in pairwise(sizes)):
            raise RecurlabError("sizes must run from small to large")
        object.__setattr__(self, "sizes", tuple(sizes))
        function("arguments", self.arguments)
        for name in "reference", "answer", "known":
            if getattr(self, name) is not None:
                function(name, getattr(self, name))
        for name in "costs", "solvers":
            named_functions(name, getattr(self, name))


@dataclass(frozen=True, kw_only=True)
class OurProblem(Problem):
    """What our own problems add. None of it is public."""

    title: str
    entrants: Sequence[Solver]
    """Ours. The first is the reference."""
    answer_name: str
    source: str = "known"
    """Of the known answers."""
    label: Callable[[Any], str] = str
    agree: Callable[[Answer, Answer], bool] = operator.eq
    take_in: Callable[[Entrant, float], Solver] | None = None
    """Make a solver of a user's program, given the budget, where that takes more than a call."""
    open_to_users: bool = True
    note: str = ""


def named_functions(name: str, value: Any) -> Mapping[str, Callable[..., object]]:
    for key, each in instance(name, value, Mapping).items():  # type: ignore[type-abstract]
        function(f"{name}[{instance(f'a name in {name}', key, str)!r}]", each)
    return dict(value)
