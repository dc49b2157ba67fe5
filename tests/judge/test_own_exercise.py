"""A teacher's own exercise."""

import json
import random
from dataclasses import asdict
from pathlib import Path

import pytest

from recurlab import judge
from recurlab.errors import RecurlabError
from recurlab.judge.answers import Answer, Key

HANOI = """
def hanoi(n, start="A", end="C", spare="B"):
    return [*hanoi(n - 1, start, spare, end), (start, end), *hanoi(n - 1, spare, end, start)] if n else []
"""
LAB = f"from recurlab import judge\n{HANOI}\ntowers = judge.Exercise('hanoi', hanoi, [(n,) for n in range(5)])"
HANOI_C = """#include <stdio.h>
void move(int n, char a, char c, char b) { if (n) move(n - 1, a, b, c), printf("%c %c\\n", a, c), move(n - 1, b, c, a); }
int main(void) { int n; printf("Disks (0 to 9): "); scanf("%d", &n); move(n, 'A', 'C', 'B'); }
"""
FIB = "def fib(n, a=0, b=1): return fib(n - 1, b, a + b) if n else a\n"


def fib(n, a=0, b=1):
    return fib(n - 1, b, a + b) if n else a


FIBONACCI = judge.Exercise("fib", fib, [(0,), (1,), (10,), (45,), (300,)])


@pytest.mark.slow
def test_a_class_is_marked_from_the_command_line_and_from_python(cli, marked):
    files = {
        "class/ann.py": HANOI,
        "class/bo.c": HANOI_C,
        "class/cy.c": HANOI_C.replace("b, c, a)", "b, a, c)"),
        "class/di.py": HANOI + "print(hanoi(int(input())))",
        "lab.py": LAB,
    }
    exec(LAB, lab := {})
    marks = marked(lab["towers"], files, "class")
    assert [mark.status for mark in marks] == ["right", "right", "wrong", "right"]
    assert marks[2].message == "hanoi(2): at word 6 it prints A, and should give 'C'."
    ran = cli("judge", "lab.py:towers", "class", "--json", "--time-limit", 60, status=1)
    assert json.loads(ran.stdout)["submissions"] == list(map(asdict, marks))


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        (FIB, "right", ""),
        (FIB + "print('Lab 3'); print(fib(int(input('n'))))", "right", ""),
        (FIB + "print('It is', fib(int(input())), 'rabbits')", "right", ""),
        (FIB + "print(fib(int(input()))); exit(3)", "failed", "status 3"),
        ("import random\n" + FIB, "right", "may vary"),
        (FIB.replace("fib", "f") + "import sys; print(f(int(sys.argv[1])))", "unclear", "standard input"),
        (FIB + "print(fib(int(input())) + 1)", "wrong", "function fib is right, but"),
        (FIB + "print(fbi(3))", "failed", "NameError"),
        (FIB.replace("else a", "else a + (a > 10**9)"), "wrong", "1,134,903,171"),
        (FIB.replace("a=0", "a=0.0"), "wrong", "fib(300)"),
        (FIB.replace("else a", "else print(a)"), "wrong", "should return it"),
        ("def fib(n, seen=[0, 1]):\n for _ in range(n): seen.append(sum(seen[-2:]))\n return seen[-2]", "wrong", "first call"),
        ("def fib(n): return fib(n)", "failed", "RecursionError"),
        ("def fibonacci(n): pass", "failed", "no Python function fib"),
    ],
    ids=range(14),
)  # fmt: skip
@pytest.mark.slow
def test_functions_and_programs(judged, text, status, words):
    mark = judged(FIBONACCI, "a.py", text)
    assert mark.status == status, mark
    assert words in " ".join([mark.message, *mark.warnings])


def test_a_program_may_begin_its_answer_before_it_reads(judged):
    upto = judge.Exercise("upto", lambda n: list(range(n + 1)), [(3,)])
    assert judged(upto, "a.py", "print(0); print(*range(1, int(input()) + 1))").status == "right"


def status_of(reference, argument, printed):
    [question] = Key(judge.Exercise("f", reference, [(argument,)])).questions
    return fault.status if (fault := question.fault(Answer(printed))) else "right"


@pytest.mark.parametrize(
    ("printed", "status"),
    [
        ("55", "right"),
        ("Which? fib(10) = 55\n", "right"),
        ("Enter n: The answer for 10 is 55", "right"),
        ("10 -> 55", "right"),
        ("It is 55 rabbits", "unclear"),
        ("Result: 999, expected: 55", "unclear"),
        ("Result: 10, other: 55", "unclear"),
        ("got 10, expected 55", "unclear"),
        ("54\nbrute force: 55", "unclear"),
        ("1 55", "wrong"),
        ("Result: 55, and 56", "unclear"),
        ("Result: 54", "wrong"),
    ],
)
def test_a_prompt_may_come_first_but_no_other_answer(printed, status):
    assert status_of(fib, 10, printed) == status


