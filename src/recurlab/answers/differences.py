"""Where two answers first differ. The benchmarks and the judge both ask here.

A type's own == decides. Our rules are for what it cannot say: floats, arrays, and containers of
those.
"""

from enum import Enum
from typing import Any, NamedTuple

from recurlab.answers.floats import Closeness, Tolerance
from recurlab.answers.plain import (
    ATOMS,
    in_order,
    inside,
    is_number,
    is_numeric_array,
    is_time,
    text_of,
    told,
)
from recurlab.answers.sealing import Lost
from recurlab.host.depth import deeply
from recurlab.text.phrases import cut, plural


class Difference(NamedTuple):
    where: str
    """As in [3][1], or "" for the whole answer."""
    expected: str
    got: str


class UndecidedError(Exception):
    """Nothing can say whether two answers agree. The message says why."""


def difference(
    expected: Any, got: Any, tolerance: Tolerance | None = None, *, trusted: bool = True
) -> Difference | None:
    """`trusted` is whether the expected answer is known to be right."""
    comparison = _Comparison(Closeness(expected, tolerance, trusted))
    try:
        found = deeply(lambda: comparison.of(expected, got))
    except Exception as error:  # == is the answer's own code
        raise UndecidedError(f"comparing the answers raised {cut(repr(error), 200)}") from None
    if comparison.doubt and not found:
        raise UndecidedError(comparison.doubt)
    return found and found._replace(where=cut(found.where, 80))


class _Comparison:
    def __init__(self, closeness: Closeness) -> None:
        self._closeness = closeness
        self.doubt = ""

    def of(self, expected: Any, got: Any) -> Difference | None:
        if is_number(expected) and is_number(got):
            is_close = self._closeness.of_numbers(expected, got)
            return None if is_close else Difference("", told(inside(expected)), told(inside(got)))
        have_one_shape = getattr(expected, "shape", 0) == getattr(got, "shape", 1)
        if have_one_shape:
            if hasattr(expected, "tocsr") or hasattr(got, "tocsr"):
                return self._in_sparse(expected, got)
            if is_numeric_array(expected) and is_numeric_array(got):
                return self._in_arrays(expected, got)
            if is_time(expected) and is_time(got):
                return _in_times(expected, got)
        return self._in_what_they_hold(expected, got)

    def _in_what_they_hold(self, expected: Any, got: Any) -> Difference | None:
        one = inside(expected)
        other = inside(got)
        if type(one) is type(other) is list:
            return self._in_lists(one, other)
        if isinstance(one, set | frozenset) and isinstance(other, set | frozenset):
            found = one != other and self._in_lists(in_order(one - other), in_order(other - one))
            return Difference("", told(one), told(other)) if found else None
        # A Counter or an OrderedDict has an == of its own, but it may hold floats too.
        if isinstance(one, dict) and isinstance(other, dict):
            if dict in (type(one), type(other)) or list(one) == list(other):
                return self._in_dicts(one, other)
        elif one is not expected or other is not got:
            return self.of(one, other)
        return None if self._are_equal(one, other) else _as_wholes(one, other)

    def _are_equal(self, expected: Any, got: Any) -> bool:
        """Where nothing can say, that is noted, and the search for a difference goes on."""
        if lost := [each for each in (expected, got) if isinstance(each, Lost)]:
            self.doubt = str(lost[0])
        elif expected is not got and _lacks_equality(expected) and _lacks_equality(got):
            self.doubt = f"the class {type(expected).__name__} has no == of its own"
        elif expected is not got:
            try:
                return bool(expected == got)
            except Exception as error:  # many an == takes only its own kind
                is_refusal = isinstance(error, AttributeError | TypeError)
                if type(expected) is type(got) or not (is_refusal or type(got) in ATOMS):
                    raise
                return False
        return True

    def _in_lists(self, expected: list[Any], got: list[Any]) -> Difference | None:
        if {*map(type, expected), *map(type, got)} <= ATOMS and expected == got:
            return None
        for index, (one, other) in enumerate(zip(expected, got, strict=False)):
            if found := self.of(one, other):
                return _within(index, found)
        if len(expected) != len(got):
            lengths = (f"{plural(len(each), 'item')}, {told(each)}" for each in (expected, got))
            return Difference("", *lengths)
        return None

    def _in_dicts(self, expected: dict[Any, Any], got: dict[Any, Any]) -> Difference | None:
        for key in {**expected, **got}:
            if key not in expected or key not in got:
                sides = (told(side[key]) if key in side else "nothing" for side in (expected, got))
                if _lacks_equality(key):
                    self.doubt = f"the class {type(key).__name__} has no == of its own"
                    continue
                return _within(text_of(key), Difference("", *sides))
            if found := self.of(expected[key], got[key]):
                return _within(text_of(key), found)
        return None

    def _in_arrays(self, expected: Any, got: Any) -> Difference | None:
        import numpy as np

        kinds = {expected.dtype.kind, got.dtype.kind}
        if kinds <= {*"fc"}:
            surely_agree = self._closeness.of_arrays(expected, got)
        elif kinds.isdisjoint("fc"):
            surely_agree = expected == got
        else:  # to compare it with a float, NumPy rounds a large whole number
            surely_agree = (expected == got) & (abs(expected.astype(complex)) < 2**53)
        for place in np.argwhere(~surely_agree):
            if found := self.of(expected[*place], got[*place]):
                return found._replace(where=_indexes(place))
        return None

    def _in_sparse(self, expected: Any, got: Any) -> Difference | None:
        """SciPy's matrices, at each place where either has a number."""
        import numpy as np

        one, other = (each.tocsr() if hasattr(each, "tocsr") else each for each in (expected, got))
        places = np.hstack([one.nonzero(), other.nonzero()])
        if not places.size:
            return None
        one = np.ravel(one[*places])
        other = np.ravel(other[*places])
        if not (found := difference(one, other, self._closeness.tolerance)):
            return None
        place = places[:, int(found.where.strip("[]"))]
        return found._replace(where=_indexes(place))


def _in_times(expected: Any, got: Any) -> Difference | None:
    """NumPy's own == knows their units. "Not a time" agrees with itself, as "not a number" does."""
    import numpy as np

    agree = (expected == got) | (np.isnat(expected) & np.isnat(got))
    for place in np.argwhere(~agree):
        return Difference(_indexes(place), str(expected[*place]), str(got[*place]))
    return None


def _indexes(place: Any) -> str:
    return "".join(f"[{index}]" for index in place)


def _lacks_equality(thing: object) -> bool:
    is_one_of_a_kind = thing is None or isinstance(thing, Enum | type)
    return type(thing).__eq__ is object.__eq__ and not is_one_of_a_kind


def _within(key: object, found: Difference) -> Difference:
    return found._replace(where=f"[{key}]{found.where[:80]}")


def _as_wholes(expected: Any, got: Any) -> Difference:
    if isinstance(expected, str) and isinstance(got, str) and len(expected + got) > 80:
        pairs = enumerate(zip(expected, got, strict=False))
        at = next((i for i, (a, b) in pairs if a != b), min(len(expected), len(got)))
        return Difference(f"[{at}:]", told(expected[at : at + 30]), told(got[at : at + 30]))
    one = told(expected)
    other = told(got)
    return Difference("", one, other if other != one else f"another {other}")
