"""All that the judge knows of an exercise."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from recurlab.answers.floats import checked_tolerance
from recurlab.checks.arguments import function, instance, items, one_of, positive_number, shown
from recurlab.errors import LimitError, RecurlabError, WrongTypeError
from recurlab.programs.handin import files_in
from recurlab.programs.program import Program

MAX_CASES = 10_000

Arguments: TypeAlias = Sequence[Any]


class Options(NamedTuple):
    """What the user may choose for N-queens."""

    budget: float = 1
    """The seconds for each larger N, to see how far a right program gets."""
    count_pattern: re.Pattern[str] | None = None
    one: bool = False
    """Whether the task is to find one solution."""


class Work(NamedTuple):
    """A hand-in, as a part's own function gets it."""

    program: Program
    options: Options

    @property
    def files(self) -> list[Path]:
        """Our copies of its files."""
        return list(files_in(self.program.workspace.home))


Examiner: TypeAlias = Callable[[Work], object]


@dataclass(frozen=True, eq=False)
class Exercise:
    """Something to mark. A hand-in must agree with `reference` in each of the `cases`.

    A case is a tuple of arguments. A hand-in is a Python function called `name`, or a program that
    reads the arguments from standard input and prints the answer. The rest is optional:

    check(answer, *arguments)   whether an answer is right, where many are
    tolerance                   how far floats may differ
    parts                       for each part's name: its cases, an Exercise, or a function
    weights                     for a part's name, its weight in the score, if that is not 1
    shrink(*arguments)          smaller cases to try, so that the smallest failure is shown
    bugs                        for each likely cause, a reference that has that bug
    stdin(*arguments)           the text that a program is given
    read(stdout)                the answer in what a program prints

    A part's function is given the hand-in, whose `.files` are paths. It returns None if that is
    right, and otherwise says what is wrong.

    >>> Exercise("double", reference=lambda n: 2 * n, cases=[(0,), (21,)]).name
    'double'
    """

    name: str
    reference: Callable[..., object] | None = None
    cases: Iterable[Arguments] = ()
    _: KW_ONLY
    check: Callable[..., object] | None = None
    tolerance: float | tuple[float, float] | None = None
    parts: Mapping[str, "Iterable[Arguments] | Exercise | Examiner"] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    shrink: Callable[..., Iterable[Arguments]] | None = None
    bugs: Mapping[str, Callable[..., object]] = field(default_factory=dict)
    stdin: Callable[..., str] | None = None
    read: Callable[[str], object] | None = None

    def __post_init__(self) -> None:
        instance("name", self.name, str)
        for name in "reference", "check", "shrink", "stdin", "read":
            if getattr(self, name) is not None:
                function(name, getattr(self, name))
        for name in "parts", "weights", "bugs":
            for key in instance(name, getattr(self, name), Mapping):  # type: ignore[type-abstract]
                instance(f"a name in {name}", key, str)
        for cause, bug in self.bugs.items():
            function(f"bugs[{cause!r}]", bug)
        checked_tolerance(self.tolerance)
        object.__setattr__(self, "cases", _checked_cases(self.cases))
        object.__setattr__(self, "parts", {name: self._part(name) for name in self.parts})
        if not self.parts and not self.cases:
            raise RecurlabError(f"the exercise {self.name} needs at least one case")
        if self.cases:
            function("reference", self.reference)
        for name, weight in self.weights.items():
            one_of("a name in weights", name, parts_of(self))
            positive_number(f"weights[{name!r}]", weight)

    def _part(self, name: str) -> "Exercise | Examiner":
        if callable(part := self.parts[name]):
            return part
        if not isinstance(part, Exercise):
            return replace(self, cases=part, parts={}, weights={})
        if part.parts:
            raise RecurlabError(f"the part {name} must not have parts of its own")
        return part


def parts_of(exercise: Exercise) -> dict[str, Any]:
    """Its own cases, if it has any, are the first part."""
    return {**({exercise.name: exercise} if exercise.cases else {}), **exercise.parts}


def _checked_cases(given: object) -> list[Arguments]:
    cases = list(islice(items("cases", given, "tuples of arguments"), MAX_CASES + 1))
    if len(cases) > MAX_CASES:
        raise LimitError(f"an exercise has at most {MAX_CASES:,} cases")
    for case in cases:
        if not isinstance(case, tuple):
            said = (
                f"each case must be a tuple of arguments: write ({shown(case)},) for {shown(case)}"
            )
            raise WrongTypeError(said)
    return cases
