"""The GPU through the public doors: counts, long counts, the command and the benchmark."""

import json
import pickle
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import get_ident
from types import SimpleNamespace

import pytest

from recurlab import queens
from recurlab.bench.options import Options
from recurlab.bench.problems.queens import problems
from recurlab.errors import CheckError, RecurlabError, RecurlabWarning
from recurlab.queens import longrun
from recurlab.queens.engine.base import new_stop
from recurlab.queens.engine.engines import ENGINES
from recurlab.queens.engine.gpu import device, startup
from recurlab.queens.engine.gpu.counter import CardCounter
from recurlab.queens.puzzle import Puzzle
from tests.gpu.fake_cupy import CudaError, Emulator, FakeCard

pytestmark = pytest.mark.slow

REAL_TRIALS = startup.TRIALS


@pytest.mark.parametrize("n", [0, 1, 5, 8, 11])
def test_a_whole_count_is_the_references(card, n):
    steps = []
    found = queens.count(n, backend="gpu", progress=lambda *step: steps.append(step))
    assert found == queens.count(n, backend="reference" if n < 9 else "bitboard")
    assert steps[-1] == (ENGINES["colours"].unit_total(Puzzle(n)),) * 2


def test_the_list_of_engines_is_the_public_type():
    assert ["auto", *ENGINES] == list(queens.Backend.__args__)


def test_auto_leaves_the_card_alone(cupy):
    assert queens.count(14) == 365596
    assert not cupy.launched


def test_the_check_before_a_count_passes_and_uses_every_kernel(cupy, monkeypatch):
    monkeypatch.setattr(startup, "TRIALS", REAL_TRIALS)
    assert queens.count(4, backend="gpu") == 2
    assert set(cupy.launched) == set(device.KERNELS)


def test_a_card_that_miscounts_is_refused_before_a_checkpoint_is_made(cupy, monkeypatch, tmp_path):
    monkeypatch.setattr(startup, "TRIALS", REAL_TRIALS)
    source = device.source().replace("+ 2 * ones_by_byte", "+ 3 * ones_by_byte")
    faulty = Emulator(tmp_path, source, slices=8)
    with faulty.process:
        for part in "process", "lock", "to_release":
            monkeypatch.setattr(cupy.emulator, part, getattr(faulty, part))
        with pytest.raises(CheckError, match=r"card 0 \(Emulated\) counts .* but the CPU counts"):
            queens.count(8, backend="gpu", checkpoint=tmp_path / "q.db")
    assert not (tmp_path / "q.db").exists()


def test_every_usable_card_works_and_the_others_are_named(cupy):
    cupy.cards = [FakeCard("Old", (7, 5)), FakeCard(), FakeCard("Full", free=10**7), FakeCard()]
    with pytest.warns(RecurlabWarning) as warned:
        ENGINES["gpu"].workers(Puzzle(8), None)
    assert [str(each.message) for each in warned] == [
        "card 0 (Old) has compute capability 7.5, and the kernels need 8.0 or later. "
        "It is left out.",
        "card 2 (Full) has only 10 MB free. It is left out.",
    ]
    before = [card.launches for card in cupy.cards]
    with pytest.warns(RecurlabWarning):
        assert queens.count(13, backend="gpu") == 73712
    worked = [card.launches > was for card, was in zip(cupy.cards, before, strict=True)]
    assert worked == [False, True, False, True]
    assert [card.free for card in cupy.cards] == [2**28, 2**28, 10**7, 2**28]


def test_a_busy_first_card_does_not_disable_the_others(cupy):
    cupy.cards = [FakeCard("Busy", is_busy=True), FakeCard()]
    with pytest.warns(RecurlabWarning, match=r"card 0 \(Busy\) failed"):
        assert queens.count(8, backend="gpu") == 92


def test_the_callers_own_card_is_given_back(cupy):
    cupy.cards = [FakeCard(), FakeCard()]
    ENGINES["gpu"].workers(Puzzle(8), None)
    assert cupy.cuda.runtime.getDevice() == 0


def test_the_kernels_load_in_any_locale():
    assert device.source().isascii()


