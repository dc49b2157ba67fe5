"""Forecasts, each beside a real count."""

from contextlib import closing
from itertools import islice
from pathlib import Path

from benchmarks.figures.measuring import built_textbook, call, checked_count, side_by_side
from recurlab.bench import Solver, entrant
from recurlab.bench.harness import Harness
from recurlab.bench.lanes import Settings
from recurlab.bench.runners import Input
from recurlab.isolate.parcel import packed
from recurlab.text.durations import duration_text

EXAMPLES = Path(__file__).parents[2] / "examples"


def in_lists(n, placed=()):
    row = len(placed)
    if row == n:
        return 1
    safe = (
        c for c in range(n) if all(abs(c - d) not in (0, row - r) for r, d in enumerate(placed))
    )
    return sum(in_lists(n, [*placed, column]) for column in safe)


def in_masks(n, columns=0, left=0, right=0):
    total, free = columns + 1 == 1 << n, ~(columns | left | right) & (1 << n) - 1
    while queen := free & -free:
        free ^= queen
        total += in_masks(n, columns | queen, (left | queen) << 1, (right | queen) >> 1)
    return int(total)


def rows():
    files = f"in C={EXAMPLES}/queens.c", f"permutations={EXAMPLES}/permutations.py"
    yours = entrant.typed([f"masks in C={built_textbook()} {{n}}"], files, None)
    yours += entrant.Entrant("lists", Solver(in_lists)), entrant.Entrant("masks", Solver(in_masks))
    for entrants in *([one] for one in yours), []:
        harness = Harness(["queens"], Settings(entrants, budget=0.6, ours=not entrants))
        run, [referee] = harness.run_all(), harness.referees
        climb = referee.race.climbs[0]
        n = int(list(climb.timed)[-1]) + 2
        real = real_seconds(entrants, n)
        yield f"{climb.solver}, N = {n}", told(run.forecast(climb.solver, n), real)

    for backend, sizes in ("bitboard", (16, 17)), ("colours", (20, 21)):
        lane = next(lane for lane in referee.lanes if lane.climb.solver == backend)
        each_size = run.report.outlooks[referee.race.name, lane.climb.solver].each_size(lane.solver)
        found = dict(islice(each_size, max(sizes)))
        for n in sizes:
            [real] = side_by_side(call(checked_count, n, backend=backend, threads=1), rounds=1)
            yield f"`{backend}`, N = {n}", told(found[n], real)


def real_seconds(entrants, n):
    """One count by the first solver."""
    [referee] = Harness(["queens"], Settings(entrants, budget=60, ours=not entrants)).referees
    with closing(referee):
        return referee.lanes[0].runner.run(Input([n], packed([n]), {}), 3600).usage.wall


def told(forecast, real):
    seconds, low, high = map(duration_text, forecast[:3])
    said = f"{seconds} {forecast.method} ({low} to {high}); {duration_text(real)} real"
    return f"{forecast.seconds / real - 1:+.0%}: {said}; like {forecast.growth}"
