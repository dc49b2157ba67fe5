from recurlab._durations import three_figures
from recurlab.queens import longrun

SECONDS = {23: 12, 24: 15, 25: 25, 26: 50, 27: 150, 28: 560}


def rows():
    for n, seconds in SECONDS.items():
        cost = longrun.forecast(n, seconds=seconds)
        hours = f"{three_figures(cost.core_hours)} ± {cost.high / cost.core_hours - 1:.0%}"
        yield f"N = {n}, from {cost.units_timed:,} units", f"{hours} core-hours"
