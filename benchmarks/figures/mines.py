import statistics
import time
from functools import partial

import ms_toollib
import numpy as np

from benchmarks.figures.measuring import Trial, call, memory, side_by_side, speed
from recurlab import mines
from recurlab.bench.problems import uncover as problem

EXPERT = mines.LEVELS["expert"]
GAMES = 2000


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


def peer(fill, board, click):
    return Trial(partial(fill, *problem.as_image(board, *click)), problem.revealed)


def against_the_libraries(what, board, ours=uncover):
    click = problem.largest_region(board)
    makers = [partial(ours, board, click)]
    makers += [
        partial(peer, fill, board, click) for fill in (problem.opencv_fill, problem.cc3d_fill)
    ]
    assert len({trial.answer(trial.run()) for trial in (make() for make in makers)}) == 1
    ours, *theirs = side_by_side(*makers, rounds=9)
    return speed(f"{what}, against the faster of OpenCV and cc3d", ours, min(theirs))


def serpentine(side):
    """Corridors one blank cell wide, joined at alternate ends."""
    walls = np.zeros((side, side), bool)
    walls[:-3, 3::8] = walls[3:, 7::8] = True
    return walls


def play_safest(seed, views, seconds):
    def timed(kind, function, *arguments):
        started = time.perf_counter()
        result = function(*arguments)
        seconds[kind] += time.perf_counter() - started
        return result

    game = mines.Game(*EXPERT, seed=seed)
    timed("board", game.click, 0, 0)
    while not game.is_over:
        views.append(view := timed("board", game.board.view))
        chances = np.where(view < 0, timed("odds", mines.probabilities, view, EXPERT.mines), 2)
        safe = np.argwhere(chances == 0).tolist() or [divmod(int(chances.argmin()), EXPERT.columns)]
        for square in safe:
            timed("board", game.click, *square)
    return game.won


def medians(pairs):
    times = [side_by_side(*pair, rounds=3) for pair in pairs]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def against_ms_toollib(views):
    pairs = []
    agreeing = 0
    for view in views:
        theirs = partial(
            ms_toollib.cal_probability_onboard, np.where(view < 0, 10, view).tolist(), 99
        )
        agreeing += np.allclose(
            np.array(theirs()[0])[view < 0], mines.probabilities(view, 99)[view < 0]
        )
        pairs.append((call(mines.probabilities, view, 99), call(theirs)))
    what = f"`probabilities` against ms_toollib (alike in {agreeing} of {len(views)} positions)"
    yield speed(what, *medians(pairs))

    theirs = call(ms_toollib.laymine_solvable, *EXPERT, 8, 15, 1_000_000)
    ours = call(mines.no_guess, *EXPERT, start=(8, 15))
    yield speed(
        "`no_guess`, which repairs a board, against ms_toollib",
        *side_by_side(ours, theirs, rounds=300),
    )

    pairs = []
    for seed in range(300):
        board = mines.Game(*EXPERT, seed=seed).board
        numbers = np.where(board.mines, -1, board.counts).tolist()
        assert board.three_bv() == ms_toollib.cal_bbbv(numbers)
        pairs.append((call(board.three_bv), call(ms_toollib.cal_bbbv, numbers)))
    yield speed("`three_bv` against ms_toollib (alike on 300 boards)", *medians(pairs))


def rows():
    views, seconds = [], {"board": 0, "odds": 0}  # first, while numba is not loaded
    wins = sum(play_safest(seed, views if seed < 40 else [], seconds) for seed in range(GAMES))
    share = seconds["board"] / seconds["odds"]
    yield (
        f"A bot that clicks the safest cell, {GAMES:,} expert games",
        f"It wins {wins / GAMES:.1%}. Clicks and views take {share:.2f} of the odds' time.",
    )
    for percent in 0, 1, 5, 8:
        board = problem.minefield(4096, percent)
        what = f"4096×4096, {percent}% mines"
        yield against_the_libraries(what, board)
        yield against_the_libraries("The same, with `.visible` read", board, uncover_and_unpack)
    for way, walls in ("down", serpentine(4096)), ("across", serpentine(4096).T):
        yield against_the_libraries(f"Corridors {way}", mines.Board.from_array(walls))
    yield from against_ms_toollib(views)
    code = (
        "from recurlab import mines; board = mines.Board(16384, 16384)\n"
        "board.add_mines(16384**2 // 20, seed=1)\n"
        "assert max(board.uncover(8000, column) for column in range(50)) > 2e8"
    )
    yield memory("16384×16384, mined and uncovered", code)
