"""Four in a row: the starter's `place`, `is_full` and `has_line`, or the lab sheet's functions."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.cases import Case, Fault
from recurlab.judge.exercise import Exercise, Work
from recurlab.judge.exercises.bridge import Bridge, Numbers
from recurlab.judge.exercises.grids import squares_of
from recurlab.judge.exercises.inarow_cases import FUNCTIONS, GridCall, cases
from recurlab.judge.verdict import Verdict, by_parts
from recurlab.text.phrases import plural

# In the order of drivers/plateau.h. The middle three do what FUNCTIONS do.
_ON_THE_SHEET = "initGrille", "placerPion", "estPleineGrille", "alignePion", "libererGrille"
_INIT, _PLACE, _, _HAS_LINE, _FREE = _ON_THE_SHEET


@dataclass(frozen=True)
class SheetCall(Case):
    """The student designs the grid. So make one, place the pieces, and make one more call.

    Our row is its x. Its squares are counted from `first`, which is 0 or 1.
    """

    ours: GridCall
    function: str
    first: int = 0

    @property
    def _arguments(self) -> tuple[int, ...]:
        square = self.ours.square and tuple(each + self.first for each in self.ours.square)
        return replace(self.ours, square=square).arguments  # type: ignore[arg-type]

    @property
    def call(self) -> str:
        made = f"{_INIT}{self.ours.cells.shape}"
        last = f"{self.function}({', '.join(map(str, ['G', *self._arguments]))})"
        return made if self.function == _INIT else f"{last}, after {made}"

    def numbers(self) -> Numbers:
        cells = self.ours.cells
        first = self.first
        calls = [[1, cells[x, y], x + first, y + first] for x, y in squares_of(cells)]
        calls.append([_ON_THE_SHEET.index(self.function), *(self._arguments or (0, 0, 0))])
        return [*cells.shape, len(calls), *(number for call in calls for number in call)]

    def fault(self, answer: Numbers) -> Fault | None:
        cells = self.ours.cells
        if not answer[0]:  # it may refuse a grid that is too small to play on, or very large
            return Fault(f"{_INIT} gives NULL.") if {*cells.shape} <= {*range(4, 9)} else None
        for (x, y), placed in zip(squares_of(cells), answer[1:], strict=False):
            if not placed:
                return Fault(f"{_PLACE} refuses the empty square {x + self.first, y + self.first}.")
        if self.function == _FREE and answer[-1] > 0:
            said = f"it has a leak: {plural(int(answer[-1]), 'block')} of memory not freed."
            return Fault(said, f"each malloc in {_INIT} needs a free")
        # The sheet does not say whether an empty square has a line.
        is_open = self.function == _HAS_LINE and not cells[self.ours.square]
        if self.function in (_INIT, _FREE) or is_open:
            return None
        return self.ours.fault([answer[-1], *self.ours.expected[1:]])

    def smaller(self) -> Iterator[Self]:
        return (replace(self, ours=each) for each in self.ours.smaller())

    def drawings(self, answer: Numbers | None) -> dict[str, str]:
        cells = self.ours.cells
        return {"x goes down, and y across": self.ours.text(cells)} if cells.any() else {}


def _sheets_part(bridge: Bridge, function: str) -> int:
    def takes(x: int) -> bool:
        placing = GridCall(np.zeros((5, 5), int), (x, x), 1, "place")
        return bool(bridge.ask(SheetCall(placing, _PLACE))[-1])

    if function in (_INIT, _FREE):
        empty = (GridCall(np.zeros((x, y), int)) for x in (4, 7, 13) for y in (4, 6, 15))
        return bridge.check((SheetCall(each, function) for each in empty), _INIT, function)
    first = 0
    ours = cases(FUNCTIONS[_ON_THE_SHEET.index(function) - 1])
    with suppress(StoppedError):
        first = int(not takes(0) and takes(5))
    usable = (each for each in ours if function != _HAS_LINE or each.cells[each.square])
    return bridge.check((SheetCall(c, function, first) for c in usable), _INIT, _PLACE, function)


def _judge(work: Work) -> Verdict:
    program = work.program
    if any(source.language.is_native for source, _ in program.defining(_INIT)):
        with closing(Bridge("plateau", _ON_THE_SHEET, program, ["-DRECURLAB_LEAKS"])) as bridge:
            return by_parts({name: partial(_sheets_part, bridge, name) for name in _ON_THE_SHEET})
    with closing(Bridge("inarow", FUNCTIONS, program)) as bridge:
        return by_parts({name: partial(bridge.check, cases(name), name) for name in FUNCTIONS})


EXERCISE = Exercise("inarow", parts=dict.fromkeys(FUNCTIONS, _judge))
