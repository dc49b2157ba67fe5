"""The kernels and their host code give the CPU's counts, on every path."""

import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from recurlab.errors import LimitError
from recurlab.queens import _join
from recurlab.queens.engine.base import new_stop
from recurlab.queens.engine.gpu import device, listing, pairing
from recurlab.queens.engine.gpu.join import CardJoin
from recurlab.queens.engine.gpu.pairing import Tuning
from recurlab.queens.engine.gpu.shapes import TASK
from recurlab.queens.engine.join_parts import Unit

pytestmark = pytest.mark.slow

STOP = new_stop()
TIED = 1 << 31
TINY_TILES = Tuning(tile_aim=4, tile_most=10)


def on_card(n, card, key_bytes=2**24, tuning=TINY_TILES):
    return CardJoin(n, card, key_bytes, tuning, STOP)


def on_cpu(n):
    return _join.Counter(n, _join.instruction_sets()[-1], 10**8, STOP)


@pytest.fixture
def calls(monkeypatch):
    """How often the rare paths were taken."""
    seen = Counter()
    halved, sliced, one_pass = pairing._halved, listing.Lister.sliced, pairing._one_pass

    def count_halved(group):
        seen["group halved" if len(group) > 1 else "list halved"] += 1
        return halved(group)

    def count_sliced(lister, piece, most_keys):
        slices = sliced(lister, piece, most_keys)
        seen["sliced" if len(slices) > 1 else "listed again"] += 1
        return slices

    def count_pass(there, group, sums, tuning):
        seen.update(passes=1, sent_back=int(group["sent_back"].sum()))
        return one_pass(there, group, sums, tuning)

    monkeypatch.setattr(pairing, "_halved", count_halved)
    monkeypatch.setattr(listing.Lister, "sliced", count_sliced)
    monkeypatch.setattr(pairing, "_one_pass", count_pass)
    return seen


@pytest.mark.parametrize("n", range(16))
def test_each_unit_has_the_cpus_count(card, n):
    end = min(_join.unit_total(n), 130 if n < 10 else 16)
    assert on_card(n, card).count_ranges(1, 0, end) == on_cpu(n).count_ranges(1, 0, end)


@pytest.mark.parametrize(("n", "end"), [(17, 3), (18, 2), (19, 2), (21, 2)])
def test_larger_units_have_it_with_the_real_settings(card, n, end):
    expected = on_cpu(n).count(0, end)
    assert on_card(n, card, tuning=Tuning()).count(0, end) == expected > 0


def test_the_last_range_may_be_short(card):
    assert on_card(7, card).count_ranges(4, 5, 7) == on_cpu(7).count_ranges(4, 5, 7)


def test_a_unit_too_large_for_the_card_is_counted_in_pieces(card, calls):
    assert on_card(16, card, 12_000, Tuning(20, 50)).count(0, 4) == on_cpu(16).count(0, 4)
    assert calls["sliced"]


def test_a_card_with_no_room_for_one_sharing_says_so(card):
    with pytest.raises(LimitError, match="too little free memory for N = 16"):
        on_card(16, card, 300).count(0, 4)


@pytest.mark.parametrize("n", [14, 15])
def test_a_part_has_the_backtrackers_count(card, n):
    join, chance, found = on_card(n, card), random.Random(n), []
    for number in range(40):
        unit = Unit(n, number)
        if part := unit.random_part(chance):
            found.append(join.count_part(number, *part))
            assert found[-1] == unit.backtrack(part, STOP)
    assert any(found)


def test_a_measure_is_near_the_cpus(card):
    join = on_card(16, card)
    assert [join.measure(i, 1) for i in range(6)] == [on_cpu(16).measure(i, 1) for i in range(6)]
    assert sum(join.measure(0, 3)) == pytest.approx(sum(join.measure(0, 1)), rel=0.5)


def safe_orders(columns, placed=()):
    if not columns:
        yield placed
    for column in columns:
        if all(abs(column - other) != len(placed) - row for row, other in enumerate(placed)):
            yield from safe_orders(columns - {column}, (*placed, column))


@pytest.mark.parametrize("n", [23, 28])
def test_one_sharing_of_a_large_board_has_the_keys_of_the_definition(card, n):
    """N = 28 has the tallest strips: six near rows and eight far ones."""
    pieces, _ = listing.units(n, 5, 6)
    pieces["first_sharing"], pieces["sharing_step"], pieces["capacity"] = 77, 10**6, 10**6
    pieces["first_word"], pieces["last_word"], pieces["ties"] = 0, 2**15, -1
    pieces["centre_queen"] = 0
    with device.on(card):
        there = device.Device(card, 2**24, 2**20, STOP)
        [[top, _]] = listing.Lister(there, n).listed(pieces)
        keys = there.get(int(top["keys"]), np.dtype("u8"), int(top["size"]))

    columns = [column for column in range(n) if int(top["columns"]) >> column & 1]
    sharings = combinations(range(n - n // 2), n // 2 - 6 if n < 24 else 6)
    near = {columns[i] for i in sorted(sharings, key=lambda sharing: sharing[::-1])[77]}
    expected = [
        sum(1 << column - depth - 1 for depth, column in enumerate(half) if column > depth)
        + sum(
            1 << 32 + column + depth for depth, column in enumerate(half) if column + depth < n - 1
        )
        for strip in safe_orders(near)
        for half in safe_orders(set(columns) - near, strip)
    ]
    assert sorted(keys.tolist()) == sorted(expected) != []


def random_keys(chance, count, diagonals, density):
    places = np.array([*range(27), *range(32, 59)], "u8")[chance.permutation(54)[:diagonals]]
    held = (chance.random((count, diagonals)) < density).astype("u8")
    return (held << places).sum(axis=1) | (chance.random(count) < 0.1).astype("u8") * np.uint64(
        TIED
    )


@pytest.mark.parametrize(
    ("sizes", "tasks", "diagonals", "key_bytes", "tuning", "path"),
    [
        ((7000, 300), 1, 30, 2**22, Tuning(), "passes"),  # several slabs, tables and chunks
        ((60, 50), 2, 54, 2**22, Tuning(), "sent_back"),
        ((300, 400), 1, 40, 30_000, Tuning(10, 200), "list halved"),
        ((900, 900), 2, 30, 2**17, Tuning(10, 200), "group halved"),
    ],
)
def test_random_keys_make_the_pairs_of_the_definition(
    card, calls, monkeypatch, sizes, tasks, diagonals, key_bytes, tuning, path
):
    if path == "group halved":
        monkeypatch.setattr(pairing, "_BYTES_PER_KEY_READ", 1)
    lists = np.split(random_keys(np.random.default_rng(1), sum(sizes), diagonals, 0.2), sizes[:1])
    tops, bottoms = lists[0][:, None], lists[1]
    fit = (tops & bottoms & ~np.uint64(TIED)) == 0
    expected = int((fit * np.where((tops | bottoms) & np.uint64(TIED), 1, 2)).sum())

    with device.on(card):
        there, group = device.Device(card, key_bytes, 2**22, STOP), np.zeros(tasks, TASK)
        group["keys"], group["size"] = [there.put(keys) for keys in lists], sizes
        group["live"], group["unit"] = (2**27 - 1) * (1 + 2**32), range(tasks)
        sums = there.put(np.zeros(tasks, "u8"))
        pairing.count_pairs(there, group, sums, tuning)
        assert there.get(sums, np.dtype("u8"), tasks).tolist() == [expected] * tasks
    assert expected > 0
    assert calls[path]
