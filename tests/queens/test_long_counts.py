import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from multiprocessing import get_context

import pytest

from recurlab import queens
from recurlab.errors import RecurlabError
from recurlab.queens import checkpoint, longrun
from recurlab.queens.plan import Plan, Shard

COUNT = ("-m", "recurlab", "queens", "count")


def change(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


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


def test_twenty_kills_at_random_moments_lose_nothing(tmp_path, spawn):
    # Saving a thousand times as often puts most kills in or near a save.
    code = (
        "from recurlab import queens; from recurlab.queens import longrun;"
        "longrun._SAVE_SECONDS = 0.001; print(flush=True);"
        "queens.count(19, checkpoint='q.db', threads=1)"
    )
    chance = random.Random(9)
    for kill in range(20):
        process = spawn("-c", code)
        process.stdout.readline()
        time.sleep(chance.uniform(0, 0.01 if kill < 3 else 0.2))
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert checkpoint.read(tmp_path / "q.db")[1]
    assert queens.count(19, checkpoint=tmp_path / "q.db") == queens.known_count(19) > 2**32


def test_a_full_disk_is_reported_and_survived(tmp_path, spawn):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    process = spawn(*COUNT, 16, "--checkpoint", "q.db", preexec_fn=limit)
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
    with checkpoint.resumed(path, Plan(23)) as file:
        assert file.plan.n == 23


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-5000])


def foreign(path):
    path.unlink()
    change(path, "CREATE TABLE notes (text)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        ("UPDATE plan SET n = 14", "holds N = 14, not N = 13"),
        ("UPDATE plan SET scheme = 2", "scheme 2"),
        ("UPDATE plan SET n = 'x'", "damaged"),
        ("UPDATE ranges SET count = -1 WHERE number = 3", "damaged"),
        ("INSERT INTO ranges VALUES (999999, 1)", "damaged"),
        ("DROP TABLE ranges", "damaged"),
        ("PRAGMA user_version = 2", "format version 2"),
        (cut_short, "damaged"),
        (foreign, "not a recurlab checkpoint"),
        (lambda path: path.write_text("my notes\n" * 50), "not a recurlab checkpoint"),
        (lambda path: path.write_text("x"), "not a recurlab checkpoint"),
    ],
)
def test_a_wrong_file_is_refused_and_left_untouched(tmp_path, spoil, message):
    path = tmp_path / "q.db"
    queens.count(13, checkpoint=path)
    spoil(path) if callable(spoil) else change(path, spoil)
    before = path.read_bytes()
    with pytest.raises(RecurlabError, match=message):
        queens.count(13, checkpoint=path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("n", [12, 13])
def test_a_half_done_version_1_checkpoint_still_finishes(cli, tmp_path, samples, n):
    path = shutil.copy(samples / f"checkpoint-v1-n{n}.db", tmp_path / "q.db")
    assert 0 < len(checkpoint.read(path)[1]) < len(Plan(n).ranges())
    assert queens.count(n, checkpoint=path) == queens.known_count(n)
    assert "(100.00%)" in cli("queens", "audit", path).stdout


@pytest.mark.parametrize(("n", "of"), [(4, 9), (15, 7), (27, 100)])
def test_shards_cover_every_unit_once(n, of):
    shards = [Plan(n, Shard(number, of)).ranges() for number in range(1, of + 1)]
    assert [number for shard in shards for number in shard] == list(Plan(n).ranges())
    assert Plan(n).units(Plan(n).ranges()[-1]).stop == longrun._join.unit_total(n)


def test_merge_needs_every_part_finished_and_agreed(cli):
    for part in (1, 2, 3):
        cli("queens", "count", 13, "--shard", f"{part}/3", "--checkpoint", f"{part}.db")
    assert "73,712" in cli("queens", "merge", "1.db", "2.db", "3.db", "2.db").stdout

    missing = cli("queens", "merge", "1.db", "3.db", status=1)
    assert (missing.stdout, "shard 2/3 is missing" in missing.stderr) == ("", True)
    shutil.copy("1.db", "copy.db")
    change("copy.db", "UPDATE ranges SET count = count + 4 WHERE number = 5")
    assert "range 5" in cli("queens", "merge", "1.db", "2.db", "3.db", "copy.db", status=1).stderr
    change("1.db", "DELETE FROM ranges WHERE number = 5")
    assert "1/3 is unfinished" in cli("queens", "merge", "1.db", "2.db", "3.db", status=1).stderr
    cli("queens", "count", 12, "--checkpoint", "other.db")
    assert "disagree" in cli("queens", "merge", "1.db", "other.db", status=2).stderr


@pytest.mark.parametrize("method", ["backtracker", "join"])
def test_an_audit_finds_one_changed_count(cli, monkeypatch, method):
    if method == "join":
        monkeypatch.setattr("recurlab.queens.audit._UNIT_SECONDS", 1e12)
    cli("queens", "count", 12, "--checkpoint", "q.db")
    assert "All of them agree" in cli("queens", "audit", "q.db").stdout
    change("q.db", "UPDATE ranges SET count = count + 1 WHERE number = 77")
    found = json.loads(cli("queens", "audit", "q.db", "--json", status=1).stdout)
    assert (found["method"], [wrong["range"] for wrong in found["wrong"]]) == (method, [77])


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


def test_a_dask_worker_can_die_in_mid_count(spawn):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    with cluster, Client(cluster) as client:
        worker, pid = client.run(os.getpid).popitem()
        process = spawn(*COUNT, 19, "--scheduler", cluster.scheduler_address, "--json")
        wait_until(lambda: client.processing().get(worker))
        time.sleep(0.3)
        assert process.poll() is None
        os.kill(pid, signal.SIGKILL)
        assert json.loads(process.communicate(timeout=200)[0])["count"] == queens.known_count(19)


def test_the_callers_own_database_error_is_not_blamed_on_the_checkpoint(tmp_path):
    def progress(done, total):
        raise sqlite3.OperationalError("no such table: log")

    with pytest.raises(sqlite3.OperationalError):
        queens.count(8, checkpoint=tmp_path / "q.db", progress=progress)
