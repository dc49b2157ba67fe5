"""Grade sheets that might mislead, and the teacher's own scores and comments."""

import csv
import re
from io import StringIO
from pathlib import Path

import pytest

from recurlab import judge
from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.judge.sheets import Sheet

RIGHT = "def double(n): return 2 * n"
FRENCH = (
    "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale,Modifiable,Modifié,Feedback\n"
    "Participant 11,Ana Lima,x,{},,10.00,Oui,-,\n"
    'Participant 12,Bo Ng,x,{},,10.00,Oui,"lundi 4 janvier 2027, 14:05",\n'
)
ENGLISH = FRENCH.replace(
    FRENCH.partition("\n")[0],
    "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,When,Feedback comments",
)
CANVAS = "Student,ID,Group,Lab (88)\n    Points Possible,,,10.00\nA,11,x,{}\nB,12,y,{}\n"


def filled(tmp_path, text, *names, column=None, **fields):
    """The first has a score of 1 and the number 11. The second has 0 and 12."""
    (tmp_path / "sheet.csv").write_text(text, "utf-8")
    marks = [
        judge.Mark(name, "right", "", "", "", [], None, None, str(11 + k), 1 - k, {}, **fields)
        for k, name in enumerate(names)
    ]
    text = Sheet(tmp_path / "sheet.csv", column).filled(marks)
    return list(csv.reader(StringIO(text.replace("x" * 1000, ""))))[-2:]


@pytest.mark.parametrize(("sheet", "column"), [(FRENCH, "Note"), (ENGLISH, None)])
@pytest.mark.parametrize(
    ("groups", "folders", "grades"),
    [
        (["Bleu", "Rouge"], ["Rouge", "Bleu"], ["0.00", "10.00"]),
        (["Team: A & B", "no_2"], ["Team A amp; B", "no 2"], ["10.00", "0.00"]),
        (["Bleu", "Rouge"], ["Ana Lima", "Bo Ng"], ["10.00", "0.00"]),
        (["Bo Ng", "Bo Ng"], ["Ana Lima", "Bo Ng"], ["10.00", "0.00"]),
        (["", ""], ["Lima Ana", "bng Bo Ng"], ["10.00", "0.00"]),
        (["", ""], ["Participant", "Participant"], ["10.00", "0.00"]),
    ],
)
def test_each_gets_its_own_grade(tmp_path, sheet, column, groups, folders, grades):
    rows = filled(tmp_path, sheet.format(*groups), *folders, column=column)
    assert [row[4] for row in rows] == grades


@pytest.mark.parametrize(
    ("groups", "folders", "why"),
    [
        (["", ""], ["Bo Ng", "Ana Lima"], "number 11 is Ana Lima here, but Bo Ng"),
        (["Bleu", "Rouge"], ["Vert", "Jaune"], "number 11 is Ana Lima here, but Vert"),
        (["A:B", "AB"], ["AB"], "cannot be told apart"),
    ],
)
def test_a_sheet_that_disagrees_with_the_download_is_refused(tmp_path, groups, folders, why):
    with pytest.raises(RecurlabError, match=why):
        filled(tmp_path, FRENCH.format(*groups), *folders, column="Note")


def test_one_long_text_costs_no_grade(tmp_path):
    rows = filled(tmp_path, ENGLISH.format("x" * 140_000, ""), "Ana Lima", "Bo Ng")
    assert [row[4] for row in rows] == ["10.00", "0.00"]


def test_what_the_site_would_not_take_is_left_and_named(tmp_path):
    with pytest.warns(RecurlabWarning, match="excused, and stay so: b"):
        assert [r[3] for r in filled(tmp_path, CANVAS.format("", "ex"), "a", "b")] == [
            "10.00",
            "ex",
        ]
    assert filled(tmp_path, CANVAS.format("", "EX"), "a", "b", is_by_hand=True)[1][3] == "0.00"
    with pytest.warns(RecurlabWarning, match="locked grades.*Ana Lima"):
        filled(tmp_path, ENGLISH.format("", "").replace("Oui", "No", 1), "Ana Lima")
    with pytest.warns(RecurlabWarning, match="no column for comments"):
        filled(tmp_path, CANVAS.format("", ""), "a", comment="Good")


@pytest.mark.parametrize(("sheet", "column"), [(FRENCH, "Note"), (ENGLISH, None)])
def test_a_comment_stays_text_in_moodles_feedback(tmp_path, sheet, column):
    rows = filled(tmp_path, sheet.format("", ""), "Ana Lima", column=column, comment="=i<n")
    assert [row[-1] for row in rows] == ["&#61;i&lt;n", ""]


@pytest.mark.slow
def test_the_teacher_has_the_last_word(cli):
    Path("lab.py").write_text(
        "from recurlab import judge\nd = judge.Exercise('double', lambda n: 2 * n, [(1,)])"
    )
    Path("sheet.csv").write_text(ENGLISH.format("", ""), "utf-8")
    for folder, code in ("Ana Lima_11", "def double(n): return lambda: 2"), ("Bo Ng_12", RIGHT):
        (file := Path("all", f"{folder}_assignsubmission_file", "a.py")).parent.mkdir(parents=True)
        file.write_text(code)

    def run(*words, status=0):
        return cli("judge", "lab.py:d", "--out=out", *words, status=status)

    def anas():
        [page] = Path("out/students").glob("Ana*")
        return Path("out/upload.csv").read_text("utf-8").splitlines()[1], page.read_text("utf-8")

    assert "Moodle skips" in run("all", "--grade-sheet=sheet.csv", status=1).stderr
    assert "needs a `check`" in Path("out/marks.html").read_text("utf-8")
    assert "needs a `check`" not in anas()[1]
    assert "Did you mean 'Ana Lima'" in run("--set=Ana Lim=1", status=2).stderr
    assert "from 0 to 1" in run("--set=Ana Lima=8", status=2).stderr
    run("--set=ana lima=80%", "--comment=11=Call it.")
    for _ in range(2):
        row, page = anas()
        assert re.search(r",8\.00,10\.00,.*,Call it\.$", row)
        assert ("80%" in page, "Call it." in page) == (True, True)
        run("all", status=1)
    run("--set=Ana Lima=")
    assert ",,10.00," in anas()[0]
