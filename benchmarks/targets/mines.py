import statistics
from copy import deepcopy
from functools import partial

import ms_toollib
import numpy as np

from benchmarks.targets.measuring import call, cost, memory, side_by_side, speed
from recurlab import mines
from recurlab.bench.problems import uncover as problem
from recurlab.isolate.worker import Trial

EXPERT = mines.LEVELS["expert"]
GAMES = 5000


def uncover(board, click):
    board = mines.Board.from_array(board.mines)
    return Trial(
        partial(board.uncover, *click), lambda count: problem.revealed(board.visible, count)
    )


def uncover_and_unpack(board, click):
    board = mines.Board.from_array(board.mines)
    return Trial(
        lambda: (board.uncover(*click), board.visible),
        lambda found: problem.revealed(found[1], found[0]),
    )


def against_the_libraries(what, at_least, board, ours=uncover):
    click = problem.largest_region(board)
    makers = [partial(ours, board, click)]
    makers += [partial(fill, board, *click) for fill in (problem.opencv_fill, problem.cc3d_fill)]
    assert len({trial.answer(trial.run()) for trial in (make() for make in makers)}) == 1
    ours, *theirs = side_by_side(*makers, rounds=9)
    return speed(f"{what}, over the faster of OpenCV and cc3d", at_least, ours, min(theirs))


def serpentine(side):
    """Corridors one blank cell wide, joined at alternate ends."""
    walls = np.zeros((side, side), bool)
    walls[:-3, 3::8] = walls[3:, 7::8] = True
    return walls


def pockets(rows, columns):
    """Ten regions of 25 cells, each walled in."""
    walls = np.zeros((rows, columns), bool)
    walls[0:13:6, :31] = walls[:13, 0:31:6] = True
    board = mines.Board.from_array(walls)

    def make():
        fresh = deepcopy(board)
        assert fresh.uncover(3, 3) == 25
        return Trial(partial(fresh.uncover, 9, 9))

    return make


def play_safest(seed, views):
    game = mines.Game(*EXPERT, seed=seed)
    game.click(0, 0)
    while not game.is_over:
        views.append(view := game.board.view())
        chances = np.where(view < 0, mines.probabilities(view, EXPERT.mines), 2)
        safe = np.argwhere(chances == 0).tolist() or [divmod(int(chances.argmin()), EXPERT.columns)]
        for square in safe:
            game.click(*square)
    return game.won


def medians(pairs):
    times = [side_by_side(*pair, rounds=3) for pair in pairs]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def against_ms_toollib(views):
    pairs, agreeing = [], 0
    for view in views:
        theirs = partial(
            ms_toollib.cal_probability_onboard, np.where(view < 0, 10, view).tolist(), 99
        )
        agreeing += np.allclose(
            np.array(theirs()[0])[view < 0], mines.probabilities(view, 99)[view < 0]
        )
        pairs.append((call(mines.probabilities, view, 99), call(theirs)))
    what = f"`probabilities` over ms_toollib (alike in {agreeing} of {len(views)} positions)"
    yield speed(what, 2, *medians(pairs))

    theirs = call(ms_toollib.laymine_solvable, *EXPERT, 8, 15, 1_000_000)
    ours = call(mines.no_guess, *EXPERT, start=(8, 15))
    yield speed(
        "`no_guess`, which repairs a board, over ms_toollib",
        2,
        *side_by_side(ours, theirs, rounds=300),
    )

    pairs = []
    for seed in range(300):
        board = mines.Game(*EXPERT, seed=seed).board
        numbers = np.where(board.mines, -1, board.counts).tolist()
        assert board.three_bv() == ms_toollib.cal_bbbv(numbers)
        pairs.append((call(board.three_bv), call(ms_toollib.cal_bbbv, numbers)))
    yield speed("`three_bv` over ms_toollib (alike on 300 boards)", 2, *medians(pairs))


def rows():
    for percent in 0, 1, 5, 8:
        yield against_the_libraries(
            f"4096×4096, {percent}% mines", 10, problem.minefield(4096, percent)
        )
    for percent in 0, 8:
        what = f"{percent}% mines, with `.visible` unpacked"
        row = against_the_libraries(what, 1, problem.minefield(4096, percent), uncover_and_unpack)
        yield row[0], "", row[2], None
    for way, walls in ("down", serpentine(4096)), ("across", serpentine(4096).T):
        yield against_the_libraries(f"Corridors {way}", 1, mines.Board.from_array(walls))
    times = side_by_side(pockets(4096, 4096), pockets(16, 30), rounds=101)
    yield cost("A 25-cell region on 4096×4096, over one on 16×30", 3, *times)

    views = []
    wins = sum(play_safest(seed, views if seed < 40 else []) for seed in range(GAMES)) / GAMES
    yield from against_ms_toollib(views)
    code = (
        "from recurlab import mines; board = mines.Board(16384, 16384)\n"
        "board.add_mines(16384**2 // 20, seed=1)\n"
        "assert max(board.uncover(8000, column) for column in range(50)) > 2e8"
    )
    yield memory("16384×16384, mined and uncovered", 600, code)
    yield (
        f"Clicking the safest cell, {GAMES:,} expert games",
        "wins ≥ 37%",
        f"{wins:.1%}",
        wins >= 0.37,
    )
