"""No flipped bit, truncation or kill gives a wrong total."""

import random
import shutil
import sqlite3
import subprocess
import sys
import time
import warnings
from collections import Counter
from contextlib import closing

import pytest

from recurlab import queens
from recurlab.errors import CheckError, RecurlabError, RecurlabWarning
from recurlab.queens import longrun
from recurlab.queens.longrun import checkpoint
from recurlab.queens.longrun.layout import Row
from recurlab.queens.longrun.plan import Plan
from recurlab.queens.puzzle import Puzzle

N = 11
PLAN = Plan(Puzzle(N), scheme=1)  # the join, whose small units fill many pages
RIGHT = queens.known_count(N)


@pytest.fixture
def path(tmp_path):
    """A real count stores its times, and saves ranges as they finish. This file never varies."""
    queens.count(N, backend="join", checkpoint=tmp_path / "real.db")
    rows = sorted(checkpoint.read(tmp_path / "real.db").rows.items())
    with checkpoint.resumed(tmp_path / "q.db", PLAN) as file:
        file.save({number: Row(row.solutions, "1.1.0", "avx2", 300) for number, row in rows})
    return tmp_path / "q.db"


def outcome(path, spoilt):
    path.write_bytes(spoilt)
    try:
        assert longrun.merge([path]).total == RIGHT
    except RecurlabError:
        assert path.read_bytes() == spoilt
    with warnings.catch_warnings(record=True, action="always") as told:
        try:
            assert queens.count(N, checkpoint=path, threads=1) == RIGHT
        except RecurlabError:
            assert path.read_bytes() == spoilt
            return "refused"
    assert longrun.merge([path]).total == RIGHT
    return "mended" if told else "harmless"


@pytest.mark.slow
def test_no_flipped_bit_gives_a_wrong_total(path):
    whole, chance, seen = path.read_bytes(), random.Random(1), Counter()
    in_use = [place for place, byte in enumerate(whole) if byte]
    for place in [*range(110), *range(3900, 4096, 3), *chance.sample(in_use, 100)]:
        spoilt = bytearray(whole)
        spoilt[place] ^= 1 << chance.randrange(8)
        seen[outcome(path, spoilt)] += 1
    assert seen.keys() == {"mended", "refused", "harmless"}  # how many of each is up to SQLite


def test_no_truncation_gives_a_wrong_total(path):
    whole = path.read_bytes()
    seen = {outcome(path, whole[:size]) for size in range(0, len(whole), 509)}
    assert "refused" in seen


def test_a_damaged_row_is_named_and_only_it_is_counted_again(path, cli):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE ranges SET count = count + 8 WHERE number = 7")
    with pytest.raises(CheckError, match="range 7"):
        longrun.merge([path])
    found = longrun.audit(path)
    assert (found.ok, found.damaged, found.wrong[0]["range"]) == (False, [7], 7)
    before = checkpoint.read(path).rows
    assert "Warning: " in cli("queens", "count", N, "--checkpoint", path).stderr
    assert checkpoint.read(path).rows.items() > before.items()


def test_a_broken_page_costs_only_its_own_rows(path):
    spoilt = bytearray(path.read_bytes())
    spoilt[-4096:-4000] = bytes(96)
    path.write_bytes(spoilt)
    assert len(PLAN.ranges()) / 2 < len(checkpoint.read(path).rows) < len(PLAN.ranges())
    with pytest.warns(RecurlabWarning, match="damaged"):
        assert queens.count(N, checkpoint=path) == RIGHT


@pytest.mark.slow
def test_a_kill_cannot_spoil_the_migration(tmp_path, samples, spawn):
    """The child migrates a hundred copies, so that a kill is likely to land inside one."""
    sample, chance = samples / "checkpoint-v1-n13.db", random.Random(2)
    rows, versions = checkpoint.read(sample).rows, set()
    code = (
        "from recurlab.queens.longrun.checkpoint import *; print(flush=True)\n"
        "from recurlab.queens.puzzle import Puzzle\n"
        "for number in range(100):\n"
        "    with resumed(Path(f'{number}.db'), Plan(Puzzle(13), 1)): print(flush=True)"
    )
    for _ in range(8):
        paths = [shutil.copy(sample, tmp_path / f"{number}.db") for number in range(100)]
        process = spawn("-c", code)
        assert process.stdout.readline() + process.stdout.readline() == "\n\n"
        time.sleep(chance.uniform(0, 0.03))
        process.kill()
        for each in paths[: len(process.communicate()[0]) + 3]:
            found = checkpoint.read(each)
            assert found.rows == rows
            versions.add(found.version)
    assert versions == {1, 3}


@pytest.mark.skipif(sys.platform != "linux", reason="needs LD_PRELOAD")
@pytest.mark.parametrize("error", ["ENOLCK", "ENOSYS"])
def test_a_file_system_without_locks_is_named(tmp_path, spawn, monkeypatch, error):
    source = (
        "#include <errno.h>\n#include <unistd.h>\n#include <sys/syscall.h>\n"
        "int fcntl64(int file, int what, long more) {"
        f"if (what < 5 || what > 7) return syscall(SYS_fcntl, file, what, more); errno = {error};"
        "return -1; } int fcntl(int f, int w, long m) { return fcntl64(f, w, m); }"
    )
    build = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "nolocks.so"]
    subprocess.run(build, input=source, text=True, check=True)
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / "nolocks.so"))
    process = spawn("-m", "recurlab", "queens", "count", 9, "--checkpoint", "q.db")
    assert "file system that has no locks" in process.communicate()[1]
