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
from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.judge.sheets import Sheet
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
    Path("handins/cy.py").write_text("print(int(input()) // 0)")
    Path("handins/README.md").write_text("Week 3")
    before = sorted(Path("handins").rglob("*"))

    ran = cli("judge", "queens", "handins", "--out", "out", "--budget", 0.1, "--json", status=1)
    found = {row["name"]: row["status"] for row in json.loads(ran.stdout)["submissions"]}
    assert found == {NAME: "unclear", "ann": "right", "bo": "right", "cy.py": "failed"}
    assert "Judging 4 hand-ins" in ran.stderr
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
        ({"ana.py": "", "bo.pdf": "", "cy.rar": ""}, 3),
        ({"ana.py": "", "plot_bo.py": "", "test_cy.py": ""}, 3),
        ({"a.py": "from p.b import c", "p/__init__.py": "", "p/b.py": "", "p/more.py": ""}, 1),
        ({"ana/a.py": "", "bo/a.py": ""}, 2),
    ],
)
def test_a_folder_is_one_program_or_a_class(tmp_path, files, count):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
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
    assert "example.py is right, but queens.py is not" in verdict.message
    (folder / "queens.py").rename(folder / "timing.py")
    (folder / "example.py").rename(folder / "queens.py")
    assert marked("queens", {}, folder, examples / "queens.py")[0].status == "right"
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


UUID = "0b9c2f1e-6d3a-4c58-9e71-2a4f8d6b1c30"
AT = "attempt_2026-10-14-12-00-0"


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["शर्मारवि_102_9002_a.py", f"शर्मारवि_102_9003_b-{UUID}.py"], [("शर्मारवि", "102", "a.py b.py")]),
        (["team_3_102_9002_a-2.tar.gz", "kim_103_9003_8_queens.c"], [("kim", "103", "8_queens.c"), ("team_3", "102", "a.tar.gz")]),
        (["lee_ann12_question_7_456_a.py", "lee_ann12_question_8_457_b.py"], [("lee_ann", "12", "a.py b.py")]),
        (["LATE_anon_Xy3_77_a.py", "bo_5_text.html"], [("anon_Xy3", "", "a.py"), ("bo", "5", "text.html")]),
        (["Ann_11_assignsubmission_file_lab-1.py"], [("Ann", "11", "lab-1.py")]),
        ([f"Lab_3_al_{AT}0.txt", f"Lab_3_al_{AT}0_old.py", f"Lab_3_al_{AT}5_a.py", f"Lab_3_al_{AT}5_b.py", f"Lab_3_b_o_{AT}1.txt"], [("al", "", "a.py b.py"), ("b_o", "", "")]),
    ],
    ids=["marks and a UUID", "a group", "a quiz", "anonymous", "Moodle keeps -1", "Blackboard"],
)  # fmt: skip
def test_a_sites_names_are_read(tmp_path, names, students):
    for name in names:
        (tmp_path / name).touch()
    for given in [str(tmp_path)], [str(tmp_path / name) for name in names]:
        found = [(each.name, each.id, " ".join(each.pieces)) for each in handins(given, tmp_path)]
        assert sorted(found) == students


def book(name="marks.csv"):
    return list(csv.reader(Path("out", name).read_text("utf-8").splitlines()))


def test_marking_one_student_again_keeps_the_others_and_the_teachers_files(marked):
    marked(DOUBLE, {"all/bo.py": WRONG, "all/cy.py": RIGHT, "all/di.pdf": ""}, "all", out="out")
    assert [(row[0], row[7]) for row in book()[1:]] == [
        ("bo.py", "0"),
        ("cy.py", "1"),
        ("di.pdf", ""),
    ]
    pages = {page: page.read_bytes() for page in Path("out/students").iterdir()}
    marked(DOUBLE, {"all/al.py": RIGHT, "all/bo.py": RIGHT}, out="out")
    assert [row[1] for row in book()[1:]] == ["right", "right", "unclear", "right"]
    assert [page.name[:2] for page in pages if page.read_bytes() != pages[page]] == ["bo"]

    with pytest.raises(RecurlabError, match="holds marks for double"):
        marked("mines", {}, "all", out="out")
    Path("out/marks.csv").write_text("with my own changes")
    with pytest.raises(RecurlabError, match=r"marks\.csv has been changed"):
        marked(DOUBLE, {}, "all", out="out")
    Path("marks.html").write_text("mine")
    with pytest.raises(RecurlabError, match="not recurlab's"):
        marked(DOUBLE, {}, "all", out=".")
    assert (book(), Path("marks.html").read_text()) == ([["with my own changes"]], "mine")


@pytest.mark.parametrize("version", [1, 2])
def test_an_index_of_each_version_opens_whole(marked, samples, version):
    sample = samples / f"marks-v{version}.json"
    Path("out").mkdir()
    shutil.copy(sample, "out/marks.json")
    marked(DOUBLE, {"new.py": RIGHT}, out="out")
    stored, now = (json.loads(f.read_bytes()) for f in (sample, Path("out/marks.json")))
    for old, new in zip(stored["marks"], now["marks"][:-1], strict=True):
        assert old.items() <= new.items()
    assert "Cy" in Path("out/marks.csv").read_text("utf-8")


