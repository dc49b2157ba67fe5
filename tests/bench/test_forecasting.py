import json

import pytest

from recurlab.bench import forecasting
from recurlab.queens.jobs import Job


def test_a_sample_forecasts_the_whole(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(forecasting.time, "perf_counter", lambda: clock[0])

    def count(first, end):
        clock[0] += sum(unit % 7 for unit in range(first, end)) / 1000
        return 0

    estimate = forecasting.sampled(Job(700_000, lambda stop: count), 20, 1, seconds=30)
    assert estimate.seconds == pytest.approx(2100, rel=0.03)
    assert estimate.low < 2100 < estimate.high


@pytest.mark.parametrize(("budget", "seconds"), [("10 min", 600), ("1000y", 31_557_600_000)])
def test_reasonable_marks_what_is_forecast(cli, monkeypatch, budget, seconds):
    monkeypatch.setattr(forecasting, "_SECONDS", dict.fromkeys(forecasting._SECONDS, 0.3))
    found = json.loads(cli("queens", "reasonable", "--budget", budget, "--json").stdout)
    assert found["budget"] == seconds
    for backend in found["backends"].values():
        times = backend["times"]
        best = times[backend["largest_n"] - 1]
        assert times[0]["method"] == "measured" != best["method"]
        assert best["low"] < best["seconds"] <= seconds
        assert all(later["seconds"] > seconds for later in times[backend["largest_n"] :])
