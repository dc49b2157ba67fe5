"""`pytest --benchmark`, in other people's projects and in ours."""

import json
import platform
import subprocess
import sys
from pathlib import Path

import pytest

from recurlab.bench import record

pytestmark = pytest.mark.slow

THEIR_TESTS = """
from recurlab import bench

def double(n):
    return 2 * n

doubles = bench.Problem("doubles", [1, 2], double, solvers={"added": lambda n: n + n})

def test_theirs():
    assert double(2) == 4
"""
# Other tests draw charts, which takes longer than all else here.
WITHOUT_CHARTS = """
import sys, types, pytest
sys.modules["recurlab.bench.report.charts"] = types.SimpleNamespace(charts=lambda report: {})
if len(sys.argv) > 3:
    from recurlab.bench.decide import further
    further.MOST_SIZES = 0
sys.exit(pytest.main())
"""
THEIR_OPTION = """
def pytest_addoption(parser):
    parser.addoption({})

def pytest_report_header(config):
    return f"theirs is {{config.getoption({!r})}}"
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run pytest in a new project."""
    # pytest-benchmark turns itself off in what it takes for one of xdist's workers.
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    monkeypatch.chdir(tmp_path)

    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(*options, status=0, folder=None):
        command = [sys.executable, "-c", WITHOUT_CHARTS, "-pbenchmark", "-precurlab", *options]
        ran = subprocess.run(command, capture_output=True, text=True, cwd=folder)
        assert ran.returncode == status, ran.stdout + ran.stderr
        return ran.stdout + ran.stderr

    return run


def races(folder):
    return record.load(Path(folder)).races


def test_a_projects_own_problems_are_raced(run):
    Path("test_mine.py").write_text(THEIR_TESTS)
    Path("pytest.ini").write_text("[pytest]\naddopts = --benchmark-cprofile=tottime")
    printed = run("--benchmark", "--out", "out")
    assert "4 passed" in printed
    assert "own tests: 1 of them" in printed
    [race] = races("out")
    assert [list(climb.timed) for climb in race.climbs] == [["1", "2"]] * 2


def test_without_the_flag_nothing_is_added_or_loaded(run):
    Path("test_mine.py").write_text(
        "import sys\ndef test_it(): assert 'recurlab.bench' not in sys.modules"
    )
    assert "1 passed" in run()
    assert "unrecognized arguments: --budget" in run("--budget=1", status=4)


def test_a_projects_own_option_wins(run):
    Path("test_mine.py").write_text(THEIR_TESTS)
    Path("conftest.py").write_text(THEIR_OPTION.format('"--out"', "--out"))
    assert "theirs is a" in run("--benchmark", "--out", "a", "--recurlab-out", "b")
    assert races("b")
    assert not Path("a").exists()

    Path("conftest.py").write_text(
        THEIR_OPTION.format('"--benchmark", action="store_true"', "benchmark")
    )
    assert "1 passed" in run("--benchmark")
    assert "4 passed" in run("--recurlab-benchmark", "--out", "c")


def test_our_clone_races_our_problems(run, tmp_path):
    options = "--benchmark", "--budget=0.05", "-k=inarow and 3 and bitboard", f"--out={tmp_path}"
    run(*options, "examples/tutorial", folder=Path(__file__).parents[2])
    assert {"queens", "inarow"} <= {race.name for race in races(tmp_path)}


def test_a_wrong_solver_fails_and_gets_no_time(run):
    Path("wrong.py").write_text(
        "from recurlab.queens import count as right\ncount = lambda n: right(n) + (n == 6)\n"
    )
    options = "--solver", "wrong.py:count", "--out=.", "--budget=0.2", "--start=5"
    printed = run("--benchmark", "--benchmark-json=plugin.json", *options, status=1)
    assert "wrong.py:count at N = 6: wrong. It gave 5, but OEIS gives 4." in printed
    assert "fixture was not used" not in printed
    [race] = races(".")
    assert list(race.climbs[-1].timed) == ["5"]
    assert platform.node() not in Path("record.json").read_text()
    first = json.loads(Path("plugin.json").read_text())["benchmarks"][0]["stats"]["median"]
    assert first == pytest.approx(race.climbs[0].cases[0].seconds)


def test_pytest_benchmarks_flags_work_or_are_refused(run):
    Path("test_mine.py").write_text(THEIR_TESTS)
    assert "other processes" in run("--benchmark", "--benchmark-cprofile=tottime", status=4)
    run("--benchmark", "--benchmark-save=first", "--benchmark-histogram=plot")
    assert list(Path().glob("plot*.svg"))
    assert "(0001_first)" in run("--benchmark", "--benchmark-compare")


def test_the_results_may_go_outside_the_project(run):
    for folder in "project", "elsewhere":
        Path(folder).mkdir()
    Path("project/pytest.ini").write_text("[pytest]\npython_files = checks_*.py")
    Path("project/checks_mine.py").write_text(THEIR_TESTS)
    run("--benchmark", "--out", "../elsewhere", folder="project")
    assert [race.name for race in races("elsewhere")] == ["doubles"]


def test_a_project_with_no_problem_is_told_how_to_race_ours(run):
    Path("test_mine.py").write_text("def test_it(): pass")
    assert "--problem queens" in run("--benchmark", status=2)
    assert not Path("results").exists()


def test_tests_with_the_benchmark_fixture_run_too(run):
    Path("test_theirs.py").write_text("def test_quick(benchmark): benchmark(abs, 1)")
    options = "--benchmark", "--benchmark-max-time=0.01"
    assert "1 passed" in run(*options)
    assert not Path("results").exists()
    Path("test_mine.py").write_text(THEIR_TESTS)
    printed = run(*options)
    assert ("5 passed" in printed, "test_quick" in printed, "What fits" in printed) == (True,) * 3


def test_what_k_leaves_out_is_not_run_but_the_reference_still_checks(run):
    Path("test_mine.py").write_text(THEIR_TESTS)
    Path("words").write_text("--benchmark\n--out\nout\n-k\nadded and 2\n")
    assert "1 passed" in run("@words")
    [race] = races("out")
    assert [(list(c.timed), c.left_out) for c in race.climbs] == [(["2"], ["1"])] * 2


def test_other_ways_to_run_tests_are_refused_with_the_reason(run):
    Path("test_mine.py").write_text(THEIR_TESTS)
    assert "no --tx" in run("-pxdist", "--benchmark", "--tx", "popen", "--dist", "load", status=4)
    Path("conftest.py").write_text(THEIR_OPTION.format('"--codspeed", action="store_true"', "tx"))
    assert "other processes" in run("--benchmark", "--codspeed", status=4)
