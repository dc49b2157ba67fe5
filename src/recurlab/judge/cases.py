"""Try cases until one fails, shrink that one, and show it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import zip_longest
from typing import NamedTuple, Protocol, Self

from recurlab._arguments import Square
from recurlab.isolate.outcome import StoppedError
from recurlab.judge.bridge import Bridge, Numbers
from recurlab.judge.verdict import Verdict, VerdictError, excerpt

_MAX_SHRINKS, _MAX_SHRINKING_CRASHES = 600, 12
_SANITIZER = re.compile(
    r"SUMMARY: \w+Sanitizer: (\S+) (?:\S*?([^\s/]+:\d+))?|([^\s/]+:\d+):\d+: runtime error: (.*)"
)


class Fault(NamedTuple):
    message: str
    cause: str = ""


class Case(Protocol):
    @property
    def call(self) -> str:
        """As in: uncover at row 0, column 1."""

    def numbers(self) -> Numbers: ...
    def fault(self, answer: Numbers) -> Fault | None: ...
    def smaller(self) -> Iterable[Self]: ...

    def drawings(self, answer: Numbers | None) -> dict[str, str]:
        """Texts to be put side by side, under their titles. With no answer, only the case."""

    def picture(self, answer: Numbers) -> bytes: ...


def check(
    cases: Iterable[Case], bridge: Bridge, answered: Callable[[Numbers], object] = len
) -> int:
    """Return how many there were, or raise VerdictError for the first that fails."""
    count = 0
    for count, case in enumerate(cases, 1):  # noqa: B007
        if (failure := _failure(case, bridge, answered)) is not None:
            raise VerdictError(_verdict(*_shrunk(case, failure, bridge)))
    return count


def _failure(
    case: Case, bridge: Bridge, answered: Callable[[Numbers], object] = len
) -> Numbers | StoppedError | None:
    try:
        answer = bridge.ask(case.numbers())
    except StoppedError as stop:
        return stop
    answered(answer)
    return answer if case.fault(answer) else None


def _shrunk(
    case: Case, failure: Numbers | StoppedError, bridge: Bridge
) -> tuple[Case, Numbers | StoppedError]:
    """Take any smaller case that fails in the same way, until there is none."""
    tries, crashes, others = 0, 0, iter(case.smaller())
    while (
        tries < _MAX_SHRINKS and crashes < _MAX_SHRINKING_CRASHES and (other := next(others, None))
    ):
        if isinstance(failure, StoppedError) and failure.status != "crashed":
            break  # each try might take the whole time limit
        found, tries = _failure(other, bridge), tries + 1
        if isinstance(found, StoppedError):
            crashes += 1 if found.status == "crashed" else _MAX_SHRINKING_CRASHES
        if found is not None and type(found) is type(failure):
            case, failure, others = other, found, iter(other.smaller())
    return case, failure


def _verdict(case: Case, failure: Numbers | StoppedError) -> Verdict:
    if not isinstance(failure, StoppedError):
        fault = case.fault(failure) or Fault("")
        shown, picture = side_by_side(case.drawings(failure)), case.picture(failure)
        return Verdict(
            "wrong", f"{case.call}: {fault.message}", fault.cause, shown, picture=picture
        )
    shown, detail = side_by_side(case.drawings(None)), failure.detail
    if failure.status == "over budget":
        detail = "It did not finish in time."
    elif report := _SANITIZER.search(failure.printed):
        what, where = report[1] or report[4], report[2] or report[3]
        detail = f"The sanitizer stopped it: {what}" + (f", at {where}." if where else ".")
        start = failure.printed.rfind(
            "\n", 0, max(failure.printed.find("ERROR: "), 0) or report.start()
        )
        shown += "\n\n" + excerpt(failure.printed[start + 1 :], first=6, last=0)
    return Verdict("failed", f"{case.call}: {detail}", shown=shown.strip("\n"))


def side_by_side(drawings: dict[str, str]) -> str:
    panels = [[title, *text.splitlines()] for title, text in drawings.items()]
    widths = [max(map(len, panel)) + 4 for panel in panels]
    lines = zip_longest(*panels, fillvalue="")
    return "\n".join("".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def numbered(rows: Iterable[Iterable[str]]) -> str:
    """A grid, with its rows and columns numbered from 0 as they are in the code."""
    grid = [list(row) for row in rows]
    lines = [["", *map(str, range(len(grid[0])))], *([str(i), *row] for i, row in enumerate(grid))]
    return "\n".join("".join(cell.rjust(3) for cell in line)[1:] for line in lines)


def without_an_edge(
    rows: int, columns: int
) -> Iterator[tuple[int, int, Square, Callable[[Square], Square | None]]]:
    """Grids a row or a column smaller: the size, how far squares shift, and where each goes."""
    for fewer_rows, fewer_columns in (1, 0), (0, 1):
        size = rows - fewer_rows, columns - fewer_columns
        for shift in [(0, 0), (fewer_rows, fewer_columns)] * all(size):
            yield *size, shift, partial(_moved, size, shift)


def _moved(size: tuple[int, int], shift: Square, square: Square) -> Square | None:
    row, column = square[0] - shift[0], square[1] - shift[1]
    return (row, column) if 0 <= row < size[0] and 0 <= column < size[1] else None
