"""The kernels and their host code give the CPU's counts, on every path."""

import random

import pytest

from recurlab.errors import LimitError
from recurlab.queens import _colours
from recurlab.queens.engine.base import new_stop
from recurlab.queens.engine.colour_parts import Unit
from recurlab.queens.engine.gpu import cards, device, lists, meeting, shapes, tuning
from recurlab.queens.engine.gpu.counter import CardCounter
from recurlab.queens.engine.gpu.tuning import Tuning
from recurlab.queens.puzzle import Puzzle
from tests.gpu.fake_cupy import NARROW, Emulator

pytestmark = pytest.mark.slow

STOP = new_stop()


def on_card(n, card, room=2**26):
    return CardCounter(n, card, room, STOP)


def on_cpu(n):
    return _colours.Counter(n, 0, 10**8, STOP)


def random_part(chance, n, sizes):
    """Some unit, and a part of it that has solutions."""
    counter = on_cpu(n)
    while True:
        number = chance.randrange(counter.units)
        spans = zip(Unit(Puzzle(n), number).whole, sizes, strict=True)
        firsts = [chance.choice(span[: max(1, len(span) - size)]) for span, size in spans]
        part = [range(first, first + size) for first, size in zip(firsts, sizes, strict=True)]
        if expected := counter.count_part(number, part):
            return number, part, expected


@pytest.mark.parametrize("n", range(14))
def test_each_unit_has_the_cpus_count(card, n):
    ours, theirs = on_card(n, card), on_cpu(n)
    for number in range(theirs.units):
        assert ours.count(number, number + 1) == theirs.count(number, number + 1)


@pytest.mark.parametrize("n", [16, 19, 22, 25])
def test_a_part_of_a_larger_board_has_it(card, n):
    number, part, expected = random_part(random.Random(n), n, [2, 2, 5, 9] if n < 20 else [1] * 4)
    assert on_card(n, card).count_part(number, part) == expected


@pytest.mark.parametrize("seed", range(8))
def test_no_tuning_changes_a_count(card, monkeypatch, seed):
    chance = random.Random(seed)

    def at_random(colour, kernel):
        depth = chance.randint(0, min(3, colour.lanes.queens))
        slab_cells, tasks = chance.choice([3, 8, 1024]), chance.choice([1, 8])
        return Tuning(kernel, depth, slab_cells, tasks)

    heavy = ["price_tallies", "price_each"][seed % 2]
    monkeypatch.setattr(tuning, "for_light", lambda colour: at_random(colour, "tally"))
    monkeypatch.setattr(tuning, "for_heavy", lambda colour, _: at_random(colour, heavy))
    monkeypatch.setattr(meeting, "_MOST_TICKS", chance.choice([3, 10**9]))
    n = chance.randint(13, 16)
    number, part, expected = random_part(chance, n, [3, 2, 40, 14])
    assert on_card(n, card).count_part(number, part) == expected


def test_a_cell_too_long_for_a_byte_is_settled_in_turns(card, monkeypatch):
    """With 14 queens of 28, a head of one queen leaves over 248 placements in a cell."""
    monkeypatch.setattr(tuning, "for_light", lambda colour: Tuning("tally", 1))
    monkeypatch.setattr(tuning, "for_heavy", lambda *_: Tuning("price_tallies", 1))
    number = next(k for k in range(99) if len(Unit(Puzzle(28), k).whole[2]) > 3003)
    part = [range(1), Unit(Puzzle(28), number).whole[1][:1], range(900, 902), range(700, 702)]
    assert on_card(28, card).count_part(number, part) == on_cpu(28).count_part(number, part) > 0


def test_lists_too_long_for_the_card_are_taken_in_pieces(card, monkeypatch):
    halved, halves = set(), lists.Groups.halves

    def watched(groups):
        halved.add(groups.kernel)
        return halves(groups)

    monkeypatch.setattr(lists.Groups, "halves", watched)
    monkeypatch.setattr(tuning, "for_heavy", lambda *_: Tuning("price_each", 1))
    number, part, expected = random_part(random.Random(1), 18, [2, 2, 30, 30])
    assert on_card(18, card, room=40_000).count_part(number, part) == expected
    assert halved == {"list_lanes", "list_stream"}


def test_a_card_with_no_room_for_the_matrix_says_so(card):
    with pytest.raises(LimitError, match="too little free memory"):
        on_card(16, card, room=300).count(0, 1)


def test_narrow_sheaves_and_full_briefs_give_the_same_counts(cupy, tmp_path, monkeypatch):
    monkeypatch.setattr(shapes, "FULL_BRIEF", 5)
    narrow = Emulator(tmp_path, device.source(), slices=4)
    with narrow.process:
        for part in "process", "lock", "to_release", "options":
            monkeypatch.setattr(cupy.emulator, part, getattr(narrow, part))
        cupy.cards[0].shared = NARROW
        [card] = cards.survey().usable
        assert on_card(13, card).count(0, on_cpu(13).units) == 73712
