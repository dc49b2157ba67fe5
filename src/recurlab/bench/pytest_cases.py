"""What `pytest --benchmark` runs: a case for each solver at each size. `-k` picks among them."""

from collections.abc import Iterator
from typing import Any

import pytest

from recurlab.bench.harness import Harness

HARNESS = pytest.StashKey[Harness]()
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
        pytest.param(race.name, size, climb.solver, id=f"{race.name}: {size}: {climb.solver}")
        for race in metafunc.config.stash[HARNESS].run.record.races
        for size in race.sizes
        for climb in race.climbs
    ]
    metafunc.parametrize(("problem", "size", "solver"), cases)


@pytest.mark.filterwarnings("ignore:Benchmark fixture was not used")  # a wrong answer has no time
@pytest.mark.benchmark(timer=_Replay.read)
def test_solver(benchmark: Any, request: Any, problem: str, size: str, solver: str) -> None:
    harness = request.config.stash[HARNESS]
    [referee] = [each for each in harness.referees if each.race.name == problem]
    race = referee.race
    [climb] = [each for each in race.climbs if each.solver == solver]
    harness.measure(referee, race.sizes.index(size))
    if climb.failed and climb.ending and climb.ending.size == size:
        said = f"{climb.ending.status}. {ascii(climb.ending.detail)[1:-1]}"
        pytest.fail(f"{solver} at {race.size_name} = {size}: {said}", pytrace=False)
    if size not in climb.timed:
        request.node.user_properties.append(UNREACHED)
        pytest.skip("not reached")
    case, _Replay.now = climb.timed[size], 0.0
    # --benchmark-compare matches cases by this name, so it must be that of runs already saved.
    benchmark.fullname = f"benchmarks/test_solvers.py::{request.node.name}"
    benchmark.group = f"{race.title}: {size}"
    benchmark.extra_info.update(answer=case.answer, checked_by=case.checked_by)
    benchmark.pedantic(_Replay.spend, (iter(case.wall),), rounds=len(case.wall))


# The cases are found whatever a project's python_functions says.
test_solver.__test__ = True
