"""Minesweeper's `add_mines` and `uncover`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from types import ModuleType, SimpleNamespace
from typing import Self

from recurlab._arguments import Square
from recurlab.isolate.modules import function_in
from recurlab.judge.bridge import Bridge, Contract, Numbers, whole
from recurlab.judge.cases import Fault, check, numbered, without_an_edge
from recurlab.judge.desk import Desk
from recurlab.judge.exercise import Exercise
from recurlab.judge.outline import code_in
from recurlab.judge.submission import Submission
from recurlab.judge.verdict import Verdict, VerdictError

Squares = frozenset[Square]
_FIELDS = "mine", "mine_count", "visible", "marked"


@dataclass(frozen=True)
class Grid:
    rows: int
    columns: int
    mines: Squares = frozenset()
    visible: Squares = frozenset()
    marked: Squares = frozenset()

    def squares(self) -> list[Square]:
        return list(product(range(self.rows), range(self.columns)))

    def counts(self) -> dict[Square, int]:
        from recurlab.mines import reference

        field = reference.Field(self.rows, self.columns, self.mines)
        return {square: reference.mines_beside(field, square) for square in self.squares()}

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
        return type(self)(self.rows, self.columns, *sets), counts

    def smaller(self) -> Iterator[tuple[Self, Square]]:
        """Each comes with how far its squares have moved up and to the left."""
        sets = self.mines, self.visible, self.marked
        for rows, columns, shift, moved in without_an_edge(self.rows, self.columns):
            yield (
                type(self)(rows, columns, *(frozenset(filter(None, map(moved, s))) for s in sets)),
                shift,
            )
        for square in sorted(frozenset().union(*sets)):
            yield type(self)(self.rows, self.columns, *(s - {square} for s in sets)), (0, 0)

    def text(self, counts: dict[Square, int] | None = None, *, covered: bool = True) -> str:
        def cell(square: Square, count: int) -> str:
            if covered and square not in self.visible:
                return "F" if square in self.marked else "m" if square in self.mines else "#"
            return "*" if square in self.mines else str(count or ".")

        cells = [cell(*each) for each in (counts or self.counts()).items()]
        return numbered(cells[i : i + self.columns] for i in range(0, len(cells), self.columns))


def _picture(panels: dict[str, str], marked: Squares, caption: str) -> bytes:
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
    grid: Grid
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
        return _picture(self.drawings(answer), self._miscounted(answer), self.call)


@dataclass(frozen=True)
class Uncover:
    grid: Grid
    square: Square

    @property
    def call(self) -> str:
        return "uncover(grid, cells[{}][{}])".format(*self.square)

    def numbers(self) -> Numbers:
        return [*self.grid.numbers(), 1, *self.square]

    def expected(self) -> Grid:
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
                "got": Grid.text(*self.grid.after(answer)),
            }
        return drawn | {"": "# covered\nm covered mine\nF marked"}

    def picture(self, answer: Numbers) -> bytes:
        differing = self.expected().visible ^ self.grid.after(answer)[0].visible
        return _picture(self.drawings(answer), differing or frozenset([self.square]), self.call)


def _grids(chance: Random, count: int) -> Iterator[Grid]:
    """From small to large, and from bare to crowded."""
    for index in range(count):
        side = 2 + 9 * index // count
        grid = Grid(chance.randint(1, side), chance.randint(1, side))
        shares = (chance.choice([0, 0.1, 0.25]), *(chance.choice([0, 0, 0.2]) for _ in "vm"))
        mines, visible, marked = (
            frozenset(s for s in grid.squares() if chance.random() < p) for p in shares
        )
        yield Grid(grid.rows, grid.columns, mines, visible - mines - marked, marked)


def _cases(chance: Random) -> Iterator[AddMines | Uncover]:
    for grid in _grids(chance, 120):
        free = grid.rows * grid.columns - len(grid.mines)
        n = chance.choice([0, min(1, free), free, *(chance.randint(0, free) for _ in range(5))])
        yield AddMines(Grid(grid.rows, grid.columns, grid.mines), n)
    for grid in _grids(chance, 400):
        yield Uncover(grid, chance.choice(grid.squares()))


class _Lottery:
    """The same call many times over: it can only be judged by all its answers."""

    def __init__(self, rows: int, columns: int, n: int, bridge: Bridge) -> None:
        self.case, self._bridge = AddMines(Grid(rows, columns), n), bridge

    def draw(self) -> Squares:
        answers: list[Numbers] = []
        check([self.case], self._bridge, answers.append)
        return self.case.grid.after(answers[0])[0].mines


def _check_chance(bridge: Bridge) -> None:
    lottery, boards = _Lottery(9, 9, 10, bridge), []
    for seed in 2, 3:
        bridge.restart(seed)
        boards.append(lottery.draw())
    if boards[0] == boards[1]:
        cause = "it seeds the generator with a constant, or uses no random numbers"
        shown = Grid(9, 9, boards[0]).text(covered=False)
        raise VerdictError(
            Verdict("wrong", "add_mines gives the same board on every run.", cause, shown)
        )
    for rows, columns in (3, 5), (4, 2):
        lottery = _Lottery(rows, columns, 1, bridge)
        unreached = frozenset(lottery.case.grid.squares())
        for _ in range(600):  # a fair one misses a cell once in 10 ** 16 such trials
            if not (unreached := unreached - lottery.draw()):
                break
        else:
            reached = Grid(rows, columns, frozenset(lottery.case.grid.squares()) - unreached)
            shown = reached.text(dict.fromkeys(reached.squares(), 0), covered=False)
            message = f"In 600 calls, add_mines never put a mine on cell {min(unreached)}."
            cause = "a random row or column is drawn from too small a range"
            picture = _picture({"where mines fell": shown}, unreached, lottery.case.call)
            raise VerdictError(Verdict("wrong", message, cause, shown, picture=picture))


def judge(submission: Submission, desk: Desk) -> Verdict:
    with Bridge(CONTRACT, submission, desk) as bridge:
        verdict = Verdict("right", f"Right in {check(_cases(Random(1)), bridge)} cases.")
        _check_chance(bridge)
    code = "\n".join(map(code_in, bridge.files))
    has_main = bridge.language == "C" and re.search(r"\bmain\s*\(", code)
    if (
        has_main
        and re.search(r"\brand\s*\(", code)
        and not re.search(r"srand\s*\(\s*[^\d\s]", code)
    ):
        verdict.warnings.append(
            "The judge seeded rand itself. For a new board on each run, your main must too: "
            "srand(time(NULL))."
        )
    return verdict


class Cell:
    def __init__(self, row: int, column: int, case: Iterator[int]) -> None:
        self.row, self.column = row, column
        self.mine, self.mine_count = bool(next(case)), next(case)
        self.visible, self.marked = bool(next(case)), bool(next(case))


def _perform(module: ModuleType, case: Iterator[int]) -> Numbers:
    rows, columns = next(case), next(case)
    cells = [[Cell(row, column, case) for column in range(columns)] for row in range(rows)]
    grid, result = SimpleNamespace(rows=rows, columns=columns, cells=cells), -1
    if next(case):
        result = whole(function_in(module, "uncover")(grid, cells[next(case)][next(case)]))
    else:
        function_in(module, "add_mines")(grid, next(case))
    after = (grid.cells[row][column] for row in range(rows) for column in range(columns))
    return [result, *(whole(getattr(cell, field)) for cell in after for field in _FIELDS)]


C_PERFORM = """
static void recurlab_perform(void) {
    int rows = recurlab_get(), columns = recurlab_get(), result = -1;
    grid field = {.rows = rows, .columns = columns, .cells = malloc(rows * sizeof *field.cells)};
    for (int r = 0; r < rows; r++) {
        field.cells[r] = calloc(columns, sizeof **field.cells);
        for (int c = 0; c < columns; c++) {
            cell *at = &field.cells[r][c];
            at->row = r, at->column = c;
            at->mine = recurlab_get(), at->mine_count = recurlab_get();
            at->visible = recurlab_get(), at->marked = recurlab_get();
        }
    }
    if (recurlab_get()) {
        int r = recurlab_get(), c = recurlab_get();
        result = uncover(&field, &field.cells[r][c]);
    } else {
        add_mines(&field, recurlab_get());
    }
    recurlab_put(result);
    for (int r = 0; r < rows; r++)
        for (cell *at = field.cells[r]; at < field.cells[r] + columns; at++) {
            recurlab_put(at->mine), recurlab_put(at->mine_count);
            recurlab_put(at->visible), recurlab_put(at->marked);
        }
}
"""

CONTRACT = Contract("mines", ("add_mines", "uncover"), C_PERFORM, _perform)
EXERCISE = Exercise("mines", judge)
