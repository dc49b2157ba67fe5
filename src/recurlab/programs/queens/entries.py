"""The ways in which N may go into a program or a function."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from recurlab.answers.plain import in_order, inside, told
from recurlab.isolate import child
from recurlab.isolate.child import Setting
from recurlab.isolate.outcome import Outcome
from recurlab.programs.called import Many
from recurlab.programs.language import Build, Caller

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")
_MAX_N_SHOWN = 8


class Way(NamedTuple):
    arguments: Sequence[str]
    stdin: str
    fits_tiny_boards: bool = True


# Most programs read N in one of two places and ignore the other, so this fills both.
USUAL_WAY = Way(["{n}"], "{n}\n")
OTHER_WAYS = (
    Way([], "{n}\n"),
    Way([], "{n}\n0\n"),  # until a zero
    Way([], "1\n{n}\n"),  # first the number of cases
    Way([], "{n}\nn\n"),  # "Again?"
    Way([], "{n}" + "\n" * 3000),  # "Press Enter" after each board
    Way(["-n", "{n}"], ""),
    Way(["--n", "{n}"], ""),
    Way(["--size", "{n}"], ""),
    Way(["{n}", "1"], "{n}\n1\n"),  # then a number of threads, or a choice
    Way(["{n}", "{n}"], "{n}\n{n}\n"),  # rows and columns
    Way([], "{n}\n1\n2\n", False),  # then the square of the first queen, counted from 1
    Way([], "{n}\n0\n1\n", False),  # or from 0
)
WITHOUT_N = Way([], "\n" * 3000)


class Change(NamedTuple):
    """A change to the source, which puts N where the program's own size stood."""

    own_n: int
    edited: Callable[[dict[Path, bytes], int], dict[Path, bytes]]
    """From the files that are edited already, and N."""
    is_complete: bool
    """Whether no number is left that might depend on the old size."""
    is_one_of_several: bool = False
    """Whether the program goes through other sizes too, so that its output is not all for this."""


@dataclass(frozen=True)
class Entry:
    runner: Callable[[Build], Caller]
    function: str = ""
    note: str = ""
    """For the verdict: how N was given, if that was not in the usual way."""
    build: Build = Build()
    change: Change | None = None
    is_native: bool = False
    takes_n: bool = True
    way: Way = USUAL_WAY

    def run(self, n: int, seconds: float, after: Sequence[int] = ()) -> Outcome:
        """What a function returns ends the `stdout`. It may be called `after` other sizes."""
        build = self.build
        if self.change:
            build = build._replace(edits=tuple(self.change.edited(dict(build.edits), n).items()))
        outcome = self.runner(build)([*after, n], seconds)
        text, holds_boards = _in_words(outcome.value, n)
        stdout = "" if holds_boards else _COLOUR.sub("", outcome.stdout)
        return outcome._replace(stdout=f"{stdout}\n{text}".lstrip("\n") if text else stdout)


def fed(command: Sequence[str], way: Way, setting: Setting, *, keep_open: bool = False) -> Caller:
    def run(sizes: Sequence[int], seconds: float) -> Outcome:
        n = str(sizes[-1])
        *arguments, stdin = (text.replace("{n}", n) for text in (*way.arguments, way.stdin))
        return child.run([*command, *arguments], seconds, stdin, setting, keep_open=keep_open)

    return run


def _listed(thing: Any) -> Any:
    thing = in_order(thing) if isinstance(thing, set | frozenset) else inside(thing)
    return list(map(_listed, thing)) if isinstance(thing, list) else thing


def _in_words(result: Any, n: int) -> tuple[str, bool]:
    """What a function returned, as a program might print it, and whether that holds boards."""
    if isinstance(result, Many):
        return f"returned {result.length} of them", True
    # A list of n things is one board's rows. No N above 1 has N solutions.
    is_list = isinstance(result := _listed(result), list) and (len(result) != n or n == 1)
    if is_list and all(isinstance(each, list | str | dict) for each in result):
        boards = map(_board_text, result if n <= _MAX_N_SHOWN else ())
        return "\n".join([f"returned {len(result)} of them", *boards]), True
    if isinstance(result, list | dict) and len(result) <= 3 < n:  # such as a count and a time
        parts = [*result.values()] if isinstance(result, dict) else result
        said = [_in_words(part, n) for part in parts]
        lines = [f"{'abc'[place]} {text}" for place, (text, _) in enumerate(said)]
        return "\n".join(lines), any(holds_boards for _, holds_boards in said)
    if result is None or isinstance(result, bool):
        return "", False
    if isinstance(result, int):
        return f"returned {told(result).replace(',', '')}", False
    return f"returned\n{_board_text(result)[:20_000]}", False


def _board_text(board: Any) -> str:
    """A list of numbers or of squares on one line, and any other list a row to a line."""
    board = list(map(list, board.items())) if isinstance(board, dict) else board
    if not isinstance(board, list):
        return str(board)
    rows = [" ".join(map(str, row)) if isinstance(row, list) else str(row) for row in board]
    is_a_grid = all(isinstance(row, list | str) and len(row) > 2 for row in board)
    return ("\n" if is_a_grid else " ").join(rows)
