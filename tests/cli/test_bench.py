import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from recurlab.bench import record
from recurlab.bench.harness import Harness
from recurlab.bench.options import Options
from recurlab.bench.problems import queens as queens_problem
from recurlab.programs.native import C
from tests.judge.counters import PY

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
EXE = ".exe" if sys.platform == "win32" else ""
HANGS = """
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
print(child.pid, file=open("child", "w"), flush=True)
child.wait()
"""


@pytest.fixture
def race(cli, monkeypatch, in_a_hurry):
    """Race some solvers briefly, and return their climbs and what was printed."""
    monkeypatch.setattr("recurlab.queens.engine.engines.MAX_N", 8)

    def run(*options, status=0):
        shown = cli("bench", "--budget", 1, "--out", "out", *options, status=status).stdout
        return [c for c in record.load(Path("out")).races[0].climbs if c.is_users], shown

    return run


def compiled(name, old="", new=""):
    source = (ROOT / "examples" / "queens.c").read_text().replace(old, new)
    Path(f"{name}.c").write_text(source)
    subprocess.run([*C.compiler(), "-O1", f"{name}.c", "-o", name + EXE], check=True)
    return f"./{name} {{n}}"


def script(name, body):
    Path(f"{name}.py").write_text(f"import os, subprocess, sys, time\n{body}\n")
    return "--command", f'{name}="{sys.executable}" {name}.py {{n}}'


def test_the_examples_are_checked_and_raced(race):
    function = f"{ROOT}/examples/queens.py:count"
    options = "--command", "my C=" + compiled("queens"), "--solver", function, "--baseline", "my C"
    climbs, shown = race(*options)
    assert [climb.solver for climb in climbs] == ["my C", "queens.py:count"]
    for climb in climbs:
        assert climb.timed["8"].answer == 92
        assert {"OEIS", "reference"} <= set(climb.timed["8"].checked_by)
        assert climb.start_up > 0
    assert "as a multiple of my C" in shown
    written = {path.name for path in Path("out").iterdir()}
    assert written >= {"record.json", "cases.csv", "report.md", "report.html"}
    assert written >= {"queens.png", "queens-calls.png"}


def test_a_source_file_is_built_and_may_decline_tiny_boards(race):
    [climb], _ = race("--solver", ROOT / "tests/judge/programs/refuses_tiny.c", "--only-mine")
    assert list(climb.timed) == list("45678")
    assert "no count for N = 1, 2 and 3" in climb.about


def test_a_seeded_bug_is_caught_with_its_cause(race):
    buggy = compiled("buggy", "columns[above] + above == column + row", "0")
    [climb], shown = race("--command", buggy, "--only-mine", status=1)
    assert list(climb.timed) == ["1"]
    assert "WRONG: buggy at N-queens, N = 2." in shown.replace(".exe", "")
    assert "It gave 1, but OEIS gives 0." in shown
    assert "misses a diagonal" in shown


def test_solvers_that_misbehave_are_stopped_and_the_others_carry_on(race, monkeypatch):
    monkeypatch.setattr("recurlab.isolate.child.MAX_OUTPUT", 2**20)
    Path("bad.py").write_text("def asks(n): return input()\ndef lists(n): return [n]\n")
    climbs, _ = race(
        *script("hangs", HANGS),
        *script("reads", "input()"),
        *script("crashes", "print('oops', file=sys.stderr, flush=True); os.abort()"),
        *script("floods", "while True: print('y' * 9999)"),
        *script("mumbles", "import sys; print(int(sys.argv[1]) + 500, int(sys.argv[1]) + 700)"),
        *("--command", compiled("queens"), "--solver", "bad.py:asks", "--solver", "bad.py:lists"),
        *("--solver", "bad.py:missing", "--solver", "gone.py:count"),
        status=1,
    )
    assert "8" in climbs.pop(5).timed
    expected = [
        ("idle", "stopped"),
        ("idle", "waiting for input"),
        ("crashed", "oops"),
        ("flooded", "1 MB"),
        ("unreadable", "--count-pattern"),
        ("crashed", "waits for input"),
        ("unreadable", "returned"),
        ("crashed", "no function missing"),
        ("crashed", "no file"),
    ]
    for climb, (status, words) in zip(climbs, expected, strict=True):
        assert climb.ending.status == status
        assert words in climb.ending.detail
    assert not psutil.pid_exists(int(Path("child").read_text()))


