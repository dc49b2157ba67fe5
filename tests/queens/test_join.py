"""The join, a unit at a time, against the backtracker and across instruction sets."""

import random
import sys

import pytest

from recurlab.queens import _join, known_count
from recurlab.queens.engine import join as engine
from recurlab.queens.engine.base import new_stop
from recurlab.queens.engine.join_parts import Unit

STOP = new_stop()


def counters(n):
    return [_join.Counter(n, isa, engine.room(n), STOP) for isa in _join.instruction_sets()]


def filled_units(n, how_many):
    chance = random.Random(n)
    while how_many:
        number = chance.randrange(_join.unit_total(n))
        if part := Unit(n, number).random_part(chance):
            how_many -= 1
            yield number, part


@pytest.mark.parametrize("n", range(14))
@pytest.mark.slow
def test_every_unit_agrees_with_the_backtracker(n):
    expected = [Unit(n, number).count(STOP) for number in range(_join.unit_total(n))]
    assert sum(expected) == known_count(n)
    for join in counters(n):
        assert [join.count(number, number + 1) for number in range(len(expected))] == expected


@pytest.mark.parametrize("n", range(14, 21))
@pytest.mark.slow
def test_sampled_units_agree_with_the_backtracker(n):
    for number, _ in filled_units(n, 2):
        found = {join.count(number, number + 1) for join in counters(n)}
        assert found == {Unit(n, number).count(STOP)}


@pytest.mark.parametrize("n", range(20, 29))
def test_sampled_parts_agree_with_the_backtracker(n):
    joins, total = counters(n), 0
    for number, part in filled_units(n, 20 if n < 24 else 4 if n < 26 else 1):
        expected = Unit(n, number).backtrack(part, STOP)
        assert {join.count_part(number, *part) for join in joins} == {expected}
        total += expected
    assert total > 0


@pytest.mark.parametrize("n", [21, 22, 23])
def test_instruction_sets_agree_on_large_units(n):
    for number, _ in filled_units(n, 2):
        assert len({join.count(number, number + 1) for join in counters(n)}) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_a_unit_too_large_for_memory_is_a_memory_error(spawn):
    code = (
        "import resource; from recurlab import queens;"
        "resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28));"
        "queens.count(28, backend='join', threads=1)"
    )
    assert "MemoryError: a unit of N = 28" in spawn("-c", code).communicate(timeout=60)[1]


def test_ranges_add_up_their_units_and_the_last_may_be_short():
    counter, total = counters(11)[0], _join.unit_total(11)
    expected = [counter.count(first, min(first + 11, total)) for first in range(22, total, 11)]
    assert total % 11
    assert counter.count_ranges(11, 22, total) == expected


@pytest.mark.parametrize(
    ("n", "room"), [(18, 200_000), (20, 300_000), (21, 400_000), (23, 4 * 10**6)]
)
def test_a_unit_counted_in_pieces_has_the_same_count(n, room):
    for number, _ in filled_units(n, 3):
        cramped = (_join.Counter(n, isa, room, STOP) for isa in _join.instruction_sets())
        found = {join.count(number, number + 1) for join in cramped}
        assert found == {counters(n)[-1].count(number, number + 1)}


def test_a_sample_measures_a_units_lists():
    [(number, _)], join = filled_units(22, 1), counters(22)[-1]
    assert join.measure(number, 5) == pytest.approx(join.measure(number, 1), rel=0.3)
    assert min(join.measure(number, 1)) > 1000
