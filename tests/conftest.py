import ctypes
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from hypothesis import settings

from recurlab.cli import main
from recurlab.cli.queens.reasonable import LONGEST_RUN
from recurlab.isolate.system import cpu_seconds

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and would pass that on to the processes under test.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Some containers set this. Users' programs buffer their output, so those under test must too.
os.environ.pop("PYTHONUNBUFFERED", None)

# NumPy's idle threads spin for a while in each process that imports it.
os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture
def is_wine():
    return sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


@pytest.fixture
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture
def in_a_hurry(monkeypatch):
    """The harness takes one round and no larger sizes. `reasonable` times for a moment only."""
    monkeypatch.setattr("recurlab.bench.decide.timing.MOST_ROUNDS", 1)
    monkeypatch.setattr("recurlab.bench.decide.further.MOST_SIZES", 0)
    monkeypatch.setattr("recurlab.bench.sampling.SAMPLING_SECONDS", 0.3)
    for whose in LONGEST_RUN:
        monkeypatch.setitem(LONGEST_RUN, whose, 0.2)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])  # it adds the folders of the files that it loads

    def run(*arguments, status=0, stdin=None):
        words = [str(argument) for argument in arguments]
        result = CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def ctrl_c():
    """On Windows only a process on the same console can press it."""
    code = (
        "import ctypes, sys; k = ctypes.windll.kernel32; k.FreeConsole();"
        "assert k.AttachConsole(int(sys.argv[1])); k.SetConsoleCtrlHandler(None, True);"
        "assert k.GenerateConsoleCtrlEvent(0, 0)"
    )

    def press(process):
        if sys.platform == "win32":
            subprocess.run([sys.executable, "-c", code, str(process.pid)], check=True)
        else:
            process.send_signal(signal.SIGINT)

    return press


@pytest.fixture
def until_busy():
    """Wait until a process has worked for a while more. Then it is surely in its long search."""

    def wait(process):
        watched = psutil.Process(process.pid)
        start = cpu_seconds(watched)
        while cpu_seconds(watched) < start + 0.3:
            assert process.poll() is None
            time.sleep(0.02)

    return wait


@pytest.fixture
def spawn(tmp_path):
    """Start `python ARGUMENTS` in an empty folder, and see that it is gone afterwards."""
    started = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        if sys.platform == "win32":  # a console of its own, for Ctrl-C
            pipes["creationflags"] = subprocess.CREATE_NO_WINDOW
        command = [sys.executable, *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
