"""A case for each solver at each size. `-k queens`, `-k mines` or `-k inarow` picks a problem."""

import pytest


class Replay:
    """A clock that hands the harness's rounds to pytest-benchmark.

    The harness interleaves rounds, and runs each solver in a process that it can stop. The plugin
    can do neither, but with this its own options, such as --benchmark-json, see the same times.
    """

    now = 0.0

    @classmethod
    def read(cls):
        return cls.now

    @classmethod
    def spend(cls, rounds):
        cls.now += next(rounds)


@pytest.mark.benchmark(timer=Replay.read)
def test_solver(benchmark, harness, problem, size, solver):
    racer = next(racer for racer in harness.racers if racer.race.name == problem)
    climb = next(climb for climb in racer.race.climbs if climb.solver == solver)
    harness.measure(racer, racer.race.sizes.index(size))
    if climb.failed and climb.ending.size == size:
        where = f"{climb.solver} at {racer.race.size_name} = {size}"
        pytest.fail(
            f"{where}: {climb.ending.status}. {ascii(climb.ending.detail)[1:-1]}", pytrace=False
        )
    if size not in climb.timed:
        pytest.skip("not reached")
    case = climb.timed[size]
    benchmark.group = f"{racer.race.title}: {size}"
    benchmark.extra_info.update(answer=case.answer, checked_by=case.checked_by)
    benchmark.pedantic(Replay.spend, (iter(case.wall),), rounds=len(case.wall))
