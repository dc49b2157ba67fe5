"""How long a size will take, from the times of smaller ones.

A law says how the logarithm of the time depends on the size: an offset that it fixes, plus a
fitted multiple of a term.

    with a cost model     log time = log cost(n) + p log n + c       p is small
    without one           log time = p × (log n, √n, n or n log n) + c

Each law is fitted by weighted least squares. The forecast is that of the one that fits best, and
its range takes in every law that fits nearly as well.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from recurlab.bench.problem import Costs
from recurlab.bench.record import Climb
from recurlab.errors import RecurlabError

_MAX_POINTS = 6
_DRIFT = 0.14  # of a machine's speed, as a standard deviation of the logarithm
_AS_WELL, _NEARLY_AS_WELL = 2, 4  # in chi-squared, where 4 is two standard deviations


class Forecast(NamedTuple):
    """The likely `seconds` for a size, in a range from `low` to `high`.

    `method` is "measured", "sampled" or "extrapolated". `growth` ends the words "it grows like".
    """

    seconds: float
    low: float
    high: float
    method: Literal["measured", "sampled", "extrapolated"]
    growth: str = ""


class _Law(NamedTuple):
    growth: Callable[[float], str]
    """Its name, given the fitted multiple."""
    offset: Callable[[Any], float]
    term: Callable[[float], float]
    usual: float = 0
    """What the multiple is before any time is seen, give or take `spread`."""
    spread: float = 1e3


class _Point(NamedTuple):
    size: float
    log_seconds: float
    error: float


class _Fit:
    def __init__(self, law: _Law, points: Sequence[_Point]) -> None:
        self.law = law
        weights = [point.error**-2 for point in points]
        xs = [law.term(point.size) for point in points]
        ys = [point.log_seconds - law.offset(point.size) for point in points]
        self._weight = sum(weights)
        self._x, self._y = (_dot(weights, values) / self._weight for values in (xs, ys))
        xs, ys = [x - self._x for x in xs], [y - self._y for y in ys]
        self._precision = _dot(weights, xs, xs) + law.spread**-2
        self.slope = (_dot(weights, xs, ys) + law.usual * law.spread**-2) / self._precision
        misses = [y - self.slope * x for x, y in zip(xs, ys, strict=True)]
        self._scatter = max(1, _dot(weights, misses, misses) / max(1, len(points) - 2))
        self.misfit = _dot(weights, misses, misses) + ((self.slope - law.usual) / law.spread) ** 2

    def at(self, size: float) -> tuple[float, float]:
        """The logarithm of the time, and its standard error."""
        reach = self.law.term(size) - self._x
        variance = self._scatter * (1 / self._weight + reach**2 / self._precision)
        return self.law.offset(size) + self._y + self.slope * reach, math.sqrt(variance)


def _dot(*vectors: Sequence[float]) -> float:
    return sum(map(math.prod, zip(*vectors, strict=True)))


def number_in(label: str) -> float | None:
    """A whole number stays one, as a cost such as factorial needs."""
    try:
        number = float(label)
    except ValueError:
        return None
    return None if not abs(number) < 1e300 else int(label) if label.isdigit() else number


def extrapolated(climb: Climb, size: float, costs: Costs, budget: float) -> Forecast:
    points = _points(climb, costs)
    grows = len(points) >= 3 and points[-1].log_seconds - points[0].log_seconds > math.log(1.5)
    if size <= 0 or not (points if costs else grows):
        raise RecurlabError(
            f"{climb.solver} has too few times that stand clear of its start-up to forecast from: "
            + ("it failed early" if climb.failed else "give larger sizes, or a larger budget")
        )
    fits = [_Fit(law, points) for law in _laws(costs)]
    best = min(fits, key=lambda fit: fit.misfit)
    middle, ends = best.at(size)[0], list[float]()
    # The further the leap, the less any law is to be trusted, and a guessed one least.
    doubt = abs(middle - points[-1].log_seconds) * (0.02 if costs else 0.16)
    for fit in fits:
        if fit.misfit <= best.misfit + _NEARLY_AS_WELL * (1 if costs else 2):
            mean, error = fit.at(size)
            reach = 2 * math.hypot(error, _DRIFT * (1 if costs else 1.5), doubt)
            ends += mean - reach, mean + reach
    times = [
        math.exp(min(each, 200)) + _overhead(climb, costs)
        for each in (middle, min(ends), max(ends))
    ]
    if (
        climb.ending
        and climb.ending.status == "over budget"
        and size >= (number_in(climb.ending.size) or math.inf)
    ):
        times = [max(times[0], budget), max(times[1], budget / 1.3), max(times[2], 1.5 * budget)]
    seconds, low, high = times
    rivals = [f for f in fits if costs and f is not best and f.misfit <= best.misfit + _AS_WELL]
    growth = ", or ".join(fit.law.growth(fit.slope) for fit in (best, *rivals))
    return Forecast(seconds, low, high, "extrapolated", growth)


def _times(climb: Climb) -> dict[float, float]:
    sizes = ((number_in(label), case) for label, case in climb.timed.items())
    return {size: case.seconds for size, case in sizes if size is not None and size > 0}


def _overhead(climb: Climb, costs: Costs) -> float:
    """What every size takes: starting a process or a pool, or compiling. Where a cost model says
    that some sizes are next to no work, it is their time."""
    times = _times(climb)
    cost = next(iter(costs.values()), None)
    trivial = [times[n] for n in times if cost and 2000 * cost(n) < cost(max(times))]
    return sorted(trivial)[len(trivial) // 3] if trivial else climb.overhead


def _points(climb: Climb, costs: Costs) -> list[_Point]:
    """The largest sizes. Those with few rounds, near the start-up, or further back, count less."""
    overhead, points = _overhead(climb, costs), list[_Point]()
    rounds = {number_in(label): len(case.wall) for label, case in climb.timed.items()}
    for size, seconds in sorted(_times(climb).items(), reverse=True)[:_MAX_POINTS]:
        if (net := seconds - overhead) < 0.5 * overhead or net <= 0:
            break
        noise = 0.05 + 0.07 / rounds[size]
        error = math.hypot(noise, (0.3 * overhead + 2e-5) / net, 0.03 * len(points))
        points.insert(0, _Point(size, math.log(net), error))
    return points


def _laws(costs: Costs) -> list[_Law]:
    def modelled(name: str, cost: Callable[[Any], float]) -> _Law:
        return _Law(lambda p: name, lambda n: math.log(max(cost(n), 1e-300)), math.log, 0.5, 0.7)

    root = "the size's square root"
    return [modelled(*each) for each in costs.items()] or [
        _Law(lambda p: f"the size to the power {p:.1f}", lambda n: 0, math.log),
        _Law(lambda p: f"{_base(p)} to the power of {root}", lambda n: 0, math.sqrt, 2, 2),
        _Law(lambda p: f"{_base(p)} to the power of the size", lambda n: 0, float),
        _Law(_factorial, lambda n: 0, lambda n: math.lgamma(n + 1), 1, 0.3),
    ]


def _factorial(power: float) -> str:
    return "the size's factorial" + f" to the power {power:.1f}" * (abs(power - 1) > 0.1)


def _base(slope: float) -> str:
    return f"{math.exp(min(slope, 100)):.3g}"
