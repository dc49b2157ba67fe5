"""The checkpoint that nobody asked for."""

import os
import shutil
import subprocess
import sys

import pytest

from recurlab import queens
from recurlab.errors import RecurlabError
from recurlab.queens import longrun
from recurlab.queens.engine.engines import ENGINES
from recurlab.queens.longrun.checkpoint import Checkpoint
from recurlab.queens.longrun.keeping import Keeper
from recurlab.queens.puzzle import Puzzle

COUNT = ("queens", "count", 18)
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

AS_IF_LONG = """
import runpy, sys
from recurlab.queens.longrun import shard
shard.LONG_SECONDS = shard._SAVE_SECONDS = 0
sys.argv[1:] = "queens count 18 --threads 1".split()
runpy.run_module("recurlab", run_name="__main__")
"""

NO_LOCKS = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#define REFUSE(name) int name(int file, int what, ...) { \\
    va_list rest; va_start(rest, what); void *third = va_arg(rest, void *); va_end(rest); \\
    if (what == F_SETLK || what == F_SETLKW || what == F_GETLK) return errno = ENOLCK, -1; \\
    return ((int (*)(int, int, ...))dlsym(RTLD_NEXT, #name))(file, what, third); }
REFUSE(fcntl) REFUSE(fcntl64)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *name, **_: tmp_path / "data")
    return tmp_path / "data" / "checkpoints"


@pytest.fixture
def all_are_long(monkeypatch):
    monkeypatch.setattr(longrun.shard, "LONG_SECONDS", 0)
    monkeypatch.setattr(longrun.shard, "_SAVE_SECONDS", 0)


def test_a_short_count_keeps_none(cli, folder):
    assert not cli(*COUNT).stderr
    assert not folder.parent.exists()


def test_a_long_count_carries_on_from_it_until_it_is_done(cli, folder, all_are_long, monkeypatch):
    def interrupted(*arguments, **options):
        yield next(filter(None, in_batches(*arguments, **options)))
        raise KeyboardInterrupt

    in_batches = longrun.shard.in_batches
    with monkeypatch.context() as patch:
        patch.setattr(longrun.shard, "in_batches", interrupted)
        said = cli(*COUNT, status=130).stderr
    [path] = folder.iterdir()
    assert f"keeps a checkpoint: {path}" in said
    assert longrun.status(path).done
    assert Keeper(Puzzle(18), ENGINES["join"], print).unfinished() is None
    assert f"Carrying on from the checkpoint {path}" in cli(*COUNT).stderr
    again = cli(*COUNT)
    assert "Carrying on" not in again.stderr
    assert "OEIS agrees" in again.stdout


def test_a_damaged_one_is_named(cli, folder):
    folder.mkdir(parents=True)
    queens.count(18, checkpoint=folder / "queens-18.1.db")
    os.truncate(folder / "queens-18.1.db", 8192)
    assert "queens-18.1.db" in cli(*COUNT).stderr


def test_the_count_goes_on_when_the_disk_fills(cli, folder, all_are_long, monkeypatch):
    def full(*_):
        raise RecurlabError("database or disk is full")

    monkeypatch.setattr(Checkpoint, "save", full)
    result = cli(*COUNT)
    assert "666,090,624" in result.stdout
    assert result.stderr.count("nothing is being saved") == 1


def goes_on_unsaved(tmp_path, prelude="", **variables):
    env = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data")} | variables
    env = {name: value for name, value in env.items() if value is not None}
    command = [sys.executable, "-c", prelude + AS_IF_LONG]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert "666,090,624" in done.stdout, done.stderr
    return "nothing is being saved" in done.stderr and "--checkpoint" in done.stderr


@linux
@pytest.mark.slow
class TestTheCountGoesOn:
    @pytest.mark.skipif(not shutil.which("cc"), reason="needs a compiler")
    def test_where_home_has_no_locks(self, tmp_path):
        (tmp_path / "locks.c").write_text(NO_LOCKS)
        command = ["cc", "-shared", "-fPIC", "locks.c", "-o", "locks.so"]
        subprocess.run(command, cwd=tmp_path, check=True)
        assert goes_on_unsaved(tmp_path, LD_PRELOAD=str(tmp_path / "locks.so"))

    def test_with_no_home(self, tmp_path):
        """As for a container's user who is in no passwd file."""
        nobody = "import pwd; pwd.getpwuid = {}.__getitem__"
        assert goes_on_unsaved(tmp_path, nobody, HOME=None, XDG_DATA_HOME=None)

    def test_with_a_home_that_it_cannot_look_in(self, tmp_path):
        """A name that is too long stands in for a forbidden folder, as root has none."""
        assert goes_on_unsaved(tmp_path, XDG_DATA_HOME=str(tmp_path / ("x" * 300)))
