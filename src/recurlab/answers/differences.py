"""Where two answers first differ. The benchmarks and the judge both ask here."""

import cmath
import numbers
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from recurlab.answers.plain import Unordered, summary
from recurlab.checks.arguments import finite_number, is_array, shown
from recurlab.errors import RecurlabError
from recurlab.host.depth import deeply
from recurlab.text.phrases import cut, plural


class Tolerance(NamedTuple):
    """Two floats agree if they are within either of these."""

    relative: float
    absolute: float
    """For numbers near zero. In a list or array, it grows with the largest number there."""


DOUBLE, SINGLE = Tolerance(1e-9, 1e-12), Tolerance(1e-4, 1e-6)
_SINGLES = "float16", "float32", "complex64"
_EXACT = int, Fraction, Decimal


class Difference(NamedTuple):
    where: str
    """As in [3][1], or "" for the whole answer."""
    expected: str
    got: str


def checked_tolerance(given: object) -> Tolerance | None:
    """From one number for both kinds, or a pair."""
    if given is None:
        return None
    pair = given if isinstance(given, tuple | list) and len(given) == 2 else (given, given)
    tolerance = Tolerance(*(finite_number("tolerance", each) for each in pair))
    if min(tolerance) < 0:
        raise RecurlabError(f"tolerance must be 0 or more, got {shown(given)}")
    return tolerance


def difference(expected: Any, got: Any, tolerance: Tolerance | None = None) -> Difference | None:
    """Both are plain data. With no tolerance, a whole number must be met exactly."""
    found = deeply(lambda: _difference(expected, got, tolerance, 1))
    return found and found._replace(where=cut(found.where, 80))


def told(value: Any) -> str:
    """A value in a message. A float keeps every digit, since the last may be what differs."""
    if isinstance(value, float | complex | str):
        return cut(repr(value), 80)
    short = summary(value)
    return f"{short:,}" if isinstance(short, int) else short


def _difference(
    expected: Any, got: Any, tolerance: Tolerance | None, scale: float
) -> Difference | None:
    if is_array(expected) and is_array(got) and expected.shape == got.shape:
        return _in_arrays(expected, got, tolerance)
    expected, got = _listed(expected), _listed(got)
    if isinstance(expected, list) and isinstance(got, list):
        if isinstance(expected, Unordered) == isinstance(got, Unordered):
            return _in_lists(expected, got, tolerance)
    elif isinstance(expected, dict) and isinstance(got, dict):
        return _in_dicts(expected, got, tolerance)
    elif isinstance(expected, numbers.Number) and isinstance(got, numbers.Number):
        if are_close(expected, got, tolerance, scale):
            return None
    elif type(expected) is type(got) and expected == got:
        return None
    elif isinstance(expected, str) and isinstance(got, str) and len(expected + got) > 80:
        pairs = enumerate(zip(expected, got, strict=False))
        at = next((i for i, (a, b) in pairs if a != b), min(len(expected), len(got)))
        return Difference(f"[{at}:]", told(expected[at : at + 30]), told(got[at : at + 30]))
    return Difference("", told(expected), told(got))


def are_close(one: Any, other: Any, tolerance: Tolerance | None, scale: float = 1) -> bool:
    if one == other or (one != one and other != other):  # NaN is not equal even to itself
        return True
    if isinstance(one, _EXACT) and isinstance(other, _EXACT):
        return False
    relative, absolute = tolerance or _usual(type(one).__name__, type(other).__name__)
    try:
        if not cmath.isclose(one, other, rel_tol=relative, abs_tol=absolute * scale):
            return False
    except OverflowError:  # a whole number that is larger than any float
        return False
    whole, rounded = (one, other) if isinstance(one, int) else (other, one)
    return bool(tolerance) or not isinstance(whole, int) or whole == round(rounded.real)


def _usual(*kinds: str) -> Tolerance:
    return SINGLE if any(kind in _SINGLES for kind in kinds) else DOUBLE


def _listed(value: Any) -> Any:
    if not is_array(value):
        return value
    return list(value) if value.dtype.name in _SINGLES else value.tolist()


def _inside(key: object, found: Difference) -> Difference:
    return found._replace(where=f"[{key}]{found.where[:80]}")


def _in_lists(
    expected: list[Any], got: list[Any], tolerance: Tolerance | None
) -> Difference | None:
    if not any(isinstance(item, list | dict) or is_array(item) for item in (*expected, *got)[:1]):
        with suppress(ValueError, RecursionError):  # an array cannot say simply that it is equal
            if expected == got:
                return None
    floats = (item for item in expected if isinstance(item, float | complex))
    scale = max([1, *(abs(item) for item in floats if cmath.isfinite(item))])
    for index, (one, other) in enumerate(zip(expected, got, strict=False)):
        if found := _difference(one, other, tolerance, scale):
            return _inside(index, found)
    if len(expected) != len(got):
        lengths = (f"{plural(len(each), 'item')}, {told(each)}" for each in (expected, got))
        return Difference("", *lengths)
    return None


def _in_dicts(
    expected: dict[str, Any], got: dict[str, Any], tolerance: Tolerance | None
) -> Difference | None:
    for key in expected | got:
        if key not in expected or key not in got:
            sides = (told(side[key]) if key in side else "nothing" for side in (expected, got))
            return Difference(f"[{key}]", *sides)
        if found := _difference(expected[key], got[key], tolerance, 1):
            return _inside(key, found)
    return None


def _in_arrays(expected: Any, got: Any, tolerance: Tolerance | None) -> Difference | None:
    """The same rule as for lists, at NumPy's speed."""
    import numpy as np

    kinds = {expected.dtype.kind, got.dtype.kind}
    if kinds.isdisjoint("fc"):
        agree = expected == got
    elif kinds.issubset("fc"):
        relative, absolute = tolerance or _usual(expected.dtype.name, got.dtype.name)
        scale = float(np.abs(expected[np.isfinite(expected)]).max(initial=1))
        agree = np.isclose(got, expected, relative, absolute * scale, equal_nan=True)
    else:
        return _difference(_listed(expected), _listed(got), tolerance, 1)
    if agree.all():
        return None
    place = np.unravel_index(agree.argmin(), agree.shape)
    where = "".join(f"[{index}]" for index in place)
    return Difference(where, told(expected[place].item()), told(got[place].item()))
