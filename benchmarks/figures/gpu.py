"""The GPU against one thread of the CPU, on the same units, and then whole counts."""

from benchmarks.figures.measuring import call, checked_count, side_by_side, speed, taken
from recurlab.queens import longrun
from recurlab.queens.engine.engines import ENGINES
from recurlab.text.durations import three_figures

SHARDS = {24: 100, 26: 4000, 28: 100_000}
"""The first of so many shards takes one core about a minute."""


def rows():
    if obstacle := ENGINES["gpu"].obstacle():
        yield "Nothing", obstacle
        return
    yield taken("Start-up", call(checked_count, 4, backend="gpu"), rounds=1)
    for n, shards in SHARDS.items():
        counts = set()

        def count(n=n, shards=shards, counts=counts, **options):
            counts.add(longrun.count_shard(n, 1, shards, **options))

        times = side_by_side(
            call(count, backend="gpu"), call(count, backend="colours", threads=1), rounds=1
        )
        assert len(counts) == 1
        yield speed(f"Shard 1/{shards} of N = {n}, against one thread", *times)
    for n in range(16, 25):
        yield taken(f"N = {n}, in full", call(checked_count, n, backend="gpu"), rounds=1)
    for n in range(26, 31):
        cost = longrun.forecast(n, backend="gpu")
        hours = f"{three_figures(cost.gpu_hours)} ± {cost.high / cost.gpu_hours - 1:.0%}"
        yield f"N = {n}, from {cost.units_timed:,} units", f"{hours} GPU-hours"
