"""Whole programs. Those in programs/ each have one habit of the programs that people write."""

import shutil
import sys
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).with_name("programs")
NOT_PLAINLY_RIGHT = {
    "fixed_n.c": ("unclear", "right for N = 8"),
    "one_board.c": ("unclear", "boards are valid"),
    "wrong_beside_expected.c": ("unclear", "--count-pattern"),
    "no_column_check.py": ("wrong", "no check of the column"),
    "keeps_a_total.py": ("right", "never reset"),
    "refuses_tiny.c": ("right", "declines N = 1, 2 and 3."),
    "refuses_tiny_status_0.c": ("right", "declines N = 1."),
}

C = """
#include <stdio.h>
#include <stdlib.h>
int n, file[40], up[80], down[80];
long count(int row) {
    if (row == n) return 1;
    long total = 0;
    for (int c = 0; c < n; c++) {
        if (file[c] || up[row + c] || down[row - c + 40]) continue;
        file[c] = up[row + c] = down[row - c + 40] = 1;
        total += count(row + 1);
        file[c] = up[row + c] = down[row - c + 40] = 0;
    }
    return total;
}
int main(int argc, char **argv) { n = atoi(argv[1]); printf("%ld\\n", count(0)); }
"""
SEARCH = """
    long go(int n, int file, int up, int down) {
        long total = file == (1 << n) - 1 ? 1 : 0;
        for (int q = 1; q < 1 << n; q *= 2)
            if (((file | up | down) & q) == 0) total += go(n, file | q, (up | q) * 2, (down | q) / 2);
        return total;
    }
"""
RIGHT = "from recurlab.queens import count as right, solutions\n"


@pytest.mark.parametrize("path", sorted(PROGRAMS.glob("*.[cp]*")), ids=lambda path: path.name)
def test_each_habit(judged, path):
    verdict = judged("queens", path, time_limit=90)
    status, words = NOT_PLAINLY_RIGHT.get(path.name, ("right", ""))
    assert verdict.status == status
    assert words in " ".join([verdict.summary, *verdict.warnings])
    assert words or not verdict.warnings
    assert not list(PROGRAMS.glob("__pycache__"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("file[c] = up[row + c] = down[row - c + 40] = 0;", "", "no undo"),
        ("file[c] = up[row + c] = down[row - c + 40] = 0;", "file[c] = 0;", "no undo"),
        ("total += count", "total = count", "= stands for +="),
        ("total += count(row + 1);", "return count(row + 1);", "return stands inside the loop"),
        ("return 1;", "return 0;", "base case gives 0"),
        ("file[c] || ", "", "no check of the column"),
        ("c < n;", "c <= n;", "range of columns is off by one"),
        ("c < n;", "c < n - 1;", "range of columns is off by one"),
        ("row == n", "row == n - 1", "a row early"),
        (" || up[row + c]", "", "misses a diagonal"),
        ("n = atoi(argv[1]); printf(\"%ld\\n\", count(0));",
         'long t = 0; for (n = 1; n < 9; n++) printf("%d: %ld\\n", n, t += count(0));', "never reset"),
    ],
)  # fmt: skip
def test_a_planted_bug_is_named(judged, old, new, cause):
    verdict = judged("queens", "bug.c", C.replace(old, new))
    assert verdict.status == "wrong"
    assert cause in verdict.cause


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("leet.cpp", f"class Solution {{ {SEARCH} public: int totalNQueens(int n) {{ vector<int> v; return go(n, 0, 0, 0); }} }};"),
        ("made.cpp", f"struct B {{ int n; B(int side) {{ n = side; }} {SEARCH} long all() {{ return go(n, 0, 0, 0); }} }};"),
        ("leet.java", f"class Solution {{ {SEARCH} long total(int n) {{ List<Long> v; return go(n, 0, 0, 0); }} }}"),
        ("renamed.java", f"package a.b;\npublic class Q {{ static {SEARCH} public static void main(String[] a) {{"
         "System.out.println(go(new java.util.Scanner(System.in).nextInt(), 0, 0, 0)); } }"),
        ("cases.py", RIGHT + "for _ in range(int(input())): print(right(int(input())))"),
        ("flag.py", RIGHT + "import sys\nassert sys.argv[1] == '-n'\nprint(right(int(sys.argv[2])))"),
        ("script.py", RIGHT + "def ways(n): return right(n)\nprint(ways(8))\ninput('Press Enter')"),
        ("made.py", RIGHT + "class B:\n def __init__(self, n): self.n = n\n def all(self): return right(self.n)"),
        ("from six.py", RIGHT + "n = int(input())\nprint(right(n) if n > 5 else 'From 6 up')"),
        ("slow from six.py", RIGHT + "import time; n = int(input()); time.sleep(0.6 * (n == 5))\nprint(right(n) if n > 5 else 'No')"),
        ("endless.c", C.replace("n = atoi(argv[1]); printf(\"%ld\\n\"", 'for (n = 1; ; n++) printf("%d %ld\\n", n')),
    ],
)  # fmt: skip
def test_other_ways_in(judged, name, text):
    if name.endswith(".java") and not shutil.which("javac"):
        pytest.skip("needs a Java compiler")
    verdict = judged("queens", name, text, time_limit=3 if "endless" in name else 90)
    assert verdict.status == "right", verdict


