"""How a time grows with the size.

A SHAPE is a growth, such as n², with some smaller terms beside it:

    time = scale × (n × (n + a few) + a fixed part)

Thousands of shapes are tried, each with its best scale. Each gets a weight, from how plain it is
and how well it fits. The growth whose shapes weigh most gives the forecast. The range takes in all
the shapes, by their weights, so a rival that fits as well widens it.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy import log

from recurlab.bench.problem import Costs

Array: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]

# An outer loop costs something too, so n² may really be n × (n + 4), or n × (n - 1). If NumPy does
# the inner loop, the outer one may cost as much as it does even at the largest size.
_SHIFTS = -3, -1, 0, 0, 0, 0.5, 1, 2, 4, 8, 16
_SHIFTS_OF_LARGEST = 0.1, 0.3, 0.7, 1.2, 2, 3, 5
# What a call costs at any size, as a share of what the largest size adds to that.
_FIXED_SHARES = np.array([0, *np.geomspace(1e-5, 1, 26)])
_FREEDOM = 4  # of Student's t: now and then a time is far off, and must not decide everything
_RULED_OUT = 0.15  # a growth that weighs less than this share of the winner
_QUICKEST_STEP = 1e-9  # seconds: a loop of n such steps, as in NumPy, may hide in a slower step
_QUICKEST_REAL_STEP = 1e-10  # seconds: only the widest vector code does better
_POWERS = {"√n": 0.5, "n": 1, "n log n": 1, "n²": 2, "n³": 3, "n⁴": 4}


class Growth(NamedTuple):
    name: str
    odds: Any
    """How likely it is before any time is seen. The plainer, the likelier."""
    work: Callable[[Array, Array], Array]
    """The logarithm of the work, from the size and a constant."""
    constants: Array = np.ones(1)
    has_smaller_term: bool = False
    """Whether a term that is n times smaller may stand beside it."""
    is_a_power: bool = False


_log_factorial = np.vectorize(lambda n: math.lgamma(n + 1))
_BASES = np.exp(np.geomspace(0.1, 3, 300))  # from 1.1 to 20
_USUAL = (
    Growth("log n", 0.3, lambda n, _: log(log(n + 1))),
    Growth("√n", 0.2, lambda n, _: log(n) / 2),
    Growth("n", 1, lambda n, _: log(n)),
    Growth("n log n", 0.5, lambda n, _: log(n * log(n + 1))),
    Growth("n²", 0.7, lambda n, _: 2 * log(n), has_smaller_term=True, is_a_power=True),
    Growth("n³", 0.5, lambda n, _: 3 * log(n), has_smaller_term=True, is_a_power=True),
    Growth("n⁴", 0.1, lambda n, _: 4 * log(n), has_smaller_term=True, is_a_power=True),
    Growth(
        "n to the power {:.1f}",
        0.2,
        lambda n, power: power * log(n),
        np.arange(0.3, 6, 0.02),
        is_a_power=True,
    ),
    Growth("{:.2g} to the power n", 0.3, lambda n, base: n * log(base), _BASES),
    Growth("n times {:.2g} to the power n", 0.03, lambda n, b: n * log(b) + log(n), _BASES),
    Growth("n² times {:.2g} to the power n", 0.01, lambda n, b: n * log(b) + 2 * log(n), _BASES),
    Growth("n!", 0.1, lambda n, _: _log_factorial(n)),
    Growth("n times n!", 0.02, lambda n, _: _log_factorial(n) + log(n)),
    # As in many backtracking searches, each size multiplies the time by more than the last did.
    Growth(
        "n! to the power {:.1f}",
        0.1,
        lambda n, p: p * _log_factorial(n),
        np.arange(0.3, 0.95, 0.005),
    ),
)


def _from_costs(costs: Costs) -> Iterator[Growth]:
    """Each step of the work may itself take longer as n grows, so a small power of n is allowed."""

    def work(cost: Callable[[Any], float], sizes: Array, power: Array) -> Any:
        numbers = (int(n) if n.is_integer() else n for n in sizes.ravel().tolist())
        return np.array([math.log(max(cost(n), 1e-300)) for n in numbers]) + power * log(sizes)

    powers = np.arange(-2, 3.01, 0.05)
    odds = np.exp(-(((powers - 0.5) / 0.7) ** 2) / 2)[:, None]
    for name, cost in costs.items():
        yield Growth(name.replace("{", "{{").replace("}", "}}"), odds, partial(work, cost), powers)


class _Shapes:
    """The fitted curves of one growth. Each array is [constant, shift and fixed share]."""

    def __init__(self, growth: Growth, sizes: Array, logs: Array, errors: Array) -> None:
        self.growth = growth
        self._largest = sizes[-1:]
        shifts = [*_SHIFTS, *(share * sizes[-1] for share in _SHIFTS_OF_LARGEST)]
        pairs = np.array(list(product(shifts if growth.has_smaller_term else [0], _FIXED_SHARES)))
        self._shifts = pairs[:, :1]
        self._fixed = log(pairs[:, 1:] + 1e-300)
        misses = logs - self._unscaled(sizes)
        self._scales = np.average(misses, axis=-1, weights=errors**-2)
        squares = ((misses - self._scales[..., None]) / errors) ** 2
        surprise = (_FREEDOM + 1) / 2 * np.log1p(squares / _FREEDOM).sum(axis=-1)
        odds = growth.odds * self._odds_of_its_steps()
        self.weights = odds * np.exp(-np.minimum(surprise, 600)) / surprise.size
        self.misfit = float(np.sqrt(squares.mean(axis=-1)).min())
        self.name = growth.name.format(growth.constants[self.weights.sum(axis=1).argmax()])

    def at(self, size: float) -> Array:
        found: Array = self._scales + self._unscaled(np.array([float(size)]))[..., 0]
        return found

    def _odds_of_its_steps(self) -> Any:
        """Times bend upwards as data outgrows the caches, and a higher power may fit that bend.

        But then each of its steps would take less time than a real step can.
        """
        if not self.growth.is_a_power:
            return 1
        main = self.growth.work(self._largest, self.growth.constants)[:, None]
        with_the_smaller_term = main + log(np.maximum(1 + self._shifts[:, 0] / self._largest, 0.1))
        return np.minimum(1, np.exp(self._scales - with_the_smaller_term) / _QUICKEST_REAL_STEP)

    def _unscaled(self, sizes: Array) -> Array:
        def varying(n: Array) -> Any:
            main = self.growth.work(n[None, :], self.growth.constants[:, None])
            return main[:, None, :] + log(np.maximum(1 + self._shifts / n, 0.1))

        found: Array = np.logaddexp(varying(sizes) - varying(self._largest), self._fixed)
        return found


class Fit:
    """From the logarithms of the times at some sizes, with their errors."""

    def __init__(self, sizes: Array, logs: Array, errors: Array, costs: Costs) -> None:
        growths = _from_costs(costs) if costs else _USUAL
        self._all = [_Shapes(growth, sizes, logs, errors) for growth in growths]
        self._all.sort(key=lambda each: -each.weights.sum())
        self._largest = float(sizes[-1])
        self._last = float(logs[-1])
        middle = (len(sizes) - 1) // 2
        self._slope = (logs[-1] - logs[middle]) / (log(sizes[-1] / sizes[middle]) or 1)
        self.misfit = self._all[0].misfit
        """How far the times lie from the best shape, in their own errors."""

    @property
    def name(self) -> str:
        """The one or two growths that the times leave, or nothing."""
        best, *others = self._all
        rivals = [each for each in others if each.weights.sum() > _RULED_OUT * best.weights.sum()]
        names = [each.name for each in (best, *rivals)]
        if power := _POWERS.get(best.name):
            hidden = math.log(_QUICKEST_STEP) + (power + 1) * math.log(self._largest)
            if hidden < self._last:
                return ""
        # A step in the times, as when data outgrows a cache, may fit a higher power.
        is_too_flat = any(self._slope < _POWERS[name] - 0.35 for name in _POWERS.keys() & names)
        return "" if is_too_flat or len(names) > 2 else ", or ".join(names)

    def middle(self, size: float) -> float:
        return _quantiles(self._all[0].at(size).ravel(), self._all[0].weights.ravel(), [0.5])[0]

    def ends(self, size: float) -> list[float]:
        forecasts = np.concatenate([each.at(size).ravel() for each in self._all])
        weights = np.concatenate([each.weights.ravel() for each in self._all])
        return _quantiles(forecasts, weights, [0.04, 0.96])


def _quantiles(values: Array, weights: Array, shares: list[float]) -> list[float]:
    order = values.argsort()
    places = np.searchsorted(weights[order].cumsum() / weights.sum(), shares)
    return [float(values[order[min(place, len(order) - 1)]]) for place in places]
