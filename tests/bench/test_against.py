"""`--against`. A slow-down here is a sleep, so that no test depends on a machine's speed."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from recurlab.bench import record

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("git"), reason="needs git")]

CODE = "import time\ndef double(n):\n    time.sleep({nap})\n    return {answer}\n"
PROBLEM = """
from recurlab import bench
import mylib
doubles = bench.Problem("doubles", [3], lambda n: mylib.double(n))
"""
IN_A_HURRY = """
import runpy, sys, types
from recurlab.bench.decide import ratios
ratios.FEW_TURNS = ratios.MOST_TURNS = 2
sys.modules["recurlab.bench.report.charts"] = types.SimpleNamespace(charts=lambda report: {})
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
GATE = "--fail-if-slower", "100%"


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.variables = dict(os.environ)
        self.variables.pop("PYTEST_XDIST_WORKER", None)
        folder.mkdir()
        self.git("init", "-q")
        self.write({".gitignore": "results\n__pycache__\n.*cache\n.benchmarks\n*.so\n"})

    def git(self, *words):
        who = "-c", "user.name=test", "-c", "user.email=test@example.com"
        return subprocess.check_output(["git", *who, *words], cwd=self.folder, text=True).strip()

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def commit(self, files):
        self.write(files)
        self.git("add", ".")
        self.git("commit", "-qm", "a change")
        return self.git("rev-parse", "--short=7", "HEAD")

    def run(self, *words, status):
        command = [sys.executable, "-B", "-c", IN_A_HURRY, *words]
        ran = subprocess.run(
            command, cwd=self.folder, env=self.variables, capture_output=True, text=True
        )
        assert ran.returncode == status, ran.stdout + ran.stderr
        return ran.stdout + ran.stderr

    def bench(self, *words, status):
        return self.run("recurlab", "bench", "--problem=test_it.py:doubles", *words, status=status)

    def state(self):
        files = [path for path in self.folder.rglob("*") if path.is_file()]
        return {path: path.read_bytes() for path in files if "results" not in path.parts}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


def code(nap=0.001, answer="2 * n"):
    return CODE.format(nap=nap, answer=answer)


def test_uncommitted_changes_race_the_commit_and_nothing_of_the_users_is_touched(project):
    project.commit({"mylib.py": code(), "test_it.py": PROBLEM})
    project.write({"mylib.py": code(nap=0.03)})
    before = project.state()
    assert "times as long" in project.bench("--against", "HEAD", *GATE, status=1)
    assert project.state() == before
    [folder] = project.folder.glob("results/local/2*")
    assert record.load(folder).turns_with == record.load(folder / "old").id
    project.write({"mylib.py": code(answer="n + n")})
    project.bench("--against", "HEAD", *GATE, status=0)


def test_under_pytest_with_a_src_layout_the_old_answers_check_the_new(project):
    settings = "[pytest]\npythonpath = src\n"
    files = {"src/mylib/__init__.py": code(), "pytest.ini": settings, "tests/test_it.py": PROBLEM}
    project.commit(files | {"tests/__init__.py": ""})
    project.write({"src/mylib/__init__.py": code(answer="2 * n + 1")})
    printed = project.run("pytest", "--benchmark", "--against", "HEAD", status=1)
    assert "It gave 7, but the old code gives 6" in printed
    assert "1 failed" in printed


def test_a_problem_that_the_old_commit_lacks_is_run_on_its_code_or_skipped_by_name(project):
    inline = "from recurlab import bench\ndef half(n): return n {} 2\n"
    project.commit({"mylib.py": code(), "test_inline.py": inline.format("//")})
    project.write(
        {
            "mylib.py": code(answer="0"),
            "test_it.py": PROBLEM,
            "test_inline.py": inline.format("/") + "p = bench.Problem('halves', [3], half)",
            "test_new.py": "from recurlab import bench\np = bench.Problem('new', [3], abs)",
        }
    )
    printed = project.run("pytest", "--benchmark", "--against", "HEAD", status=1)
    assert "It gave 0, but the old code gives 6" in printed
    assert "It gave 1.5, but the old code gives 1" in printed
    assert "gave no time: reference at new" in printed


def test_code_that_would_race_itself_is_refused(project):
    """As some editable installs would have it."""
    project.commit({"lib/mylib.py": code(), "test_it.py": PROBLEM})
    finder = f"import sys\nsys.path.insert(0, {str(project.folder / 'lib')!r})\n"
    project.commit({"test_it.py": finder + PROBLEM})
    printed = project.bench("--against", "HEAD", *GATE, status=125)
    assert "mylib came from the working tree" in printed


def test_a_commit_that_cannot_be_raced_is_skipped_by_bisect(project):
    project.commit({"mylib.py": code(), "test_it.py": PROBLEM})
    assert "no commit 'nowhere'" in project.bench("--against", "nowhere", status=2)
    project.write({"mylib.py": "def double("})
    project.bench("--against", "HEAD", *GATE, status=125)
    project.run("pytest", "--benchmark", "--against", "HEAD", status=125)


def test_a_range_names_the_commits_where_something_changed(project):
    first = project.commit({"mylib.py": code(), "test_it.py": PROBLEM})
    broken = project.commit({"mylib.py": "def double("})
    slow = project.commit({"mylib.py": code(nap=0.03)})
    other = project.commit({"mylib.py": code(nap=0.03, answer="n")})
    printed = project.bench("--against", f"{first}..HEAD", *GATE, "--out=results", status=1)
    assert f"times as long since {slow}" in printed
    assert f"other answers since {other}" in printed
    assert f"nothing could be run on the code of {broken}" in printed
    assert (project.folder / "results" / "commits.png").stat().st_size > 10_000


SETUP = """
from Cython.Build import cythonize
from setuptools import setup
setup(name="mylib", version="1", py_modules=[], ext_modules=cythonize("mylib.pyx"))
"""


@pytest.mark.skipif(not importlib.util.find_spec("Cython"), reason="needs Cython")
def test_an_extension_is_built_for_each_side(project):
    project.variables["CFLAGS"] = "-O0"
    lazy = PROBLEM.replace("import mylib\n", "").replace("mylib.", "__import__('mylib').")
    project.commit({"mylib.pyx": code(), "setup.py": SETUP, "test_it.py": lazy})
    project.write({"mylib.pyx": code(answer="3 * n")})
    assert "It gave 9, but the old code gives 6" in project.bench("--against", "HEAD", status=1)
    assert not list(Path(project.folder).rglob("*.c"))
