import math
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice

from recurlab._durations import three_figures
from recurlab.isolate.posix import peak_bytes
from recurlab.queens import jobs
from recurlab.queens.engine.parts import Unit

UNITS = {23: 200, 24: 100, 25: 40, 26: 16, 27: 8, 28: 3}


def forecast(n):
    """Most units cost nothing, as a mirror image stands for them. Time some of the others."""
    job = jobs.join_job(n)
    start = job.units // 3
    working = [number for number in range(start, start + 20_000) if Unit(n, number).is_counted]
    count, times = job.new_counter(jobs.new_stop()), []
    for number in islice(working, UNITS[n]):
        started = time.process_time()
        count(number, number + 1)
        times.append(time.process_time() - started)
    hours = statistics.mean(times) * job.units * len(working) / 20_000 / 3600
    error = statistics.stdev(times) / statistics.mean(times) / math.sqrt(len(times))
    return f"{three_figures(hours)} core-hours ± {2 * error:.0%}; {peak_bytes() / 1e6:,.0f} MB"


def rows():
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for n, figures in zip(UNITS, pool.map(forecast, UNITS), strict=True):
            yield f"N = {n}, forecast from {UNITS[n]} units", "", figures, None
