"""Whether two numbers agree. Floats are rounded, so they need only be close."""

import cmath
import numbers
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from recurlab.answers.plain import leaves
from recurlab.checks.arguments import finite_number, shown
from recurlab.errors import RecurlabError

_EXACT = numbers.Integral, Fraction, Decimal
SINGLES = "float16", "float32", "complex64"
_GAP = 1000  # times


class Tolerance(NamedTuple):
    """Two floats agree if they are within either of these."""

    relative: float
    absolute: float


DOUBLE = Tolerance(1e-9, 1e-12)
SINGLE = Tolerance(1e-4, 1e-5)


def checked_tolerance(given: object) -> Tolerance | None:
    """From one number for both kinds, or a pair."""
    if given is None:
        return None
    pair = given if isinstance(given, tuple | list) and len(given) == 2 else (given, given)
    tolerance = Tolerance(*(finite_number("tolerance", each) for each in pair))
    if min(tolerance) < 0:
        raise RecurlabError(f"tolerance must be 0 or more, got {shown(given)}")
    return tolerance


class Closeness:
    """How close the numbers in an answer must be to those in the `right` one.

    Unless that one is `trusted`, it may be the one that is rough.
    """

    def __init__(self, right: Any, tolerance: Tolerance | None, trusted: bool = True) -> None:
        self._right = right
        self.tolerance = tolerance
        self._trusted = trusted

    def of_numbers(self, expected: Any, got: Any) -> bool:
        """With no tolerance given, a whole number must be met exactly."""
        try:
            if isinstance(expected, _EXACT) and isinstance(got, _EXACT):
                return bool(expected == got or (expected != expected and got != got))
            one = complex(expected)
            other = complex(got)
        except (ArithmeticError, ValueError):  # a signalling NaN, or too large for a float
            return False
        if not cmath.isfinite(one) or not cmath.isfinite(other):
            return one == other or (cmath.isnan(one) and cmath.isnan(other))
        for whole, rounded in (expected, other), (got, one):
            is_whole = isinstance(whole, numbers.Integral) and not self.tolerance
            if is_whole and whole != round(rounded.real):
                return False
        return one == other or bool(self._close(one, other, self._precision(expected, got)))

    def of_arrays(self, expected: Any, got: Any) -> Any:
        """The same rule for arrays of floats, at NumPy's speed."""
        import numpy as np

        one, other = (each.astype(np.result_type(each, float)) for each in (expected, got))
        same = (one == other) | (np.isnan(one) & np.isnan(other))
        with np.errstate(all="ignore"):
            close = same.all() or self._close(one, other, self._precision(expected, got))
        return same | (close & np.isfinite(one))

    def _precision(self, expected: Any, got: Any) -> Tolerance:
        deciding = [expected] if self._trusted else [expected, got]
        is_single = all(str(getattr(each, "dtype", "")) in SINGLES for each in deciding)
        return self.tolerance or (SINGLE if is_single else DOUBLE)

    def _close(self, expected: Any, got: Any, precision: Tolerance) -> Any:
        error = abs(got - expected)
        close = error <= precision.relative * abs(expected)
        if self.tolerance:
            return close | (error <= precision.absolute)
        if close.all() if hasattr(close, "all") else close:
            return close
        # A sum of terms that cancel is off by a little of the terms, which are the usual size.
        sizes = self._sizes or [0]
        most = precision.absolute**0.5
        usual = min(precision.absolute * sizes[(len(sizes) - 1) // 2], most)
        # A number that should be 0 may be noise. So may the right answer's own tiny numbers, if a
        # wide gap parts them from its others.
        noise = min(precision.absolute * max(1, sizes[-1]), most)
        has_gap = next((size for size in sizes if size > noise), 0) > _GAP * noise
        is_zero = abs(expected) <= (noise if has_gap else 0)
        is_zero |= (got == 0) & (not self._trusted)
        return close | (error <= usual) | (is_zero & (error <= noise))

    @cached_property
    def _sizes(self) -> list[float]:
        found = (abs(each) for each in leaves(self._right) if type(each) in (int, float, complex))
        return sorted(size for size in found if size < 1e300)
