"""Every solver on the harness's list is checked at its smallest size."""

import pytest

from recurlab.bench import problems
from recurlab.bench.harness import Harness
from recurlab.bench.options import Options

pytestmark = pytest.mark.slow

OPTIONS = Options(budget=60, threads=2)
_OURS = [each for name in problems.NAMES for each in problems.module(name).problems(OPTIONS)]


@pytest.mark.parametrize(
    ("problem", "cases"),
    [
        ("queens", {("queens", "7")}),
        ("uncover", {("mines-5", "16"), ("mines-start", "16")}),
        ("inarow", {("inarow", "3×3 k=3")}),
    ],
)
def test_every_solver_agrees(problem, cases, in_a_hurry):
    harness = Harness([problem], OPTIONS)
    harness.leave_out(lambda race, size, solver: (race, size) in cases)
    run = harness.run_all()
    found = [case for race in run.record.races for climb in race.climbs for case in climb.cases]
    assert len(found) >= 2 * len(cases)
    assert all(case.status == "ok" and case.checked_by for case in found)


@pytest.mark.parametrize("uncover", [p for p in _OURS if "mines" in p.name], ids=lambda p: p.name)
def test_a_large_uncover_is_known_without_the_reference(uncover):
    board, row, column = uncover.arguments(64)
    board.uncover(row, column, backend="reference")
    assert uncover.known(64) == uncover.answer(board.visible)
