"""Forecasts, each beside a real count."""

from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from benchmarks.figures.measuring import built_textbook, call, checked_count, side_by_side
from recurlab.bench import Solver
from recurlab.bench.harness import Harness
from recurlab.bench.options import Options
from recurlab.bench.plan import named
from recurlab.bench.sampling import each_size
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
    total = columns + 1 == 1 << n
    free = ~(columns | left | right) & (1 << n) - 1
    while queen := free & -free:
        free ^= queen
        total += in_masks(n, columns | queen, (left | queen) << 1, (right | queen) >> 1)
    return int(total)


def rows():
    files = f"in C={EXAMPLES}/queens.c", f"permutations={EXAMPLES}/permutations.py"
    yours = named.typed([f"masks in C={built_textbook()} {{n}}"], files, None)
    yours += named.Named("lists", Solver(in_lists)), named.Named("masks", Solver(in_masks))
    for solvers in *([one] for one in yours), []:
        harness = Harness(["queens"], Options(solvers, budget=0.6, ours=not solvers))
        run = harness.run_all()
        [plan] = harness.plans
        climb = plan.race.climbs[0]
        n = int(list(climb.timed)[-1]) + 2
        real = real_seconds(solvers, n)
        yield f"{climb.solver}, N = {n}", told(run.forecast(climb.solver, n), real)

    ours = {each.name: each.solver for each in plan.solvers}
    for backend, sizes in ("bitboard", (16, 17)), ("colours", (20, 21)):
        outlook = run.report.outlooks[plan.race.key, backend]
        found = dict(islice(each_size(outlook, ours[backend]), max(sizes)))
        for n in sizes:
            [real] = side_by_side(call(checked_count, n, backend=backend, threads=1), rounds=1)
            yield f"`{backend}`, N = {n}", told(found[n], real)


def real_seconds(solvers, n):
    """One count by the first solver. The small boards before it show how it takes its N."""
    harness = Harness(["queens"], Options(solvers, budget=600, ours=not solvers))
    [plan] = harness.plans
    first = plan.race.climbs[0].solver
    harness.leave_out(lambda _, size, solver: solver == first and int(size) <= 8)
    with ExitStack() as stack:
        harness.measure(stack, lambda *_: None, briefly=True)
        return harness.runners[0].call_alone(plan.inputs(n).numbered(0), 0).usage.wall


def told(forecast, real):
    seconds, low, high = map(duration_text, forecast[:3])
    said = f"{seconds} {forecast.method} ({low} to {high}); {duration_text(real)} real"
    return f"{forecast.seconds / real - 1:+.0%}: {said}; like {forecast.growth}"
