"""Every argument that takes squares reads them in the same way."""

from itertools import repeat

import numpy as np
import pytest

from recurlab import inarow, mines, pictures, queens
from recurlab.errors import LimitError, WrongTypeError

MASK = np.zeros((8, 8), bool)
MASK[0, 3] = MASK[1, 5] = True


def mined(avoid):
    board = mines.Board(8, 8)
    board.add_mines(62, avoid=avoid)
    return board.mines.tolist()


def flagged(cells):
    board = mines.Board(8, 8)
    board.set_flags(cells)
    return board.flagged.tolist()


CALLS = {
    "count placed": lambda given: queens.count(8, placed=given),
    "count blocked": lambda given: queens.count(8, blocked=given),
    "solutions": lambda given: list(queens.solutions(8, placed=given)),
    "solve": lambda given: queens.solve(8, placed=given, seed=1),
    "picture": lambda given: pictures.solution(
        queens.solve(8, placed=MASK, seed=1), placed=given
    )._repr_png_(),
    "avoid": mined,
    "flags": flagged,
    "odds": lambda given: mines.probabilities(np.full((8, 8), -1), 9, known_mines=given).tolist(),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_pairs_and_masks_agree_and_what_np_where_gives_is_refused(call):
    assert call([(0, 3), (1, 5)]) == call(np.argwhere(MASK)) == call(MASK)
    with pytest.raises(WrongTypeError, match="argwhere"):
        call(np.where(MASK))


@pytest.mark.parametrize(
    "call", [*CALLS.values(), queens.is_solution, pictures.solution], ids=[*CALLS, "check", "show"]
)
def test_what_is_endless_or_huge_is_refused(call, monkeypatch):
    monkeypatch.setattr("recurlab.checks.arguments.MAX_UNSIZED", 1000)
    for given in repeat((0, 0), 10**6), range(10**6), range(10**30):
        with pytest.raises(LimitError, match="over 1,000"):
            call(given)


@pytest.mark.parametrize("make", [mines.Board.from_array, inarow.Game.from_array])
@pytest.mark.parametrize("cells", [range(10**6), [range(10**6)]])
def test_a_huge_range_is_not_made_into_an_array(make, cells):
    with pytest.raises(LimitError, match="has range"):
        make(cells)
