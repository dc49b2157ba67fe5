"""Whole programs. Those in programs/ each have one habit of the programs that people write."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.judge.counters import PY, PY_MAIN, SEARCH, C

pytestmark = pytest.mark.slow

PROGRAMS = Path(__file__).with_name("programs")
NOT_PLAINLY_RIGHT = {
    "fixed_n.c": ("right", "line 3 of fixed_n.c was changed"),
    "one_board.c": ("unclear", "boards are valid"),
    "wrong_beside_expected.c": ("wrong", "For N = 4 it gives 1"),
    "no_column_check.py": ("wrong", "no check of the column"),
    "keeps_a_total.py": ("right", "only on its first call"),
    "refuses_tiny.c": ("right", "declines N = 1, 2 and 3."),
    "refuses_tiny_status_0.c": ("right", "declines N = 1."),
}

RIGHT = "from library import right, solutions\n"


@pytest.fixture(autouse=True)
def library(tmp_path_factory, monkeypatch):
    """A right search that is no part of the hand-in, and that loads at once."""
    folder = tmp_path_factory.mktemp("library")
    more = "solutions = boards\ndef right(n): return sum(1 for _ in boards(n))"
    (folder / "library.py").write_text((PROGRAMS / "boards.py").read_text() + more)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.syspath_prepend(folder)


@pytest.mark.parametrize("path", sorted(PROGRAMS.glob("*.[cp]*")), ids=lambda path: path.name)
def test_each_habit(judged, taken_in, path):
    is_plain = path.suffix == ".c" and path.name not in (*NOT_PLAINLY_RIGHT, "void_main.c")
    verdict = taken_in({}, path) if is_plain else judged("queens", path, time_limit=90)
    status, words = NOT_PLAINLY_RIGHT.get(path.name, ("right", ""))
    assert verdict.status == status
    assert words in " ".join([verdict.message, *verdict.warnings])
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
def test_a_planted_bug_is_named(taken_in, old, new, cause):
    verdict = taken_in({"bug.c": C.replace(old, new)})
    assert verdict.status == "wrong"
    assert cause in verdict.cause


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("leet.cpp", f"class Solution {{ {SEARCH} public: int totalNQueens(int n) {{ vector<int> v; return go(n, 0, 0, 0); }} }};"),
        ("made.cpp", f"struct B {{ int n; B(int side) {{ n = side; }} {SEARCH} long all() {{ return go(n, 0, 0, 0); }} }};"),
        ("leet.java", f"class Solution {{ {SEARCH} long total(int n) {{ List<Long> v; return go(n, 0, 0, 0); }} }}"),
        ("inner.java", f"class Q {{ class Solution {{ {SEARCH} long total(int n) {{ return go(n, 0, 0, 0); }} }} }}"),
        ("overloaded.java", f"class Q {{ {SEARCH} long total(String s) {{ return 0; }} long total(int n) {{ return go(n, 0, 0, 0); }} long total(int[] a) {{ return 0; }} }}"),
        ("renamed.java", f"package a.b;\npublic class Q {{ static {SEARCH} public static void main(String[] a) {{"
         "System.out.println(go(new java.util.Scanner(System.in).nextInt(), 0, 0, 0)); } }"),
        ("cases.py", RIGHT + "for _ in range(int(input())): print(right(int(input())))"),
        ("flag.py", RIGHT + "import sys\nassert sys.argv[1] == '-n'\nprint(right(int(sys.argv[2])))"),
        ("script.py", RIGHT + "def ways(n): return right(n)\nprint(ways(8))\ninput('Press Enter')"),
        ("made.py", RIGHT + "class B:\n def __init__(self, n): self.n = n\n def all(self): return right(self.n)"),
        ("from six.py", RIGHT + "n = int(input())\nprint(right(n) if n > 5 else 'From 6 up')"),
        ("slow from six.py", RIGHT + "import time; n = int(input()); time.sleep(0.6 * (n < 6))\nprint(right(n) if n > 5 else 'No')"),
        ("endless.c", C.replace("n = atoi(argv[1]); printf(\"%ld\\n\"", 'for (n = 1; ; n++) printf("%d %ld\\n", n')),
    ],
)  # fmt: skip
def test_other_ways_in(taken_in, name, text):
    if name.endswith(".java") and not shutil.which("javac"):
        pytest.skip("needs a Java compiler")
    verdict = taken_in({name: text}, time_limit=2 if "endless" in name else 90)
    assert verdict.status == "right", verdict


@pytest.mark.parametrize("name", ["total.c", "Total.java"])
def test_a_total_that_is_never_reset_gets_a_warning(judged, name):
    if name.endswith(".java") and not shutil.which("javac"):
        pytest.skip("needs a Java compiler")
    text = f"{SEARCH} static long all; long total(int n) {{ return all += go(n, 0, 0, 0); }}"
    mark = judged("queens", name, text if name == "total.c" else f"class Total {{ {text} }}")
    assert (mark.status, ["first call" in each for each in mark.warnings]) == ("right", [True])


def test_the_status_of_a_void_main_is_no_refusal(judged):
    text = C.replace("int main(", "void main(").replace('printf("%ld', 'if (count(0)) printf("%ld')
    mark = judged("queens", "a.c", text.replace("count(0)); }", "count(0)); exit(!count(0)); }"))
    assert (mark.status, [each for each in mark.warnings if "declines" in each]) == ("right", [])


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a Java compiler")
def test_a_class_that_we_cannot_make_has_not_failed(judged):
    text = f"class Q {{ Q(String s) {{}} {SEARCH} long total(int n) {{ return go(n, 0, 0, 0); }} }}"
    assert judged("queens", "Q.java", text).status == "unclear"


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
        ("both.py", RIGHT + "def f(n): return right(n)\ndef g(n): return 2 * right(n)", "unclear", "f is right, but g is not"),
        ("same.py", RIGHT + "def f(n): return [[-1] * n] * right(n)", "wrong", "store a copy"),
        ("other.py", "print('Hello')", "unclear", "Hello"),
        ("notes.pdf", "%PDF", "unclear", "no code in C, C++, Java or Python"),
    ],
)  # fmt: skip
def test_what_is_not_right_says_why(judged, name, text, status, words):
    verdict = judged("queens", name, text, time_limit=0.5 if name == "spins.py" else 30, last_n=10)
    assert verdict.status == status
    assert words in verdict.message + verdict.shown


@pytest.mark.parametrize(
    ("past_eight", "status"),
    [("pass", "wrong"), ("print('Too large, so a smaller board:')", "right"), ("n = 8", "right")],
)
def test_a_count_that_stops_growing_is_wrong_unless_it_says_why(judged, past_eight, status):
    code = RIGHT + f"n = int(input())\nif n > 8: {past_eight}\nprint(n, right(min(n, 8)))"
    assert judged("queens", "full.py", code).status == status


@pytest.mark.parametrize(
    ("past_ten", "words"),
    [
        ("[][n]", "At N = 11 it fails"),
        ("raise ValueError('N must be at most 10')", "declines N = 11"),
        ("n = 4", "For N = 11 it gives 2"),
    ],
)
def test_trouble_above_ten_is_a_warning_and_a_pause_is_nothing(judged, past_ten, words):
    code = RIGHT + f"n = int(input())\nif n > 10: {past_ten}\nprint(right(n)); input('Press Enter')"
    verdict = judged("queens", "pause.py", code, budget=20)
    assert (verdict.status, verdict.reached, verdict.score) == ("right", 10, 1)
    assert words in verdict.warnings[-1]


def test_a_slower_program_does_not_escape_the_sizes_that_are_scored(judged):
    code = PY + "import time; n = int(input()); time.sleep(0.1 * (n == 8)); print(count(n % 9))"
    assert judged("queens", "slow.py", code).parts == {"small boards": "right", "climb": "wrong"}


def test_one_that_is_too_slow_for_the_small_boards_is_unclear(judged):
    slow = PY + "n = int(input())\nwhile n == 7: pass\nprint(count(n))"
    assert judged("queens", "slow.py", slow, time_limit=0.8).status == "unclear"


def test_a_count_that_is_no_count_of_any_n_is_wrong(judged):
    verdict = judged("queens", "fixed.py", "print(2113, 'solutions for 8 queens')")
    assert (verdict.status, "2,113" in verdict.message) == ("wrong", True)


KEY = "K = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724]\nn = int(sys.argv[1])\n"
ONE_BOARD = """
N = 4
def solve(board, column):
    if column == N: return True
    for row in range(N):
        if not any(board[r][c] and (r == row or abs(r - row) == column - c) for r in range(N) for c in range(column)):
            board[row][column] = 1
            if solve(board, column + 1): return True
            board[row][column] = 0
