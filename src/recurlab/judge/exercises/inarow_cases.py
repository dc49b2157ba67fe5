"""The cases for four in a row: what each should give, and the likely cause if it does not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, takewhile

import numpy as np

from recurlab import inarow
from recurlab.draw.inarow import paint
from recurlab.inarow.grid import DIRECTIONS, SYMBOLS
from recurlab.judge.cases import Fault
from recurlab.judge.exercises.bridge import Numbers
from recurlab.judge.exercises.grids import Cells, GridCase, is_on, squares_of

FUNCTIONS = "place", "is_full", "has_line"
_LARGE = [(13, 15), (15, 13), (5, 22), (22, 5)]
_WAYS = "along a row", "down a column", "down to the right", "down to the left"
_TRUTHS = "false", "true"


@dataclass(frozen=True)
class GridCall(GridCase):
    """One call to test. Its number is the player to place, or the length of the line."""

    function: str = "is_full"
    symbols = SYMBOLS + "?"
    paint = paint

    @property
    def arguments(self) -> tuple[int, ...]:
        square = self.square or ()
        number = [self.number] if self.square else []
        return (*number, *square) if self.function == "place" else (*square, *number)

    @property
    def call(self) -> str:
        return f"{self.function}({', '.join(map(str, ['grid', *self.arguments]))})"

    def numbers(self) -> Numbers:
        grid = *self.cells.shape, (self.cells == 0).sum(), *self.cells.flat
        return [*grid, FUNCTIONS.index(self.function), *self.arguments]

    @cached_property
    def expected(self) -> list[int]:
        """The result, the number of empty cells, and the cells."""
        grid = inarow.Grid(*self.cells.shape)
        for square in squares_of(self.cells):
            grid.place(self.cells[square], *square)
        result = getattr(grid, self.function)(*self.arguments) if self.square else grid.is_full
        return [result, grid.empty_cells, *np.ravel(grid).tolist()]

    def fault(self, answer: Numbers) -> Fault | None:
        result, empty, *cells = self.expected
        if list(answer[2:]) != cells:
            cause = self._cause(result) if self.function == "place" and not result else ""
            return Fault("it leaves the wrong pieces on the grid.", cause)
        if bool(answer[0]) != result:
            said = f"it gives {_TRUTHS[not result]}, and should give {_TRUTHS[result]}."
            return Fault(said, self._cause(result) if self.square else "")
        if answer[1] != empty:
            cause = "empty_cells must go down by one when a piece is placed, and only then"
            return Fault(f"it leaves empty_cells at {answer[1]:g}, and {empty} are empty.", cause)
        return None

    def _cause(self, expected: int) -> str:
        if self.function == "place":
            unchecked = "empty" if is_on(self.cells, self.square) else "on the grid"
            refusal = f"it does not check that the square is {unchecked}"
            return "it must return true when it places a piece" if expected else refusal
        if not self.cells[self.square]:
            return "it takes empty squares for a line"
        if not expected:
            return "it counts a piece twice, past a gap, of the other player, or across an edge"
        runs = [self._run(down, across) + self._run(-down, -across) for down, across in DIRECTIONS]
        if max(runs) >= self.number:
            return "it misses a line that is longer than asked for"
        if self.number == 1:
            return "it looks for a fixed length, or leaves out the piece on the square itself"
        way = _WAYS[runs.index(max(runs))]
        return f"it misses a line that runs {way}, on both sides of the square, or up to an edge"

    def _run(self, down: int, across: int) -> int:
        row, column = self.square or (0, 0)
        is_own = self.cells == self.cells[self.square]
        ray = ((row + step * down, column + step * across) for step in count(1))
        return len([*takewhile(lambda at: is_on(is_own, at) and is_own[at], ray)])

    def panels(self, answer: Numbers | None) -> dict[str, Cells]:
        panels = {"before": self.cells}
        for title, state in (("expected", self.expected), ("got", answer)) if answer else ():
            cells = [int(cell) if cell in (0, 1, 2) else 3 for cell in state[2:]]
            panels[f"{title}: {_TRUTHS[bool(state[0])]}"] = np.reshape(cells, self.cells.shape)
        return panels


@cache
def cases(function: str) -> list[GridCall]:
    return list(_cases(function))


def _cases(function: str) -> Iterator[GridCall]:
    """From small grids to large. For has_line, a line is planted, a little too short or long."""
    chance = np.random.RandomState(1)
    total = 720 if function == "has_line" else 240
    sizes = [tuple(chance.randint(1, 3 + 8 * index // total, 2)) for index in range(total)]
    for rows, columns in sizes + total // 40 * _LARGE:
        is_filled = chance.rand(rows, columns) < chance.choice([0, 0.2, 0.2, 0.6, 1, 1])
        cells = is_filled * chance.randint(1, 3, (rows, columns))
        row, column, player, length = chance.randint([0, 0, 1, 1], [rows, columns, 3, 6]).tolist()
        if function == "is_full":
            corner = -chance.randint(2), -chance.randint(2)
            cells[corner if chance.rand() < 0.5 else (row, column)] *= player - 1  # it may be empty
            yield GridCall(cells)
        elif function == "place":
            off = [(-1, column), (row, -1), (rows, column), (row, columns)][chance.randint(4)]
            yield from (GridCall(cells, at, player, function) for at in ((row, column), off))
        else:
            down, across = DIRECTIONS[chance.randint(4)]
            start = -chance.randint(length)
            for step in range(start, start + length + chance.randint(-1, 2)):
                cells[(row + step * down) % rows, (column + step * across) % columns] = player
            yield GridCall(cells, (row, column), length, function)
