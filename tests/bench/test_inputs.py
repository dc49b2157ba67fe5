"""A size's many inputs, families of them, and what the checks make of solvers that keep state."""

import random

import numpy as np
import pytest

from recurlab import bench
from recurlab.bench.options import Options
from recurlab.bench.plan.races import plans_for
from recurlab.errors import RecurlabError

pytestmark = pytest.mark.usefixtures("in_a_hurry")


def first_inputs(arguments):
    [plan] = plans_for(bench.Problem("p", [5], abs, arguments=arguments), Options())
    return [each.sent for each in plan.inputs(5).first(20)]


def endings(run):
    return {row["solver"]: row["status"] for row in run.rows()}


def shuffled(n):
    return [random.sample(range(10 * n), n)]


@pytest.mark.parametrize(
    "arguments",
    [shuffled, lambda n: [np.random.rand(n)], lambda n, seed: [random.Random(seed).random()]],
)
def test_each_input_is_another_and_the_next_run_meets_the_same(arguments):
    states = random.getstate(), np.random.get_state()[1].tolist()
    found = first_inputs(arguments)
    assert len(set(found)) == 20
    assert (random.getstate(), np.random.get_state()[1].tolist()) == states
    random.random()
    assert first_inputs(arguments) == found


def test_an_input_that_never_changes_is_made_only_a_few_times():
    made = []
    assert len(first_inputs(lambda n: made.append(n) or [n])) == 1
    assert len(made) == 3


def test_the_public_names_are_listed():
    assert dir(bench) == bench.__all__


@pytest.mark.slow
class TestInARace:
    def test_a_solver_that_is_wrong_for_only_some_inputs_is_caught(self):
        def largest(items):
            return max(items[1:])

        problem = bench.Problem("p", [4, 6], max, arguments=shuffled)
        assert endings(bench.race(problem, {"s": largest}))["s"] == "wrong"

    def test_known_meets_the_random_numbers_of_each_input(self):
        problem = bench.Problem(
            "p", [4], max, arguments=shuffled, known=lambda n: max(*shuffled(n))
        )
        assert bench.race(problem).record.races[0].climbs[0].cases[0].checked_by == ["known"]

    @pytest.mark.parametrize("arguments", [shuffled, lambda n: [list(range(n))]])
    def test_a_function_that_is_right_only_at_first_is_wrong_unless_it_is_asked_to_be_cold(
        self, arguments
    ):
        def stale(items, at=0, memo={}):  # noqa: B006  # the key leaves the items out
            if at not in memo:
                memo[at] = 0 if at == len(items) else items[at] + stale(items, at + 1)
            return memo[at]

        solvers = {"stale": stale, "cold": bench.Solver(stale, timing="cold")}
        run = bench.race(bench.Problem("p", [10, 20], sum, arguments=arguments), solvers)
        assert endings(run) == {"reference": "ok", "stale": "wrong", "cold": "ok"}
        assert "right as the first call in a process" in repr(run)
        run = bench.race(bench.Problem("p", [10, 20], stale, arguments=arguments), {"sum": sum})
        assert endings(run) == {"reference": "wrong", "sum": "ok"}

    def test_returning_the_input_is_wrong_where_the_answer_is_none(self):
        problem = bench.Problem("p", [3, 4], lambda items: None, arguments=shuffled)
        rows = bench.race(problem, {"s": lambda items: items}).rows()
        assert [(row["size"], row["status"]) for row in rows[2:]] == [(3, "wrong")]

    def test_each_family_climbs_by_itself_and_all_show_who_works_in_place(self, tmp_path):
        def shallow(items):
            assert items != list(range(20))
            return sorted(items)

        families = {"sorted": lambda n: [list(range(n))], "random": shuffled}
        problem = bench.Problem("sort", [10, 20, 30], sorted, arguments=families)
        solvers = {"in place": list.sort, "shallow": shallow}
        run = bench.race(problem, solvers, baseline="reference", out=tmp_path)
        last = {(row["family"], row["solver"]): (row["size"], row["status"]) for row in run.rows()}
        assert last.pop(("sorted", "shallow")) == (20, "crashed")
        assert list(last.values()) == [(30, "ok")] * 5
        assert {"sort.png", "sort-speed.png"} <= {path.name for path in tmp_path.iterdir()}
        assert run.forecast("shallow", 30, family="random").method == "measured"
        with pytest.raises(RecurlabError, match="failed"):
            run.reasonable("shallow", family="sorted")

    def test_sizes_with_no_order_are_all_run(self):
        def spins(dear, size):
            while dear:
                pass

        problem = bench.Problem("p", [(0, 1), (1, 1), (0, 2)], spins, arguments=tuple)
        run = bench.race(problem, budget=0.1)
        assert [row["status"] for row in run.rows()] == ["ok", "over budget", "ok"]
        assert "an hour" not in repr(run)
        with pytest.raises(RecurlabError, match="no order"):
            run.reasonable("reference")
