import json
import random
import shutil
import sqlite3
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

import pytest

from recurlab import __version__, queens
from recurlab.errors import CheckError, LimitError, RecurlabError
from recurlab.queens import _join, longrun
from recurlab.queens.engine import sampling
from recurlab.queens.engine.base import Worker
from recurlab.queens.engine.engines import ENGINES
from recurlab.queens.longrun import checkpoint
from recurlab.queens.longrun.plan import Plan, Shard
from recurlab.queens.puzzle import Puzzle

COUNT = ("-m", "recurlab", "queens", "count")


def change(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def miscount(path, number):
    """As a faulty kernel would: the row's checksum is right."""
    plan, rows, *_ = checkpoint.read(path)
    change(path, f"DELETE FROM ranges WHERE number = {number}")
    with checkpoint.resumed(path, plan) as file:
        file.save({number: rows[number]._replace(solutions=rows[number].solutions + 4)})


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_stopped_count_carries_on_with_other_threads_and_instructions(tmp_path, monkeypatch):
    def interrupt(done, total):
        if done > total // 3:
            raise KeyboardInterrupt

    path, reports = tmp_path / "q.db", []
    with pytest.raises(KeyboardInterrupt):
        queens.count(16, checkpoint=path, progress=interrupt)
    monkeypatch.setenv("RECURLAB_ISA", "portable")
    total = queens.count(16, checkpoint=path, threads=3, progress=lambda *r: reports.append(r))
    assert total == queens.known_count(16)
    assert reports[0][1] // 3 < reports[0][0] < reports[0][1]


@pytest.mark.slow
def test_twenty_kills_at_random_moments_lose_nothing(tmp_path, spawn):
    # Saving a thousand times as often puts most kills in or near a save.
    code = (
        "from recurlab import queens; from recurlab.queens.longrun import shard;"
        "shard._SAVE_SECONDS = 0.001; print(-1, flush=True);"
        "queens.count(18, checkpoint='q.db', threads=1, backend='join',"
        "progress=lambda done, total: print(done, flush=True))"
    )
    chance, statuses = random.Random(9), []
    for kill in range(20):
        process = spawn("-c", code)
        process.stdout.readline()
        while kill >= 3 and int(process.stdout.readline()) == 0:  # the first three meet a new file
            pass
        time.sleep(chance.uniform(0, 0.02))
        process.kill()
        statuses.append(process.wait())
    assert statuses.count(0) < 10
    assert checkpoint.read(tmp_path / "q.db")[1]
    assert queens.count(18, checkpoint=tmp_path / "q.db") == queens.known_count(18)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size")
def test_a_full_disk_is_reported_and_survived(tmp_path, spawn):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    process = spawn(*COUNT, 16, "--checkpoint", "q.db", "--backend", "join", preexec_fn=limit)
    assert "disk full?" in process.communicate()[1]
    assert process.returncode == 2
    assert queens.count(16, checkpoint=tmp_path / "q.db") == queens.known_count(16)


def test_a_file_in_use_is_refused_until_its_process_dies(tmp_path, spawn):
    path = tmp_path / "q.db"
    process = spawn(*COUNT, 23, "--checkpoint", path)
    wait_until(lambda: path.exists() and path.stat().st_size)
    with pytest.raises(RecurlabError, match="in use by another process"):
        queens.count(23, checkpoint=path)
    process.kill()
    process.wait()
    with checkpoint.resumed(path, Plan(Puzzle(23), 2)) as file:
        assert len(file.rows) == longrun.status(path).done


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-5000])


def another_count(path):
    path.unlink()
    queens.count(12, checkpoint=path)


def version_1(statement):
    def spoil(path):
        shutil.copy(Path(__file__).parents[1] / "samples" / "checkpoint-v1-n13.db", path)
        change(path, statement)

    return spoil


def foreign(path):
    path.unlink()
    change(path, "CREATE TABLE notes (text)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (another_count, "holds N = 12, not N = 13"),
        ("UPDATE plan SET n = 14", "its plan"),
        ("UPDATE plan SET shards = 2", "its plan"),
        (version_1("UPDATE plan SET scheme = 2"), "scheme 2"),
        (version_1("UPDATE ranges SET count = -1"), "damaged"),
        (version_1("INSERT INTO ranges VALUES (999999, 1)"), "damaged"),
        ("UPDATE plan SET n = 'x'", "damaged"),
        ("DROP TABLE ranges", "damaged"),
        ("PRAGMA user_version = 4", "format version 4"),
        (cut_short, "damaged"),
        (foreign, "not a recurlab checkpoint"),
        (lambda path: path.write_text("my notes\n" * 50), "not a recurlab checkpoint"),
        (lambda path: path.write_text("x"), "not a recurlab checkpoint"),
    ],
)
def test_a_wrong_file_is_refused_and_left_untouched(tmp_path, spoil, message):
    path = tmp_path / "q.db"
    queens.count(13, checkpoint=path, backend="join")
    spoil(path) if callable(spoil) else change(path, spoil)
    before = path.read_bytes()
    with pytest.raises(RecurlabError, match=message):
        queens.count(13, checkpoint=path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("version", "n"), [(1, 12), (1, 13), (2, 12), (3, 14)])
