"""The cases for Minesweeper: what each should give, and the likely cause if it does not."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from recurlab.checks.arguments import Square
from recurlab.draw.mines import Tile, paint
from recurlab.judge.cases import Fault
from recurlab.judge.exercises.bridge import Numbers
from recurlab.judge.exercises.grids import Cells, GridCase, squares_of
from recurlab.mines import reference

MINE, VISIBLE, MARKED = BITS = 1, 2, 4


@dataclass(frozen=True)
class MinesCase(GridCase):
    """Each cell is a sum of BITS."""

    counts_itself: bool = False
    """Whether a mine is in its own cell's count, as on the lab sheet."""
    symbols, paint = ".12345678#F?*?m", paint

    def counts(self, cells: Cells) -> Cells:
        mines = np.pad(cells & MINE, 1)
        rows, columns = cells.shape
        around = sum(mines[r : r + rows, c : c + columns] for r in range(3) for c in range(3))
        return np.asarray(around - (0 if self.counts_itself else cells & MINE))

    def numbers(self) -> Numbers:
        mines, visible, marked = (self.cells & bit > 0 for bit in BITS)
        fields = np.dstack([mines, self.counts(self.cells), visible, marked]).ravel().tolist()
        call = (1, *self.square) if self.square else (0, self.number)
        return [*self.cells.shape, *fields, *call]

    def after(self, answer: Numbers) -> tuple[Cells, Cells]:
        """The cells in an answer, and the counts that it holds."""
        fields = np.array(answer[1:], int).reshape(*self.cells.shape, 4)
        mines, visible, marked = (fields[..., place] != 0 for place in (0, 2, 3))
        return MINE * mines + VISIBLE * visible + MARKED * marked, fields[..., 1]

    def tiles(self, cells: Cells, counts: Cells | None = None) -> Cells:
        counts = self.counts(cells) if counts is None else counts
        counts = np.where((counts < 0) | (counts > 8), Tile.WRONG_FLAG, counts)
        shown = np.where(cells & MINE, Tile.MINE, counts)
        hidden = np.where(cells & MINE, Tile.HIDDEN_MINE, Tile.HIDDEN)
        hidden[cells & MARKED > 0] = Tile.FLAG
        return np.where(cells & VISIBLE, shown, hidden) if self.square else shown


class AddMines(MinesCase):
    @property
    def call(self) -> str:
        return f"add_mines(grid, {self.number})"

    def fault(self, answer: Numbers) -> Fault | None:
        cells, counts = self.after(answer)
        if (self.cells & ~cells).any():
            return Fault("it took away a mine that was there.", "it starts from an empty grid")
        if (cells & ~MINE).any():
            return Fault("it changed which cells are visible or marked.")
        if (added := cells.sum() - self.cells.sum()) != self.number:
            few = "it may pick a cell that has a mine already" if cells.any() else ""
            return Fault(f"it added {added}.", few if added < self.number else "it loops too often")
        wanted = self.counts(cells)
        if miscounted := squares_of((counts != wanted) & (cells == 0)):  # nobody sees a mine's
            square = miscounted[0]
            got = counts[square]
            right = wanted[square]
            said = f"the mine_count of cell {square} is {got}, and should be {right}."
            if got < right:
                return Fault(said, "some of a mine's eight neighbours are not counted")
            return Fault(said, "a mine is counted twice, or from across the edge of the grid")
        return None

    def smaller(self) -> Iterator[Self]:
        cases = *super().smaller(), replace(self, number=self.number - 1)
        return (each for each in cases if 0 <= each.number <= (each.cells == 0).sum())

    def panels(self, answer: Numbers | None) -> dict[str, Cells]:
        panels = {"before": self.tiles(self.cells)}
        if answer is not None:
            cells, counts = self.after(answer)
            right = self.tiles(cells)
            got = self.tiles(cells, counts)
            panels |= ({"the right counts": right} if (right != got).any() else {}) | {"got": got}
        return panels


class Uncover(MinesCase):
    @property
    def call(self) -> str:
        return "uncover(grid, cells[{}][{}])".format(*self.square or ())

    @cached_property
    def expected(self) -> Cells:
        field = reference.Field(*self.cells.shape, *({*squares_of(self.cells & b)} for b in BITS))
        reference.uncover(field, self.square or (0, 0), revealed := dict[Square, None]())
        cells = self.cells.copy()
        for square in revealed:
            cells[square] |= VISIBLE
        return cells

    def fault(self, answer: Numbers) -> Fault | None:
        wanted = self.expected
        got, counts = self.after(answer)
        is_shown = got & VISIBLE > 0
        should_show = wanted & VISIBLE > 0
        if extra := squares_of(is_shown & ~should_show):
            return Fault(f"it revealed cell {extra[0]}, and should not.", self._too_far(extra))
        if missed := squares_of(should_show & ~is_shown):
            square = missed[0]
            cause = "it does not spread to all eight neighbours, or stops short of an edge"
            if counts[square] or wanted[square] & MINE:
                cause = "a mine or a number must be revealed, though it does not spread"
            elif square == self.square:
                cause = "it does not make the cell that it is given visible"
            return Fault(f"it left cell {square} covered.", cause)
        if (got != wanted).any() or (counts != self.counts(wanted)).any():
            return Fault("it changed a mine, a count or a mark.")
        if answer[0] != (revealed := (wanted != self.cells).sum()):
            said = "no number" if answer[0] == -1 else f"{answer[0]:g}"
            cause = "it must return 0 if it stops, and else 1 plus all that its calls return"
            return Fault(f"it revealed {revealed}, but returned {said}.", cause)
        return None

    def _too_far(self, extra: list[Square]) -> str:
        if any(self.cells[square] & MARKED for square in extra):
            return "it does not stop at a marked cell"
        if self.cells[self.square] & MINE:
            return "it spreads from a mine"
        if (self.cells & VISIBLE).any():
            return "it does not stop at a visible cell"
        return "it spreads from a number, or across the edge of the grid"

    def panels(self, answer: Numbers | None) -> dict[str, Cells]:
        panels = {"before": self.tiles(self.cells)}
        if answer is not None:
            panels["expected"] = self.tiles(self.expected)
            panels["got"] = self.tiles(*self.after(answer))
        return panels

    def drawings(self, answer: Numbers | None) -> dict[str, str]:
        return super().drawings(answer) | {"": "# covered\nm covered mine\nF marked"}
