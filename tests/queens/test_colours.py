"""The colour split, a unit at a time, against plain Python and across instruction sets."""

import random
import runpy
import time
from functools import cache, partial
from pathlib import Path

import pytest

from recurlab import queens
from recurlab.queens import _colours
from recurlab.queens.engine import colours, instructions
from recurlab.queens.engine.base import new_stop
from recurlab.queens.engine.colour_parts import Unit
from recurlab.queens.engine.engines import ENGINES
from recurlab.queens.engine.workers import team_of
from recurlab.queens.puzzle import Puzzle

ENGINE, STOP = ENGINES["colours"], new_stop()
PLAIN = runpy.run_path(Path(__file__).parents[2] / "examples" / "tutorial" / "step10_colours.py")


def counters(puzzle):
    return [ENGINE.workers(puzzle, 1, isa)[0].start(STOP) for isa in instructions.AVAILABLE]


def in_plain_python(n, number):
    ways, unit, total = cache(partial(PLAIN["ways"], n)), Unit(Puzzle(n), number), 0
    for rows, columns, weight in unit.states(unit.whole):
        used = sum(1 << column for column in columns)
        if white := ways(0, rows)[used]:
            others = tuple(row for row in range(n) if row not in rows)
            total += weight * white * ways(1, others)[used ^ (1 << n) - 1]
    return total


@pytest.mark.parametrize("n", range(15))
def test_units_agree_with_the_plain_python_version(n):
    numbers = range(ENGINE.unit_total(Puzzle(n)))
    for number in numbers if n < 13 else random.Random(n).sample(numbers, 15 - n):
        found = {counter.count(number, number + 1) for counter in counters(Puzzle(n))}
        assert found == {in_plain_python(n, number)}


@pytest.mark.parametrize("n", range(15, 31))
def test_random_states_agree_with_plain_recursion(n):
    chance, every, seen = random.Random(n), counters(Puzzle(n)), 0
    while seen < (10 if n < 24 else 2):
        number = chance.randrange(every[0].units)
        unit = Unit(Puzzle(n), number)
        part = unit.random_part(chance)
        expected = unit.backtrack(part, STOP)
        assert {counter.count_part(number, part) for counter in every} == {expected}
        seen += expected > 0


@pytest.mark.parametrize("seed", range(12))
def test_a_puzzles_units_agree_with_plain_recursion(seed):
    chance = random.Random(seed)
    n = chance.randrange(8, 31)
    given = list(enumerate(queens.solve(n, seed=seed)))
    placed = frozenset(chance.sample(given, n - chance.randrange(5, 9)))
    puzzle = Puzzle(n, placed, frozenset({(chance.randrange(n), chance.randrange(n))} - {*given}))
    numbers = range(ENGINE.unit_total(puzzle))
    expected = [ENGINE.backtrack(puzzle, number, STOP) for number in numbers]
    assert sum(expected) == queens.count(n, placed=placed, blocked=puzzle.blocked) > 0
    for counter in counters(puzzle):
        assert [counter.count(number, number + 1) for number in numbers] == expected


@pytest.mark.parametrize("seed", range(8))
def test_a_puzzle_with_most_of_its_open_lines_in_one_family_fits_its_room(seed):
    """Its quarters are far wider than those of an empty board with as many rows."""
    n = 30 - seed
    given = list(enumerate(queens.solve(n, seed=seed)))
    placed = sorted(given, key=lambda queen: queen[seed % 2] % 2 == seed // 2 % 2)[:-14]
    expected = queens.count(n, placed=placed, backend="bitboard")
    assert queens.count(n, placed=placed, backend="colours") == expected > 0


@pytest.mark.parametrize(("n", "room"), [(17, 1_500_000), (20, 3 * 10**6), (23, 12 * 10**6)])
def test_a_unit_counted_in_pieces_has_the_same_count(n, room):
    whole = counters(Puzzle(n))[-1]
    total = 0
    for number in random.Random(n).sample(range(whole.units), 2):
        part = Unit(Puzzle(n), number).whole
        part[1] = part[1][:2]
        expected = whole.count_part(number, part)
        for isa in range(len(instructions.AVAILABLE)):
            size = room + 10**6 * min(isa, 2)  # wider vectors have larger tables
            assert _colours.Counter(n, isa, size, STOP).count_part(number, part) == expected
        total += expected
    assert total > 0


def test_too_little_room_is_a_memory_error():
    with pytest.raises(MemoryError, match="a unit of N = 24"):
        _colours.Counter(24, 0, 10**6, STOP).count(0, 1)


def test_the_numbers_of_units_are_those_that_checkpoints_hold():
    totals = [ENGINE.unit_total(Puzzle(n)) for n in (12, 17, 20, 24, 26, 28, 29, 30)]
    assert totals == [2, 23, 112, 5413, 82042, 1256816, 4866850, 9682600]
    assert colours.room(29) < 0.9e9
    assert colours.room(30) < 1.9e9


@pytest.mark.slow
def test_a_unit_of_the_largest_board_stops_at_once():
    """The time is the thread's own, which a busy machine does not swell."""

    def spent():
        with pytest.raises(InterruptedError):
            team.mine()[1].count(1, 2)
        return time.thread_time()

    with team_of(ENGINE.workers(Puzzle(30), 1)) as team:
        counting = team.pool.submit(spent)
        time.sleep(0.5)
    assert counting.result() < 1.5
