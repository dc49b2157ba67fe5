"""Any result as plain data, which another process can read without the code that made it.

Plain data is None, numbers, text, bytes, lists, dicts with texts for keys, `Unordered` lists and
NumPy's arrays of numbers. A tuple becomes a list, and an object becomes a dict of its fields.
"""

import dataclasses
import hashlib
import math
import numbers
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

from recurlab.checks.arguments import is_array
from recurlab.host.depth import deeply

_ATOMS = {type(None), bool, int, float, complex, str, bytes, Fraction, Decimal}
_MAX_CHARACTERS, _MAX_WHOLE, _MAX_ITEMS_AS_TEXT = 80, 10**60, 100_000


class Unordered(list[Any]):
    """A set's members, sorted."""


def plain(result: object) -> Any:
    return deeply(lambda: _plain(result, {}))


def _plain(thing: Any, above: dict[int, int]) -> Any:
    """`above` has the depth of each thing that this one lies inside."""
    if type(thing) in _ATOMS:
        return thing
    if id(thing) in above:
        return f"<{len(above) - above[id(thing)]} levels up>"
    above[id(thing)] = len(above)
    try:
        return _opened(thing, above)
    finally:
        del above[id(thing)]


def _opened(thing: Any, above: dict[int, int]) -> Any:
    if is_array(thing) and thing.ndim and thing.dtype.kind in "biufc":
        return thing.copy()
    if type(thing).__name__ in ("float16", "float32", "complex64"):  # their rounding is coarser
        return thing
    if hasattr(thing, "to_dict"):  # pandas's labels count too
        return _plain(thing.to_dict(), above)
    if hasattr(thing, "tolist") and type(listed := thing.tolist()) is not type(thing):
        return _plain(listed, above)
    if isinstance(thing, numbers.Integral):
        return int(thing)
    if isinstance(thing, numbers.Real):
        return Fraction(thing) if isinstance(thing, numbers.Rational) else float(thing)
    if isinstance(thing, str):
        return str.__str__(thing)
    if isinstance(thing, bytes | bytearray):
        return bytes(thing)
    if isinstance(thing, Mapping):
        return {_text(_plain(key, above)): _plain(value, above) for key, value in thing.items()}
    if isinstance(thing, Set):
        return Unordered(sorted((_plain(member, above) for member in thing), key=_order))
    if isinstance(thing, Iterable):
        items = list(thing)
        return items if {*map(type, items)} <= _ATOMS else [_plain(item, above) for item in items]
    if dataclasses.is_dataclass(thing) or not _has_own_repr(type(thing)):
        names = getattr(thing, "__slots__", None) or getattr(thing, "__dict__", ())
        return {repr(name): _plain(getattr(thing, name, None), above) for name in names}
    return repr(thing)


def _has_own_repr(kind: type) -> bool:
    return any("__repr__" in vars(base) for base in kind.__mro__[:-1])


def _order(member: Any) -> tuple[bool, Any]:
    is_number = isinstance(member, numbers.Real)
    return not is_number, member if is_number else _text(member)


def summary(value: Any) -> int | str:
    """Plain data as a number or a short text, for a table or a message."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if is_number and abs(value) < _MAX_WHOLE and math.isclose(value, round(value)):
        return int(round(value))  # noqa: RUF046  # NumPy's may round to a float
    text = value if isinstance(value, str) else deeply(lambda: _text(value))
    if len(text) <= _MAX_CHARACTERS:
        return text
    return f"{text[:40]}… {hashlib.sha256(text.encode(errors='replace')).hexdigest()[:16]}"


def _text(value: Any) -> str:
    if is_array(value) and value.size > _MAX_ITEMS_AS_TEXT:
        return f"{_text(value.ravel()[:40])} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.9g}"
    if isinstance(value, int) and abs(value) >= _MAX_WHOLE:
        return hex(value)  # Python refuses to write a huge number in decimal
    if isinstance(value, dict):
        return "{" + ", ".join(sorted([f"{key}: {_text(value[key])}" for key in value])) + "}"
    if isinstance(value, list):
        inside = ", ".join([_text(item) for item in value])
        return f"{{{inside}}}" if isinstance(value, Unordered) else f"[{inside}]"
    return repr(value)