@pytest.mark.slow
def test_a_half_done_checkpoint_of_each_version_finishes(cli, tmp_path, samples, version, n):
    path = shutil.copy(samples / f"checkpoint-v{version}-n{n}.db", tmp_path / "q.db")
    before = checkpoint.read(path)
    assert (before.version, before.damaged) == (version, {})
    assert 0 < len(before.rows) < len(before.plan.ranges())
    assert queens.count(n, checkpoint=path) == queens.known_count(n)
    assert checkpoint.read(path).rows.items() > before.rows.items()
    assert "(100.00%)" in cli("queens", "audit", path, "--budget", 30).stdout


@pytest.mark.parametrize(("n", "of"), [(2, 3), (4, 9), (15, 7), (28, 100)])
@pytest.mark.parametrize("backend", ["bitboard", "join", "colours"])
def test_shards_cover_every_unit_once(backend, n, of):
    plan = Plan(Puzzle(n), ENGINES[backend].scheme)
    shards = [plan.units(plan._replace(shard=Shard(k, of)).ranges()) for k in range(1, of + 1)]
    ends = [0, *(shard.stop for shard in shards)]
    assert [shard.start for shard in shards] == ends[:-1]
    assert ends[-1] == ENGINES[backend].unit_total(Puzzle(n))


def test_merge_needs_every_part_finished_and_agreed(cli):
    for part in (1, 2, 3):
        cli("queens", "count", 17, "--shard", f"{part}/3", "--checkpoint", f"{part}.db")
    assert "95,815,104" in cli("queens", "merge", "1.db", "2.db", "3.db", "2.db").stdout

    missing = cli("queens", "merge", "1.db", "3.db", status=1)
    assert (missing.stdout, "shard 2/3 is missing" in missing.stderr) == ("", True)
    shutil.copy("1.db", "copy.db")
    miscount(Path("copy.db"), 5)
    assert "range 5" in cli("queens", "merge", "1.db", "2.db", "3.db", "copy.db", status=1).stderr
    change("1.db", "DELETE FROM ranges WHERE number = 5")
    assert "1/3 is unfinished" in cli("queens", "merge", "1.db", "2.db", "3.db", status=1).stderr
    cli("queens", "count", 12, "--checkpoint", "other.db")
    assert "disagree" in cli("queens", "merge", "1.db", "other.db", status=2).stderr


@pytest.mark.parametrize("backtracks", [True, False])
@pytest.mark.parametrize("backend", ["join", "colours"])
def test_an_audit_finds_one_changed_count(cli, backend, backtracks):
    cli("queens", "count", 11, "--checkpoint", "q.db", "--backend", backend)
    audit = ["queens", "audit", "q.db", "--backend", "auto" if backtracks else backend]
    assert "All of them agree" in cli(*audit).stdout
    miscount(Path("q.db"), 2)
    found = json.loads(cli(*audit, "--json", status=1).stdout)
    assert found["method"] == ("backtracker" if backtracks else backend)
    assert [wrong["range"] for wrong in found["wrong"]] == [2]
    assert found["wrong"][0]["isa"] == _join.instruction_sets()[-1] != found["isa"]


def test_an_audit_finds_an_engine_that_is_always_wrong_alike(tmp_path, monkeypatch):
    queens.count(16, checkpoint=tmp_path / "q.db")
    monkeypatch.setattr("recurlab.queens._bitboard.count_rows", lambda rows, stop: 99)
    with pytest.raises(CheckError, match="colours backend and the backtracker disagree"):
        longrun.audit(tmp_path / "q.db")


def test_a_checkpoint_resumes_on_the_engine_that_began_it(cli, samples):
    shutil.copy(samples / "checkpoint-v2-n12.db", "q.db")
    refused = cli("queens", "count", 12, "--checkpoint", "q.db", "--backend", "colours", status=2)
    assert "give --backend join" in refused.stderr
    assert "give --backend join" in cli("queens", "status", "q.db").stdout
    assert "14,200 solutions" in (said := cli("queens", "count", 12, "--checkpoint", "q.db").stdout)
    assert "(join)" in said


