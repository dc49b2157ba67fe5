"""How long a size will take, from the times of smaller ones. growth.py fits the curve."""

import math
import statistics
from bisect import bisect
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Literal, NamedTuple, NoReturn

from recurlab.bench.problem import Costs
from recurlab.bench.record import Case, Climb, number_in
from recurlab.errors import RecurlabError

if TYPE_CHECKING:
    from recurlab.bench.decide.growth import Fit

_ENOUGH_POINTS = 6
_FREE_POINTS = 12
_MOST_POINTS = 40
_FORETOLD = 1.6  # times
_JUMP = 4
_DRIFT = 0.14  # of a machine's speed, as a standard deviation of the logarithm
_WIDEST_RANGE = 1000  # times. A wider one says nothing.


class Forecast(NamedTuple):
    """The likely `seconds` for a size, in a range from `low` to `high`.

    `method` is "measured", "sampled" or "extrapolated". `growth` ends the words "it grows like".
    It is empty if the times leave several growths open.

    >>> from recurlab import bench
    >>> run = bench.race(bench.Problem("sums", [10**3, 10**4, 10**5], lambda n: sum(range(n))))
    >>> forecast = run.forecast("reference", 10**6)
    >>> forecast.method, forecast.low < forecast.seconds < forecast.high
    ('extrapolated', True)
    """

    seconds: float
    low: float
    high: float
    method: Literal["measured", "sampled", "extrapolated"]
    growth: str = ""


class NoForecastError(RecurlabError):
    """`why` follows the solver's name, as in "has too few times"."""

    def __init__(self, solver: str, why: str, advice: str = "") -> None:
        super().__init__(f"{solver} {why}" + (f": {advice}" if advice else ""))
        self.why = why


class _Point(NamedTuple):
    size: float
    log_seconds: float
    error: float


