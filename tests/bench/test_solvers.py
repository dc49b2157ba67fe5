"""Every solver on the harness's list is checked at its smallest size."""

import pytest

from recurlab.bench import problems
from recurlab.bench.problem import OurProblem, Solver
from recurlab.bench.racer import Racer
from recurlab.isolate.outcome import Outcome

OURS = [problem for name in problems.NAMES for problem in problems.named(name, 2, start=7)]


@pytest.mark.parametrize("problem", OURS, ids=lambda problem: problem.name)
def test_every_solver_agrees(problem):
    present, size = [solver for solver in problem.entrants if not solver.absent], problem.sizes[0]
    answers = set()
    for solver in present:
        answers.add(solver.runner.run(problem.arguments(size), 60).value)
        solver.runner.close()
    assert len(present) >= 2
    assert answers == {problem.known(size) if problem.known else min(answers)}


class Scripted:
    def __init__(self, name, log, answer=1, seconds=0.01):
        self.name, self.log, self.answer, self.seconds = name, log, answer, seconds

    def run(self, arguments, budget):
        self.log.append(self.name)
        return Outcome(self.answer, self.seconds * (5 if self.log.count(self.name) == 1 else 1), 1)

    def close(self):
        pass


def race(*runners):
    solvers = [Solver(runner.name, "", runner) for runner in runners]
    solvers[0] = solvers[0]._replace(max_sizes=1)
    problem = OurProblem("", [1, 2], title="", answer_name="", entrants=solvers)
    racer = Racer(problem, 1, lambda: None)
    return racer, racer.race.climbs


def test_rounds_are_interleaved_after_a_warm_up():
    log = []
    racer, climbs = race(Scripted("a", log), Scripted("b", log))
    racer.measure(0)
    assert "".join(log) == "ab" * 8
    assert [climb.cases[0].wall for climb in climbs] == [[0.01] * 7] * 2


def test_with_no_authority_both_sides_of_a_disagreement_fail():
    racer, climbs = race(*(Scripted(name, []) for name in "abc"))
    racer.measure(0)
    racer.problem.entrants[2].runner.answer = 2
    racer.measure(1)
    assert [climb.failed for climb in climbs] == [False, True, True]
    assert [list(climb.timed) for climb in climbs] == [["1"]] * 3
