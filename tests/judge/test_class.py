import csv
import json
import shutil
import sys
from pathlib import Path

import pytest

from recurlab.judge.submission import submissions

PROGRAMS = Path(__file__).with_name("programs")
NAME = "=1+1 Zoë.py" if sys.platform == "win32" else "=1+1 <b>Zoë.py"  # no < in a name there


def test_a_class_is_marked(cli):
    for student, files in {
        "ann": ["boards.h", "csv_row.c"],
        "bo": ["boards.py", "in_a_class.py"],
    }.items():
        Path("handins", student).mkdir(parents=True)
        for file in files:
            shutil.copy(PROGRAMS / file, f"handins/{student}")
    Path("handins", NAME).write_text("print('<script>\\x07')")
    Path("handins/cy.py").write_text("import time; time.sleep(600)")
    Path("handins/README.md").write_text("Week 3")
    before = sorted(Path("handins").rglob("*"))

    ran = cli("judge", "queens", "handins", "--out", "out", "--budget", 0.1, "--json", status=1)
    found = {row["name"]: row["status"] for row in json.loads(ran.stdout)["submissions"]}
    assert found == {NAME: "unclear", "ann": "right", "bo": "right", "cy.py": "failed"}
    assert "no sandbox" in ran.stderr
    assert "README.md" in ran.stderr
    assert sorted(Path("handins").rglob("*")) == before
    rows = list(csv.DictReader(Path("out/marks.csv").read_text("utf-8").splitlines()))
    assert (rows[0]["name"], int(rows[1]["reached"]) > 8) == (f"'{NAME}", True)
    page = Path("out/marks.html").read_text("utf-8")
    assert "&lt;script&gt;�" in page
    assert "<script>" not in page
    assert "<b>Zoë" not in page


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"main.c": "int main() { go(); }", "go.c": "int go() {}"}, 1),
        ({"a.c": "int main() { go(); } int go() {}", "b.c": "int go() {}"}, 2),
        ({"a.c": "int main() {}", "b.c": "int main() {}"}, 2),
        ({"a.py": "import b", "b.py": ""}, 1),
        ({"a.py": "", "b.py": ""}, 2),
        ({"a.py": "", "b.zip": ""}, 2),
    ],
)
def test_a_folder_is_one_program_or_a_class(tmp_path, files, count):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert len(submissions([str(tmp_path)])) == count


@pytest.mark.parametrize(
    ("path", "message"), [("nothing.c", "no file"), (".", "holds no programs")]
)
def test_nothing_to_judge_is_refused(cli, path, message):
    assert message in cli("judge", "queens", path, status=2).stderr


def test_a_class_inside_a_folder_is_still_a_class(tmp_path):
    (tmp_path / "week3").mkdir()
    for name in "ann.py", "bo.py":
        (tmp_path / "week3" / name).write_text("print(1)")
    assert [each.name for each in submissions([str(tmp_path)])] == ["ann.py", "bo.py"]


def test_a_right_file_does_not_hide_a_broken_one(judged, examples, tmp_path):
    (folder := tmp_path / "ann").mkdir()
    shutil.copy(examples / "queens.py", folder / "example.py")
    (folder / "queens.py").write_text("1 / 0")
    verdict = judged("queens", folder, budget=0.05)
    assert verdict.status == "unclear"
    assert "example.py is right, but queens.py fails" in verdict.message
    for name in "a.py", "b.py":
        (folder / name).write_text("def htree(x, y, width, draw_h): pass")
    assert "a.py and b.py each hold" in judged("htree", folder).message