@pytest.mark.parametrize(
    "printed", ["not odd", "Result: even, expected: odd", "Mine: even\nOr: odd"]
)
def test_a_word_before_a_word_is_no_prompt(printed):
    assert status_of(lambda n: "odd", 1, "Number? Result: odd") == "right"
    assert status_of(lambda n: "odd", 1, printed) != "right"


@pytest.mark.parametrize(
    ("answer", "printed", "status"),
    [
        (1024.0, "Answer:-1024.0", "unclear"),
        (1024.0, "1,024.0", "unclear"),
        (1024.0, "Result: 1024.0\nTime: 0.001 s", "unclear"),
        (1024.0, "Answer: -1024.0", "wrong"),
        (1024.0, "Result: 1025.0\nTime: 0.001 s", "wrong"),
        (True, "Yes", "unclear"),
        (True, "level is a palindrome", "unclear"),
        (True, "Result: false", "wrong"),
        (True, "", "wrong"),
        ([], "Numbers: []", "right"),
        ([], "Numbers: None", "unclear"),
        ([], "Error: list index out of range", "unclear"),
        ([("A", "C")], "Move disk 1 from A to C", "unclear"),
        ([("A", "C")], "Move disk 1 from A to B", "wrong"),
        ("cba", "abc", "wrong"),
    ],
)
def test_an_answer_in_another_form_is_neither_right_nor_wrong(answer, printed, status):
    assert status_of(lambda n: answer, 5, printed) == status


@pytest.mark.parametrize(("empty", "status"), [("", "right"), ("None", "unclear")])
def test_an_empty_answer_may_have_the_label_that_the_others_have(judged, empty, status):
    code = f"a = sorted(map(int, input().split()))\nprint('It is', a or {empty!r})"
    assert judged(judge.Exercise("f", sorted, [([],), ([2, 1],)]), "a.py", code).status == status


def test_adding_text_never_makes_a_wrong_answer_right():
    dice = random.Random(1)
    pieces = ["55", "Result:", "expected", "=", "fib(10)", "is", "?", ",", "\n", "10", "ok"]
    for _ in range(2000):
        before, after = (" ".join(dice.choices(pieces, k=dice.randrange(4))) for _ in "ba")
        assert status_of(fib, 10, f"{before} 54 {after}") != "right"


class Box:
    def __init__(self, size):
        self.size = size

    def __eq__(self, other):
        return self.size == other.size


def test_a_hand_ins_class_is_compared_as_the_teachers_is(marked):
    namesake = type("Box", (), {"__module__": "another_exercise"})  # noqa: F841
    text = "class Box:\n def __init__(self, size): self.size = size\ndef box(n): return Box(n{})"
    files = {"a.py": text.format(""), "b.py": text.format(" + 1")}
    marks = marked(judge.Exercise("box", Box, [(1,)]), files)
    assert [mark.status for mark in marks] == ["right", "wrong"]
    opaque = {"c.py": "def box(n): return object()"}
    [mark] = marked(judge.Exercise("box", lambda n: object(), [(1,)]), opaque)
    assert (mark.status, mark.score) == ("unclear", None)


def test_a_part_may_be_a_function_of_the_hand_in(judged):
    def no_loops(handin):
        return (
            "It has a loop." if any("for " in file.read_text() for file in handin.files) else None
        )

    exercise = judge.Exercise("fib", fib, [(3,)], parts={"recursive": no_loops})
    assert judged(exercise, "a.py", FIB).score == 1
    mark = judged(exercise, "b.py", FIB + "for _ in (): pass")
    assert (mark.score, mark.message) == (0.5, 'It has a loop. It passes "fib".')


@pytest.mark.parametrize(
    ("part", "words"),
    [(lambda handin: True, "returned True"), (lambda handin: open("gone"), "exercise failed")],  # noqa: PTH123, SIM115
)
def test_a_slip_in_a_parts_function_is_not_the_students(judged, part, words):
    mark = judged(judge.Exercise("fib", parts={"style": part}), "a.py", FIB)
    assert (mark.status, words in mark.message) == ("unclear", True)


def test_a_right_part_earns_its_weight(judged):
    parts = {"good": lambda handin: None, "bad": lambda handin: "No."}
    assert judged(judge.Exercise("e", parts=parts, weights={"good": 3}), "a.py", FIB).score == 0.75


