"""How a function is timed, and its memory and calls. No test here depends on a machine's speed."""

import asyncio
import ctypes
import functools
import hashlib
import os
import random
import subprocess
import sys
import time

import numpy as np
import pytest

from recurlab import bench
from recurlab.errors import RecurlabError
from recurlab.programs.native import C

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_a_hurry")]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def only_row(function, size, **options):
    return bench.race(bench.Problem("p", [size], function), **options).rows()[0]


def climbs(run):
    return {climb.solver: climb for climb in run.record.races[0].climbs}


def test_a_function_that_remembers_is_timed_cold():
    def plain(n):
        return n if n < 2 else plain(n - 1) + plain(n - 2)

    @functools.cache
    def cached(n):
        return n if n < 2 else cached(n - 1) + cached(n - 2)

    def by_hand(n, memo={}):  # noqa: B006
        if n not in memo:
            memo[n] = n if n < 2 else by_hand(n - 1) + by_hand(n - 2)
        return memo[n]

    solvers = {"cached": cached, "wrapped": lambda n: cached(n), "by hand": by_hand}
    solvers["overruled"] = bench.Solver(cached, timing="warm")
    run = bench.race(bench.Problem("fibonacci", [10, 15], plain), solvers)
    methods = {name: climb.method for name, climb in climbs(run).items()}
    assert run.ok
    assert methods == dict.fromkeys(solvers, "cold") | {"reference": "warm", "overruled": "warm"}
    assert "cold" in repr(run)


def test_a_function_that_works_in_place_gets_fresh_arguments_and_is_checked_by_them():
    def sort(items):
        assert items != sorted(items)
        items.sort()

    problem = bench.Problem("sort", [50], sorted, arguments=lambda n: [random.sample(range(99), n)])
    found = climbs(bench.race(problem, {"sort": sort, "reverse": list.reverse}))
    assert (found["sort"].method, found["sort"].timed["50"].checked_by) == ("fresh", ["reference"])
    assert found["reverse"].ending.status == "wrong"
    assert found["reverse"].ending.detail.startswith("At [")


def test_the_first_calls_extra_time_is_shown_apart():
    def compiled_once(n, delays=[0.5]):  # noqa: B006
        time.sleep(delays.pop() if delays else 0)
        return n

    [climb] = climbs(bench.race(bench.Problem("p", [1, 2], compiled_once), budget=0.3)).values()
    assert (climb.method, list(climb.timed)) == ("warm", ["1", "2"])
    assert climb.set_up > 0.4 > climb.cases[0].seconds


def test_arguments_and_answers_use_none_of_the_budget():
    def slowly(value):
        time.sleep(0.4)
        return value

    problem = bench.Problem("p", [1], abs, arguments=lambda n: slowly([n]), answer=slowly)
    assert [row["status"] for row in bench.race(problem, budget=0.2).rows()] == ["ok"]


def test_a_coroutine_is_awaited_and_a_generator_is_run():
    async def waits(n):
        await asyncio.sleep(0.03)
        return list(range(n))

    problem = bench.Problem("p", [3], lambda n: (i for i in range(n)), known=lambda n: [0, 1, 2])
    run = bench.race(problem, {"waits": waits})
    assert run.ok
    assert climbs(run)["waits"].cases[0].seconds > 0.02


def test_a_problem_may_set_its_tolerance():
    rough = {"rough": lambda n: 0.3333}
    assert not bench.race(bench.Problem("third", [3], lambda n: 1 / n), rough).ok
    assert bench.race(bench.Problem("third", [3], lambda n: 1 / n, tolerance=1e-3), rough).ok


def slowly(number):
    return number + sum(range(20_000)) * 0


def remembering_solvers():
    """Each has been tried before the race, and so has the answers already."""
    by_key, in_order, table = {0: 0, 1: 1}, [0, 1], [-1] * 500

    def with_a_dict(n):
        if n not in by_key:
            by_key[n] = slowly(with_a_dict(n - 1) + with_a_dict(n - 2))
        return by_key[n]

    def with_a_list(n):
        while len(in_order) <= n:
            in_order.append(slowly(in_order[-1] + in_order[-2]))
        return in_order[n]

    def with_a_table(n):
        if table[n] < 0:
            table[n] = n if n < 2 else slowly(with_a_table(n - 1) + with_a_table(n - 2))
        return table[n]

    solvers = {each.__name__: each for each in (with_a_dict, with_a_list, with_a_table)}
    assert {solver(30) for solver in solvers.values()} == {832040}
    return solvers


