"""A solver's time at each size, for `recurlab queens reasonable`."""

import time
from collections.abc import Iterator
from contextlib import suppress

from recurlab.bench.decide.forecast import Forecast, NoForecastError
from recurlab.bench.decide.outlook import Outlook
from recurlab.bench.problem import Solver

SAMPLING_SECONDS = 8.0


def each_size(outlook: Outlook, solver: Solver | None) -> Iterator[tuple[int, Forecast]]:
    """A solver that can run a fair part of a size is sampled for as long as there is time.

    After that, its curve is scaled to the last sample.
    """
    sizes = outlook.race.sizes
    stop = outlook.climb.ending
    first = sizes.index(next(iter(outlook.climb.timed)))
    end = sizes.index(stop.size) if stop and stop.status == "declined" else None
    sample = solver and solver.sample
    deadline = time.monotonic() + SAMPLING_SECONDS
    scale = 1.0
    with suppress(NoForecastError):
        for size in map(int, sizes[first:end]):
            seconds, low, high, method, growth = outlook.at(size)
            left = min(deadline - time.monotonic(), SAMPLING_SECONDS / 4)
            if method != "measured" and sample and left > 0:
                if sampled := sample(size, left):
                    whole, doubt = sampled
                    scale = whole / seconds
                    method = "sampled"
                    low, high = seconds / doubt, seconds * doubt
                else:
                    sample = None
            yield size, Forecast(scale * seconds, scale * low, scale * high, method, growth)
