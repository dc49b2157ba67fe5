"""Minesweeper's `add_mines` and `uncover`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from types import ModuleType, SimpleNamespace

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.cases import of_stop
from recurlab.judge.exercise import Exercise, Work
from recurlab.judge.exercises.bridge import Bridge, Contract, Numbers, whole
from recurlab.judge.exercises.mine_cases import AddMines, Minefield, Squares, Uncover, picture_of
from recurlab.judge.verdict import Verdict, VerdictError, by_parts
from recurlab.programs.modules import function_in

# Larger than the starter's, yet with fewer cells than Python allows calls.
_LARGE = [(13, 16), (16, 13), (4, 35), (35, 4)]
_FIELDS = "mine", "mine_count", "visible", "marked"


def _grids(chance: Random, count: int) -> Iterator[Minefield]:
    """From small to large, and from bare to crowded."""
    sides = (2 + 9 * index // count for index in range(count))
    sizes = [(chance.randint(1, side), chance.randint(1, side)) for side in sides]
    for size in sizes + 5 * _LARGE:
        grid = Minefield(*size)
        shares = (chance.choice([0, 0.1, 0.25]), *(chance.choice([0, 0, 0.2]) for _ in "vm"))
        mines, visible, marked = (
            frozenset(s for s in grid.squares() if chance.random() < p) for p in shares
        )
        yield Minefield(grid.rows, grid.columns, mines, visible - mines - marked, marked)


def _judge_add_mines(bridge: Bridge) -> int:
    chance, cases = Random(1), []
    for grid in _grids(chance, 120):
        free = grid.rows * grid.columns - len(grid.mines)
        n = chance.choice([0, min(1, free), free, *(chance.randint(0, free) for _ in range(5))])
        cases.append(AddMines(Minefield(grid.rows, grid.columns, grid.mines), n))
    ways = _ways_of_counting(bridge)
    passed = bridge.check(
        (replace(c, grid=replace(c.grid, counts_itself=ways[0])) for c in cases), "add_mines"
    )
    try:
        _check_chance(bridge)
    except StoppedError as stop:
        raise VerdictError(of_stop(stop, "add_mines")) from None
    return passed


def _judge_uncover(bridge: Bridge) -> int:
    """It must be right with one of the ways of counting that its add_mines may have."""

    def judge(counts_itself: bool) -> int:
        chance = Random(2)
        grids = (replace(each, counts_itself=counts_itself) for each in _grids(chance, 400))
        return bridge.check(
            (Uncover(each, chance.choice(each.squares())) for each in grids), "uncover"
        )

    *others, last = _ways_of_counting(bridge)
    for way in others:
        with suppress(VerdictError):
            return judge(way)
    return judge(last)


def _ways_of_counting(bridge: Bridge) -> list[bool]:
    """Whether a mine counts itself. One mine on a grid of one cell shows it."""
    with suppress(StoppedError, VerdictError):
        bridge.check([], "add_mines")
        grid, counts = Minefield(1, 1).after(bridge.ask(AddMines(Minefield(1, 1), 1)))
        if grid.mines:
            return [counts[0, 0] != 0]
    return [False, True]


def _mines_added(bridge: Bridge, rows: int, columns: int, n: int) -> Squares:
    grid = Minefield(rows, columns)
    return grid.after(bridge.ask(AddMines(grid, n)))[0].mines


def _check_chance(bridge: Bridge) -> None:
    """The same call many times over: it can only be judged by all its answers."""
    boards = []
    for seed in 2, 3:
        bridge.restart(seed)
        boards.append(_mines_added(bridge, 9, 9, 10))
    if boards[0] == boards[1]:
        cause = "it seeds the generator with a constant, or uses no random numbers"
        shown = Minefield(9, 9, boards[0]).text(covered=False)
        raise VerdictError(
            Verdict("wrong", "add_mines gives the same board on every run.", cause, shown)
        )
    for rows, columns in (3, 5), (4, 2):
        unreached = squares = frozenset(Minefield(rows, columns).squares())
        for _ in range(600):  # a fair one misses a cell once in 10 ** 16 such trials
            if not (unreached := unreached - _mines_added(bridge, rows, columns, 1)):
                break
        else:
            reached = Minefield(rows, columns, squares - unreached)
            shown = reached.text(dict.fromkeys(reached.squares(), 0), covered=False)
            message = f"In 600 calls, add_mines never put a mine on cell {min(unreached)}."
            cause = "a random row or column is drawn from too small a range"
            picture = picture_of({"where mines fell": shown}, unreached, "add_mines(grid, 1)")
            raise VerdictError(Verdict("wrong", message, cause, shown, picture=picture))


def _judge(work: Work) -> Verdict:
    program = work.program
    words = {word for each in (*program.sources, *program.headers) for word in each.outline.words}
    flags = ["-DRECURLAB_SHEET"] if "x_size" in words and "x_pos" in words else []
    with Bridge(Contract("mines", list(_PARTS), _perform, flags), program) as bridge:
        verdict = by_parts({name: partial(judge, bridge) for name, judge in _PARTS.items()})
    if (
        bridge.source.language.is_native
        and program.mains
        and "rand" in words
        and "srand" not in words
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


_PARTS = {"add_mines": _judge_add_mines, "uncover": _judge_uncover}
EXERCISE = Exercise("mines", parts=dict.fromkeys(_PARTS, _judge))