def test_units_of_two_schemes_are_never_added(cli):
    for part, backend in (1, "join"), (2, "join"), (3, "auto"):
        words = "--shard", f"{part}/3", "--checkpoint", f"{part}.db", "--backend", backend
        cli("queens", "count", 15, *words)
    merged = cli("queens", "merge", "3.db", "1.db", "2.db", status=1)
    assert "3.db has the units of the colours backend" in merged.stderr
    assert "give --backend join" in merged.stderr
    found = longrun.status(["3.db", "1.db", "2.db"])
    assert (found.backend, found.array) == ("join", "3")
    assert "cannot be added" in cli("queens", "audit", "1.db", "3.db", status=2).stderr


@pytest.mark.parametrize("backend", ["auto", "bitboard", "join"])
def test_a_puzzles_checkpoint_serves_that_puzzle_alone(cli, backend):
    board = "queens", "count", 13, "--placed", "c5", "--backend", backend
    for part in 1, 2:
        cli(*board, "--blocked", "a1", "--shard", f"{part}/2", "--checkpoint", f"{part}.db")
    expected = queens.count(13, placed=[(8, 2)], blocked=[(12, 0)], backend="bitboard")
    assert cli("queens", "merge", "1.db", "2.db").stdout == f"N = 13: {expected:,} solutions.\n"
    assert longrun.audit(["1.db", "2.db"], seconds=5).checked_solutions == expected
    for other in ["--blocked", "a2"], []:
        refused = cli(*board, *other, "--shard", "2/2", "--checkpoint", "2.db", status=2)
        assert "2.db holds shard 2/2 of N = 13 with 1 placed and 1 blocked, not" in refused.stderr
    cli(*board, "--blocked", "a2", "--shard", "2/2", "--checkpoint", "3.db")
    assert "on other squares" in cli("queens", "merge", "1.db", "3.db", status=2).stderr


def test_a_puzzles_stored_checkpoint_finishes(tmp_path, samples):
    path = shutil.copy(samples / "checkpoint-v3-puzzle.db", tmp_path / "q.db")
    assert 0 < len(checkpoint.read(path).rows) < len(checkpoint.read(path).plan.ranges())
    board = {"placed": [(3, 4)], "blocked": [(0, 0), (9, 2)]}
    assert queens.count(15, checkpoint=path, **board) == queens.count(15, backend="join", **board)


def test_an_executor_never_has_more_than_two_tasks_a_worker():
    class Watched(ThreadPoolExecutor):
        def submit(self, *call):
            futures.append(super().submit(*call))
            in_flight.append(sum(not future.done() for future in futures))
            return futures[-1]

    futures, in_flight = [], []
    with Watched(1) as pool:
        assert queens.count(16, executor=pool, threads=3) == queens.known_count(16)
    assert 1 < max(in_flight) <= 6


def test_a_process_pool_can_count(tmp_path):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert queens.count(15, executor=pool, checkpoint=tmp_path / "q.db") == 2279184
        assert queens.count(8, executor=pool) == 92


def test_the_callers_own_database_error_is_not_blamed_on_the_checkpoint(tmp_path):
    def progress(done, total):
        raise sqlite3.OperationalError("no such table: log")

    with pytest.raises(sqlite3.OperationalError):
        queens.count(8, checkpoint=tmp_path / "q.db", progress=progress)


@pytest.mark.slow
def test_status_reads_a_file_in_use(tmp_path, spawn, cli):
    path = tmp_path / "q.db"
    process = spawn(*COUNT, 22, "--shard", "2/3", "--checkpoint", path, "--threads", 1)
    wait_until(lambda: path.exists() and path.stat().st_size and longrun.status(path).done)
    first = longrun.status([path])
    wait_until(lambda: longrun.status(path).done > first.done)
    assert process.poll() is None
    assert first.done + first.left == len(Plan(Puzzle(22), 2).ranges())
    assert first.core_hours_left > first.core_hours_spent > 0
    assert "shard 1/3 is missing" in cli("queens", "status", path).stdout


def test_status_goes_on_past_a_file_that_it_cannot_read(tmp_path):
    longrun.count_shard(12, 1, 2, checkpoint=tmp_path / "good.db")
    (tmp_path / "bad.db").write_text("no checkpoint")
    found = longrun.status([tmp_path / "bad.db", tmp_path / "good.db"])
    assert found.done > 0
    assert "bad.db" in found.gaps[0]


def test_a_reader_in_the_same_process_leaves_the_lock_alone(tmp_path, spawn):
    with checkpoint.resumed(tmp_path / "q.db", Plan(Puzzle(12), 2)):
        assert longrun.status(tmp_path / "q.db").done == 0
        assert "in use" in spawn(*COUNT, 12, "--checkpoint", "q.db").communicate()[1]