def test_what_was_remembered_before_the_race_is_not_timed_as_a_lookup(monkeypatch):
    monkeypatch.setattr("recurlab.bench.decide.further.MOST_SIZES", 1)
    run = bench.race(bench.Problem("fibonacci", [20, 30]), remembering_solvers(), budget=0.5)
    assert run.ok
    for row in run.rows():
        assert (row["status"], row["wall_seconds"]) == ("untimed", None)
        assert "before the race" in row["detail"]


def test_a_memo_that_is_made_on_first_use_is_found():
    def fibonacci(n):
        memo = vars(fibonacci).setdefault("memo", {0: 0, 1: 1})
        if n not in memo:
            memo[n] = fibonacci(n - 1) + fibonacci(n - 2)
        return memo[n]

    run = bench.race(bench.Problem("p", [1, 20, 40], fibonacci))
    assert climbs(run)["reference"].method == "cold"
    assert [row["calls"] for row in run.rows()] == [1, 39, 79]


def test_compiling_is_not_taken_for_remembering():
    import numba

    total = numba.njit(lambda items: items.sum())
    problem = bench.Problem("p", [9], total, arguments=lambda n: [np.arange(n)])
    [climb] = climbs(bench.race(problem)).values()
    assert (climb.method, climb.cases[0].memory_note) == ("warm", "<1 MB")
    assert climb.cases[0].seconds < climb.set_up / 100


def test_a_cached_helper_is_found_at_a_lone_size():
    helper = functools.cache(slowly)
    run = bench.race(bench.Problem("p", [9], lambda n: sum(map(helper, range(n)))))
    assert climbs(run)["reference"].method == "cold"


def test_constants_and_logs_are_not_taken_for_memories():
    coins, log = [5, 2, 1], []

    def fewest(amount):  # without its coins it never ends
        log.append(amount)
        count = 0
        while amount:
            for coin in coins:
                count, amount = count + amount // coin, amount % coin
        return count

    [climb] = climbs(bench.race(bench.Problem("change", [18], fewest), budget=0.2)).values()
    assert (climb.method, climb.cases[0].answer) == ("warm", 5)


@pytest.mark.skipif(not C.compiler() or sys.platform == "win32", reason="needs a C compiler")
def test_a_memo_in_c_gets_its_true_time_or_none(tmp_path):
    (tmp_path / "m.c").write_text("""
        long plain(int n) { volatile long s = 0; while (s < n * 3000000L) s++; return s; }
        long memo(int n) { static long kept[9]; return kept[n] ? kept[n] : (kept[n] = plain(n)); }
    """)
    subprocess.run([*C.compiler(), "-shared", "-fPIC", "m.c", "-om.so"], cwd=tmp_path, check=True)
    library = ctypes.CDLL(str(tmp_path / "m.so"))
    library.memo.argtypes, library.memo.restype = [ctypes.c_int], ctypes.c_long
    found = climbs(bench.race(bench.Problem("p", [2], library.plain), {"memo": library.memo}))
    assert [climb.method for climb in found.values()] == ["warm", "cold"]
    [row] = bench.race(bench.Problem("p", [1], lambda n: library.memo(n))).rows()
    assert (row["status"], row["wall_seconds"]) == ("untimed", None)
    assert "smaller size" in row["detail"]


def test_what_a_function_keeps_unseen_in_its_argument_is_timed_at_every_size():
    class Table:
        def __init__(self, n):
            self.n, self.index = n, None

        def __reduce__(self):
            return Table, (self.n,)

    def look_up(table):
        table.index = table.index or sum(range(table.n))
        return table.index

    problem = bench.Problem("p", [3000, 100_000], look_up, arguments=lambda n: (Table(n),))
    [climb] = bench.race(problem).record.races[0].climbs
    assert climb.method == "fresh"
    assert all(case.seconds > 2e-9 * int(size) for size, case in climb.timed.items())


def test_a_function_that_remembers_in_a_file_gets_no_time(tmp_path):
    def remembers(n):
        if not (file := tmp_path / str(n)).exists():
            file.write_text(str(sum(range(n))))
        return int(file.read_text())

    [row] = bench.race(bench.Problem("p", [10, 5 * 10**6], remembers)).rows()
    assert (row["status"], "in a file" in row["detail"]) == ("untimed", True)