def test_a_cupy_that_cannot_make_its_folder_breaks_no_other_command(cli, monkeypatch, tmp_path):
    (tmp_path / "cupy.py").write_text("raise PermissionError(13, 'Permission denied', '/.cupy')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "cupy", raising=False)
    assert json.loads(cli("info", "--json").stdout)["engines"]["gpu"]["can_run"] is False
    assert "set CUPY_CACHE_DIR" in cli("queens", "count", 8, "--backend", "gpu", status=2).stderr


@pytest.mark.parametrize("free", [2 * 10**8, 8 * 10**9, 80 * 10**9])
def test_the_workers_keep_within_the_free_memory_at_every_n(cupy, free):
    cupy.cards[0].free = free
    for n in range(ENGINES["gpu"].max_n + 1):
        workers = ENGINES["gpu"].workers(Puzzle(n), None)
        assert sum(worker.most_bytes for worker in workers) <= 0.82 * free
        assert sum(worker.share for worker in workers) == pytest.approx(1)


def raiser(error):
    def fail(*arguments):
        raise error

    return fail


@pytest.mark.parametrize(
    ("part", "call", "does", "said"),
    [
        ("nvrtc", "getVersion", raiser(RuntimeError("no nvrtc")), "cannot load CUDA .no nvrtc"),
        ("runtime", "driverGetVersion", lambda: 0, "found no driver"),
        ("runtime", "getDeviceCount", raiser(CudaError(35)), "update the driver.*cuda12x"),
        ("runtime", "getDeviceCount", raiser(CudaError(100)), "shows no card"),
        ("runtime", "memGetInfo", raiser(CudaError(46)), "card 0 .* failed: cudaError 46"),
    ],
)
def test_what_is_missing_is_named(cupy, part, call, does, said):
    setattr(getattr(cupy.cuda, part), call, does)
    with pytest.raises(RecurlabError, match=said):
        queens.count(8, backend="gpu")


def test_with_no_cupy_the_command_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    for words in "count 8", "count 8 --checkpoint q.db", "forecast 20":
        said = cli("queens", *words.split(), "--backend", "gpu", status=2).stderr
        assert 'needs CuPy: in the recurlab folder, pip install ".[gpu]"' in said
    assert json.loads(cli("info", "--json").stdout)["engines"]["gpu"]["can_run"] is False
    assert "gpu" not in next(problems(Options())).solvers


def test_what_it_cannot_do_is_refused(cupy, tmp_path):
    longrun.count_shard(10, checkpoint=tmp_path / "q.db", backend="join")
    with pytest.raises(RecurlabError, match="no placed or blocked"):
        queens.count(8, backend="gpu", blocked=[(0, 0)])
    with pytest.raises(RecurlabError, match="give none with a GPU"):
        longrun.count_shard(8, backend="gpu", isa="portable")
    with pytest.raises(RecurlabError, match=r"other units: give --backend join"):
        longrun.count_shard(10, checkpoint=tmp_path / "q.db", backend="gpu")


def interrupt_after(ranges):
    def progress(done, total):
        if done >= ranges:
            raise KeyboardInterrupt

    return progress


def test_ctrl_c_stops_the_card(cupy):
    stop = new_stop()
    counter = ENGINES["gpu"].workers(Puzzle(19), None)[0].start(stop)
    stop[0] = 1
    with pytest.raises(InterruptedError):
        counter.count(0, 50)  # that would take hours


@pytest.mark.parametrize("order", [("gpu", "colours"), ("colours", "gpu")])
def test_either_engine_carries_on_from_the_other(card, tmp_path, order):
    path, options = tmp_path / "q.db", {"threads": 1, "progress": interrupt_after(1)}
    with pytest.raises(KeyboardInterrupt):
        longrun.count_shard(13, backend=order[0], checkpoint=path, **options)
    begun = longrun.status(path)
    assert min(begun.done, begun.left) > 0
    assert (begun.gpu_hours_left is None) == (order[0] == "colours") == bool(begun.core_hours_spent)
    total = queens.count(13, backend=order[1], checkpoint=path)
    assert total == longrun.merge(path).total == 73712

    found = pickle.loads(pickle.dumps(longrun.status(path)))
    left, core_hours, counted_by = found.left, found.core_hours_spent, found.counted_by
    assert (left, len(counted_by)) == (0, 2)
    assert min(core_hours, found.gpu_hours_spent) > 0
    assert (core_hours == begun.core_hours_spent) == (order[0] == "colours")


def test_an_audit_recounts_on_the_cpu_unless_told(cupy, cli):
    said = cli("queens", "count", 9, "--backend", "gpu", "--checkpoint", "q.db").stdout
    assert "352 solutions" in said
    assert "(gpu)" in said
    cupy.launched.clear()
    assert longrun.audit("q.db").checked_solutions == 352
    assert not cupy.launched
    found = json.loads(cli("queens", "audit", "q.db", "--backend", "gpu", "--json").stdout)
    assert (found["isa"], found["checked_solutions"], found["wrong"]) == ("gpu Emulated", 352, [])
    found = json.loads(cli("queens", "status", "q.db", "--json").stdout)
    assert found["core_hours_spent"] == 0 < found["gpu_hours_spent"]


def test_an_executors_task_uses_its_own_cards(cupy):
    cupy.cards.append(FakeCard())
    with ThreadPoolExecutor(2) as pool:
        assert queens.count(8, backend="gpu", executor=pool, threads=2) == 92
    assert all(card.launches for card in cupy.cards)


def test_a_forecast_is_in_gpu_hours(cupy, cli, monkeypatch):
    """On a pretend clock, on which a unit takes 3.6 ms of a worker with a third of a card."""
    cupy.cards[0].free = 10**11
    ENGINES["gpu"].workers(Puzzle(0), None)
    monkeypatch.setattr(startup, "_LEAST_ROOM", 2**20)
    monkeypatch.setattr(CardCounter, "work", lambda *given: 10)
    clocks = Counter()  # one for each thread
    monkeypatch.setattr(startup, "time", SimpleNamespace(perf_counter=lambda: clocks[get_ident()]))

    def count(counter, first, end):
        clocks[get_ident()] += 0.0036 * (end - first)

    monkeypatch.setattr(CardCounter, "count", count)
    found = longrun.forecast(20, backend="gpu")
    assert (found.core_hours, found.isa) == (0, "gpu Emulated")
    assert found.gpu_hours == pytest.approx(ENGINES["gpu"].unit_total(Puzzle(20)) * 1e-6 / 3)
    assert found.low < found.gpu_hours < found.high
    assert "of one GPU" in cli("queens", "forecast", 20, "--backend", "gpu").stdout


def test_the_benchmark_and_info_have_a_line_for_it(cupy, cli):
    about = "the colour split in CUDA, on Emulated"
    assert f"engine gpu        {about}" in cli("info").stdout
    assert next(problems(Options())).solvers["gpu"].about == about
    next(problems(Options())).solvers["gpu"].sample(9, 0.3)
    assert cupy.launched["tally"] > 0
