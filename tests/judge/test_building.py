"""What a student's own compiler would build, we build. What we lack is not their failure."""

import os
import re
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

from recurlab.programs.errors import CannotTellError
from recurlab.programs.handin import named
from recurlab.programs.program import Program
from recurlab.programs.trouble import undefined_in
from recurlab.programs.workspace import Workspace
from tests.judge.conftest import write
from tests.judge.counters import JAVA, JAVA_MAIN, PY, PY_MAIN, SEARCH, C

pytestmark = pytest.mark.slow

needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="needs a Java compiler")
needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="the mock is a shell script")
JUNIT = "import org.junit.Test;\nclass QueensTest { @Test void four() { Queens.go(4, 0, 0, 0); } }"
FOLDERS = {
    "C++20": {"q.cpp": "#include <bit>\n" + C.replace("row == n", "row == n + std::popcount(0u)")},
    "capitals": {"QUEENS.C": "#include <conio.h>\n" + C.replace("n = atoi", "clrscr(); n = atoi")},
    "no conio": {"q.c": C.replace("n = atoi", "getch(); n = atoi")},
    "scanf_s": {"q.c": C.replace("n = atoi(argv[1])", 'scanf_s("%d", &n)').replace("printf", "printf_s")},
    "sizes in sscanf_s": {"q.cpp": C.replace("n = atoi(argv[1])", 'char a[9], b, t[30]; sprintf(t, "1 is = %% %s", argv[1]); sscanf_s(t, "%*d %8s %c %% %d", a, 9, &b, 1, &n)')},
    "void main": {"q.cpp": C.replace("int main(", "void main(").replace("n = atoi", "if (!argv[1]) return; n = atoi")},
    "no include": {"q.c": C.replace("#include <stdlib.h>", "")},
    "no return": {"q.cpp": C.replace("int main(", 'int greet() { puts(""); }\nint main(').replace("n = atoi", "greet(); n = atoi")},
    "included": {"q.c": '#include "all.c" /* has "main" */\nint main(int c, char **v) { return go(c, v); }', "all.c": C.replace("int main(", "int go(").replace("count(0)); }", "count(0)); return 0; }")},
    "data": {"q.c": C.replace("n = atoi", 'if (!fopen("a.txt", "r")) return 1; n = atoi'), "a.txt": ""},
    "a chart": {"q.c": C, "plot.py": "import no_such_library\nprint('a chart')"},
    "unit tests": {"q.py": PY, "test_q.py": "import unittest\nunittest.main()"},
    "java: nested": {"Q.java": f"public class Q {{ static {SEARCH} static class Run {{ {JAVA_MAIN} }} }}"},
    "java: record": {"Q-1.java": f"public record Q(int n) {{ static {SEARCH} {JAVA_MAIN} }}"},
    "java: junit": {"src/main/java/Queens.java": JAVA, "src/test/java/QueensTest.java": JUNIT},
}  # fmt: skip


@pytest.mark.parametrize(
    "kind", [pytest.param(k, marks=[needs_java] if "java" in k else []) for k in FOLDERS]
)
def test_it_is_built_and_right(taken_in, kind, has_cpp20):
    if kind == "C++20" and not has_cpp20:
        pytest.skip("needs a compiler that has C++20")
    verdict = taken_in({f"s/{name}": text for name, text in FOLDERS[kind].items()}, "s")
    assert verdict.status == "right", verdict


@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_clang_forgives_what_gcc_does(taken_in, monkeypatch):
    monkeypatch.setenv("CC", "clang")
    assert taken_in(FOLDERS["no include"]).status == "right"


def test_the_systems_own_conio_is_used(taken_in, monkeypatch, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("system")).joinpath("conio.h").write_text(
        "static int getch(void) { return 0; }"
    )
    monkeypatch.setenv("CPATH", str(folder))
    assert taken_in({"q.c": "#include <conio.h>\n" + FOLDERS["no conio"]["q.c"]}).status == "right"


