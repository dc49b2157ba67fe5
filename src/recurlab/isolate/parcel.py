"""Functions and data as bytes, for a process that cannot look them up by name."""

import functools
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import Any

import cloudpickle

from recurlab.host.depth import deeply
from recurlab.isolate.outcome import StoppedError


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        """A memoised function is pickled by name, and the worker cannot look a notebook's up."""
        if isinstance(thing, functools._lru_cache_wrapper):
            inner: Any = thing.__wrapped__
            named = getattr(sys.modules.get(inner.__module__), inner.__qualname__, None)
            unimportable = {"__main__", *cloudpickle.list_registry_pickle_by_value()}
            if inner.__module__ in unimportable or named is not thing:
                return _cached_again, (inner, thing.cache_parameters())
        return super().reducer_override(thing)


def packed(thing: object) -> bytes:
    try:
        return deeply(lambda: _packed(thing))
    except Exception as error:  # pickling runs the object's own code
        raise StoppedError("crashed", f"It cannot be sent to another process: {error}.") from None


def _packed(thing: object) -> bytes:
    quick = _Packer(file := BytesIO())
    with suppress(RecursionError):
        pickle.Pickler.dump(quick, thing)
        return file.getvalue()
    # The pickler in C has a limit on depth that cannot be raised. The one in Python has none.
    slow: Any = pickle._Pickler(file := BytesIO(), pickle.HIGHEST_PROTOCOL)
    slow.reducer_override, slow.dispatch_table = quick.reducer_override, quick.dispatch_table
    slow.dump(thing)
    return file.getvalue()


def _cached_again(function: Callable[..., object], options: dict[str, Any]) -> object:
    return functools.lru_cache(**options)(function)
