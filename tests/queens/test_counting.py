from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from recurlab import queens
from recurlab.errors import CheckError, RecurlabError
from recurlab.queens import _join, _symmetric


@pytest.mark.parametrize("n", range(10))
def test_the_reference_agrees_with_oeis(n):
    assert queens.count(n, backend="reference") == queens.known_count(n)


@pytest.mark.parametrize("n", range(15))
@pytest.mark.parametrize("backend", ["auto", "bitboard"])
def test_native_counts_agree_with_oeis(backend, n):
    count = queens.count(n, backend=backend)
    assert (type(count), count) == (int, queens.known_count(n))


@pytest.mark.parametrize("isa", _join.instruction_sets())
@pytest.mark.parametrize("backend", ["join", "colours"])
def test_each_instruction_set_agrees_with_oeis(backend, isa, monkeypatch):
    monkeypatch.setenv("RECURLAB_ISA", isa)
    for n in range(18):
        assert queens.count(n, backend=backend) == queens.known_count(n)


def test_an_instruction_set_that_the_cpu_lacks_is_refused(monkeypatch):
    monkeypatch.setenv("RECURLAB_ISA", "mmx")
    with pytest.raises(RecurlabError, match=r"RECURLAB_ISA must be one of portable.*'mmx'"):
        queens.count(8, backend="join")


@pytest.mark.parametrize("threads", [1, 3, 7, 100])
@pytest.mark.parametrize(("backend", "n"), [("bitboard", 13), ("join", 15), ("colours", 16)])
def test_threads_need_not_divide_the_work(backend, n, threads):
    assert queens.count(n, backend=backend, threads=threads) == queens.known_count(n)


def test_counts_can_run_side_by_side():
    sizes = [14, 15, 16, 13] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(queens.count, sizes)) == list(map(queens.known_count, sizes))


@pytest.mark.parametrize(
    ("backend", "n"), [("reference", 6), ("bitboard", 13), ("join", 16), ("colours", 16)]
)
def test_progress_rises_to_the_total(backend, n):
    reports = []
    queens.count(n, backend=backend, progress=lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1] > 0


def test_an_error_in_progress_stops_the_count():
    with pytest.raises(ZeroDivisionError):
        queens.count(26, progress=lambda done, total: 1 / 0)


@pytest.mark.parametrize(
    "call",
    [
        "count(28)",
        "count(25, backend='bitboard', threads=1)",
        "count(26, placed=[(3, 3)])",
        "count(24, blocked=[(3, 3)], backend='join')",
        "count(50, placed=[(0, 0)])",
        "solutions(64).__next__()",
        "counts.unique_among(28, 0)",
    ],
)
@pytest.mark.slow
def test_ctrl_c_stops_a_long_search(call, spawn, ctrl_c, until_busy):
    process = spawn(
        "-uc", f"import numpy; from recurlab import queens; print('ready'); queens.{call}"
    )
    process.stdout.readline()
    until_busy(process)
    ctrl_c(process)
    assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]


@pytest.mark.parametrize("n", [-1, 31, 10**5000, 2.5, 8.0, True, np.True_, "8", None], ids=type)
def test_a_bad_n_is_named(n):
    with pytest.raises(RecurlabError, match=r"^n must be (from 0 to 30|a whole number), got"):
        queens.count(n)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"backend": "fast"}, "backend must be one of auto, reference"),
        ({"threads": 0}, "threads must be from 1"),
        ({"progress": True}, "progress must be a function"),
        ({"placed": [(8, 0)]}, r"square \(8, 0\) is off the 8×8 board"),
        ({"blocked": [(0, -1)]}, r"square \(0, -1\) is off"),
        ({"placed": (1, 2)}, r"1 is not a \(row, column\) pair"),
        ({"checkpoint": "q.db", "backend": "reference"}, "counts in one piece"),
        ({"executor": 4}, "executor must be"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(RecurlabError, match=message):
        queens.count(8, **options)


def test_numpy_integers_work():
    assert queens.count(np.int8(8), threads=np.uint64(2), placed=np.array([[0, 0]])) == 4


@pytest.mark.parametrize("n", range(17))
def test_unique_counts_agree_with_oeis(n):
    assert queens.count_unique(n) == queens.known_count(n, unique=True)


@pytest.mark.parametrize("n", range(1, 14))
def test_symmetric_counts_agree_with_a_filter(n):
    turned = [s for s in queens.solutions(n) if s == tuple(n - 1 - c for c in reversed(s))]
    assert _symmetric.count(n, 2) == len(turned)
    assert _symmetric.count(n, 4) == sum(
        all(s[column] == n - 1 - row for row, column in enumerate(s)) for s in turned
    )


def test_known_count_ends_where_the_published_counts_do():
    assert queens.known_count(27) == 234_907_967_154_122_528
    assert queens.known_count(28) == 2_564_269_152_506_723_832
    assert queens.known_count(29) == 28_898_919_943_828_158_328
    assert queens.known_count(30) is None


def test_a_count_that_disagrees_with_the_published_one_is_an_error(monkeypatch):
    monkeypatch.setattr("recurlab.queens.counts.count_whole", lambda *given: 91)
    with pytest.raises(CheckError, match="counted as 91, but OEIS has 92"):
        queens.count(8)
    with pytest.raises(CheckError, match=r"as 91, but pnqueens's count has 28,898,.* either may"):
        queens.count(29)


@pytest.mark.parametrize("line", [[(k, 3) for k in range(28)], [(3, k) for k in range(28)]])
def test_a_line_that_no_queen_can_take_leaves_nothing_to_count(line):
    assert queens.count(28, blocked=line) == 0
    row, column = line[0]
    assert queens.count(28, blocked=line[1:], placed=[(row + 1, column + 1)]) == 0
