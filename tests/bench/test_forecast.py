import json
import math
import random
import re

import pytest

from recurlab import queens
from recurlab.bench.decide.forecast import Curve
from recurlab.bench.problems.queens import COSTS
from recurlab.bench.record import Case, Climb, Race, Record
from recurlab.bench.run import Run
from recurlab.cli.queens.reasonable import LONGEST_RUN
from recurlab.errors import RecurlabError
from recurlab.queens.engine import tree
from tests.judge.counters import PY, C


def climb(seconds_at, sizes, start_up=None):
    """Each size is off by some hundredths, each round by more, and small sizes by a fixed cost."""
    dice, cases = random.Random(len(sizes)), []
    for n in sizes:
        typical = seconds_at(n) * dice.lognormvariate(0, 0.05) + 2e-7
        times = [typical * (1 + dice.expovariate(20)) for _ in range(3)]
        cases.append(Case(str(n), "ok", "", 0, [], times, times, None))
    return Climb("mine", "", False, start_up, bool(start_up), cases)


def extrapolated(timed, size, costs, budget):
    return Curve(timed, costs, budget).at(size)


@pytest.mark.parametrize("n", [4, 8, 9])
def test_the_tree_is_as_large_as_the_recursion(n):
    assert tree.size(n) == pytest.approx(sum(1 for _ in queens.trace(n)), rel=0.02)


@pytest.mark.parametrize("start_up", [0, 0.03])
@pytest.mark.parametrize(
    ("seconds_at", "last", "growth"),
    [
        (lambda n: 5e-9 * tree.size(n), 15, "search tree"),
        (lambda n: 4e-8 * n * n * tree.size(n), 11, "search tree"),
        (lambda n: 1e-7 * n * math.factorial(n), 10, "every permutation"),
        (lambda n: 3e-7 * n**n, 8, "every column"),
    ],
)
def test_the_model_that_fits_is_named(seconds_at, last, growth, start_up):
    timed = climb(lambda n: seconds_at(n) + start_up, range(1, last + 1), start_up)
    forecast = extrapolated(timed, last + 2, COSTS, budget=1)
    assert growth in forecast.growth
    assert forecast.seconds == pytest.approx(seconds_at(last + 2), rel=0.3)
    assert forecast.low < seconds_at(last + 2) < forecast.high
    assert forecast.high < 4 * forecast.low or ", or " in forecast.growth


@pytest.mark.parametrize(
    "seconds_at",
    [lambda n: 1e-5 * n**3, lambda n: 1e-9 * 1.6**n, lambda n: 1e-5 * 13 ** (n**0.5) / n],
)
def test_with_no_model_the_range_holds_the_truth(seconds_at):
    forecast = extrapolated(climb(seconds_at, range(5, 45, 5)), 60, {}, budget=1)
    assert forecast.low < seconds_at(60) < forecast.high


@pytest.mark.parametrize(
    ("growth", "work", "sizes", "target"),
    [
        ("n", lambda n: n, [10, 100, 1000, 10**4, 10**5], 10**7),
        ("n²", lambda n: n * (n + 5), [25, 50, 100, 200, 400, 800], 3200),
        ("n³", lambda n: n * (n - 1) * (n - 2) / 6 + n, [4, 8, 16, 32, 64, 128], 512),
        ("2 to the power n", lambda n: 2**n, range(5, 20), 22),
        ("n!", math.factorial, range(3, 10), 12),
    ],
)
def test_with_no_model_the_plainest_growth_is_named(growth, work, sizes, target):
    forecast = extrapolated(climb(lambda n: 1e-7 * work(n), sizes), target, {}, budget=1)
    assert forecast.growth[:1] + forecast.growth[-9:] == growth[:1] + growth[-9:]
    assert 0.6 < forecast.seconds / (1e-7 * work(target)) < 1.6


@pytest.mark.parametrize("set_up", [lambda n: 0, lambda n: 1e-6 * 1.8**n])
def test_with_no_model_a_search_that_grows_ever_faster_is_not_forecast_too_low(set_up):
    def seconds_at(n):
        return 2e-10 * tree.size(n) + set_up(n)

    forecast = extrapolated(climb(seconds_at, range(4, 19)), 20, {}, budget=1)
    assert forecast.low < seconds_at(20) < forecast.high
    assert forecast.seconds > seconds_at(20) / 2


@pytest.mark.parametrize("sizes", [[10, 100, 1000], [100, 200, 400, 800], [250, 1000, 4000]])
def test_a_square_that_hides_behind_its_outer_loop_is_not_called_linear(sizes):
    """Such as a loop in Python, round a loop in NumPy."""
    growth = extrapolated(climb(lambda n: 3e-6 * n + 3e-10 * n * n, sizes), 8000, {}, 1).growth
    assert not growth or "n²" in growth


@pytest.mark.parametrize(
    "times",
    [
        {10**4: 4e-6, 10**5: 2.5e-5, 10**6: 2.5e-4, 10**7: 7e-3},
        {10**4: 2.6e-4, 10**5: 4e-3, 10**6: 0.0569, 2 * 10**6: 0.116},
    ],
)
def test_a_step_in_the_times_of_linear_code_is_not_called_a_square(times):
    assert "n²" not in extrapolated(climb(times.get, times), 10**8, {}, 1).growth


