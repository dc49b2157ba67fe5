import copy
import hashlib
import os
import pickle
import random
import sys
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recurlab import mines
from recurlab.errors import LimitError, RecurlabError
from recurlab.mines import _planes, deep_recursion, planes, reference

WIDTHS = st.sampled_from([1, 2, 5, 30, 63, 64, 65, 127, 128, 129, 193])
DENSITIES = st.sampled_from([0, 0.005, 0.02, 0.05, 0.08, 0.12, 0.3, 0.9])
each_backend = pytest.mark.parametrize("backend", ["auto", "reference", "numba"])


def drawn(*rows):
    return mines.Board.from_array([[cell == "*" for cell in row] for row in rows])


def random_board(rows, columns, density, seed):
    board = mines.Board(rows, columns)
    board.add_mines(int(rows * columns * density), seed=seed)
    return board


def plain(board):
    return reference.Field(*board.mines.shape, set(map(tuple, np.argwhere(board.mines).tolist())))


@given(st.integers(1, 40), WIDTHS, DENSITIES, st.integers(0, 2**32))
@pytest.mark.slow
def test_the_backends_reveal_the_same_cells(rows, columns, density, seed):
    slow, fast, small = (random_board(rows, columns, density, seed) for _ in range(3))
    chance, flags = random.Random(seed), []
    for _ in range(6):
        wall = chance.randrange(columns)
        lifted, flags = flags[::2], [(row, wall) for row in range(rows) if chance.random() < 0.9]
        flags += [(chance.randrange(rows), chance.randrange(columns)) for _ in range(columns // 3)]
        for square in lifted + flags:
            assert (
                slow.toggle_flag(*square) == fast.toggle_flag(*square) == small.toggle_flag(*square)
            )
        click = chance.randrange(rows), chance.randrange(columns)
        expected = slow.uncover(*click, backend="reference")
        assert fast.uncover(*click, backend="numba") == expected
        with patch("recurlab.mines.board._quickest_flood", lambda _: _planes.uncover):
            assert small.uncover(*click) == expected
        assert np.array_equal(fast.visible, slow.visible)
        assert np.array_equal(small.visible, slow.visible)
        for square in click, (0, wall), (rows - 1, min(64, columns - 1)):
            assert planes.beside(slow._mines, *square) == slow.counts[square]


@pytest.mark.parametrize("density", [0.01, 0.08, 0.1])
@pytest.mark.slow
def test_the_backends_agree_on_a_region_that_takes_many_sweeps(density):
    slow, fast = (random_board(120, 700, density, seed=5) for _ in range(2))
    blanks = np.argwhere((slow.counts == 0) & ~slow.mines)
    for click in blanks[:: len(blanks) // 5]:
        assert fast.uncover(*click, backend="numba") == slow.uncover(*click, backend="reference")
    assert np.array_equal(fast.visible, slow.visible)


@each_backend
def test_the_rule(backend):
    board = drawn("....*", ".....", ".....")
    assert board.uncover(1, 3, backend=backend) == 1
    assert board.uncover(1, 3, backend=backend) == 0
    assert board.uncover(0, 4, backend=backend) == 1
    for row in range(3):
        board.toggle_flag(row, 1)
    assert board.uncover(0, 1, backend=backend) == 0
    assert board.uncover(0, 0, backend=backend) == 3
    assert str(board) == ".F##*\n.F#1#\n.F###"


@each_backend
def test_the_flood_stops_at_cells_that_were_visible(backend):
    board = mines.Board(1, 5)
    for column in (1, 3):
        board.toggle_flag(0, column)
    board.uncover(0, 2, backend=backend)
    for column in (1, 3):
        board.toggle_flag(0, column)
    assert board.uncover(0, 0, backend=backend) == 2


def test_cells_come_in_the_order_of_the_recursion():
    assert mines.Board(2, 3).uncover_in_order(1, 1) == [
        (1, 1), (0, 0), (0, 1), (0, 2), (1, 2), (1, 0),
    ]  # fmt: skip


@pytest.mark.slow
def test_the_reference_recurses_through_a_large_board():
    limit = sys.getrecursionlimit()
    assert mines.Board(300, 300).uncover(0, 0, backend="reference") == 90_000
    assert sys.getrecursionlimit() == limit


def test_the_reference_refuses_a_region_past_its_limit(monkeypatch):
    monkeypatch.setattr(deep_recursion, "MAX_CELLS", 2000)
    board, limit = mines.Board(50, 50), sys.getrecursionlimit()
    with pytest.raises(LimitError, match="over 2,000 cells"):
        board.uncover(0, 0, backend="reference")
    assert not board.visible.any()
    assert sys.getrecursionlimit() == limit


def test_a_small_board_never_loads_numba(spawn):
    code = "import sys; from recurlab import mines; mines.Board(16, 30).uncover(0, 0)"
    assert spawn("-c", f"{code}; print('numba' in sys.modules)").communicate()[0] == "False\n"


def doubling_cached_in(folder, monkeypatch):
    """The decorator of the real kernel, on one that compiles at once."""
    from recurlab.mines import flood

    monkeypatch.setattr("numba.config.CACHE_DIR", str(folder))
    monkeypatch.setattr("numba.config.CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")

    def double(covered, blank, seeds, stack, row, column):
        return 2 * row

    compiled, plane = flood._cached(double), np.zeros((1, 1), np.uint64)
    assert compiled(plane, plane, plane, np.zeros(1, np.uint32), 21, 0) == 42
    return compiled.stats.cache_hits.total()


@pytest.mark.parametrize("kept", [0, 20, -20])
@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_a_damaged_numba_cache_costs_one_compile(tmp_path, monkeypatch, files, kept):
    assert doubling_cached_in(tmp_path, monkeypatch) == 0
    [file] = tmp_path.rglob(files)
    file.write_bytes(file.read_bytes()[:kept])
    assert [doubling_cached_in(tmp_path, monkeypatch) for _ in range(2)] == [0, 1]


def test_numba_works_with_a_cache_that_cannot_be_written(tmp_path, monkeypatch):
    doubling_cached_in(tmp_path, monkeypatch)
    [index] = tmp_path.rglob("*.nbi")
    index.unlink()
    index.mkdir()
    assert doubling_cached_in(tmp_path, monkeypatch) == 0
    (tmp_path / "file").touch()
    assert doubling_cached_in(tmp_path / "file" / "folder", monkeypatch) == 0


@given(st.integers(1, 12), WIDTHS, DENSITIES, st.integers(0, 2**32))
def test_counts_and_three_bv_match_the_reference(rows, columns, density, seed):
    board = random_board(rows, columns, density, seed)
    field = plain(board)
    expected = [reference.mines_beside(field, square) for square in np.ndindex(rows, columns)]
    assert board.counts.ravel().tolist() == expected
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + rows * columns)
    try:
        assert board.three_bv() == reference.three_bv(field)
    finally:
        sys.setrecursionlimit(limit)


@pytest.mark.parametrize("n", [2, 3])
def test_every_layout_is_equally_likely(n):
    seen = Counter()
    for seed in range(3000):
        board = drawn("*...", "...*")
        board.add_mines(n, seed=seed, avoid=[(0, 2), (0, 2), (0, 0)])
        seen[board.mines.tobytes()] += 1
        assert board.mine_count == 2 + n
        assert not board.mines[0, 2]
    assert len(seen) == 10
    assert sum((count - 300) ** 2 / 300 for count in seen.values()) < 27.9  # chi-squared, 99.9%


def test_a_seed_gives_the_same_board_for_good():
    boards = [random_board(16, 70, density, seed=2026) for density in (0.2, 0.8)]
    boards.append(mines.no_guess(16, 30, 99, start=(8, 15), seed=2026))
    digest = hashlib.sha256(b"".join(board.mines.tobytes() for board in boards)).hexdigest()
    assert digest[:16] == "182e3f52384fb73b"


def test_boards_without_a_seed_differ():
    assert len({random_board(16, 30, 0.2, None).mines.tobytes() for _ in range(5)}) == 5


def test_too_many_mines_change_nothing():
    board = drawn("*.", "..")
    with pytest.raises(RecurlabError, match="3 mines do not fit: 2 cells are free"):
        board.add_mines(3, avoid=[(1, 1)])
    assert board.mine_count == 1
    board.add_mines(3)
    assert board.mines.all()


def test_the_arrays_are_read_only_and_current():
    board = drawn("*..", "...")
    assert board.view().tolist() == [[-1] * 3] * 2
    for array in (board.mines, board.counts, board.visible, board.flagged):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 1
    board.toggle_flag(1, 0)
    assert board.flagged.sum() == 1
    board.reveal_all()
    assert board.visible.all()
    assert not board.flagged.any()
    assert not board.toggle_flag(1, 0)
    assert board.view().tolist() == [[-1, 1, 0], [1, 1, 0]]


@each_backend
@pytest.mark.parametrize("clone", [copy.copy, lambda board: pickle.loads(pickle.dumps(board))])
def test_a_copy_plays_on_its_own(clone, backend):
    board = mines.Board(3, 70)
    assert clone(board).uncover(0, 0, backend=backend) == 210
    assert not board.visible.any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mines.Board(0, 5), "rows must be from 1 to 16,384, got 0"),
        (lambda: mines.Board(5, 16385), "columns must be from 1 to 16,384"),
        (lambda: mines.Board(3, 4).uncover(-1, 0), r"\(-1, 0\) is off the 3×4 board"),
        (lambda: mines.Board(3, 4).toggle_flag(0, 4), r"\(0, 4\) is off"),
        (lambda: mines.Board(3, 4).add_mines(1, avoid=[(3, 0)]), r"\(3, 0\) is off"),
        (lambda: mines.Board(3, 4).uncover(0, 0, backend="c"), "auto, reference, numba"),
        (lambda: mines.Board.from_array([[0, 2]]), r"got 2 at \(0, 1\)"),
        (lambda: mines.Board.from_array([[0], [0, 1]]), "the same length"),
        (lambda: mines.Board.from_array(["*."]), "rows and columns of numbers"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RecurlabError, match=message):
        call()


def test_many_flags_at_a_time():
    board = drawn("*..", "...")
    board.uncover(0, 1)
    assert board.set_flags([(0, 0), (0, 1), (0, 0), (1, 2)]) == 2
    assert board.set_flags(np.ones((2, 3), bool)) == 3
    assert board.set_flags(~board.mines, False) == 4
    assert str(board) == "F1#\n###"
    game = mines.Game(4, 4, 3)
    assert (game.set_flags(np.eye(4, dtype=bool)), game.mines_left) == (4, -1)
    with pytest.raises(RecurlabError, match="must be 2×3"):
        board.set_flags(np.ones((3, 2), bool))


def test_a_click_on_a_number_never_loads_numba(spawn):
    code = (
        "import sys; from recurlab import mines; board = mines.Board(2000, 2000);"
        "board.add_mines(2000**2 - 1); print(board.uncover(5, 5), 'numba' in sys.modules)"
    )
    assert spawn("-c", code).communicate()[0] == "1 False\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")
@pytest.mark.slow
def test_a_child_forked_during_the_recursion_can_recurse(spawn):
    code = """if True:
        import os, sys, threading; from recurlab import mines
        limit = sys.getrecursionlimit()
        threading.Thread(target=mines.Board(250, 250).uncover_in_order, args=(0, 0)).start()
        while sys.getrecursionlimit() == limit: pass
        if not os.fork():
            import signal; signal.alarm(20)
            cells = mines.Board(3, 3).uncover_in_order(0, 0)
            print(len(cells), sys.getrecursionlimit() == limit, flush=True)
            os._exit(0)
    """
    assert spawn("-c", code).communicate(timeout=60)[0] == "9 True\n"


@pytest.mark.slow
def test_uncover_works_when_numba_may_not_compile(spawn, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    code = (
        "from recurlab.mines import Board;"
        "print(Board(1025, 1025).uncover(0, 0), Board(70, 70).uncover(0, 0, backend='numba'))"
    )
    assert spawn("-W", "error", "-c", code).communicate()[0] == f"{1025**2} {70**2}\n"
