"""Functions and their arguments as bytes, for a process that cannot look them up by name."""

import functools
import sys
from collections.abc import Callable
from io import BytesIO
from typing import Any

import cloudpickle

from recurlab.isolate.outcome import StoppedError


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        """A memoised function is pickled by name, and the worker cannot look a notebook's up."""
        if isinstance(thing, functools._lru_cache_wrapper):
            inner: Any = thing.__wrapped__
            named = getattr(sys.modules.get(inner.__module__), inner.__qualname__, None)
            if inner.__module__ == "__main__" or named is not thing:
                return _cached_again, (inner, thing.cache_parameters())
        return super().reducer_override(thing)


def packed(thing: object) -> bytes:
    file = BytesIO()
    try:
        _Packer(file).dump(thing)
    except Exception as error:  # pickling runs the object's own code
        raise StoppedError("crashed", f"It cannot be sent to another process: {error}.") from None
    return file.getvalue()


def _cached_again(function: Callable[..., object], options: dict[str, Any]) -> object:
    return functools.lru_cache(**options)(function)