def test_versions_merge_with_each_other(tmp_path, samples):
    old = shutil.copy(samples / "checkpoint-v1-n12.db", tmp_path)
    longrun.count_shard(12, checkpoint=tmp_path / "new.db", backend="join", isa="portable")
    change(
        tmp_path / "new.db",
        f"DELETE FROM ranges WHERE number = {min(checkpoint.read(Path(old)).rows)}",
    )
    assert longrun.merge([old, tmp_path / "new.db"]) == (12, queens.known_count(12))
    kernels = longrun.status([old, tmp_path / "new.db"]).counted_by
    assert set(kernels) == {"1.0.0 unknown", f"{__version__} portable"}


def test_a_thread_that_cannot_start_loses_nothing(tmp_path, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    path = tmp_path / "q.db"
    with pytest.raises(KeyboardInterrupt):
        queens.count(15, checkpoint=path, progress=interrupt)
    before = checkpoint.read(path).rows
    monkeypatch.setattr("threading.Thread.start", refuse)
    for options in {"checkpoint": path}, {}, {"blocked": [(0, 0)]}:
        with pytest.raises(LimitError, match="would not start another thread"):
            queens.count(15, **options)
    assert checkpoint.read(path).rows == before != {}


@pytest.mark.slow
def test_a_forecast_samples_a_large_board_and_counts_a_small_one(cli):
    cost = longrun.forecast(20, seconds=2)
    assert 0 < cost.low < cost.core_hours < cost.high
    assert cost.units_timed < ENGINES["colours"].unit_total(Puzzle(20))
    assert longrun.forecast(12, backend="join").units_timed == _join.unit_total(12)
    assert "should do" in cli("queens", "forecast", 27, "--budget", "0.1s", status=2).stderr
    assert ENGINES["join"].workers(Puzzle(28), 1)[0].most_bytes < 1e9


@pytest.mark.parametrize("knows_work", [True, False])
def test_a_sample_forecasts_the_whole(monkeypatch, knows_work):
    """On a pretend clock. A unit's work says only roughly how long it takes."""

    class Pretend:
        now = 0.0

        def count(self, first, end):
            self.now += sum(unit % 7 * (1 + unit % 3) for unit in range(first, end)) / 1e5

    engine, counter = ENGINES["bitboard"], Pretend()
    monkeypatch.setattr(engine, "unit_total", lambda puzzle: 210_000)
    monkeypatch.setattr(engine, "work", lambda _, n, unit: unit % 7 if knows_work else None)
    worker = Worker("pretend", lambda stop: counter, clock=lambda: counter.now)
    seconds, doubt, _ = sampling.estimate(engine, Puzzle(20), [worker], 30)
    assert seconds == pytest.approx(12.6, rel=0.03)
    assert 1 < doubt < 1.15


def shard(tmp_path, number, shards, n=13):
    path = tmp_path / f"{number}-of-{shards}.db"
    longrun.count_shard(n, number, shards, checkpoint=path, backend="join")
    return path


def test_status_gives_every_gap_and_an_array_for_slurm(tmp_path, cli):
    paths = [shard(tmp_path, number, 100) for number in (1, 3, 50)]
    found = json.loads(cli("queens", "status", *paths, "--json").stdout)
    assert (found["gaps"], found["array"]) == (longrun.status(paths).gaps, "2,4-49,51-100")
    assert (len(found["gaps"]), found["gaps"][-1]) == (97, "shard 100/100 is missing")
    assert "--array=2,4-49,51-100" in cli("queens", "status", *paths).stdout


@pytest.mark.slow
def test_a_slow_shard_can_be_split(tmp_path, cli):
    paths = [shard(tmp_path, number, of, 11) for number, of in ((1, 3), (3, 3), (3, 6))]
    with pytest.raises(CheckError, match="shard 2/3 is unfinished"):
        longrun.merge(paths)
    paths.append(shard(tmp_path, 4, 6, 11))
    assert longrun.merge(paths).total == queens.known_count(11)
    assert longrun.audit(paths).checked_solutions == queens.known_count(11)
    with closing(sqlite3.connect(paths[1])) as database, database:
        database.execute("UPDATE ranges SET count = count + 8 WHERE number % 50 = 0")
    assert "It is in " + str(paths[1]) in cli("queens", "audit", *paths, status=1).stdout


def test_a_forecast_that_runs_out_says_what_budget_would_do():
    with pytest.raises(LimitError, match=r"a budget of \d+ s should do"):
        longrun.forecast(26, seconds=0.001, threads=1)


@pytest.mark.skipif(sys.platform == "win32", reason="SQLite does that only on a Mac")
def test_a_checkpoint_starts_where_sqlite_has_written_its_one_byte(tmp_path):
    (path := tmp_path / "q.db").write_bytes(b"S")
    assert queens.count(10, checkpoint=path) == 724
