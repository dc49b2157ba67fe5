import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from recurlab.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and would pass that on to the processes under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, stdin=None):
        words = [str(argument) for argument in arguments]
        result = CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def spawn(tmp_path):
    """Start `python ARGUMENTS` in an empty folder, and see that it is gone afterwards."""
    started = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
