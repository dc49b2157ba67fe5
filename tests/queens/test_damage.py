"""No flipped bit, truncation or kill gives a wrong total."""

import random
import sqlite3
import subprocess
import sys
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


KILLER = """
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>
int changes_left = -1;
static void change(void) { if (changes_left-- == 0) raise(SIGKILL); }
ssize_t pwrite64(int f, const void *p, size_t n, long at) {
    change(); return syscall(SYS_pwrite64, f, p, n, at);
}
int ftruncate64(int f, long size) { change(); return syscall(SYS_ftruncate, f, size); }
int fdatasync(int f) { change(); return 0; }
int fsync(int f) { change(); return 0; }
int unlink(const char *name) { change(); return syscall(SYS_unlinkat, -100, name, 0); }
"""

MIGRATIONS = """
import ctypes, itertools, os, shutil, sys
from recurlab.queens.longrun.checkpoint import Path, Plan, resumed
from recurlab.queens.puzzle import Puzzle
for number in itertools.count():
    shutil.copy(sys.argv[1], f"{number}.db")
    if not os.fork():
        ctypes.c_int.in_dll(ctypes.CDLL(None), "changes_left").value = number
        with resumed(Path(f"{number}.db"), Plan(Puzzle(13), 1)):
            os._exit(0)
    if os.wait()[1] != 9:
        break
"""


def preload(source, folder, monkeypatch):
    build = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "preloaded.so"]
    subprocess.run(build, input=source, text=True, check=True)
    monkeypatch.setenv("LD_PRELOAD", str(folder / "preloaded.so"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs LD_PRELOAD")
@pytest.mark.slow
def test_a_kill_at_each_step_of_the_migration_loses_nothing(tmp_path, samples, spawn, monkeypatch):
    """One copy is killed at its first write, the next at its second, and so on."""
    sample = samples / "checkpoint-v1-n13.db"
    preload(KILLER, tmp_path, monkeypatch)
    assert spawn("-c", MIGRATIONS, sample).communicate() == ("", "")
    rows, found = checkpoint.read(sample).rows, [*map(checkpoint.read, tmp_path.glob("*.db"))]
    assert len(found) > 20
    assert {each.version for each in found} == {1, 3}
    assert all(each.rows == rows and each.is_sound for each in found)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows moves no file that is open")
def test_a_checkpoint_that_is_moved_while_in_use_says_so_and_keeps_its_rows(tmp_path):
    row = Row(0, "1.3.0", "avx2", 1)
    with checkpoint.resumed(tmp_path / "q.db", PLAN) as file:
        file.save({0: row})
        (tmp_path / "q.db").rename(tmp_path / "moved.db")
        with pytest.raises(
            RecurlabError, match=r"q\.db was moved, renamed or deleted while in use"
        ):
            file.save({1: row})
    assert checkpoint.read(tmp_path / "moved.db").rows == {0: row}


@pytest.mark.skipif(sys.platform != "linux", reason="needs LD_PRELOAD")
@pytest.mark.parametrize("error", ["ENOLCK", "ENOSYS"])
def test_a_file_system_without_locks_is_named(tmp_path, spawn, monkeypatch, error):
    source = (
        "#include <errno.h>\n#include <unistd.h>\n#include <sys/syscall.h>\n"
        "int fcntl64(int file, int what, long more) {"
        f"if (what < 5 || what > 7) return syscall(SYS_fcntl, file, what, more); errno = {error};"
        "return -1; } int fcntl(int f, int w, long m) { return fcntl64(f, w, m); }"
    )
    preload(source, tmp_path, monkeypatch)
    process = spawn("-m", "recurlab", "queens", "count", 9, "--checkpoint", "q.db")
    assert "file system that has no locks" in process.communicate()[1]


def test_a_damaged_row_of_version_1_gives_no_wrong_total(tmp_path, samples):
    """It has no checksums, so only the published count can show the damage."""
    path = tmp_path / "old.db"
    path.write_bytes((samples / "checkpoint-v1-n12.db").read_bytes())
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("UPDATE ranges SET count = count + 1 WHERE number = 0")
    with pytest.raises(CheckError, match="counted as 14,201"):
        queens.count(12, checkpoint=path)
    with pytest.raises(CheckError, match="counted as 14,201"):
        longrun.merge([path])
