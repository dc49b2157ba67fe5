"""Every solver on the harness's list is checked at its smallest size."""

import pytest

from recurlab.bench import lanes, problems, referee
from recurlab.bench.lanes import Lane, Settings
from recurlab.bench.problem import Problem
from recurlab.bench.record import Climb
from recurlab.bench.referee import Referee
from recurlab.bench.runners import Runner
from recurlab.bench.stopwatch import Lap, Reading
from recurlab.isolate.outcome import Usage

pytestmark = pytest.mark.slow

SETTINGS = Settings(threads=2, start=7)
_OURS = [each for name in problems.NAMES for each in problems.module(name).problems(SETTINGS)]


_WITH_OTHER_SOLVERS = {(*problem.solvers,): problem for problem in _OURS}.values()


@pytest.mark.parametrize("problem", _WITH_OTHER_SOLVERS, ids=lambda problem: problem.name)
def test_every_solver_agrees(problem, monkeypatch):
    monkeypatch.setattr(referee, "MAX_ROUNDS", 1)
    judge = Referee(problem, lanes.lanes_of(problem, SETTINGS, lanes.runner_for), 60, lambda: None)
    judge.measure(0)
    judge.close()
    cases = [climb.cases[0] for climb in judge.race.climbs if not climb.absent]
    assert len(cases) >= 2
    assert all(case.status == "ok" and case.checked_by for case in cases)


class Scripted(Runner):
    def __init__(self, name, log, times=(0.01,), answer=1):
        self.name, self.log, self.times, self.answer = name, log, times, answer

    def run(self, given, budget):
        seconds = self.times[self.log.count(self.name) % len(self.times)]
        self.log.append(self.name)
        return Lap(Reading(self.answer), Usage(seconds, seconds), "warm")


def lane_of(runner):
    return Lane(Climb(runner.name, "", False, None, False, [], True), runner)


def race(*runners):
    """The first runs only the first size."""
    its_lanes = list(map(lane_of, runners))
    its_lanes[0].climb.max_size = 1
    judge = Referee(Problem("", [1, 2]), its_lanes, 1, lambda: None)
    return judge, judge.race.climbs


def test_rounds_are_interleaved_until_a_time_is_settled_or_the_budget_is_spent():
    log = []
    noisy, slow = Scripted("b", log, [0.01, 0.02, 0.03]), Scripted("c", log, [0.4])
    judge, _ = race(Scripted("a", log), noisy, slow)
    judge.measure(0)
    assert "".join(log) == "abc" * 2 + "ab" + "b" * 4


def test_two_solvers_that_agree_with_the_reference_are_not_set_against_each_other():
    answers = {"reference": 1.0, "low": 0.92, "high": 1.08}
    its_lanes = [lane_of(Scripted(name, [], answer=x)) for name, x in answers.items()]
    judge = Referee(Problem("", [1], tolerance=0.1), its_lanes, 1, lambda: None)
    judge.measure(0)
    assert [climb.cases[0].status for climb in judge.race.climbs] == ["ok"] * 3


@pytest.mark.parametrize("uncover", [p for p in _OURS if "mines" in p.name], ids=lambda p: p.name)
def test_a_large_uncover_is_known_without_the_reference(uncover):
    board, row, column = uncover.arguments(64)
    board.uncover(row, column, backend="reference")
    assert uncover.known(64) == uncover.answer(board.visible)


def test_with_no_authority_both_sides_of_a_disagreement_fail():
    judge, climbs = race(*(Scripted(name, []) for name in "abc"))
    judge.measure(0)
    judge.lanes[2].runner.answer = 2
    judge.measure(1)
    assert [climb.failed for climb in climbs] == [False, True, True]
    assert [list(climb.timed) for climb in climbs] == [["1"]] * 3
