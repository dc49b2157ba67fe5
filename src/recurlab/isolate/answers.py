"""Any result, as a number or a short text that equal results share."""

import dataclasses
import hashlib
import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import Any

from recurlab.isolate.worker import Trial

_MAX_CHARACTERS, _MAX_WHOLE = 80, 10**60


def timed_call(
    function: Callable[..., object], answer: Callable[[Any], object] | None, *arguments: object
) -> Trial:
    """A generator does its work as it is read, so that is timed too."""

    def run() -> object:
        result = function(*arguments)
        return list(result) if isinstance(result, Iterator) else result

    return Trial(run, lambda result: as_answer(answer(result) if answer else result))


def as_answer(result: Any) -> int | str:
    is_number = isinstance(result, numbers.Real) and not isinstance(result, bool)
    # 0.1 added ten times is a little under 1.
    if is_number and abs(result) < _MAX_WHOLE and math.isclose(result, round(result)):
        return int(round(result))  # noqa: RUF046  # NumPy's may round to a float
    text = result if isinstance(result, str) else _text(result)
    if len(text) <= _MAX_CHARACTERS:
        return text
    return f"{text[:40]}… {hashlib.sha256(text.encode(errors='replace')).hexdigest()[:16]}"


def _text(thing: Any) -> str:
    """Lists, tuples and arrays are alike, and floats are compared to nine figures."""
    thing = thing.to_dict() if hasattr(thing, "to_dict") else thing  # pandas's labels count too
    thing = thing.tolist() if hasattr(thing, "tolist") else thing
    if isinstance(thing, float):
        return str(int(thing)) if thing.is_integer() and abs(thing) < 2**53 else f"{thing:.9g}"
    if isinstance(thing, int) and abs(thing) >= _MAX_WHOLE:
        return hex(thing)  # Python refuses to write a huge number in decimal
    if isinstance(thing, Mapping):
        return "{" + ", ".join(sorted(f"{_text(k)}: {_text(v)}" for k, v in thing.items())) + "}"
    if isinstance(thing, Set):
        return "{" + ", ".join(sorted(map(_text, thing))) + "}"
    if isinstance(thing, Iterable) and not isinstance(thing, str | bytes):
        return "[" + ", ".join(map(_text, thing)) + "]"
    if dataclasses.is_dataclass(thing) or repr(thing) == object.__repr__(thing):
        fields = getattr(thing, "__slots__", None) or getattr(thing, "__dict__", ())
        return _text({name: getattr(thing, name) for name in fields})
    return repr(thing)