MOODLE = """Identifier,"Full name",Status,Grade,"Maximum grade","Last modified (grade)"
"Participant 11","Ng, Zoë",Submitted,,20.00,-
"Participant 111","Bo",Submitted,,20.00,-
"Participant 12","Cy",Submitted,7.00,20.00,-
"""
CANVAS = """Student,ID,Section,Lab 2 (87),Lab 3 (88),Current Score
    Points Possible,,,5.00,20.00,(read only)
"Ng, Zoë",11,A,1.00,,20.00
Bo,111,A,2.00,,40.00
Cy,12,A,3.00,7.00,60.00
"""


def filled(text, column=None, name="Zoë"):
    Path("sheet.csv").write_bytes(text.encode())
    marks = [(name, "11", 0.5), ("Cy", "12", None), ("Gone", "1", 1)]
    marks = [judge.Mark(n, "right", "", "", "", [], None, None, i, s, {}) for n, i, s in marks]
    with pytest.warns(UserWarning, match="Cy and Gone"):
        return Sheet(Path("sheet.csv"), column).filled(marks)


@pytest.mark.parametrize(("text", "column"), [(MOODLE, None), (CANVAS, "lab 3")])
@pytest.mark.parametrize("saved", [str, lambda text: f"\ufeff{text}\n".replace("\n", "\r\n")])
def test_a_grade_sheet_gets_its_scores_and_no_other_change(marked, text, column, saved):
    expected = (
        text.replace(",,20.00", ",10.00,20.00", 1)
        if text is MOODLE
        else text.replace("1.00,,", "1.00,10.00,")
    )
    got = filled(saved(text), column)
    assert list(csv.reader(got.splitlines())) == list(csv.reader(expected.splitlines()))


def test_a_sheet_keeps_its_decimal_commas_and_a_group_shares_its_score(marked):
    assert "1,00;10,00;" in filled(CANVAS.replace(",", ";").replace(".", ","), "Lab 3 (88)")
    groups = MOODLE.replace("Status", "Group").replace('"Bo",Submitted', '"Bo",Team 1')
    assert filled(groups, name="Team 1").splitlines()[1:3] == [
        'Participant 11,"Ng, Zoë",Submitted,,20.00,-',
        "Participant 111,Bo,Team 1,10.00,20.00,-",
    ]


def test_the_command_fills_in_a_sheet_or_asks_for_its_column(cli):
    Path("lab.py").write_text(
        "from recurlab import judge\nd = judge.Exercise('double', abs, [(0,)])"
    )
    Path("all.zip").write_bytes(zipped({"ngzoë_11_501_a.py": RIGHT, "bo_111_502_a.py": WRONG}))
    Path("sheet.csv").write_text(CANVAS, "utf-8")
    options = "judge", "lab.py:d", "all.zip", "--out=out", "--grade-sheet=sheet.csv"
    assert "Lab 2 (87) or Lab 3 (88)" in cli(*options, status=2).stderr
    cli(*options, "--column=Lab 3", status=1)
    assert [row[4] for row in book("upload.csv")[2:]] == ["20.00", "0.00", "7.00"]


def test_a_sheet_may_have_a_title_and_its_columns_in_another_order(marked):
    Path("sheet.csv").write_text("Lab 3\nMaximum grade;Grade;Year;Identifier\n20;;2;Participant 12")
    files = {"all/Bo_12_assignsubmission_file/a.py": RIGHT}
    marked(DOUBLE, files, "all", out="out", grade_sheet="sheet.csv")
    assert "20;20.00;2;Participant 12" in Path("out/upload.csv").read_text()


def test_a_file_from_moodles_folder_is_marked_again_as_its_students(marked):
    ann, bo = (f"all/{name}_assignsubmission_file/a.py" for name in ("Ann_11", "Bo_12"))
    Path("sheet.csv").write_text("Identifier,Grade,Maximum grade\nParticipant 12,,20\n")
    with pytest.warns(RecurlabWarning, match="Ann"):
        marked(DOUBLE, {ann: RIGHT, bo: WRONG}, "all", out="out", grade_sheet="sheet.csv")
    with pytest.warns(RecurlabWarning, match="Ann"):
        marked(DOUBLE, {bo: RIGHT}, out="out")
    assert [row[:2] for row in book()[1:]] == [["Ann", "right"], ["Bo", "right"]]
    assert "Participant 12,20.00,20" in Path("out/upload.csv").read_text()


def test_a_hand_in_sees_none_of_the_teachers_variables(marked, monkeypatch):
    monkeypatch.setenv("PATH_TO_TOKEN", "made up")
    text = "import os\ndef double(n): return os.environ.get('PATH_TO_TOKEN', 2 * n)"
    assert marked(DOUBLE, {"a.py": text})[0].status == "right"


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
def test_hand_ins_are_judged_side_by_side(marked, tmp_path, monkeypatch):
    monkeypatch.setattr("recurlab.isolate.confinement.version", lambda: 0)  # so that they can meet
    files = {
        f"{own}.py": MEETING.format(folder=str(tmp_path), own=own, other=other) + PY_MAIN
        for own, other in ("ab", "ba")
    }
    with pytest.warns(RecurlabWarning, match="cannot keep the hand-ins from") as told:
        marks = marked("queens", files, threads=2, time_limit=200)
    assert len(told) == 1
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