def deep_sum():
    def total(n):
        sys.setrecursionlimit(10**6)
        return down(n)

    def down(n):
        return n and n + down(n - 1)

    return total


def test_a_deep_recursion_is_not_charged_for_its_measuring_and_its_frames_count():
    row = only_row(deep_sum(), 100_000, budget=2)
    assert row["status"] == "ok"
    assert row["call_bytes"] > 100_000 * 64


@pytest.mark.parametrize("size", [20, 2000])
def test_work_that_is_left_in_an_iterator_inside_the_answer_is_timed(size):
    def nap(number):
        time.sleep(20e-6)
        return number

    problem = bench.Problem(
        "p",
        [size],
        lambda n: {"all": [(map(nap, range(n)) for _ in "a")]},
        answer=lambda found: sum(next(found["all"][0])),
    )
    [row] = bench.race(problem).rows()
    assert row["answer"] == sum(range(size))
    assert row["wall_seconds"] > size * 20e-6


def test_a_solver_that_draws_lots_gets_its_mean_time(monkeypatch):
    def unlucky(n):
        time.sleep(0.004 * (random.random() < 0.25))

    monkeypatch.setattr("recurlab.bench.decide.timing.MOST_ROUNDS", 20)
    assert only_row(unlucky, 1)["wall_seconds"] > 0.0006


@linux
def test_a_sleep_counts_in_a_function_that_also_has_threads():
    def works_then_sleeps(n):
        from concurrent.futures import ThreadPoolExecutor

        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        data = bytes(2**20)
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: hashlib.sha256(data).digest(), range(n)))
        time.sleep(0.2)
        return n

    assert only_row(works_then_sleeps, 100, budget=2)["wall_seconds"] >= 0.2


@linux
def test_memory_does_not_depend_on_the_sizes_before_it():
    solvers = {"array": lambda n: len(np.ones((n, n))), "nothing": lambda n: n}
    problem = bench.Problem("p", [10, 800, 900, 1000], lambda n: len([[0] * n for _ in range(n)]))
    for row in bench.race(problem, solvers).rows():
        if row["solver"] == "nothing" or row["size"] == 10:
            assert (row["call_bytes"], row["memory"]) == (None, "<1 MB")
        else:
            assert row["call_bytes"] == pytest.approx(8 * row["size"] ** 2, rel=0.25)


@linux
def test_pages_that_forks_share_count_once_and_their_memory_is_withheld():
    def shares(n):
        data = b"x" * n
        for _ in range(4):
            if not os.fork():
                time.sleep(0.3)
                os._exit(0)
        for _ in range(4):
            os.wait()
        return len(data)

    row = only_row(shares, 10**8, budget=3, max_memory=400e6)
    assert (row["status"], row["call_bytes"], row["memory"]) == ("ok", None, "in other processes")


def test_calls_are_counted_exactly_or_not_at_all():
    def fibonacci(n):
        return n if n < 2 else sum([fibonacci(n - step) for step in (1, 2)])

    def leaves(n):
        import colorsys  # noqa: F401

        yield from [n] if n < 2 else (leaf for step in (1, 2) for leaf in leaves(n - step))

    def by_chance(n):
        return [(lambda: 0)() for _ in range(random.SystemRandom().randrange(10**4))] * 0 or 55

    solvers = {"generator": lambda n: sum(leaves(n)), "by chance": by_chance}
    run = bench.race(bench.Problem("p", [10], fibonacci), solvers)
    assert [row["calls"] for row in run.rows()] == [177, 178, None]
    assert "calls of Python functions" in repr(run)


def test_short_times_are_followed_by_larger_sizes_for_the_forecast(monkeypatch):
    def naps(n):
        time.sleep(n * 1e-4)

    def shallow(n):
        return n and shallow(n - 1) and None

    monkeypatch.setattr("recurlab.bench.decide.further.MOST_SIZES", 14)
    solvers = {"small": bench.Solver(naps, max_size=8), "shallow": lambda n: shallow(n) or None}
    run = bench.race(bench.Problem("p", [2, 4], naps), solvers)
    assert run.ok
    assert [row["size"] for row in run.rows()] == [2, 4] * 3
    assert 3000 < run.reasonable("reference", budget=1) < 30_000
    assert run.reasonable("small") == 8
    assert "8 (its limit)" in repr(run)
    with pytest.raises(RecurlabError, match=r"too quick to tell from.*RecursionError"):
        run.reasonable("shallow")