def run_of(timed, sizes):
    race = Race("p", "p", "size", list(map(str, sizes)), [timed])
    return Run(Record("", 1, 1, {}, [race], True), {})


def test_the_reasonable_size_is_measured_or_forecast_to_two_figures():
    sizes = [100, 200, 400, 800, 1600]
    run = run_of(timed := climb(lambda n: 1e-7 * n * n, sizes), sizes)
    largest = run.reasonable("mine", budget=60)
    assert (largest, largest % 1000) == (pytest.approx(24_500, rel=0.15), 0)
    assert 400 <= run.reasonable("mine", budget=0.03) < 800
    assert run.reasonable("mine", budget=1e-4) is None
    assert f"{largest:,}" in repr(run)
    timed.max_size = 5432
    assert run.reasonable("mine", budget=60) == 5432
    timed.cases[-1].stop("declined", "")
    assert run.reasonable("mine", budget=60) == 800
    timed.cases[-1].stop("wrong", "")
    with pytest.raises(RecurlabError, match="failed"):
        run.reasonable("mine")


def test_no_size_is_called_reasonable_on_a_guess():
    with pytest.raises(RecurlabError, match="too few times"):
        run_of(climb(lambda n: 0.1, [1, 2]), [1, 2]).reasonable("mine")
    sizes = [100, 1000, 10_000]
    run = run_of(climb(lambda n: 1e-8 * n, sizes), sizes)
    with pytest.raises(RecurlabError, match="too quick to tell"):
        run.reasonable("mine")
    assert re.search(r"\? +\? +\? +It is too quick to tell", repr(run))


def test_a_bend_from_the_caches_is_not_taken_for_a_square():
    times = {11_000: 8.8e-4, 26_000: 0.0023, 62_000: 0.006, 150_000: 0.016, 310_000: 0.044}
    times[440_000] = 0.063
    assert extrapolated(climb(times.get, times), 10**7, {}, 1).growth.startswith("n log n")


def test_a_curve_that_fails_to_foretell_the_last_size_is_not_followed():
    times = {100: 1e-3, 200: 2e-3, 400: 4e-3, 800: 8e-3, 1600: 0.09}
    curve = Curve(climb(times.get, times), {}, 1)
    assert (curve.growth, curve.at(300).seconds) == ("", pytest.approx(3e-3, rel=0.2))
    with pytest.raises(RecurlabError, match="no steady growth"):
        curve.at(10_000)


def test_the_last_of_sizes_that_are_no_numbers_is_shown_as_a_limit():
    run = run_of(climb(lambda name: 0.01 * len(name), ["a", "bb"]), ["a", "bb"])
    assert run.reasonable("mine") == "bb"
    assert "bb (the last listed)" in repr(run)


def test_a_larger_size_is_never_forecast_to_be_quicker_than_the_last():
    timed = climb(lambda n: 1e-3 * n * (2.5 if n == 12 else 1), range(1, 13))
    forecast = extrapolated(timed, 13, {}, budget=1)
    assert timed.cases[-1].seconds <= forecast.seconds < forecast.high


@pytest.mark.parametrize("times", [[1, 1, 1, 1], [1, 400, 3, 900, 9, 2000], [1, 2]])
def test_times_that_show_no_growth_give_no_forecast(times):
    with pytest.raises(RecurlabError, match="mine has"):
        extrapolated(climb(lambda n: times[n - 1], range(1, len(times) + 1)), 50, {}, budget=1)


def test_one_time_names_no_growth():
    assert extrapolated(climb(lambda n: 2.0, [12]), 13, COSTS, budget=1).growth == ""


def test_start_up_alone_gives_no_forecast():
    with pytest.raises(RecurlabError, match="start-up"):
        extrapolated(climb(lambda n: 0.03, range(1, 9), 0.03), 14, COSTS, budget=1)


@pytest.mark.slow
def test_reasonable_forecasts_a_users_program(cli, examples, monkeypatch):
    monkeypatch.setitem(LONGEST_RUN, "yours", 1.0)
    told = cli("queens", "reasonable", "--solver", examples / "queens.c", "--budget", "1h").stdout
    assert "search tree" in told
    assert "N = 19  about" in told


@pytest.mark.slow
def test_reasonable_marks_what_is_forecast(cli, in_a_hurry):
    found = json.loads(cli("queens", "reasonable", "--budget", "1000y", "--json").stdout)
    assert (seconds := found["budget"]) == 31_557_600_000
    for backend in found["backends"].values():
        times = backend["times"]
        best = times[backend["largest_n"] - 1]
        assert times[0]["method"] == "measured" != best["method"]
        assert best["low"] < best["seconds"] <= seconds
        assert all(later["seconds"] > seconds for later in times[backend["largest_n"] :])


@pytest.mark.slow
def test_reasonable_answers_for_a_fixed_n_and_for_a_program_that_declines(cli, tmp_path):
    (tmp_path / "fixed.py").write_text(PY + "print(count(8))")
    (tmp_path / "to_9.c").write_text(
        C.replace("printf(", 'if (n > 9) puts("Too large"); else printf(')
    )
    ran = cli("queens", "reasonable", "--solver=fixed.py", "--solver=to_9.c", "--budget=0.2s")
    assert "fixed.py counts up to N = " in ran.stdout
    assert "to_9.c counts up to N = 9" in ran.stdout
    assert "declines N = 10" in ran.stdout
    assert "line 6 of fixed.py was changed" in ran.stdout
