"""The fast engines on boards with placed and blocked squares, against the bitboard."""

import json
import random
from itertools import product

import pytest

from recurlab import queens
from recurlab.errors import LimitError
from recurlab.queens import _join


def puzzle(chance, n, *, queens_given, share_blocked):
    solution = queens.solve(n, seed=chance.randrange(999)) or range(n)
    placed = chance.sample(list(enumerate(solution)), min(n, queens_given))
    squares = [(row, column) for row in range(n) for column in range(n)]
    blocked = [s for s in squares if chance.random() < share_blocked and s not in placed]
    return {"placed": placed, "blocked": blocked or squares[-1:]}


@pytest.mark.parametrize("n", [*range(1, 15), 17, 20, 23, 27, 28, 29, 30])
@pytest.mark.slow
def test_they_agree_with_the_bitboard(n, monkeypatch):
    chance, total = random.Random(n), 0
    for _ in range(12):
        given = max(0, n - 14) + chance.choice([0, 0, 1, 2, 3, n // 2, n])
        board = puzzle(chance, n, queens_given=given, share_blocked=chance.choice([0, 0.05, 0.3]))
        expected = queens.count(n, backend="bitboard", **board)
        assert queens.count(n, **board) == expected
        for backend, isa in product(["colours", "join"][: 1 + (n < 29)], _join.instruction_sets()):
            monkeypatch.setenv("RECURLAB_ISA", isa)
            assert queens.count(n, backend=backend, **board) == expected
        total += expected
    assert total > 0 or n < 4


@pytest.mark.parametrize("backend", ["join", "colours"])
def test_queens_that_clash_leave_no_solution(backend):
    for placed in [(0, 0), (3, 3)], [(0, 0), (0, 4)], [(1, 2), (5, 2)]:
        assert queens.count(14, backend=backend, placed=placed) == 0


def test_a_square_is_either_taken_or_not():
    taken, empty = (queens.count(17, **{w: [(5, 9)]}) for w in ("placed", "blocked"))
    assert taken + empty == queens.known_count(17)


def test_auto_takes_colours_for_an_open_board_and_the_bitboard_for_a_full_one(cli):
    def chosen(*words):
        return json.loads(cli("queens", "count", *words, "--json").stdout)["backend"]

    assert chosen(17, "--blocked", "a1") == "colours"
    assert chosen(12, "--placed", "a2,b4,c6") == "bitboard"


def test_the_join_has_its_limit():
    with pytest.raises(LimitError, match="for the join backend, n must be from 0 to 28"):
        queens.count(29, backend="join", placed=[(0, 0)])
