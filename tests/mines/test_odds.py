import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recurlab import mines
from recurlab.errors import ImpossibleError, LimitError
from recurlab.mines import reference


@settings(max_examples=300)
@given(st.integers(1, 4), st.integers(1, 6), st.integers(0, 2**32), st.booleans())
def test_the_odds_are_those_of_trying_every_layout(rows, columns, seed, tamper):
    chance, board = random.Random(seed), mines.Board(rows, columns)
    total = chance.randint(0, min(5, rows * columns))
    board.add_mines(total, seed=seed)
    safe = [square for square in np.ndindex(rows, columns) if not board.mines[square]]
    shown = chance.sample(safe, max(len(safe) - 8, chance.randint(0, len(safe) // 2)))
    numbers = {square: int(board.counts[square]) for square in shown}
    if tamper:
        numbers |= {square: chance.randint(0, 3) for square in shown[:1]}
        total = chance.randint(0, min(6, rows * columns))
    view = [[numbers.get((r, c), -1) for c in range(columns)] for r in range(rows)]

    known = chance.sample([*np.ndindex(rows, columns)], chance.randint(0, min(2, rows * columns)))
    known = known if chance.random() < 0.3 else [s for s in known if board.mines[s]]

    def with_known(count):
        return reference.probabilities(rows, columns, numbers, total, known[:count])

    if (expected := with_known(len(known))) is None:
        with pytest.raises(ImpossibleError) as refusal:
            mines.probabilities(view, total, known_mines=known)
        if with_known(0) is not None:
            blamed = known.index(refusal.value.square)
            assert with_known(blamed) is not None
            assert with_known(blamed + 1) is None
        return
    found = mines.probabilities(view, total, known_mines=known)
    for square in np.ndindex(rows, columns):
        exact = expected.get(square, 0)
        assert found[square] == pytest.approx(float(exact), abs=1e-12)
        assert (found[square] in (0, 1)) == (exact in (0, 1))


def test_a_large_board_does_not_overflow():
    board = mines.Board(300, 300)
    board.add_mines(18_000, seed=1)
    for row, column in np.argwhere((board.counts == 0) & ~board.mines)[::60]:
        board.uncover(row, column)
    chances = mines.probabilities(board.view(), 18_000)
    assert chances.sum() == pytest.approx(18_000, rel=1e-9)
    assert board.mines[chances == 1].all()
    assert not board.mines[chances == 0].any()


def test_a_frontier_thousands_of_cells_long():
    view = np.full((3, 4095), -1)
    view[1] = 1
    assert mines.probabilities(view, 1365)[0].tolist() == [0, 0.5, 0] * 1365


def test_an_impossible_position_says_where():
    with pytest.raises(ImpossibleError, match=r"square \(1, 2\)"):
        mines.probabilities([[-1, -1, -1], [-1, -1, 4]], 4)
    with pytest.raises(ImpossibleError, match="need at least 1, and allow at most 3"):
        mines.probabilities([[-1, -1, -1], [-1, -1, 1]], 4)


def test_a_position_that_is_too_hard_is_refused():
    view = np.full((61, 61), -1)
    view[1::2, 1::2] = 3
    with pytest.raises(LimitError, match="too hard"):
        mines.probabilities(view, 1400)


@pytest.mark.parametrize(
    ("rows", "columns", "n", "start"),
    [(9, 9, 10, (0, 0)), (16, 30, 99, (8, 15)), (9, 9, 30, (4, 4)), (1, 9, 2, (0, 4)),
     (3, 3, 8, (1, 1)), (1, 1, 0, (0, 0)), (5, 70, 60, (4, 69))],
)  # fmt: skip
def test_logic_alone_clears_a_no_guess_board(rows, columns, n, start):
    for seed in range(10):
        board = mines.no_guess(rows, columns, n, start=start, seed=seed)
        assert board.mine_count == n
        assert not board.visible.any()
        safe = [start]
        while len(safe):
            for square in safe:
                board.uncover(*square)
            safe = np.argwhere((mines.probabilities(board.view(), n) == 0) & ~board.visible)
        assert np.array_equal(board.visible, ~board.mines)


def test_no_guess_says_when_it_finds_none():
    with pytest.raises(LimitError, match="found no 2×2 board"):
        mines.no_guess(2, 2, 1, start=(0, 0))
