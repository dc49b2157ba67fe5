import sys
import time
from pathlib import Path

import psutil
import pytest

from recurlab.isolate.child import Setting, run
from recurlab.isolate.outcome import StoppedError

# Its child starts a session, starts a grandchild, and ends, which leaves that one an orphan.
RUNAWAY = """
import subprocess, sys
orphan = "import os, time; open('p', 'w').write(str(os.getpid())); os.rename('p', 'pid'); time.sleep(600)"
parent = f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {orphan!r}])"
subprocess.run([sys.executable, "-c", parent], start_new_session=True)
"""


def python(code, seconds=30, **options):
    return run([sys.executable, "-c", code], seconds, **options)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_program_is_fed_and_measured(is_wine):
    outcome = python("x = bytearray(b'x') * 10**8; print(input() * 2); exit(3)", stdin="ab\n")
    assert (outcome.stdout.strip(), outcome.status) == ("abab", 3)
    assert 1e8 < outcome.peak_bytes < 2e8
    assert (
        0 < outcome.usage.cpu < 2 * outcome.usage.wall or is_wine
    )  # which keeps no CPU time for a job


@pytest.mark.parametrize(
    ("code", "seconds", "status"),
    [
        ("while True: pass", 0.3, "over budget"),
        ("input()", 1, "idle"),
        ("while True: print('x' * 9999)", 30, "flooded"),
        ("x = b'x' * 2 * 10**8; input()", 30, "out of memory"),
    ],
)
@pytest.mark.slow
def test_a_program_is_stopped_at_a_limit(code, seconds, status):
    with pytest.raises(StoppedError) as stop:
        python(code, seconds, keep_open=True, setting=Setting(max_memory=10**8))
    assert stop.value.status == status


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS lets no process adopt orphans")
@pytest.mark.parametrize("killed", [False, True])
def test_no_descendant_outlives_the_harness(spawn, tmp_path, killed):
    waits = "import os, time\nwhile not os.path.exists('done'): time.sleep(0.01)"
    code = f"from recurlab.isolate.child import *; import sys; run([sys.executable, '-c', {RUNAWAY + waits!r}], 60)"
    harness, told = spawn("-c", code), Path(tmp_path, "pid")
    eventually(told.exists)
    orphan = psutil.Process(int(told.read_text()))
    harness.kill() if killed else Path(tmp_path, "done").touch()
    harness.wait(20)
    eventually(lambda: not orphan.is_running())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux finds orphans")
def test_no_descendant_outlives_a_sigterm_to_harness_and_keeper(spawn, tmp_path):
    solver = RUNAWAY + "import time; time.sleep(600)"
    code = f"from recurlab.isolate.child import *; import sys; run([sys.executable, '-c', {solver!r}], 60)"
    harness, told = psutil.Process(spawn("-c", code).pid), Path(tmp_path, "pid")
    eventually(told.exists)
    orphan = psutil.Process(int(told.read_text()))
    eventually(lambda: "keeper" in " ".join(orphan.parent().cmdline()))
    for process in orphan.parent(), harness:
        process.terminate()
    eventually(lambda: not orphan.is_running())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_over_1024_open_files_do_no_harm(spawn):
    code = (
        "import os, resource, sys; from recurlab.isolate.child import run;"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (2000, 2000));"
        "held = [os.open(os.devnull, 0) for _ in range(1100)];"
        "print(run([sys.executable, '-c', 'exit(3)'], 60).status)"
    )
    assert spawn("-c", code).communicate()[0] == "3\n"


def test_a_waiting_program_is_idle_where_every_process_is_said_to_be_running(monkeypatch):
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)  # as on macOS
    with pytest.raises(StoppedError, match="idle"):
        python("input()", 1, keep_open=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process choose its cores")
def test_a_program_gets_the_cores_and_the_folder_that_the_harness_has_by_then(spawn):
    code = (
        "import os, sys; from recurlab.isolate.child import run\n"
        "asks = [sys.executable, '-c', 'import os; print(len(os.sched_getaffinity(0)), os.getcwd())']\n"
        "run(asks, 60); os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); run(asks, 60)\n"
        "os.chdir('/'); print(run(asks, 60).stdout)"
    )
    assert spawn("-c", code).communicate()[0].split() == ["1", "/"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no keepers")
def test_programs_still_run_after_the_maker_of_keepers_is_ended():
    asks = "import psutil; print(psutil.Process().parent().ppid())"
    maker = psutil.Process(int(python(asks).stdout))
    maker.kill()
    eventually(lambda: not maker.is_running() or maker.status() == psutil.STATUS_ZOMBIE)
    assert int(python(asks).stdout) != maker.pid


def test_a_program_that_is_not_there_is_named_as_not_started():
    with pytest.raises(StoppedError, match="could not be started"):
        run(["no-such-program"], 1)


def test_a_command_that_no_system_takes_is_refused_at_once():
    with pytest.raises(ValueError, match="null"):
        run([sys.executable, "a\0b"], 1)
