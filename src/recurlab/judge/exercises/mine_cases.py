"""The cases for Minesweeper: what each should give, and how a failure is shown."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

from recurlab.checks.arguments import Square
from recurlab.judge.cases import Fault
from recurlab.judge.exercises.bridge import Numbers
from recurlab.judge.exercises.grids import numbered, without_an_edge

Squares = frozenset[Square]


@dataclass(frozen=True)
class Minefield:
    rows: int
    columns: int
    mines: Squares = frozenset()
    visible: Squares = frozenset()
    marked: Squares = frozenset()
    counts_itself: bool = False
    """Whether a mine is in its own cell's count, as on the lab sheet."""

    def squares(self) -> list[Square]:
        return list(product(range(self.rows), range(self.columns)))

    def counts(self) -> dict[Square, int]:
        from recurlab.mines import reference

        field = reference.Field(self.rows, self.columns, self.mines)
        counts = {square: reference.mines_beside(field, square) for square in self.squares()}
        if self.counts_itself:
            counts |= {mine: counts[mine] + 1 for mine in self.mines}
        return counts

    def numbers(self) -> list[int]:
        cells = (
            (s in self.mines, n, s in self.visible, s in self.marked)
            for s, n in self.counts().items()
        )
        return [self.rows, self.columns, *(int(field) for cell in cells for field in cell)]

    def after(self, answer: Numbers) -> tuple[Self, dict[Square, int]]:
        """The grid in an answer, and the counts that it holds."""
        mines, counts, visible, marked = (
            dict(zip(self.squares(), map(int, answer[i::4]), strict=True)) for i in range(1, 5)
        )
        sets = (frozenset(filter(flags.__getitem__, flags)) for flags in (mines, visible, marked))
        return self._with(self.rows, self.columns, *sets), counts

    def _with(self, rows: int, columns: int, *sets: Squares) -> Self:
        mines, visible, marked = sets
        return type(self)(rows, columns, mines, visible, marked, self.counts_itself)

    def smaller(self) -> Iterator[tuple[Self, Square]]:
        """Each comes with how far its squares have moved up and to the left."""
        sets = self.mines, self.visible, self.marked
        for rows, columns, shift, moved in without_an_edge(self.rows, self.columns):
            yield (
                self._with(rows, columns, *(frozenset(filter(None, map(moved, s))) for s in sets)),
                shift,
            )
        for square in sorted(frozenset().union(*sets)):
            yield self._with(self.rows, self.columns, *(s - {square} for s in sets)), (0, 0)

    def text(self, counts: dict[Square, int] | None = None, *, covered: bool = True) -> str:
        def cell(square: Square, count: int) -> str:
            if covered and square not in self.visible:
                return "F" if square in self.marked else "m" if square in self.mines else "#"
            return "*" if square in self.mines else str(count or ".")

        cells = [cell(*each) for each in (counts or self.counts()).items()]
        return numbered(cells[i : i + self.columns] for i in range(0, len(cells), self.columns))


def picture_of(panels: dict[str, str], marked: Squares, caption: str) -> bytes:
    import numpy as np

    from recurlab.draw import comparison
    from recurlab.draw.mines import Tile, paint

    tiles = {"#": Tile.HIDDEN, "m": Tile.HIDDEN_MINE, "F": Tile.FLAG, "*": Tile.MINE, ".": 0}
    tiles |= {str(count): count for count in range(1, 9)}
    codes = {
        title: np.array(
            [
                [tiles.get(cell, Tile.WRONG_FLAG) for cell in line.split()[1:]]
                for line in text.splitlines()[1:]
            ],
            np.uint8,
        )
        for title, text in panels.items()
        if title
    }
    return comparison.boards(paint, codes, marked, caption)


