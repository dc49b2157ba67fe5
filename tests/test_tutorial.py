from importlib import import_module
from pathlib import Path

import pytest

from recurlab import queens

FOLDER = Path(__file__).parents[1] / "examples" / "tutorial"


@pytest.mark.parametrize("step", sorted(file.stem for file in FOLDER.glob("step*.py")))
def test_each_step_counts_rightly_and_is_in_the_tutorial(step, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    sizes = range(1, 9 if "permutations" in step else 10)
    assert list(map(import_module(step).count, sizes)) == list(map(queens.known_count, sizes))
    assert step in (FOLDER.parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")


def test_the_race_draws_its_chart(spawn, tmp_path):
    process = spawn(FOLDER / "race.py", 0.02, "out")
    assert "halves" in process.communicate(timeout=600)[0]
    assert process.returncode == 0
    assert (tmp_path / "out" / "tutorial.png").exists()
