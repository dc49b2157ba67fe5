"""The cases for four in a row: what each should give, and how a failure is shown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Self

from recurlab import inarow
from recurlab.checks.arguments import Square
from recurlab.inarow.grid import DIRECTIONS, SYMBOLS
from recurlab.judge.cases import Fault
from recurlab.judge.exercises.bridge import Numbers
from recurlab.judge.exercises.grids import numbered, without_an_edge

FUNCTIONS = "place", "is_full", "has_line"
_LARGE = [(13, 15), (15, 13), (5, 22), (22, 5)]
_WAYS = "along a row", "down a column", "down to the right", "down to the left"


@dataclass(frozen=True)
class GridCall:
    rows: int
    columns: int
    pieces: Mapping[Square, int]
    function: str
    square: Square = (0, 0)
    number: int = 0
    """The player to place, or the length of the line."""

    @property
    def arguments(self) -> tuple[int, ...]:
        if self.function == "is_full":
            return ()
        return (
            (self.number, *self.square) if self.function == "place" else (*self.square, self.number)
        )

    @property
    def call(self) -> str:
        return f"{self.function}({', '.join(map(str, ['grid', *self.arguments]))})"

    def numbers(self) -> Numbers:
        state = self._state(self._grid())
        return [self.rows, self.columns, *state, FUNCTIONS.index(self.function), *self.arguments]

    def expected(self) -> list[int]:
        grid = self._grid()
        result = (
            grid.is_full
            if self.function == "is_full"
            else getattr(grid, self.function)(*self.arguments)
        )
        return [result, *self._state(grid)]

    def fault(self, answer: Numbers) -> Fault | None:
        result, empty, *cells = self.expected()
        if self.function == "place" and answer[0] and not result and list(answer[2:]) == cells:
            return Fault("it gives true, and should give false.", self._refusal())
        if list(answer[2:]) != cells:
            cause = self._refusal() if self.function == "place" and not result else ""
            return Fault("it leaves the wrong pieces on the grid.", cause)
        if answer[1] != empty:
            cause = "empty_cells must go down by one when a piece is placed, and only then"
            return Fault(f"it leaves empty_cells at {answer[1]:g}, and {empty} are empty.", cause)
        if bool(answer[0]) != result:
            words = "false", "true"
            return Fault(
                f"it gives {words[not result]}, and should give {words[result]}.",
                self._cause(result),
            )
        return None

    def _refusal(self) -> str:
        if self.square in self.pieces:
            return "it does not check that the square is empty"
        return "it does not check that the square is on the grid"

    def _cause(self, expected: int) -> str:
        if self.function == "is_full":
            return ""
        if self.function == "place":
            return "it must return true when it places a piece" if expected else self._refusal()
        if self.square not in self.pieces:
            return "it takes empty squares for a line"
        if not expected:
            return "it counts a piece twice, past a gap, of the other player, or across an edge"
        runs = [(self._run(down, across), self._run(-down, -across)) for down, across in DIRECTIONS]
        way, (ahead, behind) = max(zip(_WAYS, runs, strict=True), key=lambda each: sum(each[1]))
        if ahead + behind >= self.number:
            return "it misses a line that is longer than asked for"
        if self.number == 1:
            return "it looks for a fixed length, or leaves out the piece on the square itself"
        if ahead and behind:
            return f"it misses a line that runs {way}, on both sides of the square"
        return f"it misses a line that runs {way}, or one that touches an edge"

    def _run(self, down: int, across: int) -> int:
        (row, column), length = self.square, 0
        while (
            self.pieces.get((row := row + down, column := column + across))
            == self.pieces[self.square]
        ):
            length += 1
        return length

    def smaller(self) -> Iterator[Self]:
        was_on = self.square in self._squares()
        for rows, columns, _, moved in without_an_edge(self.rows, self.columns):
            pieces = {to: player for at, player in self.pieces.items() if (to := moved(at))}
            if moved(self.square) or not was_on or self.function == "is_full":
                square = moved(self.square) or self.square
                yield replace(self, rows=rows, columns=columns, pieces=pieces, square=square)
        for gone in self.pieces:
            pieces = {at: player for at, player in self.pieces.items() if at != gone}
            yield replace(self, pieces=pieces)

    def drawings(self, answer: Numbers | None) -> dict[str, str]:
        def text(cells: Numbers) -> str:
            symbols = [SYMBOLS[int(cell)] if cell in (0, 1, 2) else "?" for cell in cells]
            return numbered(
                symbols[i : i + self.columns] for i in range(0, len(cells), self.columns)
            )

        return {title: text(cells) for title, cells in self._panels(answer).items()}

    def picture(self, answer: Numbers) -> bytes:
        import numpy as np

        from recurlab.draw import comparison
        from recurlab.draw.inarow import paint

        codes = {
            title: np.clip(cells, 0, 2).astype(np.uint8).reshape(self.rows, self.columns)
            for title, cells in self._panels(answer).items()
        }
        marked = {self.square} & {*self._squares()} if self.arguments else ()
        return comparison.boards(paint, codes, marked, self.call)

    def _panels(self, answer: Numbers | None) -> dict[str, Numbers]:
        panels: dict[str, Numbers] = {"before": self._state(self._grid())[1:]}
        if answer is not None:
            for title, state in ("expected", self.expected()), ("got", answer):
                panels[f"{title}: {'true' if state[0] else 'false'}"] = state[2:]
        return panels

    def _squares(self) -> list[Square]:
        return list(product(range(self.rows), range(self.columns)))

    def _grid(self) -> inarow.Grid:
        grid = inarow.Grid(self.rows, self.columns)
        for square, player in self.pieces.items():
            grid.place(player, *square)
        return grid

    def _state(self, grid: inarow.Grid) -> list[int]:
        return [grid.empty_cells, *(grid[square] for square in self._squares())]


def cases(function: str) -> list[GridCall]:
    return [case for case in _cases(Random(1)) if case.function == function]


def _cases(chance: Random) -> Iterator[GridCall]:
    sizes = [(chance.randint(1, 2 + i // 30), chance.randint(1, 2 + i // 30)) for i in range(240)]
    for rows, columns in sizes + 5 * _LARGE:
        squares = list(product(range(rows), range(columns)))
        filled = chance.choice([0, len(squares), len(squares) - 1, chance.randint(0, len(squares))])
        pieces = {square: chance.randint(1, 2) for square in chance.sample(squares, filled)}
        row, column = chance.choice(squares)
        off = (-1, column), (row, -1), (rows, column), (row, columns)
        yield GridCall(rows, columns, pieces, "is_full")
        yield GridCall(rows, columns, pieces, "place", (row, column), chance.randint(1, 2))
        yield GridCall(rows, columns, pieces, "place", chance.choice(off), chance.randint(1, 2))
        yield GridCall(rows, columns, pieces, "has_line", (row, column), chance.randint(1, 5))
    # A line is planted, a little too short or long, among a few other pieces.
    sizes = [(chance.randint(3, 8), chance.randint(3, 8)) for _ in range(500)]
    for rows, columns in sizes + 20 * _LARGE:
        length = chance.randint(2, 5)
        squares = list(product(range(rows), range(columns)))
        pieces = {square: chance.randint(1, 2) for square in squares if chance.random() < 0.2}
        (row, column), (down, across) = chance.choice(squares), chance.choice(DIRECTIONS)
        steps = range(length + chance.randint(-1, 1))
        line = [((row + i * down) % rows, (column + i * across) % columns) for i in steps]
        pieces |= dict.fromkeys(line, chance.randint(1, 2))
        yield GridCall(rows, columns, pieces, "has_line", chance.choice(line), length)
