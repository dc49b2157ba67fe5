"""Whole programs, on a problem of the user's own."""

import sys
from pathlib import Path

import pytest

from recurlab import bench
from recurlab.programs.native import C

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_a_hurry")]
needs_c = pytest.mark.skipif(not C.compiler(), reason="needs a C compiler")

PROBLEMS = """
import random
from recurlab import bench
from my_project.numbers import some

sort = bench.Problem("sort", [3, 50], sorted, arguments=lambda n: [some(n)])
total = bench.Problem(
    "total", [3], sum, arguments=lambda n: [some(n)],
    stdin=lambda items: "+".join(map(str, items)), read=lambda text: int(text.split()[-2]),
)
length = bench.Problem("length", [3, 5], len, arguments=lambda n: [some(n)])
"""
SORT = """
#include <stdio.h>
#include <stdlib.h>
#ifndef SIGN
#error it needs a SIGN
#endif
int order(const void *a, const void *b) { return SIGN * (*(int *)a - *(int *)b); }
int main(void) {
    int items[99], n = 0;
    while (scanf("%d", &items[n]) == 1) n++;
    qsort(items, n, sizeof(int), order);
    for (int i = 0; i < n; i++) printf("%d\\n", items[i]);
#ifdef __OPTIMIZE__
    puts("optimised");
#endif
}
"""


@pytest.fixture
def race(cli):
    for folder in "my_project", "benchmarks":
        Path(folder).mkdir()
    Path("benchmarks/problems.py").write_text(PROBLEMS)
    Path("my_project/numbers.py").write_text(
        "import random\nsome = lambda n: random.sample(range(99), n)"
    )

    def run(problem, *options, status=0):
        words = "--problem", f"benchmarks/problems.py:{problem}", "--out", "out", *options
        shown = cli("bench", *words, status=status).stdout
        return {row["solver"]: row for row in bench.load("out").rows()}, shown

    yield run
    for name in "my_project", "my_project.numbers", "problems":
        sys.modules.pop(name, None)


@needs_c
def test_a_source_file_is_built_with_the_users_flags_and_reads_to_the_end(race, monkeypatch):
    Path("sort.c").write_text(SORT)
    monkeypatch.setenv("CFLAGS", "-O0")
    flags = {"right": "-DSIGN=1", "backwards": "-DSIGN=-1", "quick": "-DSIGN=1 -O1"}
    words = [f"--solver={name}=sort.c" for name in (*flags, "broken")]
    words += [f"--flags={name}={its}" for name, its in flags.items()]
    rows, shown = race("sort", *words, status=1)
    assert [row["status"] for row in rows.values()] == ["ok", "ok", "wrong", "wrong", "not built"]
    assert "optimised" in rows["quick"]["detail"]
    assert "it needs a SIGN" in rows["broken"]["detail"]
    assert "Compiled with -O0 -DSIGN=1: right." in shown


def test_a_problem_may_say_what_to_type_and_how_to_read(race):
    Path("adds.py").write_text("print('it is', eval(input()), 'exactly')")
    rows, _ = race("total", "--solver", "adds.py")
    assert rows["adds.py"]["answer"] == rows["reference"]["answer"]


def test_n_is_the_size(race):
    echo = "cmd /c echo" if sys.platform == "win32" else "echo"
    commands = f"--command=right={echo} {{n}}", f"--command=wrong={echo} 5{{n}}"
    rows, shown = race("length", *commands, status=1)
    assert (rows["right"]["status"], rows["right"]["answer"]) == ("ok", 5)
    assert "It gave 53" in shown
