import hashlib
from itertools import islice, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recurlab import queens
from recurlab.errors import RecurlabError
from recurlab.queens import _complete, reference
from recurlab.queens.engine.base import new_stop
from recurlab.queens.puzzle import Puzzle


@st.composite
def puzzles(draw):
    n = draw(st.integers(1, 8))
    squares = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    return n, draw(st.lists(squares, max_size=2)), draw(st.lists(squares, max_size=2 * n))


@given(puzzles(), st.none() | st.integers(0, 99))
def test_every_solver_agrees_with_the_reference_under_constraints(puzzle, seed):
    n, placed, blocked = puzzle
    expected = [s for s in reference.solutions(n, blocked) if set(placed) <= set(enumerate(s))]
    given = {"placed": placed, "blocked": blocked}
    assert list(queens.solutions(n, **given)) == expected
    arrays = queens.solution_arrays(n, batch=3, **given)
    assert [tuple(row) for array in arrays for row in array] == expected
    for backend in ("auto", "reference", "bitboard", "join"):
        assert queens.count(n, backend=backend, **given) == len(expected)
    allowed = Puzzle(n, frozenset(placed), frozenset(blocked)).allowed()
    assert _complete.count_allowed(allowed, new_stop()) == len(expected)
    assert queens.solve(n, seed=seed, **given) in (expected or [None])


@pytest.mark.parametrize(("n", "kept"), [(13, 1), (33, 16), (64, 47)])
def test_large_boards_can_be_completed(n, kept):
    whole = queens.solve(n, seed=5)
    placed = list(enumerate(whole))[-kept:]
    found = list(queens.solutions(n, placed=placed))
    assert whole in found
    assert found == sorted(set(found))
    assert all(map(queens.is_solution, found))
    assert queens.count(n, placed=placed) == len(found)
    assert queens.solve(n, placed=placed) in found


@pytest.mark.parametrize("line", [[(63, c) for c in range(64)], [(r, 63) for r in range(64)]])
def test_a_blocked_line_is_seen_at_once(line):
    assert queens.count(64, blocked=line) == 0
    assert list(queens.solutions(64, blocked=line)) == []
    assert queens.solve(64, blocked=line) is None


def test_naucks_puzzle_has_two_completions():
    assert queens.count(8, placed=[(4, 1), (3, 3)]) == 2


def images(columns):
    n = len(columns)
    for _ in range(4):
        columns = tuple(n - 1 - columns.index(row) for row in range(n))
        yield from (columns, columns[::-1])


@pytest.mark.parametrize("n", range(11))
def test_unique_solutions_are_the_least_of_each_class(n):
    expected = sorted({min(images(solution)) for solution in queens.solutions(n)})
    assert list(queens.solutions(n, unique=True)) == expected
    assert len(expected) == queens.known_count(n, unique=True)


def test_solutions_are_lazy_but_their_arguments_are_checked_at_once():
    first = list(islice(queens.solutions(24), 3))
    assert len(first) == 3
    assert all(map(queens.is_solution, first))
    with pytest.raises(RecurlabError, match="from 0 to 64, got 65"):
        queens.solutions(65)
    with pytest.raises(RecurlabError, match="unique cannot go with placed"):
        queens.solutions(8, unique=True, blocked=[(0, 0)])
    with pytest.raises(RecurlabError, match="with placed or blocked squares, n must be"):
        queens.solve(100_001, placed=[(0, 0)])
    with pytest.raises(RecurlabError, match="from 0 to 30, got 31"):
        queens.count(31, placed=iter([]))


def test_arrays_come_in_full_batches():
    assert [a.shape for a in queens.solution_arrays(8, batch=40)] == [(40, 8), (40, 8), (12, 8)]
    assert [a.shape for a in queens.solution_arrays(0)] == [(1, 0)]


@pytest.mark.parametrize("seed", [None, 0, 2**64 - 1])
def test_solve_works_at_every_size(seed):
    for n in [*range(200), 100_003]:
        solution = queens.solve(n, seed=seed)
        if n in (2, 3):
            assert solution is None
        else:
            assert len(solution) == n
            assert queens.is_solution(solution)


def test_a_seed_gives_the_same_solution_for_good():
    assert queens.solve(8, seed=1) == (4, 2, 0, 5, 7, 1, 3, 6)
    digest = hashlib.sha256(repr(queens.solve(5000, seed=7)).encode()).hexdigest()
    assert digest[:16] == "aad52e4f698e56e7"
    assert len({queens.solve(30, seed=seed) for seed in range(20)}) == 20


def test_the_judge_accepts_the_solutions_and_nothing_else():
    assert list(filter(queens.is_solution, permutations(range(6)))) == list(reference.solutions(6))
    assert queens.is_solution(np.array([1, 3, 0, 2], np.uint8))
    assert not queens.is_solution([2, 4, 1, 3])
    assert not queens.is_solution([1, -1, 0, 2])
    with pytest.raises(RecurlabError, match="whole number"):
        queens.is_solution([1.0, 3, 0, 2])


def test_the_trace_is_every_call_in_order():
    calls = list(queens.trace(4))
    assert calls[:3] == [((), (0, 1, 2, 3)), ((0,), (2, 3)), ((0, 2), ())]
    assert len(calls) == 17
    assert sum(1 for _ in queens.trace(8)) == 2057


@given(st.integers(1, 7).flatmap(lambda n: st.permutations(range(n))), st.integers(-1, 1))
def test_an_array_is_judged_as_a_list_is(columns, nudge):
    columns = [columns[0] + nudge, *columns[1:]]
    assert queens.is_solution(np.array(columns, np.int8)) is queens.is_solution(columns)


def test_is_solution_takes_what_solution_arrays_yields():
    [boards] = queens.solution_arrays(8)
    assert queens.is_solution(boards) is True
    assert all(map(queens.is_solution, boards))
    spoilt = boards.copy()
    spoilt[50, :2] = spoilt[50, 1], spoilt[50, 0]
    assert queens.is_solution(spoilt) is False


def test_solve_gives_up_by_default(monkeypatch):
    monkeypatch.setattr("recurlab.queens.completion._USUAL_SECONDS", 0.01)
    closed = np.random.default_rng(1).random((64, 64)) > 6.3 / 64
    np.fill_diagonal(closed, False)
    np.fill_diagonal(closed[::-1], False)
    with pytest.raises(RecurlabError, match="more seconds"):
        queens.solve(64, blocked=closed)
