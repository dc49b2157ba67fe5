"""Minesweeper's `add_mines` and `uncover`."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache, partial

import numpy as np

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.exercise import Exercise, Work
from recurlab.judge.exercises.bridge import Bridge
from recurlab.judge.exercises.grids import Cells, squares_of
from recurlab.judge.exercises.mine_cases import MARKED, MINE, VISIBLE, AddMines, Uncover
from recurlab.judge.verdict import Verdict, VerdictError, by_parts

# Larger than the starter's, yet with fewer cells than Python allows calls.
_LARGE = [(13, 16), (16, 13), (4, 35), (35, 4)]
_SEED_IT = "The judge seeded rand. For a new board on each run, your main must: srand(time(NULL))."


def _grids(chance: np.random.RandomState, count: int) -> Iterator[Cells]:
    """From small to large, and from bare to crowded."""
    sizes = [tuple(chance.randint(1, 3 + 9 * index // count, 2)) for index in range(count)]
    for size in sizes + 5 * _LARGE:
        shares = chance.choice([0, 0.1, 0.25]), *chance.choice([0, 0, 0.2], 2)
        mines, visible, marked = (chance.rand(*size) < share for share in shares)
        yield MINE * mines + VISIBLE * (visible & ~mines & ~marked) + MARKED * marked


@cache
def _addings(counts_itself: bool) -> list[AddMines]:
    chance = np.random.RandomState(1)
    cases = []
    for cells in _grids(chance, 120):
        free = (cells & MINE == 0).sum()
        number = chance.choice([0, min(1, free), free, *chance.randint(0, free + 1, 5)])
        cases.append(AddMines(cells & MINE, None, int(number), counts_itself))
    return cases


@cache
def _clicks(counts_itself: bool) -> list[Uncover]:
    chance = np.random.RandomState(2)
    cases = []
    for cells in _grids(chance, 400):
        row, column = map(chance.randint, cells.shape)
        cases.append(Uncover(cells, (row, column), 0, counts_itself))
    return cases


def _add_mines(bridge: Bridge, counts_itself: bool) -> int:
    passed = bridge.check(_addings(counts_itself), "add_mines")
    _check_chance(bridge)
    return passed


def _uncover(bridge: Bridge, counts_itself: bool) -> int:
    return bridge.check(_clicks(counts_itself), "uncover")


def _counts_itself(bridge: Bridge) -> bool:
    """One mine on a grid of one cell shows it. If that fails, assume what asks less of uncover."""
    case = AddMines(np.zeros((1, 1), int), None, 1)
    with suppress(StoppedError):
        cells, counts = case.after(bridge.ask(case))
        return bool(counts.any() or not cells.any())
    return True


def _check_chance(bridge: Bridge) -> None:
    """The same call many times over: it can only be judged by all its answers."""
    case = AddMines(np.zeros((9, 9), int), None, 10)
    boards = []
    for seed in 2, 3:
        bridge.close(seed)
        boards.append(case.after(bridge.ask(case))[0])
    if (boards[0] == boards[1]).all():
        cause = "it seeds the generator with a constant, or uses no random numbers"
        raise VerdictError(Verdict("wrong", "add_mines gives the same board on every run.", cause))
    for size in (3, 5), (4, 2):
        case = AddMines(reached := np.zeros(size, int), None, 1)
        for _ in range(600):  # a fair one misses a cell once in 10 ** 16 such trials
            if (reached := reached | case.after(bridge.ask(case))[0]).all():
                break
        if missed := squares_of(reached == 0):
            said = f"In 600 calls, add_mines never put a mine on cell {missed[0]}."
            cause = "a random row or column is drawn from too small a range"
            tiles = case.tiles(reached, case.cells)
            picture = case.painted({"where mines fell": tiles}, missed)
            raise VerdictError(Verdict("wrong", said, cause, case.text(tiles), picture=picture))


def _judge(work: Work) -> Verdict:
    program = work.program
    words = {word for each in (*program.sources, *program.headers) for word in each.outline.words}
    has_main_in_c = any(main.language.is_native for main in program.mains)
    if has_main_in_c and "rand" in words and "srand" not in words:
        program.workspace.warn(_SEED_IT)
    flags = ["-DRECURLAB_SHEET"] if {"x_size", "x_pos"} <= words else []
    with closing(Bridge("mines", list(_PARTS), program, flags)) as bridge:
        given = bridge, _counts_itself(bridge)
        return by_parts({name: partial(judge, *given) for name, judge in _PARTS.items()})


_PARTS = {"add_mines": _add_mines, "uncover": _uncover}
EXERCISE = Exercise("mines", parts=dict.fromkeys(_PARTS, _judge))