@pytest.mark.parametrize(
    ("name", "text", "status", "words"),
    [
        ("typo.c", C.replace("long total = 0;", "long total = 0"), "failed", "typo.c:8"),
        ("crash.c", C.replace("n = atoi", "*(volatile int *)0 = atoi"), "failed", "access violation" if sys.platform == "win32" else "signal"),
        ("typo.py", "def count(n:", "failed", "SyntaxError"),
        ("raises.py", "def count(n):\n    return 1 // 0", "failed", "raises.py, line 2"),
        ("spins.py", "while True: pass", "failed", "did not finish"),
        ("floods.py", "while True: print('Q' * 9999)", "failed", "16 MB"),
        ("late.py", RIGHT + "def f(n): return right(n) + (n == 10)", "wrong", "N = 10"),
        ("both.py", RIGHT + "def f(n): return right(n)\ndef g(n): return 2 * right(n)", "unclear", "f and g"),
        ("same.py", RIGHT + "def f(n): return [[-1] * n] * right(n)", "wrong", "store a copy"),
        ("other.py", "print('Hello')", "unclear", "Hello"),
        ("notes.pdf", "%PDF", "unclear", "no C, C++, Java or Python"),
    ],
)  # fmt: skip
def test_what_is_not_right_says_why(judged, name, text, status, words):
    verdict = judged("queens", name, text, time_limit=2 if "spins" in name else 30, budget=1)
    assert verdict.status == status
    assert words in verdict.summary + verdict.shown


@pytest.mark.parametrize(
    ("past_eight", "status"),
    [("pass", "wrong"), ("print('Too large, so a smaller board:')", "right"), ("n = 8", "right")],
)
def test_a_count_that_stops_growing_is_wrong_unless_it_says_why(judged, past_eight, status):
    code = f"""
n = int(input())
if n > 8: {past_eight}
print(n, [1, 1, 0, 0, 2, 10, 4, 40, 92][min(n, 8)])
"""
    assert judged("queens", "full.py", code, budget=5).status == status


def test_a_pause_at_the_end_is_no_failure_at_larger_n(judged):
    code = "print([1, 1, 0, 0, 2, 10, 4, 40, 92, 352][int(input())]); input('Press Enter')"
    verdict = judged("queens", "pause.py", code, budget=5)
    assert verdict.reached == 9
    assert "IndexError: list index out of range" in verdict.warnings[-1]


def test_a_wrong_count_for_a_fixed_n_is_not_blamed_on_its_format(judged):
    verdict = judged("queens", "fixed.py", "print(2113, 'solutions for 8 queens')")
    assert (verdict.status, "the same whatever N" in verdict.message) == ("unclear", True)
