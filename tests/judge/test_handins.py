"""Each file in handins/ has one habit of the work that classes really hand in."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from recurlab.judge.exercises.graphics import STAND_INS

pytestmark = pytest.mark.slow

HANDINS = Path(__file__).with_name("handins")
VERDICTS = [
    ("queens", "count_fixed_n.c", "right", "line 3 of count_fixed_n.c was changed"),
    ("queens", "slow_fixed_n.c", "right", "#define SIDE 17"),
    ("queens", "one_board_fixed_n.c", "unclear", "--one"),
    ("queens", "one_board_any_n.py", "unclear", "--one"),
    ("one", "one_board_fixed_n.c", "right", "was changed"),
    ("one", "one_board_any_n.py", "right", "finds a solution"),
    ("queens", "bad_board_fixed_n.c", "wrong", "share a diagonal"),
    ("one", "bad_board_fixed_n.c", "wrong", "share a diagonal"),
    ("queens", "notebook.ipynb", "right", ""),
    ("queens", "two_files/main.c", "right", ""),
    ("queens", "old_cpp_size.cpp", "right", "builds as C++14"),
    ("queens", "needs_flags.c", "unclear", ""),
    ("queens", "class_needs_n.py", "unclear", "no function that answers"),
    ("queens", "NoMain.java", "unclear", ""),
    ("mines", "sheet_mines/grid.c", "right", ""),
    ("mines", "sheet_mines/grid_implicit.c", "right", ""),
    ("mines", "sheet_mines/grid_mlv.c", "right", ""),
    ("mines", "mine_counts_itself.c", "right", ""),
    ("inarow", "sheet_inarow/plateau.c", "right", ""),
    ("inarow", "angle_include/plateau.c", "right", ""),
    ("inarow", "game_loop_at_import.py", "failed", "import.py loads: It"),
    ("htree", "sheet_htree_mlv.c", "right", ""),
    ("htree", "htree_turtle.py", "right", ""),
    ("htree", "htree_course_module.py", "unclear", "stddraw"),
    ("htree", "TreeOfH.java", "right", ""),
]
BUGS = [
    ("htree", "sheet_htree_mlv.c", "k < 4", "k < 3", "four tips"),
    ("htree", "sheet_htree_mlv.c", "cy - r, r)", "cy - r, r * 3 / 4)", "half as wide"),
    ("htree", "sheet_htree_mlv.c", "cy + r : cy - r", "cy + r / 2 : cy - r / 2", "on a tip"),
    ("htree", "sheet_htree_mlv.c", "k += 2 * r", "k += 3 * r", "leaves out"),
    ("htree", "htree_turtle.py", "pen.penup(), ", "", "slanted"),
    ("inarow", "sheet_inarow/plateau.c", "free(G->cases); ", "", "leak: 1 block"),
    ("inarow", "sheet_inarow/plateau.c", "k < 4", "k < 3", "alignePion(G"),
    ("inarow", "sheet_inarow/plateau.c", "G->vides--, ", "", "estPleineGrille(G"),
    ("mines", "sheet_mines/grid.c", " || c->marked", "", "marked cell"),
]


def changed(name, old, new):
    shutil.copytree(HANDINS, "copy")
    path = Path("copy", name)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return path


@pytest.mark.parametrize(("exercise", "name", "status", "words"), VERDICTS)
def test_each_habit(judged, exercise, name, status, words, has_cpp20):
    if "C++14" in words and not has_cpp20:
        pytest.skip("an old compiler builds it as it is")
    if name.endswith(".java") and not shutil.which("javac"):
        pytest.skip("needs a Java compiler")
    limit = {"slow": 2, "game": 0.5}.get(name[:4], 60)
    mark = judged(
        exercise.replace("one", "queens"), HANDINS / name, one=exercise == "one", time_limit=limit
    )
    assert mark.status == status, mark
    assert words in " ".join([mark.message, *mark.warnings])


@pytest.mark.parametrize(("exercise", "name", "old", "new", "words"), BUGS)
def test_a_planted_bug_is_caught(judged, exercise, name, old, new, words):
    mark = judged(exercise, changed(name, old, new), out="out")
    assert (mark.status, words in mark.message) == ("wrong", True), mark
    assert mark.picture or exercise == "inarow"


@pytest.mark.parametrize(("slip", "status"), [("", "right"), (" + (n == 6)", "wrong")])
def test_a_script_may_start_its_work_in_an_assignment(judged, slip, status):
    text = f"""from recurlab.queens import count
