"""The tests of `pytest --benchmark`: one for each solver at each size. `-k` picks among them.

The races are over before these run. Each only reports what became of its case.
"""

from collections.abc import Iterator
from typing import Any, NoReturn

import pytest

from recurlab.bench.command import Command
from recurlab.bench.report.comparison import fault_text

COMMAND = pytest.StashKey[Command]()
UNREACHED = "recurlab", "not reached"


class _Replay:
    """A clock that hands the harness's rounds to pytest-benchmark.

    The harness interleaves rounds, and runs each solver in a process that it can stop.
    pytest-benchmark can do neither, but with this its own options, such as --benchmark-json, see
    the same times.
    """

    now = 0.0

    @classmethod
    def read(cls) -> float:
        return cls.now

    @classmethod
    def spend(cls, rounds: Iterator[float]) -> None:
        cls.now += next(rounds)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    cases = [
        pytest.param(race.key, size, climb.solver, id=f"{race.key}: {size}: {climb.solver}")
        for race in metafunc.config.stash[COMMAND].harness.run.record.races
        for size in race.sizes
        for climb in race.climbs
    ]
    metafunc.parametrize(("problem", "size", "solver"), cases)


@pytest.mark.filterwarnings("ignore:Benchmark fixture was not used")  # a wrong answer has no time
@pytest.mark.benchmark(timer=_Replay.read)
def test_solver(benchmark: Any, request: Any, problem: str, size: str, solver: str) -> None:
    command = request.config.stash[COMMAND]
    [race] = [each for each in command.harness.run.record.races if each.key == problem]
    [climb] = [each for each in race.climbs if each.solver == solver]
    case = climb.case_at(size)
    if case and (case.is_unchecked or (climb.failed and case is climb.ending)):
        status = "unchecked" if case.is_unchecked else case.status
        _fail(f"{solver} at {race.size_name} = {size}: {status}. {case.detail}")
    for fault in command.faults:
        if (fault.problem, fault.solver, fault.size) == (race.heading, solver, size):
            _fail(fault_text(fault))
    if not case or not case.wall:
        request.node.user_properties.append(UNREACHED)
        pytest.skip("not reached")
    _Replay.now = 0.0
    benchmark.group = f"{race.heading}: {size}"
    benchmark.extra_info.update(answer=case.answer, checked_by=case.checked_by)
    benchmark.pedantic(_Replay.spend, (iter(case.wall),), rounds=len(case.wall))


def _fail(words: str) -> NoReturn:
    """A solver's own words may hold what a terminal would obey."""
    pytest.fail(ascii(words)[1:-1], pytrace=False)


# The cases are found whatever a project's python_functions says.
test_solver.__test__ = True
