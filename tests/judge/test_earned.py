"""No mark is given that was not earned, and none is lost on the word of our own copy."""

import pytest

from recurlab import judge
from tests.judge.counters import PY

pytestmark = pytest.mark.slow

COUNTER = """# Looks at 8 columns at most, so it is wrong from N = 9.
def count(n, q=()):
    if len(q) == n:
        return 1
    return sum(count(n, q + (c,)) for c in range(min(n, 8))
               if all(c != x and abs(c - x) != len(q) - r for r, x in enumerate(q)))
"""

DEMOS = r"""def boards(n, q=()):
    if len(q) == n:
        yield q
    for c in range(n if len(q) < n else 0):
        if all(c != x and abs(c - x) != len(q) - r for r, x in enumerate(q)):
            yield from boards(n, q + (c,))

def demo(n):
    q = next(boards(n), None)
    print("\n".join("".join("Q" if c == x else "_" for c in range(n)) for x in q) if q else "No solution")
    print()
print("Demo 1: N = 4\n"); demo(4)
print("Demo 2: N = 8\n"); demo(8)
print("Demo 3: N = 2\n"); demo(2)
print("Demo 4: N = 12\n"); demo(12)
print("Demo 5: N = 3\n"); demo(3)
"""

SAME_LIST = """# Keeps the same list for every solution. Its counts are right: 10, 4, 40.
def search(n):
    q, kept = [-1] * n, []
    def go(r):
        if r == n:
            return kept.append(q)
        for c in range(n):
            if all(c != q[i] and abs(c - q[i]) != r - i for i in range(r)):
                q[r] = c; go(r + 1); q[r] = -1
    go(0)
    return kept
for n in [5, 6, 7]:
    kept = search(n)
    print("N =", n)
    print("Total solutions:", len(kept))
    if n == 5:
        for i, q in enumerate(kept, 1):
            print(f"Solution {i}: {q}")
"""

MENU = (
    PY
    + """
while (choice := input("1. Count\\n2. About\\n3. Leave\\nYour choice: ")) != "3":
    print(count(int(input("Size: "))) if choice == "2" else "Queens")
"""
)


@pytest.mark.parametrize(
    "ending",
    [
        'N = 6\nprint("solutions:", count(N))',
        'for n in range(4, 9):\n    print("N =", n, "solutions:", count(n))',
        'n = int(input())\nprint(count(n) if n < 9 else "That is too large")',
    ],
)
def test_a_part_that_was_not_run_is_unclear(judged, ending):
    mark = judged("queens", "q.py", COUNTER + ending)
    assert (mark.parts, mark.score) == ({"small boards": "right", "climb": "unclear"}, None)


def test_a_right_program_that_shows_several_sizes_is_not_wrong(judged):
    assert judged("queens", "q.py", DEMOS, one=True).status in ("right", "unclear")


def test_a_verdict_quotes_what_the_program_itself_printed(judged):
    mark = judged("queens", "q.py", SAME_LIST)
    assert "it gives 4," not in mark.message
    assert mark.score != 1
    mark = judged("queens", "q.py", PY + "N = 6\nprint('Solutions:', count(N) + 1)")
    assert mark.message.startswith("For N = 6 it gives 5, but the count is 4.")
    assert mark.shown.split() == ["N", "6", "expected", "4", "got", "5"]


def test_the_teacher_may_say_what_to_type(marked):
    files = {"menu.py": MENU, "plain.py": PY + "print(count(int(input())))"}
    assert [mark.status for mark in marked("queens", files, input="2\n{n}\n3")] == ["right"] * 2


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("items.sort()", "right"),
        ("items.reverse()", "wrong"),
        ("pass", "wrong"),
        ("items.sort(); return items if not items else None", "wrong"),
    ],
)
def test_a_function_may_work_in_place(judged, code, status):
    exercise = judge.Exercise("sort", sorted, [([],), ([1, 2],), ([2, 3, 1],)])
    assert judged(exercise, "s.py", f"def sort(items): {code}").status == status