@dataclass(frozen=True)
class AddMines:
    grid: Minefield
    n: int

    @property
    def call(self) -> str:
        return f"add_mines(grid, {self.n})"

    def numbers(self) -> Numbers:
        return [*self.grid.numbers(), 0, self.n]

    def fault(self, answer: Numbers) -> Fault | None:
        before, (after, _) = self.grid, self.grid.after(answer)
        added = len(after.mines) - len(before.mines)
        if not before.mines <= after.mines:
            return Fault("it took away a mine that was there.", "it starts from an empty grid")
        if added != self.n:
            cause = "the loop runs once too often" if added == self.n + 1 else ""
            if added < self.n and after.mines:
                cause = "it may pick a cell that has a mine already"
            return Fault(f"it added {added}.", cause)
        if (after.visible, after.marked) != (before.visible, before.marked):
            return Fault("it changed which cells are visible or marked.")
        if miscounted := sorted(self._miscounted(answer)):
            square = miscounted[0]
            got, wanted = self.grid.after(answer)[1][square], after.counts()[square]
            message = f"the mine_count of cell {square} is {got}, and should be {wanted}."
            if got < wanted:
                return Fault(message, "some of a mine's eight neighbours are not counted")
            return Fault(message, "a mine is counted twice, or from across the edge of the grid")
        return None

    def _miscounted(self, answer: Numbers) -> Squares:
        """Nobody sees the count under a mine, so it may be anything."""
        after, counts = self.grid.after(answer)
        return frozenset(s for s, n in after.counts().items() if n != counts[s]) - after.mines

    def smaller(self) -> Iterator[Self]:
        options = [*((grid, self.n) for grid, _ in self.grid.smaller()), (self.grid, self.n - 1)]
        for grid, n in options:
            if 0 <= n <= grid.rows * grid.columns - len(grid.mines):
                yield type(self)(grid, n)

    def drawings(self, answer: Numbers | None) -> dict[str, str]:
        drawn = {"before": self.grid.text(covered=False)}
        if answer is not None:
            after, counts = self.grid.after(answer)
            if self._miscounted(answer):
                drawn["expected"] = after.text(covered=False)
            drawn["got"] = after.text(counts, covered=False)
        return drawn

    def picture(self, answer: Numbers) -> bytes:
        return picture_of(self.drawings(answer), self._miscounted(answer), self.call)


@dataclass(frozen=True)
class Uncover:
    grid: Minefield
    square: Square

    @property
    def call(self) -> str:
        return "uncover(grid, cells[{}][{}])".format(*self.square)

    def numbers(self) -> Numbers:
        return [*self.grid.numbers(), 1, *self.square]

    def expected(self) -> Minefield:
        from recurlab.mines import reference

        grid, revealed = self.grid, dict[Square, None]()
        field = reference.Field(grid.rows, grid.columns, grid.mines, grid.visible, grid.marked)
        reference.uncover(field, self.square, revealed)
        return replace(grid, visible=grid.visible.union(revealed))

    def fault(self, answer: Numbers) -> Fault | None:
        wanted, (got, counts) = self.expected(), self.grid.after(answer)
        revealed = len(wanted.visible - self.grid.visible)
        if extra := sorted(got.visible - wanted.visible):
            return Fault(f"it revealed cell {extra[0]}, and should not.", self._too_far(extra))
        if missed := sorted(wanted.visible - got.visible):
            cause = "it does not spread to all eight neighbours, or stops short of an edge"
            if counts[missed[0]] or missed[0] in wanted.mines:
                cause = "a mine or a number must be revealed, though it does not spread"
            elif got.visible == self.grid.visible:
                cause = "it does not make the cell that it is given visible"
            return Fault(f"it left cell {missed[0]} covered.", cause)
        if got != wanted or counts != wanted.counts():
            return Fault("it changed a mine, a count or a mark.")
        if answer[0] != revealed:
            said = "no number" if answer[0] == -1 else f"{answer[0]:g}"
            cause = "it must return 0 if it stops, and else 1 plus all that its calls return"
            return Fault(f"it revealed {revealed}, but returned {said}.", cause)
        return None

    def _too_far(self, extra: list[Square]) -> str:
        grid = self.grid
        if grid.marked.intersection(extra) or self.square in grid.marked:
            return "it does not stop at a marked cell"
        if self.square in grid.mines:
            return "it spreads from a mine"
        if grid.visible:
            return "it does not stop at a visible cell"
        return "it spreads from a number, or across the edge of the grid"

    def smaller(self) -> Iterator[Self]:
        for grid, (down, across) in self.grid.smaller():
            square = self.square[0] - down, self.square[1] - across
            if square in grid.squares():
                yield type(self)(grid, square)

    def drawings(self, answer: Numbers | None) -> dict[str, str]:
        drawn = {"before": self.grid.text()}
        if answer is not None:
            drawn |= {
                "expected": self.expected().text(),
                "got": Minefield.text(*self.grid.after(answer)),
            }
        return drawn | {"": "# covered\nm covered mine\nF marked"}

    def picture(self, answer: Numbers) -> bytes:
        differing = self.expected().visible ^ self.grid.after(answer)[0].visible
        return picture_of(self.drawings(answer), differing or frozenset([self.square]), self.call)
