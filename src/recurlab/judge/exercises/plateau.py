"""Four in a row as the lab sheet has it. The student designs the grid, so we only make calls."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.cases import Fault
from recurlab.judge.exercises.bridge import Bridge, Contract, Numbers
from recurlab.judge.exercises.inarow_cases import GridCall, cases
from recurlab.judge.verdict import Verdict, by_parts
from recurlab.programs.program import Program
from recurlab.text.phrases import plural

INIT, PLACE, IS_FULL, HAS_LINE, FREE = FUNCTIONS = (
    "initGrille",
    "placerPion",
    "estPleineGrille",
    "alignePion",
    "libererGrille",
)
_NAMES = {"place": PLACE, "is_full": IS_FULL, "has_line": HAS_LINE}
_CODES = {PLACE: 0, IS_FULL: 1, HAS_LINE: 2, FREE: 3}  # as in drivers/plateau.h


@dataclass(frozen=True)
class SheetCall:
    """Make a grid, place the pieces, and make one more call. Our row is its x."""

    ours: GridCall
    function: str
    first: int = 0
    """Whether its squares are counted from 0 or from 1."""

    @property
    def _arguments(self) -> tuple[int, ...]:
        x, y = (each + self.first for each in self.ours.square)
        return {PLACE: (self.ours.number, x, y), HAS_LINE: (x, y, self.ours.number)}.get(
            self.function, ()
        )

    @property
    def call(self) -> str:
        made = f"{INIT}({self.ours.rows}, {self.ours.columns})"
        last = f"{self.function}({', '.join(map(str, ['G', *self._arguments]))})"
        return made if self.function == INIT else f"{last}, after {made}"

    def numbers(self) -> Numbers:
        calls: list[tuple[int, ...]] = [
            (0, player, x + self.first, y + self.first)
            for (x, y), player in self.ours.pieces.items()
        ]
        if self.function != INIT:
            calls.append((_CODES[self.function], *self._arguments, 0, 0, 0)[:4])
        return [self.ours.rows, self.ours.columns, len(calls), *(n for call in calls for n in call)]

    def fault(self, answer: Numbers) -> Fault | None:
        if not answer[0]:  # it may refuse a grid that is too small to play on, or very large
            is_usual = (
                min(self.ours.rows, self.ours.columns) >= 4
                and max(self.ours.rows, self.ours.columns) <= 8
            )
            return Fault(f"{INIT} gives NULL.") if is_usual else None
        for (x, y), placed in zip(self.ours.pieces, answer[1:], strict=False):
            if not placed:
                return Fault(f"{PLACE} refuses the empty square {x + self.first, y + self.first}.")
        if self.function == FREE and answer[-1] > 0:
            said = f"it has a leak: {plural(int(answer[-1]), 'block')} of memory not freed."
            return Fault(said, f"each malloc in {INIT} needs a free")
        is_open = self.function == HAS_LINE and self.ours.square not in self.ours.pieces
        if (
            self.function in (INIT, FREE) or is_open
        ):  # the sheet does not say what an empty square gives
            return None
        return self.ours.fault(self._as_ours(answer))

    def _as_ours(self, answer: Numbers) -> Numbers:
        return [answer[-1], *self.ours.expected()[1:]]

    def smaller(self) -> Iterator[Self]:
        return (replace(self, ours=each) for each in self.ours.smaller())

    def drawings(self, answer: Numbers | None) -> dict[str, str]:
        return (
            {"x goes down, and y across": self.ours.drawings(None)["before"]}
            if self.ours.pieces
            else {}
        )

    def picture(self, answer: Numbers) -> None:
        return None


def judge(program: Program) -> Verdict:
    with Bridge(
        Contract("plateau", FUNCTIONS, flags=["-DRECURLAB_COUNT_BLOCKS"]), program
    ) as bridge:
        return by_parts({name: partial(_judge_part, bridge, name) for name in FUNCTIONS})


def _judge_part(bridge: Bridge, function: str) -> int:
    if function in (INIT, FREE):
        empty = (GridCall(x, y, {}, "is_full") for x in (4, 7, 13) for y in (4, 6, 15))
        return bridge.check((SheetCall(each, function) for each in empty), INIT, function)
    bridge.check([], INIT, PLACE, function)
    name = next(ours for ours, theirs in _NAMES.items() if theirs == function)
    first, usable = (
        _first_square(bridge),
        (each for each in cases(name) if each.square in each.pieces or function != HAS_LINE),
    )
    return bridge.check(SheetCall(each, function, first) for each in usable)


def _first_square(bridge: Bridge) -> int:
    def takes(x: int) -> bool:
        return bool(bridge.ask(SheetCall(GridCall(5, 5, {}, "place", (x, x), 1), PLACE))[-1])

    with suppress(StoppedError):
        return 1 if not takes(0) and takes(5) else 0
    return 0