class Curve:
    """A solver's time at any size. It raises NoForecastError where its times cannot tell."""

    def __init__(self, climb: Climb, costs: Costs, budget: float) -> None:
        self._climb = climb
        self._costs = costs
        self._budget = budget
        sizes = ((number_in(size) or 0, case) for size, case in climb.timed_and_further.items())
        self._cases = {size: case for size, case in sizes if size > 0}
        self._overhead = _overhead(climb, self._cases, costs)
        self._points = points = _spread_out(self._cases, self._overhead)
        rise = points[-1].log_seconds - points[0].log_seconds if points else 0
        shows_growth = len(points) >= 3 and rise > math.log(1.5)
        if not (points if costs else shows_growth):
            self._refuse("has too few times that stand clear of its start-up to forecast from")
        self._fit = _fitted(points, costs)

    @cached_property
    def growth(self) -> str:
        """It is named only if the curve has passed its test."""
        has_passed = self._miss is not None and self._miss < _FORETOLD
        fits_well = bool(self._costs) or self._fit.misfit < 1.5
        return self._fit.name if has_passed and fits_well else ""

    @cached_property
    def _miss(self) -> float | None:
        """The test: by how many times the smaller sizes alone miss the time of the largest."""
        *earlier, last = self._points
        if len(earlier) < (1 if self._costs else 2):
            return None
        return math.exp(abs(_fitted(earlier, self._costs).middle(last.size) - last.log_seconds))

    @property
    def _is_steady(self) -> bool:
        has_a_jump = len(self._points) > 3 and (self._miss or 0) > _JUMP
        return bool(self._costs) or (self._fit.misfit <= 3 and not has_a_jump)

    def at(self, size: float) -> Forecast:
        if seconds := self._between(size):
            return Forecast(seconds, seconds / 1.5, seconds * 1.5, "extrapolated", self.growth)
        if not self._is_steady:
            self._refuse("has times that follow no steady growth")
        middle = self._fit.middle(size)
        least, most = self._fit.ends(size)
        # Larger data outgrows the caches, so after a long leap the truth may lie well above.
        leap = abs(middle - self._points[-1].log_seconds)
        scatter = 2 * max(1, self._fit.misfit)
        doubts = [(scatter, 0.04)] * 2 if self._costs else [(3, 0.08), (4, 0.2)]
        below, above = (
            math.hypot(max(0, reach), drifts * _DRIFT, share * leap, math.log(self._miss or 1))
            for reach, (drifts, share) in zip((middle - least, most - middle), doubts, strict=True)
        )
        if below + above > math.log(_WIDEST_RANGE):
            self._refuse(f"cannot be forecast as far as {size:.2g}")
        low, high = (self._as_seconds(each) for each in (middle - below, middle + above))
        floor = self._floor(size)
        low = max(low, floor / 1.3) if floor >= self._budget else low
        return Forecast(
            self._seconds(size), low, max(high, 1.5 * floor), "extrapolated", self.growth
        )

    def largest_within(self, seconds: float, start: int, end: float) -> int:
        """The largest whole size from `start` to `end`. At `start` it is known to fit."""
        if len(self._points) < 3:
            self._refuse("has too few times to say how far it gets")
        top = start + 1
        while top <= min(end, 1e18) and self._seconds(top) <= seconds:
            top = min(2 * top, math.floor(min(end, 1e18)) + 1)
        if not (more := bisect(range(start + 1, top), seconds, key=self._seconds)):
            return start
        self.at(start + more)  # it may be too far off to say
        unit: int = 10 ** max(0, len(str(start + more)) - 2)  # more figures would be false ones
        return start + more if start + more >= end else max(start, (start + more) // unit * unit)

    def _seconds(self, size: float) -> float:
        on_the_curve = max(self._as_seconds(self._fit.middle(size)), self._floor(size))
        return self._between(size) or on_the_curve

    def _between(self, size: float) -> float | None:
        """A size between two that were timed follows those two, and needs no curve."""
        sizes = sorted(self._cases)
        if not sizes[0] <= size < sizes[-1]:
            return None
        place = bisect(sizes, size)
        below = sizes[place - 1]
        above = sizes[place]
        share = math.log(size / below) / math.log(above / below)
        return float(
            self._cases[below].seconds ** (1 - share) * self._cases[above].seconds ** share
        )

    def _as_seconds(self, logarithm: float) -> float:
        return math.exp(min(logarithm, 200)) + self._overhead

    def _floor(self, size: float) -> float:
        """The work grows, so a size takes no less than a smaller one did."""
        stop = self._climb.ending
        largest = max(self._cases)
        if stop and stop.status == "over budget" and size >= (number_in(stop.size) or math.inf):
            return self._budget
        return self._cases[largest].seconds if size > largest else 0

    def _refuse(self, why: str) -> NoReturn:
        advice = "give more or larger sizes, or a larger budget"
        advice = "it failed early" if self._climb.failed else advice
        raise NoForecastError(self._climb.solver, why, advice)


def _fitted(points: list[_Point], costs: Costs) -> "Fit":
    import numpy as np

    from recurlab.bench.decide.growth import Fit

    sizes, logs, errors = np.array(points).T
    return Fit(sizes, logs, errors, costs)


def _overhead(climb: Climb, cases: dict[float, Case], costs: Costs) -> float:
    """What every size takes: starting a process or a pool, or compiling. Where a cost model says
    that some sizes are next to no work, it is their time."""
    cost = next(iter(costs.values()), None)
    trivial = [cases[n].seconds for n in cases if cost and 2000 * cost(n) < cost(max(cases))]
    return sorted(trivial)[len(trivial) // 3] if trivial else climb.overhead


def _spread_out(cases: dict[float, Case], overhead: float) -> list[_Point]:
    """Points for the sizes that stand clear of the overhead.

    A machine's speed may change for seconds at a time, so all the rounds of one size may be out
    together. How much the rounds differ over the whole climb shows how far. Small sizes follow a
    growth only roughly, so they count less. Where there are points to spare, those that are over 50
    times quicker than the last are left out.
    """
    logs = {n: list(map(math.log, case.wall)) for n, case in cases.items()}
    noise = math.sqrt(statistics.fmean(map(statistics.pvariance, logs.values()))) if logs else 0
    clear = list(takewhile(lambda n: cases[n].seconds > 1.5 * overhead, sorted(cases)[::-1]))
    crowding = math.sqrt(max(1, len(clear) / _FREE_POINTS))  # neighbours meet the same noise
    points = list[_Point]()
    for n in clear[:: math.ceil(len(clear) / _MOST_POINTS) or 1]:
        net = cases[n].seconds - overhead
        fall = points[-1].log_seconds - math.log(net) if points else 0
        if len(points) >= _ENOUGH_POINTS and fall > math.log(50):
            break
        error = math.hypot(0.1, noise, 0.3 * overhead / net, 0.035 * fall)
        points.insert(0, _Point(n, math.log(net), error * crowding))
    return points
