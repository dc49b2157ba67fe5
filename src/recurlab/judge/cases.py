"""Try cases until one fails, shrink that one, and show it."""

from collections.abc import Callable, Iterable, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.verdict import Status, Verdict, VerdictError, of_stop
from recurlab.programs.errors import CannotTellError
from recurlab.programs.workspace import Workspace
from recurlab.text.phrases import plural

_MAX_SHRINKS = 600
_MAX_CRASHING_SHRINKS = 20


class Fault(NamedTuple):
    message: str
    cause: str = ""
    status: Status = "wrong"
    advice: str = ""


class Case(Protocol):
    @property
    def call(self) -> str:
        """As in: hanoi(3)."""

    def fault(self, answer: Any) -> Fault | None: ...
    def smaller(self) -> Iterable[Self]: ...

    def drawings(self, answer: Any) -> Mapping[str, str]:
        """Texts to be put side by side, under their titles. With None, only the case."""

    def picture(self, answer: Any) -> bytes | None:
        return None


Ask: TypeAlias = Callable[[Any], Any]
"""Puts a case to the hand-in, and returns its answer. It may raise StoppedError."""


def check(cases: Iterable[Case], ask: Ask, workspace: Workspace) -> int:
    """Return how many there were, or raise VerdictError for the first that fails."""
    passed = 0
    for case in cases:
        if workspace.seconds_left <= 0:
            said = f"The time ran out after {plural(passed, 'right case')}."
            raise CannotTellError(said, advice="Raise --time-limit.")
        if (failure := _failure(case, ask)) is not None:
            raise VerdictError(_verdict(*_shrunk(case, failure, ask, workspace)))
        passed += 1
    return passed


def _failure(case: Case, ask: Ask) -> Any:
    """A wrong answer, a StoppedError, or None."""
    try:
        answer = ask(case)
    except StoppedError as stop:
        return stop
    return answer if case.fault(answer) else None


def _shrunk(case: Case, failure: Any, ask: Ask, workspace: Workspace) -> tuple[Case, Any]:
    """Take any smaller case that fails in the same way, until there is none."""
    if isinstance(failure, StoppedError) and failure.status != "crashed":
        return case, failure  # each try might take the whole time limit
    others = iter(case.smaller())
    deadline = workspace.seconds_left - workspace.time_limit / 4
    for _ in range(_MAX_CRASHING_SHRINKS if isinstance(failure, StoppedError) else _MAX_SHRINKS):
        if workspace.seconds_left < deadline or (other := next(others, None)) is None:
            break
        if type(found := _failure(other, ask)) is type(failure):
            case = other
            failure = found
            others = iter(other.smaller())
    return case, failure


def _verdict(case: Case, failure: Any) -> Verdict:
    if isinstance(failure, StoppedError):
        verdict = of_stop(failure, case.call)
        verdict.shown = f"{_side_by_side(case.drawings(None))}\n\n{verdict.shown}".strip("\n")
        return verdict
    message, cause, status, advice = case.fault(failure) or Fault("")
    shown = _side_by_side(case.drawings(failure))
    picture = case.picture(failure)
    return Verdict(status, f"{case.call}: {message}", cause, shown, picture=picture, advice=advice)


def _side_by_side(drawings: Mapping[str, str]) -> str:
    panels = [[title, *text.splitlines()] for title, text in drawings.items()]
    widths = [max(map(len, panel)) + 4 for panel in panels]
    lines = zip_longest(*panels, fillvalue="")
    return "\n".join("".join(map(str.ljust, line, widths)).rstrip() for line in lines)