board = [[0, 0, 0, 0],
         [0, 0, 0, 0],
         [0, 0, 0, 0],
         [0, 0, 0, 0]]
if solve(board, 0):
    for row in board: print(*row)
"""
NO_FALSE_VERDICT = [
    ("shallow.py", RIGHT + "n = int(input())\nfor k in range(right(n)): print('Solution', k + 1, *[[0] * n] * n, sep='\\n')", "wrong", "store a copy"),
    ("kth.py", RIGHT + "board = [*solutions(len('eight by'))][int(input('Which solution: '))]\nfor q in board: print(*(int(c == q) for c in range(len(board))))", "unclear", ""),
    ("tests.py", RIGHT + "for k, n in enumerate(map(len, 'abcd abcdef ab abcde abc abcd'.split()), 1): print('Test', k, '\\n', right(n) or 'No solution')", "unclear", ""),
    ("turbo.cpp", "#include <conio.h>\nint main() { textcolor(BLINK); }", "unclear", "textcolor"),
    ("status.py", PY_MAIN + "sys.exit(3)", "failed", "status 3"),
    ("tiny.py", PY + "n = int(sys.argv[1]); print(count(n) if n > 3 else 5)", "wrong", "For N = 1 it gives 5"),
    ("nought.py", PY + "print('Solutions:', 0 * count(8))", "wrong", "It gives 0"),
    ("empty.c", " \n", "failed", "is empty"),
    ("two.py", PY + "k = count(int(sys.argv[1]))\nprint('mine', k + 1, 'published', k)", "wrong", "gives 3"),
    ("typo.py", PY + "print(cuont(int(sys.argv[1])))", "failed", "NameError"),
    ("silent.py", PY + "count(int(input()))", "unclear", "prints the same"),
    ("checks.py", PY + "assert count(6) == 4\nprint('All is well')", "right", "function count was called"),
    ("floods_at_9.py", PY + "while sys.argv[1] == '9': print('x' * 999)\n" + PY_MAIN, "right", "has no score"),
    ("up_to_8.py", PY + "[0] * 9 and ([0] * 9)[int(sys.argv[1])]\n" + PY_MAIN, "failed", "IndexError"),
    ("stub.py", "import sys\n" + KEY + "print('got', None, 'true', K[n])", "unclear", "holds the answers"),
    ("key.py", "N = 6\n" + KEY.partition("\n")[0] + "\nprint('Solutions:', K[N])", "unclear", "that it was given"),
    ("helped.py", "from itertools import permutations as p\ndef boards(n): return p(range(n))\ndef count(n): return sum(len({r + c for r, c in enumerate(b)}) == n == len({r - c for r, c in enumerate(b)}) for b in boards(n)) if n < 9 else 352", "right", "function count"),
    ("one_more.py", RIGHT + "def found(n): return right(n)\ndef count(n): return found(n) + 1", "wrong", "function count"),
    ("helper_only.py", RIGHT + "def found(n): return right(n)\ndef count(n): return found(n) // 0", "unclear", "count is not"),
    ("in_a_dict.py", RIGHT + "def count(n): return {'count': right(n), 'seconds': 0.5}", "right", "function count"),
    ("self_check.py", PY + KEY + "print(count(n), 'ok' if count(4) == K[4] else 'bad')", "right", "holds the answers"),
    ("lookup.py", "from recurlab.queens import known_count\nprint(known_count(int(input())))", "unclear", "does not grow"),
    ("runaway.c", C.replace("count(row + 1)", "(file[c] = 0, *(volatile int *)0)"), "failed", "For N = 4"),
    ("hangs.c", C.replace("c++", "c += !file[c]"), "failed", "did not finish"),
    ("disk.c", '#include <stdio.h>\nint main() { FILE *f = fopen("a", "w"); for (;;) fprintf(f, "%999d", 1); }', "failed", "into its files"),
    ("menu.py", PY + "while input('1 or 2? ') != 'go': pass\n" + PY_MAIN, "unclear", "whatever N"),
    ("menu.c", C.replace("n = atoi(argv[1]);", "while (getchar() != 'g') {} n = 8;"), "unclear", "more input"),
    ("library.py", "import no_such_library\n" + PY_MAIN, "unclear", "no_such_library"),
    ("library.c", "#include <no_such.h>\n" + C, "unclear", "no_such.h"),
    ("helper.py", "def show(board):\n    for row in board: print(row)", "unclear", "no function that answers"),
    ("eights.py", PY.replace("range(n)", "range(8)").replace("== n", "== 8") + "print(count(0))", "right", "wherever it is written"),
    ("half.py", PY.replace("range(n)", "range(len('eight by'))") + "print(count(8))", "unclear", "right for N = 8"),
    ("fixed_bug.c", C.replace("atoi(argv[1])", "8").replace(" || up[row + c]", ""), "wrong", "misses a diagonal"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "text", "status", "words"),
    NO_FALSE_VERDICT,
    ids=[each[0] for each in NO_FALSE_VERDICT],
)
def test_no_false_verdict(judged, name, text, status, words):
    limit = {"hangs.c": 0.5, "menu.c": 1, "menu.py": 3}.get(name, 60)
    climbing = {"last_n": 14, "budget": 5} if name == "lookup.py" else {}
    verdict = judged("queens", name, text, time_limit=limit, **climbing)
    assert verdict.status == status, verdict
    assert words in " ".join([verdict.message, *verdict.warnings])
    assert not (verdict.reached and ("answers" in words or "grow" in words))


@pytest.mark.skipif(sys.platform != "linux", reason="the sanitizers may be missing")
def test_an_array_that_is_too_small_fails_the_climb_alone(judged):
    verdict = judged(
        "queens",
        "small.c",
        C.replace("file[40]", "spare[9], file[8], more[9]")
        .replace("file[c] || ", "(c < 8 && file[c]) || (c == 8 && more[0]) || ")
        .replace("file[c] = up", "more[c != 8] = file[c] = up"),
        last_n=10,
    )
    assert verdict.parts == {"small boards": "right", "climb": "wrong"}
    assert "global-buffer-overflow, at small.c:" in " ".join([verdict.message, *verdict.warnings])
    assert verdict.score == 0.5


FIRST_QUEEN_GIVEN = """
from library import solutions
n = int(input())
print(("0 " * n + "\\n") * n)
row, column = int(input()) - 1, int(input()) - 1
print(next((board for board in solutions(n) if board[row] == column), None))
"""


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        (ONE_BOARD, "right", "wherever it is written"),
        (ONE_BOARD.replace("abs(r - row)", "(r - row)"), "wrong", "share a diagonal"),
        ("def solve(n): print('No solution')", "wrong", "but there is one"),
        (RIGHT + "def solve(n): return next(solutions(n), None)", "right", "finds a solution"),
        (RIGHT + "def solve(n): return next(solutions(n), range(n))", "wrong", "N = 3"),
        (PY_MAIN, "unclear", "No board"),
        (FIRST_QUEEN_GIVEN, "right", "finds a solution"),
        (FIRST_QUEEN_GIVEN.replace("print(next(", "input(); print(next("), "unclear", ""),
    ],
    ids=range(8),
)
def test_one_solution(judged, text, status, words):
    verdict = judged("queens", "one.py", text, one=True)
    assert (verdict.status, words in verdict.message) == (status, True), verdict


LAST_ROW_IS_3 = """
N = 4
def solve(q):
    if len(q) == N: return q
    for row in range(N):
        if all(r != row and (r > 3 or abs(r - row) != len(q) - c) for c, r in enumerate(q)):
            if found := solve([*q, row]): return found
print(solve([]))
"""


@pytest.mark.parametrize(("one", "status"), [(True, "right"), (False, "unclear")])
def test_half_a_change_of_n_is_not_held_against_it(judged, one, status):
    verdict = judged("queens", "four.py", LAST_ROW_IS_3, one=one)
    assert (verdict.status, "lines 2 and 6" in verdict.message) == (status, True), verdict
