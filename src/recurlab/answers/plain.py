"""Look inside the containers whose == only compares their items, and say an answer briefly."""

import dataclasses
import hashlib
import math
import numbers
from collections import deque
from contextlib import suppress
from fractions import Fraction
from typing import Any

from recurlab.checks.arguments import is_array
from recurlab.host.depth import deeply
from recurlab.text.phrases import cut

ATOMS = {type(None), bool, int, float, complex, str, bytes}
_MAX_CHARACTERS = 80
_MAX_WHOLE = 10**60
_MAX_ITEMS_AS_TEXT = 100_000


def is_numeric_array(thing: Any) -> bool:
    return is_array(thing) and thing.dtype.kind in "biufc"


def is_time(thing: Any) -> bool:
    """Whether it is one of NumPy's dates or lengths of time, or an array of those."""
    is_from_numpy = is_array(thing) or type(thing).__name__ in ("datetime64", "timedelta64")
    return is_from_numpy and thing.dtype.kind in "mM"


def is_number(thing: Any) -> bool:
    """NumPy counts its lengths of time among the whole numbers. We do not."""
    return isinstance(thing, numbers.Number) and not is_time(thing)


def inside(thing: Any) -> Any:
    """The list or dict of what it holds. Anything else comes back as it is."""
    if type(thing) in ATOMS or type(thing) in (list, dict):
        return thing
    if isinstance(thing, list | tuple) and type(thing).__eq__ in (list.__eq__, tuple.__eq__):
        return list(thing)
    if type(thing) in (range, deque):
        return list(thing)
    if hasattr(thing, "iloc"):  # from pandas, where the labels and their order count too
        if thing.ndim == 1:
            return {"index": thing.index.tolist(), "values": thing.to_numpy()}
        columns = [(name, column.to_numpy()) for name, column in thing.items()]
        return {"index": thing.index.tolist(), "columns": columns}
    if dataclasses.is_dataclass(thing) and _has_the_usual_equality(thing):
        fields = (field.name for field in dataclasses.fields(thing) if field.compare)
        return {"class": type(thing).__name__} | {name: getattr(thing, name) for name in fields}
    if is_numeric_array(thing) and thing.ndim:
        return list(thing)  # each item keeps its precision
    if is_time(thing):
        return list(thing) if thing.ndim else thing
    if hasattr(thing, "tolist") and not _can_tell_by_itself(thing):
        return thing.tolist()
    return thing


def _can_tell_by_itself(thing: Any) -> bool:
    """Whether it has an == of its own that says yes or no. An array's gives another array."""
    if type(thing).__module__ in ("numpy", "array", "builtins"):
        return False
    has_its_own = any("__eq__" in vars(kind) for kind in type(thing).__mro__[:-1])
    return has_its_own and isinstance(thing == thing, bool)


def _has_the_usual_equality(thing: object) -> bool:
    """The one that @dataclass writes, and not one of the user's own."""
    code = getattr(type(thing).__eq__, "__code__", None)
    return code is not None and "__create_fn__" in code.co_qualname


def leaves(thing: Any) -> list[Any]:
    """All that it holds, however deep, in a fixed order."""

    def add(thing: Any, found: list[Any]) -> list[Any]:
        held = thing.ravel().tolist() if is_numeric_array(thing) else inside(thing)
        if isinstance(held, dict):
            held = [held[key] for key in in_order(held)]
        if isinstance(held, set | frozenset):
            held = in_order(held)
        if type(held) is not list or {*map(type, held)} <= ATOMS:
            found += held if type(held) is list else [held]
        else:
            for item in held:
                add(item, found)
        return found

    return deeply(lambda: add(thing, []))


def in_order(members: Any) -> list[Any]:
    with suppress(TypeError):
        if not any(isinstance(member, frozenset) for member in members):
            return sorted(members)
    return sorted(members, key=text_of)


def with_lists(thing: Any) -> Any:
    """For a user's own check: tuples become lists, and NumPy's numbers become Python's."""
    if isinstance(thing, list | tuple):
        return list(map(with_lists, thing))
    if type(thing) is dict:
        return {key: with_lists(value) for key, value in thing.items()}
    return thing.item() if getattr(thing, "shape", None) == () else thing


def summary(value: Any) -> int | str:
    """A number or a short text, for a table or a message."""
    is_real = is_number(value) and isinstance(value, numbers.Real) and not isinstance(value, bool)
    if is_real and abs(inside(value)) < _MAX_WHOLE and math.isclose(value, round(value)):
        return int(round(value))  # noqa: RUF046  # NumPy's may round to a float
    try:
        text = str(value) if isinstance(value, str) else deeply(lambda: text_of(value))
    except Exception:  # it holds itself, or its repr fails
        text = f"<{type(value).__name__}>"
    if len(text) <= _MAX_CHARACTERS:
        return text
    return f"{text[:40]}… {hashlib.sha256(text.encode(errors='replace')).hexdigest()[:16]}"


def told(value: Any) -> str:
    """A value in a message. A float keeps every digit, since the last may be what differs."""
    if type(value) in (float, complex, str):
        return cut(repr(value), 80)
    return f"{short:,}" if isinstance(short := summary(value), int) else short


def text_of(value: Any) -> str:
    if is_numeric_array(value) and value.size > _MAX_ITEMS_AS_TEXT:
        wide = value.astype(complex if value.dtype.kind == "c" else float)
        return f"{text_of(value.ravel()[:40])} {hashlib.sha256(wide.tobytes()).hexdigest()}"
    value = value.tolist() if is_numeric_array(value) else inside(value)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.9g}"
    if isinstance(value, int) and abs(value) >= _MAX_WHOLE:
        return hex(value)  # Python refuses to write a huge number in decimal
    if isinstance(value, Fraction):
        return f"{text_of(value.numerator)}/{text_of(value.denominator)}"
    if type(value) is dict:
        pairs = sorted([f"{text_of(key)}: {text_of(item)}" for key, item in value.items()])
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join([text_of(member) for member in in_order(value)]) + "}"
    if type(value) is list:
        return "[" + ", ".join([text_of(item) for item in value]) + "]"
    return repr(value)
