import csv
import functools
import random
import sys
import time

import numpy as np
import pytest

from recurlab import bench, queens
from recurlab.bench import racer
from recurlab.errors import RecurlabError
from recurlab.isolate.answers import as_answer

SQUARES = bench.Problem("squares", [2, 3], reference=lambda n: n * n)
SCRIPT = """
from functools import cache
from multiprocessing import Pool
from recurlab import bench

@cache
def fibonacci(n): return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
def helper(n): return fibonacci(n)
def pooled(n):
    with Pool(1) as pool: return pool.map(helper, [n])[0]

problem = bench.Problem("fibonacci", [90], fibonacci, solvers={"pooled": pooled})
if __name__ == "__main__":
    print([row["answer"] for row in bench.race(problem, budget=20).rows()])
"""


@pytest.fixture(autouse=True)
def _one_round(monkeypatch):
    monkeypatch.setattr(racer, "MAX_ROUNDS", 1)


def endings(run):
    return {row["solver"]: row["status"] for row in run.rows()}


def test_closures_are_raced_checked_and_saved(tmp_path):
    power = 2
    run = bench.race(SQUARES, {"<b>": lambda n: n**power, "doubles": lambda n: 2 * n})
    assert not run.ok
    assert [(r["size"], r["status"]) for r in run.rows() if r["solver"] == "doubles"] == [
        (2, "ok"),
        (3, "wrong"),
    ]
    assert "It gave 6, but reference gives 9." in repr(run)
    assert "&lt;b&gt;" in run._repr_html_()
    assert "data:image/png" in run._repr_html_()
    for _ in range(2):
        run.save(tmp_path)
    with (tmp_path / "cases.csv").open() as file:
        assert list(next(csv.DictReader(file))) == list(run.rows()[0])
    with pytest.raises(RecurlabError, match="earlier run"):
        bench.race(SQUARES).save(tmp_path)


def test_a_script_may_memoise_and_use_a_pool(spawn, tmp_path, cli):
    (tmp_path / "fib.py").write_text(SCRIPT)
    assert spawn("fib.py").communicate()[0].strip() == str([2880067194370816120] * 2)
    assert "pooled" in cli("bench", "--problem", "fib.py:problem").stdout


def test_a_program_races_on_any_problem(cli, tmp_path):
    (tmp_path / "p.py").write_text(
        "from recurlab.bench import *\np = Problem('p', [5], lambda n: n)"
    )
    echo = "cmd /c echo" if sys.platform == "win32" else "echo"
    cli("bench", "--problem", "p.py:p", "--command", f"{echo} {{n}}")
    assert (
        "It gave 55"
        in cli("bench", "--problem", "p.py:p", "--command", f"{echo} 5{{n}}", status=1).stdout
    )


def test_all_get_the_same_arguments_and_their_own_copies():
    problem = bench.Problem(
        "sort", [9], sorted, arguments=lambda n: (random.sample(range(999), n),)
    )
    assert bench.race(problem, {"in place": lambda a: a.sort() or a, "array": np.sort}).ok


def test_a_solver_that_cannot_be_sent_or_sits_idle_fails_alone():
    unsendable = functools.partial(lambda held, n: n, (n for n in ()))
    run = bench.race(SQUARES, {"a": unsendable, "b": lambda n: time.sleep(600)}, budget=0.3)
    assert endings(run) == {"reference": "ok", "a": "crashed", "b": "idle"}
    assert not run.ok


def test_a_solver_that_sleeps_longer_and_longer_is_only_slow():
    run = bench.race(bench.Problem("naps", [0.2, 5], lambda seconds: time.sleep(seconds)), budget=1)
    assert (run.ok, endings(run)) == (True, {"reference": "over budget"})


@pytest.mark.parametrize(
    ("name", "solver"),
    [
        ("queens", lambda n: queens.count(n) if n < 6 else -1),
        ("uncover", lambda board, row, column: board.uncover(row, column) * (board.rows == 16)),
        ("inarow", lambda rows, columns, k: "draw"),
    ],
)
def test_our_problems_check_a_users_solver(name, solver):
    rows = [
        row
        for row in bench.race(name, {"mine": solver}, budget=5).rows()
        if row["solver"] == "mine"
    ]
    assert (rows[0]["status"], rows[-1]["status"]) == ("ok", "wrong")


def test_ours_can_be_left_out():
    assert set(endings(bench.race("inarow", {"mine": lambda *shape: "win"}, ours=False))) == {
        "mine"
    }


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        (3, np.float64(3), True),
        ([(1, 2)], np.array([[1, 2]]), True),
        ({"a", "b"}, frozenset("ba"), True),
        (0.1 + 0.2, 0.3, True),
        (10**5000, 10**5000 + 1, False),
        (np.arange(9999), np.where(np.arange(9999) == 5000, 0, np.arange(9999)), False),
    ],
    ids=range(6),
)
def test_answers_are_compared_by_value(one, other, alike):
    assert (as_answer(one) == as_answer(other)) == alike


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bench.Problem("p", []), "at least one"),
        (lambda: bench.Problem("p", [3, 2]), "small to large"),
        (lambda: bench.Problem("p", range(10**12)), "at most 1,000"),
        (lambda: bench.Problem("p", [1], 5), "must be a function"),
        (lambda: bench.race("chess"), "one of queens"),
        (lambda: bench.race(SQUARES, [len]), "solvers must be"),
        (lambda: bench.race(SQUARES, budget=0), "above 0"),
        (lambda: bench.race(bench.Problem("p", [1])), "no solver"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RecurlabError, match=message):
        call()


def test_a_sum_of_tenths_is_whole_and_tables_are_compared_by_their_cells():
    class Frame(list):
        def to_dict(self):
            return {"a": self.cells}

    one, two = Frame("a"), Frame("a")
    one.cells, two.cells = 1, 2
    assert as_answer(one) != as_answer(two)
    assert as_answer(0.9999999999999999) == as_answer(1.0) == 1 != as_answer(0.99999)


def test_two_that_agree_are_not_blamed_for_a_third():
    solvers = {"a": lambda n: 1, "b": lambda n: 1, "odd": lambda n: 2}
    run = bench.race(bench.Problem("p", [1]), solvers)
    assert endings(run) == {"a": "ok", "b": "ok", "odd": "wrong"}


def test_a_report_is_not_written_over_another_run(cli):
    for name in "ab":
        bench.race(bench.Problem(name, [1], abs), out=name)
    assert "earlier run" in cli("bench", "report", "a", "--out", "b", status=2).stderr


def test_a_fault_in_the_problem_itself_is_named():
    with pytest.raises(RecurlabError, match=r"known\(2\) raised KeyError"):
        bench.race(bench.Problem("p", [1, 2], abs, known={1: 1}.__getitem__))