def test_a_reference_may_print_or_work_in_place(marked):
    sort = judge.Exercise("sort", list.sort, [([],), ([3, 1, 2],)])
    files = {
        "a.py": "def sort(items): items.sort()",
        "b.py": "print(sorted(map(int, input().split())))",
        "c.py": "def sort(items): items.reverse()",
    }
    assert [mark.status for mark in marked(sort, files)] == ["right", "right", "wrong"]
    count_down = judge.Exercise("down", lambda n: print(*range(n, 0, -1)), [(3,)])
    files = {"d.py": "def down(n): print('3, 2, 1')", "e.py": "def down(n): print('3 2 1 0')"}
    assert [mark.status for mark in marked(count_down, files)] == ["right", "wrong"]


@pytest.mark.parametrize(
    "aside", ["print('n is', n, file=sys.stderr)", "logging.info(n)", "warnings.warn('mind 7')"]
)
def test_standard_error_is_no_part_of_a_printed_answer(judged, aside):
    count_down = judge.Exercise("down", lambda n: print(*range(n, 0, -1)), [(3,)])
    start = "import logging, sys, warnings; logging.basicConfig(level=0)\n"
    text = f"{start}def down(n): print(*range(n, 0, -1)); {aside}"
    assert judged(count_down, "a.py", text).status == "right"


def test_a_check_takes_any_right_answer(marked):
    factor = judge.Exercise(
        "factor", lambda n: 2, [(6,), (12,)], check=lambda f, n: f > 1 and n % f == 0
    )
    files = {
        "a.py": "def factor(n): return 3",
        "b.py": "input('N: '); print(6)",
        "c.py": "input(); print('x')",
    }
    assert [mark.status for mark in marked(factor, files)] == ["right", "right", "wrong"]


def test_the_teacher_may_replace_the_input_and_the_reading(judged):
    add = judge.Exercise(
        "add", max, [(1, 2)], stdin="{};{}".format, read=lambda text: int(text[1], 16)
    )
    assert judged(add, "a.py", "print('<' + input().split(';')[1] + '>')").status == "right"


@pytest.mark.slow
def test_parts_weights_shrinking_and_causes(judged):
    total = judge.Exercise(
        "total",
        sum,
        parts={
            "empty": [([],)],
            "long": [([*range(1, 10)],)],
            "largest": judge.Exercise("top", max, [([1],)]),
        },
        weights={"long": 2},
        shrink=lambda items: [(items[1:],), (items[:-1],)],
        bugs={
            "it skips the first item": lambda items: sum(items[1:]),
            "it gives up": lambda items: 1 / 0,
        },
    )
    text = "def total(items): return sum(items[1:])\ndef top(items): return 1"
    mark = judged(total, "a.py", text, time_limit=600)  # shrinking stops at a quarter of it
    assert mark.parts == {"empty": "right", "long": "wrong", "largest": "right"}
    assert (mark.score, mark.cause) == (0.5, "it skips the first item")
    assert "total([9]):" in mark.message


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: judge.Exercise("f", abs, [1]), r"write \(1,\)"),
        (lambda: judge.Exercise("f", abs, []), "at least one case"),
        (lambda: judge.Exercise("f", None, [(1,)]), "must be a function"),
        (lambda: judge.Exercise("f", abs, [(1,)], weights={"g": 1}), "a name in weights"),
        (lambda: judge.mark(judge.Exercise("f", abs, [("a",)]), []), r"failed on f\('a'\)"),
        (lambda: judge.mark("chess", []), "one of queens"),
        (lambda: judge.mark("mines", [], out="out", column=0), "column must be"),
        (lambda: judge.mark("mines", [], one=True), "for the exercise queens"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RecurlabError, match=message):
        call()


def test_a_lab_file_that_is_not_right_says_so(cli):
    Path("lab.py").write_text(
        "from recurlab import judge\na = judge.Exercise('f', abs, [1])\nb = 3"
    )
    assert "must be a tuple" in cli("judge", "lab.py:a", ".", status=2).stderr
    assert "no Exercise called b" in cli("judge", "lab.py:b", ".", status=2).stderr


def node_class():
    class Node:
        def __eq__(self, other):
            return type(other) is type(self)

    return Node


def test_two_parts_may_each_have_a_class_of_one_name(judged):
    parts = {}
    for name in "ab":
        (kind := node_class()).__qualname__ = f"{name}.Node"
        parts[name] = judge.Exercise(name, kind, [()])
    text = "class Node: pass\ndef a(): return Node()\ndef b(): return Node()"
    assert judged(judge.Exercise("two", parts=parts), "a.py", text).status == "right"
