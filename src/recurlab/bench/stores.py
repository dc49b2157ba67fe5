"""The dicts, lists and caches that a function can reach, where it may keep its answers."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from itertools import islice
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeAlias

from recurlab.checks.arguments import is_array
from recurlab.host.libraries import is_users_file, is_users_module
from recurlab.isolate.parcel import state_of

_MAX_STORES, _MAX_REACHED = 20, 2000

# How to empty a store: keep this many items, as the 0 and 1 of fibonacci = [0, 1] must be kept.
# LIKE_THE_LAST is for a table such as [-1] * 100.
LIKE_THE_LAST = -1
WAYS_TO_EMPTY = 0, 1, 2, 3, LIKE_THE_LAST

Emptied: TypeAlias = Mapping[int, int]
"""For the place of a store in the list of them, the way to empty it."""


class Store:
    def __init__(self, thing: Any) -> None:
        self._thing, self._is_cache = thing, _is_cache(thing)
        self.is_for_lookups = self._is_cache or isinstance(thing, dict)
        self._loaded = None if self._is_cache else copy(thing)

    def length(self) -> int:
        return int(self._thing.cache_info().currsize if self._is_cache else len(self._thing))

    def state(self) -> object:
        return self.length() if self._is_cache else state_of(self._thing)

    def empty(self, way: int | None) -> None:
        """With None, it is as it was when the function was loaded."""
        thing, loaded = self._thing, self._loaded
        if loaded is None:
            thing.cache_clear()
        elif isinstance(thing, dict | set):
            kept = list(loaded)[: None if way == LIKE_THE_LAST else way]
            thing.clear()
            thing.update({key: loaded[key] for key in kept} if isinstance(thing, dict) else kept)
        elif way == LIKE_THE_LAST:
            thing[:] = [copy(last) for last in loaded[-1:] for _ in loaded]
        elif way is None or not is_array(thing):
            thing[:] = loaded[:way]


def empty(stores: Sequence[Store], emptied: Emptied) -> None:
    for place, way in emptied.items():
        stores[place].empty(way)


def reached_by(function: object) -> list[Store]:
    """The nearest come first. A library's own objects are not looked into."""
    found, reached, seen = [], [function], {id(function)}
    for thing in islice(reached, _MAX_REACHED):  # it grows as we go
        is_table = isinstance(thing, dict | list | set) or (is_array(thing) and thing.ndim)  # type: ignore[attr-defined]
        if is_table or _is_cache(thing):
            found.append(Store(thing))
        for other in _held_by(thing):
            if id(other) not in seen:
                seen.add(id(other))
                reached.append(other)
    return found[:_MAX_STORES]


def _held_by(thing: Any) -> Iterable[Any]:
    if isinstance(thing, FunctionType):
        names = dict.fromkeys(_names(thing.__code__))
        own = thing.__globals__ if is_users_file(thing.__code__.co_filename) else {}
        used = [own[name] for name in names if name in own]
        modules = [m for m in used if isinstance(m, ModuleType) and is_users_module(m.__name__)]
        used += [vars(module)[name] for module in modules for name in names if name in vars(module)]
        defaults = *(thing.__defaults__ or ()), *(thing.__kwdefaults__ or {}).values()
        return *used, *defaults, *(thing.__closure__ or ()), *vars(thing).values()
    if isinstance(thing, partial):
        return thing.func, *thing.args, *thing.keywords.values()
    if isinstance(thing, MethodType | CellType):
        return gc.get_referents(thing)
    if isinstance(thing, staticmethod | classmethod) or _is_cache(thing):
        return [thing.__wrapped__]
    kind = thing if isinstance(thing, type) else type(thing)
    if not is_users_module(kind.__module__):
        return ()
    fields = getattr(thing, "__dict__", {}).items()
    return kind, *(each for name, each in fields if callable(each) or not name.startswith("__"))


def _is_cache(thing: object) -> bool:
    """As made by functools.cache."""
    return all(hasattr(thing, name) for name in ("cache_info", "cache_clear", "__wrapped__"))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
