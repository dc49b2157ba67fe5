"""Which larger size to run next, only so that a forecast has times that are long enough."""

import math
from collections.abc import Sequence

from recurlab.bench.record import Case, Climb, Race, number_in

LONG_ENOUGH = 0.05  # seconds: the next size would take over a tenth
SHORTEST_TRUSTED = 0.01
LONGEST_CALL = 1.0
MOST_SIZES = 14
MOST_SECONDS = 5
"""For all of one solver's larger sizes, with the making of their inputs."""

_AIM = 0.1  # seconds
_GROWTH = 10  # times: at most, from one size to the next
_SMALL_SIZE = 64
_MOST_STOPS = 3


def next_size(race: Race, climb: Climb, budget: float) -> float | None:
    """None if no more is needed, or none can be had."""
    timed = list(climb.timed_and_further.values())
    if not timed or not _may_go_further(race, climb):
        return None
    seconds = timed[-1].seconds - climb.overhead
    size = _size_of(timed[-1])
    stops = [case for case in [*climb.cases, *climb.further] if not case.wall]
    is_long_enough = seconds >= (SHORTEST_TRUSTED if stops else min(LONG_ENOUGH, budget / 4))
    if is_long_enough or size <= 0 or len(stops) >= _MOST_STOPS:
        return None
    times = min(_GROWTH, min(_AIM, budget / 2) / max(seconds, 1e-10))
    larger = size + _step(timed, times)
    first_stop = min(map(_size_of, stops), default=math.inf)
    larger = _like_the_listed(race, size, min(larger, (size + first_stop) / 2))
    if climb.max_size is not None and larger > climb.max_size:
        larger = type(larger)(climb.max_size)
    return larger if size < larger < first_stop else None


def _may_go_further(race: Race, climb: Climb) -> bool:
    if not race.has_numbers or climb.brief or climb.left_out or len(climb.further) >= MOST_SIZES:
        return False
    has_stopped_for_good = climb.ending and not climb.ending.is_out_of_time
    return not has_stopped_for_good and all(case.status != "declined" for case in climb.further)


def _size_of(case: Case) -> float:
    return number_in(case.size) or 0


def _step(cases: Sequence[Case], times: float) -> float:
    """How much larger a size takes so many `times` as long, even if the growth is exponential."""
    last = cases[-1]
    longest = _size_of(last) * (1 if _size_of(last) < _SMALL_SIZE else 3)
    quicker = [case for case in cases if case.seconds < last.seconds / 1.5]
    if not quicker:
        return longest
    rate = math.log(last.seconds / quicker[-1].seconds) / (_size_of(last) - _size_of(quicker[-1]))
    return min(longest, math.log(times) / rate)


def _like_the_listed(race: Race, last: float, size: float) -> float:
    """A round number. If only powers of two were listed, the solver may take no others."""
    size = float(f"{size:.2g}")
    if not all(label.isdigit() for label in race.sizes):
        return size
    if len(race.sizes) > 1 and all(int(label).bit_count() == 1 for label in race.sizes):
        return max(2 * last, int(2 ** round(math.log2(size))))
    return max(last + 1, round(size))
