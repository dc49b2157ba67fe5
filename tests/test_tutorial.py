import re
import runpy
import shutil
import subprocess
from importlib import import_module
from pathlib import Path

import pytest

from recurlab import queens

FOLDER = Path(__file__).parents[1] / "examples" / "tutorial"
PAGE = FOLDER.parents[1] / "docs" / "tutorial.md"


@pytest.mark.parametrize("step", sorted(file.stem for file in FOLDER.glob("step*.py")))
def test_each_step_counts_rightly_and_is_in_the_tutorial(step, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    sizes = range(1, 9 if "permutations" in step else 10)
    assert list(map(import_module(step).count, sizes)) == list(map(queens.known_count, sizes))
    assert step in PAGE.read_text("utf-8")


@pytest.mark.skipif(not shutil.which("cc"), reason="it needs a C compiler")
@pytest.mark.parametrize("lanes", [1, 8])
def test_the_step_in_c_counts_rightly(lanes, tmp_path):
    program, sizes = tmp_path / "vectors.exe", range(1, 13)
    subprocess.run(
        ["cc", "-O2", f"-DLANES={lanes}", FOLDER / "step8_vectors.c", "-o", program], check=True
    )
    counts = [int(subprocess.check_output([program, str(n)])) for n in sizes]
    assert counts == list(map(queens.known_count, sizes))


def test_the_code_on_the_page_is_that_of_the_files():
    sources = "".join(file.read_text("utf-8") for file in FOLDER.glob("step*.*"))
    blocks = re.findall(r"```(?:python|c)\n(?!>>>)(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    assert len(blocks) == 9
    assert [block for block in blocks if block not in sources] == []


@pytest.mark.slow
def test_the_race_draws_its_chart(tmp_path, monkeypatch, capsys, in_a_hurry):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setattr("sys.argv", ["race.py", "0.003", str(tmp_path / "out")])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(FOLDER / "race.py", run_name="__main__")
    assert "halves" in capsys.readouterr().out
    assert (tmp_path / "out" / "tutorial.png").exists()
