"""Functions and data as bytes, for a process that cannot look them up by name."""

import ctypes
import functools
import pickle
import sys
from collections.abc import Callable
from io import BytesIO
from itertools import islice
from multiprocessing.reduction import ForkingPickler
from types import FunctionType, GeneratorType
from typing import Any, cast

import cloudpickle

from recurlab.host.depth import deeply
from recurlab.host.libraries import is_users_file
from recurlab.isolate.outcome import StoppedError

MAX_YIELDED = 10_000_000


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    may_drain = False
    can_import: Callable[[str], bool] | None = None

    def reducer_override(self, thing: Any) -> Any:
        # A memoised function is pickled by name, and the worker cannot look a notebook's up.
        if isinstance(thing, functools._lru_cache_wrapper):
            inner: Any = thing.__wrapped__
            named = getattr(sys.modules.get(inner.__module__), inner.__qualname__, None)
            unimportable = {"__main__", *cloudpickle.list_registry_pickle_by_value()}
            if inner.__module__ in unimportable or named is not thing:
                return _cached_again, (inner, thing.cache_parameters())
        if isinstance(thing, functools.cached_property):  # in Python 3.11 it holds a lock
            return type(thing), (thing.func,), {"attrname": thing.attrname}
        if isinstance(thing, GeneratorType) and self.may_drain:
            if len(items := list(islice(thing, MAX_YIELDED + 1))) > MAX_YIELDED:
                raise ValueError(f"a generator yields over {MAX_YIELDED:,} items")
            return iter, (items,)
        if self.can_import and isinstance(thing, type | FunctionType):
            module = sys.modules.get(thing.__module__)
            file = getattr(module, "__file__", None)
            if file and is_users_file(file) and not self.can_import(file):
                cloudpickle.register_pickle_by_value(module)
        return _from_c(thing) or super().reducer_override(thing)


def _from_c(thing: Any) -> Any:
    """A library that ctypes has loaded is loaded again, and its functions get their types back."""
    if isinstance(thing, ctypes.CDLL):
        functions = {name: each for name, each in vars(thing).items() if name[0] != "_"}
        return _c_library, (type(thing), thing._name, functions)
    if isinstance(thing, ctypes._CFuncPtr) and hasattr(thing, "__name__"):  # type: ignore[attr-defined]
        [library] = cast(Any, thing)._objects.values()
        types = thing.argtypes, thing.restype
        return _c_function, (type(library), library._name, thing.__name__, *types)
    if isinstance(thing, type) and issubclass(thing, ctypes._Pointer):
        return ctypes.POINTER, (thing._type_,)
    if isinstance(thing, type) and thing.__name__.startswith("ndpointer"):  # NumPy's
        options = (getattr(thing, f"_{name}_") for name in ("dtype", "ndim", "shape", "flags"))
        return sys.modules["numpy.ctypeslib"].ndpointer, tuple(options)
    return None


def packed(
    thing: object, *, may_drain: bool = False, can_import: Callable[[str], bool] | None = None
) -> bytes:
    """A generator cannot be packed, but it may be drained, and its items packed.

    `can_import` says whether the other process may read a file. If not, its classes are sent whole.
    """

    def pack() -> bytes:
        packer = _Packer(file := BytesIO())
        packer.may_drain = may_drain
        packer.can_import = can_import
        pickle.Pickler.dump(packer, thing)  # cloudpickle's own would hide a RecursionError
        return file.getvalue()

    try:
        return deeply(pack)
    except Exception as error:  # pickling runs the object's own code
        raise StoppedError("crashed", f"It cannot be sent to another process: {error}.") from None


def state_of(thing: object) -> object:
    """Something that changes when it does. If that cannot be told, it never equals another."""
    try:
        return packed(thing)
    except StoppedError:
        return object()


def let_pools_find_a_scripts_functions() -> None:
    """In a worker. multiprocessing sends a function by its name, which means nothing there."""
    ForkingPickler.reducer_override = _sent_whole  # type: ignore[method-assign, unused-ignore]


def _sent_whole(_pickler: object, thing: Any) -> Any:
    if callable(thing) and isinstance(name := getattr(thing, "__qualname__", None), str):
        module = getattr(thing, "__module__", None) or ""
        if module == "__main__" or (module and module not in sys.modules and "." not in name):
            return pickle.loads, (packed(thing),)
    return NotImplemented


def _cached_again(function: Callable[..., object], options: dict[str, Any]) -> object:
    return functools.lru_cache(**options)(function)


def _c_library(kind: type[ctypes.CDLL], file: str, functions: dict[str, Any]) -> object:
    vars(library := kind(file)).update(functions)
    return library


def _c_function(kind: type[ctypes.CDLL], file: str, name: str, takes: Any, gives: Any) -> object:
    function = kind(file)[name]
    function.restype = gives
    if takes is not None:
        function.argtypes = takes
    return function
