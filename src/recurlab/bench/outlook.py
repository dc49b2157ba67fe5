"""Every size's time, up to and past the longest that someone would wait."""

import time

from recurlab.bench.forecast import Forecast
from recurlab.bench.lanes import Lane
from recurlab.bench.referee import Referee
from recurlab.bench.run import Run
from recurlab.errors import RecurlabError

SAMPLING_SECONDS = 8.0
_NEXT_FEW, _HALF_A_DAY = 3, 43_200


def outlook(run: Run, referee: Referee, lane: Lane, wait: float) -> dict[int, Forecast]:
    """A solver that can run a fair part of a size is sampled for as long as there is time. After
    that its fit is scaled to the last sample."""
    race, deadline = referee.race, time.monotonic() + SAMPLING_SECONDS
    climb = race.climbs[referee.lanes.index(lane)]
    sample, scale, found = lane.solver.sample if lane.solver else None, 1.0, dict[int, Forecast]()
    declined = climb.ending.size if climb.ending and climb.ending.status == "declined" else None
    first = race.sizes.index(next(iter(climb.timed)))
    for size in map(int, race.sizes[first : race.sizes.index(declined) if declined else None]):
        try:
            seconds, low, high, method, growth = run.forecast(lane.name, size, problem=race.title)
        except RecurlabError:
            break
        if method != "measured" and sample:
            left = min(deadline - time.monotonic(), SAMPLING_SECONDS / 4)
            if left > 0 and (sampled := sample(size, left)):
                scale, method = sampled[0] / seconds, "sampled"
                low, high = seconds / sampled[1], seconds * sampled[1]
            else:
                sample = None
        found[size] = Forecast(scale * seconds, scale * low, scale * high, method, growth)
        too_slow = [each.seconds for each in found.values() if each.seconds > wait]
        far_enough = len(too_slow) >= _NEXT_FEW and size > 8
        if far_enough and (too_slow[-1] > _HALF_A_DAY or not climb.is_users):
            break
    return found