def test_a_void_main_reports_no_failure(marked):
    assert marked("queens", FOLDERS["void main"])[0].status == "right"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has these")
@pytest.mark.parametrize("name", ["q.c", "q.cpp"])
@pytest.mark.parametrize("line", ['char t[9]; sprintf_s(t, 9, "a");', "__int64 total;"])
def test_what_only_windows_has_is_not_the_students_failure(judged, name, line):
    mark = judged("queens", name, C.replace("n = atoi", f"{line} n = atoi"))
    assert (mark.status, "only compilers for Windows" in mark.message) == ("unclear", True)


def test_a_void_main_that_calls_itself_is_not_the_students_failure(judged):
    code = C.replace("int main(", "void main(").replace(
        "n = atoi", "if (!argc) main(0, 0); n = atoi"
    )
    mark = judged("queens", "q.cpp", code)
    assert (mark.status, "void main" in mark.message) == ("unclear", True)


def test_a_message_shows_none_of_the_compilers_inner_workings(judged):
    mark = judged("queens", "q.c", "int gone(void); int main() { return gone(); }")
    assert (mark.status, "gone" in mark.message + mark.shown) == ("failed", True)
    assert not re.search(r"collect2|\bld\b|\.o\b", mark.message + mark.shown)


@pytest.mark.parametrize("namesake", [{}, {"ann/src/q.c": C}])
def test_a_file_in_utf_16_is_named(namesake, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"ann/q.c": C.encode("utf-16"), **namesake})
    with closing(Workspace()) as workspace, pytest.raises(CannotTellError, match="UTF-16"):
        Program(named("ann"), workspace)


def test_a_long_line_of_errors_is_searched_at_once():
    line = "x" * 10**6
    assert "at a.c:3" in undefined_in(f"{line}\n{line}/a.c:3:9: runtime error: overflow")


def mock(name, script):
    path = Path("mocks", name).absolute()
    path.parent.mkdir()
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@needs_a_shell
@pytest.mark.parametrize("flag", ["-fopenmp", "-fsanitize=address,undefined", "-std=gnu11"])
def test_a_compiler_need_not_have_everything(marked, monkeypatch, flag):
    cc = mock("cc", f'for word; do [ "$word" = {flag} ] && exit 1; done; exec cc "$@"')
    monkeypatch.setenv("CC", str(cc))
    [mark] = marked("queens", {"q.c": "#ifdef _OPENMP\n#include <omp.h>\n#endif\n" + C})
    assert mark.status == "right"


@needs_a_shell
def test_a_javac_that_does_not_work_is_no_failure(marked, monkeypatch):
    monkeypatch.delenv("JAVAC", raising=False)
    monkeypatch.setenv("PATH", f"{mock('javac', 'exit 1').parent}{os.pathsep}{os.environ['PATH']}")
    [mark] = marked("queens", {"Queens.java": JAVA})
    assert (mark.status, mark.message[:16]) == ("unclear", "No Java compiler")


def test_a_hand_in_sees_no_classmates_file(marked):
    files = {
        "ann.py": "import random; random.seed(1)\n" + PY_MAIN,
        "bo.py": "import ann",
        "random.py": PY_MAIN,
    }
    marks = marked("queens", {f"class/{name}": text for name, text in files.items()}, "class")
    assert [mark.status for mark in marks] == ["right", "unclear", "right"]


def test_every_tool_loads_a_script_in_the_same_way(cli, in_a_hurry, monkeypatch):
    monkeypatch.setattr("recurlab.queens.engine.engines.MAX_N", 5)
    setting_up = "sizes = []\ndef set_up(): sizes.extend(range(30))\nset_up()\n"
    Path("s.py").write_text(
        setting_up
        + PY.replace("range(n)", "sizes[:n]")
        + "print(count(int(input())))\nprint(count(25))"
    )
    cli("judge", "queens", "s.py:count", "--budget", 0.02)
    cli("bench", "--solver", "s.py:count", "--only-mine")
    assert "→ 2" in cli("calls", "s.py:count", 4).stdout
