import csv
import json
import shutil
import sys
import tarfile
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

from recurlab import judge
from recurlab.programs import classes
from recurlab.programs.classes import handins
from tests.judge.counters import PY_MAIN

DOUBLE = judge.Exercise("double", lambda n: 2 * n, [(3,)])
RIGHT, WRONG = "def double(n): return 2 * n", "def double(n): return 7"

PROGRAMS = Path(__file__).with_name("programs")
NAME = "=1+1 Zoë.py" if sys.platform == "win32" else "=1+1 <b>Zoë.py"  # no < in a name there


@pytest.mark.slow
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
        ({"a.py": "import random", "random.py": ""}, 2),
        ({"a.c": "int main() {}", "report.pdf": "", "test_a.c": "int main() {}"}, 1),
    ],
)
def test_a_folder_is_one_program_or_a_class(tmp_path, files, count):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert len(handins([str(tmp_path)], tmp_path)) == count


@pytest.mark.parametrize(
    ("path", "message"), [("nothing.c", "no file"), (".", "holds no programs")]
)
def test_nothing_to_judge_is_refused(cli, path, message):
    assert message in cli("judge", "queens", path, status=2).stderr


def test_a_class_inside_a_folder_is_still_a_class(tmp_path):
    (tmp_path / "week3").mkdir()
    for name in "ann.py", "bo.py":
        (tmp_path / "week3" / name).write_text("print(1)")
    assert [each.name for each in handins([str(tmp_path)], tmp_path)] == ["ann.py", "bo.py"]


@pytest.mark.slow
def test_a_right_file_does_not_hide_a_broken_one(marked, examples, tmp_path):
    (folder := tmp_path / "ann").mkdir()
    (folder / "example.py").write_text(PY_MAIN)
    (folder / "queens.py").write_text("1 / 0")
    verdict = marked("queens", {}, folder, examples / "queens.py")[0]
    assert verdict.status == "unclear"
    assert "example.py is right, but queens.py fails" in verdict.message
    for name in "a.py", "b.py":
        (folder / name).write_text("def htree(x, y, width, draw_h): pass")
    assert (
        "a.py and b.py each hold" in marked("htree", {}, folder, examples / "queens.py")[0].message
    )


def zipped(files):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(data := BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            (member := tarfile.TarInfo(name)).size = len(text)
            archive.addfile(member, BytesIO(text.encode()))
    return data.getvalue()


MAIN = "from helper import twice\nprint(twice(int(input())))"
HELPER = RIGHT.replace("double", "twice")
DOWNLOADS = {
    "Moodle": {
        "Zoë Ng_11_assignsubmission_file/main.py": MAIN,
        "Zoë Ng_11_assignsubmission_file/helper.py": HELPER,
        "Zoë Ng_11_assignsubmission_onlinetext/onlinetext.html": "",
        "Zoë Ng_12_assignsubmission_file_/lab.tar.gz": tarred({"lab/a.py": WRONG}),
    },
    "Moodle, flat": {
        "Zoë Ng_11_assignsubmission_file_main.py": MAIN,
        "Zoë Ng_11_assignsubmission_file_helper.py": HELPER,
        "Zoë Ng_12_assignsubmission_file_lab.zip": zipped({"a.py": WRONG, "__MACOSX/._a.py": "x"}),
    },
    "Canvas": {
        "ngzoë_11_501_main.py": MAIN,
        "ngzoë_11_502_helper-1.py": HELPER,
        "ngzoë_LATE_12_503_lab_3_1_a.py": WRONG,
    },
}


@pytest.mark.parametrize("site", DOWNLOADS)
@pytest.mark.slow
def test_a_course_sites_zip_is_marked_as_it_is(marked, site):
    marks = marked(DOUBLE, {"all.zip": zipped(DOWNLOADS[site])}, out="out")
    name = "ngzoë" if site == "Canvas" else "Zoë Ng"
    assert [(m.name, m.id, m.score) for m in marks] == [(name, "11", 1), (name, "12", 0)]
    plain = Path("out/marks.csv").read_bytes()
    assert plain.startswith(b"name,status,cause,reached,message,warnings,id,score,part: double\n")
    assert Path("out/marks-excel.csv").read_bytes() == b"\xef\xbb\xbf" + plain
    pages = [page.read_text("utf-8") for page in Path("out/students").iterdir()]
    assert sorted("it gives 7" in page for page in pages) == [False, True]


def test_a_folder_of_repositories_is_a_class(marked):
    files = {
        "lab-ann/.git/x.py": "",
        "lab-ann/src/a.py": RIGHT,
        "lab-bo/a.py": WRONG,
        "lab-bo/README.md": "",
    }
    marks = marked(DOUBLE, {f"all/{name}": text for name, text in files.items()}, "all")
    assert [(m.name, m.id, m.status) for m in marks] == [
        ("lab-ann", "", "right"),
        ("lab-bo", "", "wrong"),
    ]


def test_nothing_is_unpacked_outside_our_folder(marked, tmp_path):
    outside = f"{'../' * 30}{tmp_path.relative_to(tmp_path.anchor).as_posix()}/escaped.py"
    files = {
        "a.zip": zipped({outside: RIGHT}),
        "b.tar.gz": tarred({outside: RIGHT}),
        "c.zip": "damaged",
    }
    assert [mark.status for mark in marked(DOUBLE, files)] == ["right", "unclear", "unclear"]
    assert not Path("escaped.py").exists()


def test_an_archive_past_the_limit_is_refused(cli, monkeypatch):
    monkeypatch.setattr(classes, "MAX_CLASS_BYTES", 2**20)
    Path("all.zip").write_bytes(zipped({"a.py": " " * 2**21}))
    assert "limit of 1 MB" in cli("judge", "queens", "all.zip", status=2).stderr


MEETING = """
import pathlib, time
folder = pathlib.Path({folder!r})
(folder / "{own}").touch()
deadline = time.monotonic() + 10
while not (folder / "{other}").exists() and not (folder / "alone").exists():
    if time.monotonic() > deadline:
        (folder / "alone").touch()
"""


@pytest.mark.slow
def test_hand_ins_are_judged_side_by_side(marked, tmp_path):
    files = {
        f"{own}.py": MEETING.format(folder=str(tmp_path), own=own, other=other) + PY_MAIN
        for own, other in ("ab", "ba")
    }
    marks = marked("queens", files, threads=2, time_limit=200)
    assert [mark.status for mark in marks] == ["right", "right"]
    assert not (tmp_path / "alone").exists()


@pytest.mark.parametrize("by_ctrl_c", [True, False][: 1 if sys.platform == "win32" else 2])
@pytest.mark.slow
def test_a_stopped_class_keeps_its_finished_marks_and_no_scratch(
    spawn, ctrl_c, tmp_path, monkeypatch, by_ctrl_c
):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    (tmp_path / "a.py").write_text("1 / 0")
    (tmp_path / "b.py").write_text("while True: pass")
    child = spawn("-m", "recurlab", "judge", "queens", "a.py", "b.py", "--out=.", "--time-limit=3m")
    while "[1/2]" not in child.stderr.readline():
        assert child.poll() is None
    ctrl_c(child) if by_ctrl_c else child.terminate()
    assert child.wait(60) == 130
    assert (tmp_path / "marks.csv").read_text().splitlines()[1].startswith("a.py,failed")
    assert not list((tmp_path / "scratch").iterdir())
