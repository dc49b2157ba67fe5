import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from recurlab.judge import exercises
from recurlab.judge.starter import STARTERS
from tests.judge.solutions import BUGS, RIGHT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("name", "style"), [(name, i) for name in RIGHT for i in range(3)])
def test_right_solutions_pass(judged, name, style):
    verdict = judged(Path(name).stem, name, RIGHT[name][style], time_limit=60)
    assert verdict.status == "right", verdict


@pytest.mark.parametrize(("name", "old", "new", "words"), [(n, *b) for n in BUGS for b in BUGS[n]])
def test_a_planted_bug_is_caught_on_a_small_case(judged, name, old, new, words):
    assert old in RIGHT[name][0]
    verdict = judged(
        Path(name).stem, name, RIGHT[name][0].replace(old, new), out="out", time_limit=10
    )
    assert verdict.status in ("wrong", "failed")
    assert words in verdict.message
    if verdict.status == "wrong" and "same board" not in words:
        assert Path(verdict.picture).read_bytes().startswith(b"\x89PNG")
        assert len(verdict.shown.splitlines()) <= (22 if "htree" in name else 8)


@pytest.mark.skipif(sys.platform != "linux", reason="the sanitizers may be missing")
def test_a_crash_names_its_case_and_line(judged):
    code = RIGHT["inarow.c"][0].replace("c < g->columns", "c <= g->columns")
    verdict = judged("inarow", "mine.c", code)
    assert (verdict.status, "place(grid" in verdict.message) == ("failed", True)
    assert "heap-buffer-overflow, at mine.c:5" in verdict.message


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.c", "void add_mines(", "a.c:1"),
        ("a.c", RIGHT["mines.c"][0].replace("uncover", "open_up"), "does not define uncover"),
        ("a.py", "", "a.py is empty"),
        ("a.py", "def add_mines(grid, n):\n    while True: pass", "did not finish"),
    ],
)
def test_what_cannot_be_run_fails(judged, name, text, words, is_wine):
    verdict = judged("mines", name, text, time_limit=20 if is_wine else 3)
    assert verdict.status == "failed"
    assert words in verdict.message + verdict.shown


@pytest.mark.parametrize("name", exercises.NAMES)
@pytest.mark.parametrize("language", ["c", "python"])
def test_a_starter_builds_and_is_not_yet_right(cli, name, language):
    cli("starter", name, "--language", language)
    yours = Path(f"{name}.{'c' if language == 'c' else 'py'}")
    assert yours.name in cli("judge", name, yours, status=1).stdout
    if name != "queens":
        yours.write_text(RIGHT[yours.name][0])
        assert ": right" in cli("judge", name, ".", "--time-limit=60").stdout
    if language == "c" and shutil.which("make"):
        assert not subprocess.run(["make", "-s"], capture_output=True, check=True).stderr
    if language == "c" and sys.platform != "win32":
        sources = (STARTERS / name).glob("*.c")
        assert not subprocess.run(["cc", "-Wall", "-ansi", *sources], capture_output=True).stderr
    before = yours.read_text()
    assert "overwrite" in cli("starter", name, "--language", language, status=2).stderr
    assert yours.read_text() == before


@pytest.mark.parametrize(
    ("name", "side"), [(n, s) for n in ("mines.py", "inarow.py") for s in ("rows", "columns")]
)
def test_the_grids_are_larger_than_the_starters(judged, name, side):
    code = RIGHT[name][0].replace(f"< g.{side}", f"< min(12, g.{side})")
    assert judged(Path(name).stem, name, code).status == "wrong"