def test_overrunning_is_no_failure_and_a_pattern_finds_the_count(race):
    slow = script("slow", "while sys.argv[1] == '5': pass\nprint('a 7 b 2')")
    [climb], _ = race(
        *slow, "--start", 4, "--only-mine", "--budget=0.3", "--count-pattern", r"b (\d+)"
    )
    assert (list(climb.timed), climb.ending.status) == (["4"], "over budget")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--command", "./nothing {n}"], "no such program"),
        (["--command", "me=./nothing {n}"], "cannot run './nothing'"),
        (["--command", "echo {n} | cat"], "without a shell"),
        (["--command", 'echo "{n}'], "no closing quotation"),
        (["--command", f'THREADS=1 "{sys.executable}" {{n}}'], "cannot set THREADS=1"),
        (["--max-memory", "4"], "as in 8GB"),
        (["--solver", "a.py"], "no file 'a.py'"),
        (["--problem", "chess"], "FILE.py:NAME"),
        (["--only-mine"], "none to race"),
        (["--start", "99"], "past the last size"),
        (["--solver", "a.py:f"], "no file 'a.py'"),
        (["--baseline", "nobody"], "must be one of reference"),
        (["--count-pattern", "("], "not a regular expression"),
        (["--flags", "O3"], "[NAME=]FLAGS"),
        (["--flags", "nobody=-O3"], "must be one of reference"),
        (["--fail-if-slower", "5%"], "--against"),
        (["--against", "main"], "git repository"),
        (["--budget", "soon"], "not a length of time"),
    ],
)
def test_bad_options_are_refused_at_once(cli, tmp_path, options, message):
    assert message in cli("bench", *options, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("killed", [False, True])
def test_a_stopped_run_keeps_what_it_measured(cli, spawn, ctrl_c, killed):
    child, path = spawn("-m", "recurlab", "bench", "--out", "."), Path("record.json")

    def has_timed_some():
        with suppress(FileNotFoundError, PermissionError):  # Windows, while it is being replaced
            return "3" in record.load(path).races[0].climbs[2].timed
        return False

    while not has_timed_some():
        assert child.poll() is None
        time.sleep(0.02)
    child.kill() if killed else ctrl_c(child)
    child.communicate(timeout=60)
    assert (child.returncode == 130) == Path("report.html").exists() == (not killed)
    assert "cut short" in cli("bench", "report", ".").stdout


def test_a_commands_path_may_have_spaces_and_the_systems_own_slashes(race):
    Path("my files").mkdir()
    compiled("my files/queens")
    path = Path("my files", "queens").absolute()
    [climb], _ = race("--command", f'"{path}" {{n}}', "--start", 6, "--only-mine")
    assert climb.timed["8"].answer == 92


def test_without_a_compiler_the_baseline_is_skipped_with_a_line(monkeypatch):
    monkeypatch.setattr(C, "compiler", lambda: None)
    with pytest.warns(UserWarning, match="skipped, as no C compiler"):
        assert queens_problem.guests() == []


@pytest.mark.skipif(not C.compiler(), reason="needs a C compiler")
def test_the_baseline_in_c_is_read_rightly(in_a_hurry):
    harness = Harness(["queens"], Options(), guests=True)
    harness.leave_out(lambda race, size, solver: solver == "textbook.c" and size in ("1", "2", "8"))
    rows = harness.run_all().rows()
    assert [row["answer"] for row in rows if row["solver"] == "textbook.c"] == [1, 0, 92]


def test_a_counter_is_run_as_the_judge_runs_it(race):
    Path("table.py").write_text(PY + "for n in range(4, 9): print('N =', n, 'count:', count(n))")
    Path("stale.py").write_text(
        PY + "total = 0\ndef stale(n):\n    global total\n    total += count(n)\n    return total"
    )
    solvers = "--solver=table.py", "--solver=table.py:count", "--solver=stale.py:stale"
    (table, function, stale), _ = race(*solvers, "--only-mine", status=1)
    assert "prints a table" in table.ending.detail
    assert (function.about, len(function.timed)) == ("your function", 8)
    assert (stale.ending.status, "never reset" in stale.ending.detail) == ("wrong", True)
