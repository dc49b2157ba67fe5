"""All that the judge knows of an exercise."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from recurlab.answers.floats import checked_tolerance
from recurlab.checks import arguments as checks
from recurlab.errors import RecurlabError, WrongTypeError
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
    input: str = ""
    """The text to type, with {n} in it, for a program behind a menu."""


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
        checks.instance("name", self.name, str)
        checks.optional_functions(self, "reference", "check", "shrink", "stdin", "read")
        checks.by_name("bugs", self.bugs, checks.function)
        checked_tolerance(self.tolerance)
        cases = checks.at_most(MAX_CASES, "cases", self.cases, "tuples of arguments")
        if odd := [each for each in cases if not isinstance(each, tuple)]:
            case = checks.shown(odd[0])
            raise WrongTypeError(f"a case must be a tuple of arguments: write ({case},) for {case}")
        object.__setattr__(self, "cases", cases)
        object.__setattr__(self, "parts", checks.by_name("parts", self.parts, self._part))
        if not self.parts and not cases:
            raise RecurlabError(f"the exercise {self.name} needs at least one case")
        if cases:
            checks.function("reference", self.reference)
        for name in checks.by_name("weights", self.weights, checks.positive_number):
            checks.one_of("a name in weights", name, parts_of(self))

    def _part(self, name: str, part: Any) -> Any:
        if isinstance(part, Exercise) and part.parts:
            raise RecurlabError(f"{name} must not have parts of its own")
        is_cases = not callable(part) and not isinstance(part, Exercise)
        return replace(self, cases=part, parts={}, weights={}) if is_cases else part


def parts_of(exercise: Exercise) -> dict[str, Any]:
    """An exercise's parts, by name. Its own cases, if it has any, come first."""
    return {**({exercise.name: exercise} if exercise.cases else {}), **exercise.parts}
