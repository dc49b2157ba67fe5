import csv
import functools
import multiprocessing
import os
import random
import sys
import time
from functools import cached_property

import numpy as np
import pytest

from recurlab import bench, queens
from recurlab.bench.options import Options
from recurlab.bench.problems import inarow as inarow_problem
from recurlab.errors import RecurlabError

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_a_hurry")]

# With no underscore, `pytest --benchmark` would race it in place of our problems.
_SQUARES = bench.Problem("squares", [2, 3], reference=lambda n: n * n)
SCRIPT = """
from functools import cache
from multiprocessing import Pool
from recurlab import bench

@cache
def fibonacci(n): return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
def helper(n): return fibonacci(n)
def pooled(n):
    with Pool(1) as pool: return pool.map(helper, [n])[0]

solvers = {"pooled": bench.Solver(pooled, max_size=90)}
problem = bench.Problem("fibonacci", [90], fibonacci, solvers=solvers)
if __name__ == "__main__":
    print([row["answer"] for row in bench.race(problem, budget=20).rows()])
"""


def endings(run):
    return {row["solver"]: row["status"] for row in run.rows()}


def test_closures_are_raced_checked_and_saved(tmp_path):
    power = 2
    run = bench.race(_SQUARES, {"<b>": lambda n: n**power, "doubles": lambda n: 2 * n})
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
        bench.race(_SQUARES).save(tmp_path)


def test_a_script_may_memoise_and_use_a_pool(spawn, tmp_path, cli):
    (tmp_path / "fib.py").write_text(SCRIPT)
    assert spawn("fib.py").communicate()[0].strip() == str([2880067194370816120] * 2)
    assert "pooled" in cli("bench", "--problem", "fib.py:problem").stdout


def test_a_counter_that_returns_boards_may_use_a_pool(monkeypatch):
    def listed(n):
        return list(queens.solutions(n))

    def boards(n):
        with multiprocessing.Pool(1) as pool:
            return pool.apply(listed, [n])

    listed.__qualname__, listed.__module__ = "listed", "__main__"  # as in a script
    monkeypatch.setattr("recurlab.queens.engine.engines.MAX_N", 2)
    assert endings(bench.race("queens", {"boards": boards}, ours=False)) == {"boards": "ok"}


def test_all_get_the_same_arguments_and_their_own_copies():
    problem = bench.Problem(
        "sort", [9], sorted, arguments=lambda n: (random.sample(range(999), n),)
    )
    assert bench.race(problem, {"in place": lambda a: a.sort() or a, "array": np.sort}).ok


def test_a_solver_that_cannot_be_sent_or_sits_idle_fails_alone():
    unsendable = functools.partial(lambda held, n: n, (n for n in ()))
    run = bench.race(_SQUARES, {"a": unsendable, "b": lambda n: time.sleep(600)}, budget=0.3)
    assert endings(run) == {"reference": "ok", "a": "crashed", "b": "idle"}
    assert not run.ok


def test_a_solver_that_sleeps_longer_and_longer_is_only_slow():
    run = bench.race(bench.Problem("naps", [0.2, 5], lambda seconds: time.sleep(seconds)), budget=1)
    assert (run.ok, endings(run)) == (True, {"reference": "over budget"})


@pytest.mark.parametrize(
    ("name", "solver"),
    [
        ("queens", lambda n: queens.count(n) if n < 6 else -1),
        (
            "uncover",
            lambda board, row, column: (
                board.rows == 16 and board.uncover(row, column, backend="reference")
            ),
        ),
        ("inarow", lambda rows, columns, k: "draw"),
    ],
)
def test_our_problems_check_a_users_solver(name, solver, in_a_hurry):
    rows = bench.race(name, {"mine": solver}, budget=5, ours=False).rows()
    rows = [row for row in rows if row["solver"] == "mine"]
    assert (rows[0]["status"], rows[-1]["status"]) == ("ok", "wrong")


