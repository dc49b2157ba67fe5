"""Every solver on the harness's list is checked at its smallest sizes."""

import pytest

from recurlab.bench import suites
from recurlab.bench.racing import Racer
from recurlab.bench.runners import Run


@pytest.mark.parametrize("suite", suites.all_suites(2, first_n=7), ids=lambda suite: suite.name)
def test_every_solver_agrees(suite):
    present, size = [solver for solver in suite.solvers if not solver.absent], suite.sizes[0]
    answers = set()
    for solver in present:
        answers.add(solver.runner.run(size.arguments(), 60).answer)
        solver.runner.close()
    assert len(present) >= 2
    assert answers == {size.published or min(answers)}


class Scripted:
    def __init__(self, name, log, answer=1, seconds=0.01):
        self.name, self.log, self.answer, self.seconds = name, log, answer, seconds

    def run(self, arguments, budget):
        self.log.append(self.name)
        return Run(
            self.answer, 5 * self.seconds if self.log.count(self.name) == 1 else self.seconds, 1, 1
        )

    def close(self):
        pass


def race(*runners):
    solvers = [suites.Solver(runner.name, "", runner) for runner in runners]
    solvers[0] = solvers[0]._replace(most_sizes=1)
    racer = Racer(
        suites.Suite("", "", "", [suites.Size(s, list) for s in "12"], solvers), 1, lambda: None
    )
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
    racer.suite.solvers[2].runner.answer = 2
    racer.measure(1)
    assert [climb.failed for climb in climbs] == [False, True, True]
    assert [list(climb.timed) for climb in climbs] == [["1"]] * 3
