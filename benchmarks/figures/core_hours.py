import time

from benchmarks.figures.measuring import checked_count
from recurlab.queens import longrun
from recurlab.text.durations import three_figures

SECONDS = {21: 8, 22: 15, 23: 15, 24: 15, 25: 20, 26: 30, 27: 60, 28: 120, 29: 240, 30: 360}


def rows():
    for n, seconds in SECONDS.items():
        cost = longrun.forecast(n, seconds=seconds)
        hours = f"{three_figures(cost.core_hours)} ± {cost.high / cost.core_hours - 1:.0%}"
        if n <= 22:
            started = time.process_time()
            checked_count(n)
            hours += (
                f". The full count took {three_figures((time.process_time() - started) / 3600)}."
            )
        yield f"N = {n}, from {cost.units_timed:,} units", hours