def test_ours_can_be_left_out():
    assert set(endings(bench.race("inarow", {"mine": lambda *shape: "win"}, ours=False))) == {
        "mine"
    }


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bench.Problem("p", []), "at least one"),
        (lambda: bench.Problem("p", [3, 2]), "small to large"),
        (lambda: bench.Problem("p", range(10**12)), "at most 1,000"),
        (lambda: bench.Problem("p", [1], 5), "must be a function"),
        (lambda: bench.Problem("p", [1], arguments={}), "at least one family"),
        (lambda: bench.race(_SQUARES, baseline="nobody"), "must be one of reference"),
        (lambda: bench.Solver(len, max_size=""), "max_size must be"),
        (lambda: bench.race("chess"), "one of queens"),
        (lambda: bench.race(_SQUARES, [len]), "solvers must be"),
        (lambda: bench.race(_SQUARES, budget=0), "above 0"),
        (lambda: bench.race(bench.Problem("p", [1])), "no solver"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(RecurlabError, match=message):
        call()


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


def test_a_saved_run_opens_with_its_forecasts_and_the_references_name(tmp_path):
    problem = bench.Problem(
        "sums", [10**4, 10**5, 10**6, 5 * 10**6], lambda n: sum(range(n)), reference_name="loop"
    )
    run = bench.race(problem, out=tmp_path)
    opened = bench.load(tmp_path)
    assert opened.rows() == run.rows()
    assert opened.forecast("loop", 2 * 10**6) == run.forecast("loop", 2 * 10**6)


def test_a_raised_recursion_limit_reaches_the_worker():
    def depth(n):
        return depth(n - 1) + 1 if n else 0

    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + 5000)
    try:
        assert bench.race(bench.Problem("deep", [5000], depth)).rows()[0]["answer"] == 5000
    finally:
        sys.setrecursionlimit(usual)


class Tree:
    def __init__(self, *children):
        self.children = children

    def __eq__(self, other):
        return self.children == other.children

    def __repr__(self):
        return "Tree"


def test_objects_are_judged_by_their_own_equality_or_else_left_unchecked(in_a_hurry):
    solvers = {"same": lambda n: Tree(Tree()), "other": lambda n: Tree(), "odd": lambda n: abs}
    run = bench.race(bench.Problem("p", [1], lambda n: Tree(Tree())), solvers)
    assert endings(run) == {"reference": "ok", "same": "ok", "other": "wrong", "odd": "wrong"}
    run = bench.race(bench.Problem("p", [1], lambda n: object()), {"mine": lambda n: object()})
    assert (run.ok, endings(run)["mine"]) == (False, "unchecked")
    assert "Give the problem an `answer` or an `agree`" in repr(run)
    assert "UNCHECKED: mine at p. It cannot be checked, as the class object has no ==" in repr(run)


def test_every_call_gets_the_whole_of_a_generator():
    problem = bench.Problem("sum", [4], sum, arguments=lambda n: ((i * i for i in range(n)),))
    run = bench.race(problem, {"listed": lambda numbers: sum(list(numbers))})
    assert [row["answer"] for row in run.rows()] == [14, 14]


def test_an_endless_generator_is_stopped_at_the_cap_on_memory():
    def endless(n):
        for _ in range(10**6):  # 8 GB, in case the cap does not hold
            yield [0] * 1000

    run = bench.race(_SQUARES, {"endless": endless}, max_memory=2e8)
    assert (run.ok, endings(run)) == (False, {"reference": "ok", "endless": "out of memory"})
    assert "200 MB" in repr(run)
    assert "max_memory" in repr(run)


def test_a_board_of_k_in_a_row_that_nobody_has_published_is_not_known():
    [problem] = inarow_problem.problems(Options())
    assert (problem.known((3, 3, 3)), problem.known((3, 9, 3))) == ("draw", None)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_solver_may_fork(capfd):
    def forks(n, calls=iter(range(6))):  # noqa: B008
        if next(calls, 6) < 6:  # so at worst there are 64 of it
            os.fork()
        return n * n

    assert (
        endings(bench.race(_SQUARES, {"forks": bench.Solver(forks, timing="warm")}))["forks"]
        == "ok"
    )
    assert "Traceback" not in capfd.readouterr().err


def test_a_changed_answer_shows_in_the_record_unless_answers_may_vary():
    def cases(solver, **options):
        return (
            bench.race(bench.Problem("p", [2], solver, **options)).record.races[0].climbs[0].cases
        )

    [one], [other] = cases(lambda n: [n / 3, 1.0]), cases(lambda n: [1.0, n / 3])
    assert one.inputs == other.inputs != ""
    assert one.fingerprint[0] != pytest.approx(other.fingerprint[0])
    assert cases(lambda n: n / 3, tolerance=0.1)[0].inputs == ""


def test_our_solvers_race_on_one_thread():
    assert bench.race("inarow", {"mine": lambda *shape: "win"}, ours=False).record.threads == 1


def test_a_solver_agrees_with_itself_on_the_order_of_a_set_and_may_use_a_cached_property():
    class Words:
        @cached_property
        def all(self):
            return list({f"w{number}" for number in range(50)})

    def words(n):
        return Words().all

    run = bench.race(bench.Problem("p", [1], words), {"same": words})
    assert [row["status"] for row in run.rows()] == ["ok", "ok"]