def show(label, total): print(label, total)
def solve(label, n): return show(label, count(n){slip})
size = 8
result = solve("Solutions:", size)
"""
    assert judged("queens", "a.py", text, time_limit=60).status == status


@pytest.mark.parametrize(("width", "smallest"), [(100, 2), (100, 40), (333, 2), (333, 8), (500, 8)])
def test_whole_pixels_do_no_harm(judged, width, smallest):
    path = changed("sheet_htree_mlv.c", "256, 256, 256", f"401, 300, {width}")
    path.write_text(path.read_text().replace("span < 8", f"span < {smallest}"))
    assert judged("htree", path).status == "right"


def test_a_right_part_earns_its_share_when_the_other_is_missing(judged):
    mark = judged("mines", changed("sheet_mines/grid.c", "uncover(", "open_up("))
    assert (mark.parts, mark.score) == ({"add_mines": "right", "uncover": "failed"}, 0.5)


@pytest.mark.skipif(
    sys.platform != "linux" or not Path("/usr/include/MLV").is_dir(), reason="needs MLV's headers"
)
def test_the_stand_in_for_mlv_agrees_with_the_real_headers():
    subprocess.run(["cc", "-fsyntax-only", "-I/usr/include/SDL", STAND_INS / "mlv.c"], check=True)


@pytest.mark.parametrize(
    ("start", "line", "end"),
    [
        ("import stddraw", "stddraw.line(a, b, c, d)", "stddraw.show()"),
        ("from tkinter import *; can = Canvas(Tk(), width=9); can.pack(fill=BOTH)", "can.create_line(a, b, c, d, fill='red')", "mainloop()"),
        ("import pygame; s = pygame.display.set_mode((9, 9))", "pygame.draw.line(s, 'red', (a, b), (c, d))", "while all(e.type != pygame.QUIT for e in pygame.event.get()): pass"),
        ("from drawingpanel import *; can = DrawingPanel(9, 9).canvas", "can.create_line(a, b, c, d)", ""),
        ("import matplotlib.pyplot as plt", "plt.plot([a, c], [b, d], 'k')", "plt.show()"),
    ],
    ids=range(5),
)  # fmt: skip
def test_other_libraries_in_python(judged, start, line, end):
    code = (
        (HANDINS / "htree_course_module.py")
        .read_text()
        .replace("import stddraw", start)
        .replace("stddraw.line", "line")
    )
    code += f"\ndef line(a, b, c, d): {line}\ngrow(3, 0.5, 0.5, 0.25)\n{end}"
    assert judged("htree", "a.py", code).status == "right"


def drawing_with(line):
    code = (HANDINS / "htree_course_module.py").read_text().replace("import stddraw", "")
    return code.replace("stddraw.line", line)


@pytest.mark.parametrize(
    "asking",
    [
        "depth, width = int(input()), int(input())",
        "width, depth = int(input()), int(input())",
        "x, y, width, depth = (int(input()) for _ in range(4))",
        "import sys; depth, x, y, width = map(int, sys.argv[1:])",
    ],
    ids=range(4),
)
def test_a_drawing_may_ask_for_numbers(judged, asking):
    code = f"import stddraw\n{asking}\n{drawing_with('stddraw.line')}"
    code += "\nassert depth < 10\ngrow(depth, 0, 0, width)"
    assert judged("htree", "a.py", code).status == "right"


@pytest.mark.parametrize(("half", "status"), [("w // 2", "right"), ("w * 2 // 5", "wrong")])
def test_a_rounded_width_may_be_halved(judged, half, status):
    code = f"""import stddraw
def grow(x, y, w):
    stddraw.line(x - w / 2, y, x + w / 2, y)
    for side in x - w / 2, x + w / 2:
        stddraw.line(side, y - w / 2, side, y + w / 2)
        for tip in (y - w // 2, y + w // 2) if w > 12 else ():
            grow(side, tip, {half})
grow(0, 0, 350)"""
    assert judged("htree", "a.py", code).status == status


def test_pygames_window_has_a_size_and_stays_open_while_the_drawing_grows(judged):
    code = f"""import pygame
window, clock = pygame.display.set_mode(), pygame.time.Clock()
def line(a, b, c, d):
    if any(event.type == pygame.QUIT for event in pygame.event.get()): raise SystemExit
    pygame.draw.line(window, "red", (a, b), (c, d))
{drawing_with("line")}
while clock.get_fps() > 0:
    grow(4, window.get_width() / 2, pygame.display.Info().current_h / 2, 200)"""
    mark = judged("htree", "a.py", code)
    assert (mark.status, "255 lines" in mark.message) == ("right", True), mark


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a Java compiler")
def test_java_does_not_sleep_between_its_lines(judged):
    nap = "try { Thread.sleep(9000); } catch (InterruptedException e) {} if (levels"
    assert judged("htree", changed("TreeOfH.java", "if (levels", nap)).status == "right"


@pytest.mark.parametrize(("between", "status"), [("stddraw.clear()", "unclear"), ("", "wrong")])
def test_what_was_never_on_the_screen_together_is_not_one_picture(judged, between, status):
    code = f"import stddraw\n{drawing_with('stddraw.line')}\ngrow(3, 0, 0, 64)\n{between}\n"
    assert judged("htree", "a.py", code + "stddraw.line(0, 0, 50, 90)").status == status


def test_a_drawing_that_waits_part_way_has_not_failed(judged):
    code = "import stddraw, threading\nstddraw.line(0, 0, 9, 9)\nthreading.Event().wait()"
    mark = judged("htree", "a.py", code, time_limit=3)
    assert (mark.status, "sleeps or waits" in mark.message) == ("unclear", True), mark


def test_a_drawing_may_use_a_courses_own_library(marked):
    library = "from tkinter import *\ncanvas = Canvas(Tk())\ncanvas['bg'] = 'white'\n"
    library += "if __name__ == '__main__':\n    canvas.create_line(0, 0, 9, 9)\n"
    code = f"from panel import *\n{drawing_with('canvas.create_line')}\ngrow(3, 0, 0, 64)"
    [mark] = marked("htree", {"ann/panel.py": library, "ann/tree.py": code}, "ann")
    assert mark.status == "right"


@pytest.mark.parametrize("start", ["t.penup(); t.reset()", "t.teleport(500, 7)"])
def test_a_turtle_may_be_reset_or_teleported(judged, start):
    line = "def line(a, b, c, d): t.teleport(a, b); t.goto(c, d)"
    code = f"import turtle as t\n{start}\n{line}\n{drawing_with('line')}\ngrow(3, 0, 0, 64)"
    assert judged("htree", "a.py", code).status == "right"
