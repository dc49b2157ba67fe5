"""An answer such as [map(str, numbers)] holds work that has not been done yet. This does it."""

import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from types import FunctionType
from typing import Any, TypeAlias

from recurlab.host.depth import deeply

Lists: TypeAlias = dict[int, tuple[Iterator[Any], list[Any]]]
"""By its id: an iterator, and all that it yielded."""


def drained(answer: Any, run: Callable[[Callable[[], Any]], Any]) -> Lists:
    """Run every iterator in it to its end, through `run`. What they yield may hold more."""
    lists: Lists = {}
    waiting = _iterators_in(answer)
    while waiting:
        yielded = run(lambda waiting=waiting: list(map(list, waiting)))  # type: ignore[misc]
        for iterator, items in zip(waiting, yielded, strict=True):
            lists[id(iterator)] = iterator, items
        waiting = [each for each in _iterators_in(yielded) if id(each) not in lists]
    return lists


def refilled(answer: Any, lists: Lists) -> Any:
    """A copy, in which each iterator that was drained has its items again."""
    copies: dict[int, Any] = {}
    for key, (_, items) in reversed(lists.items()):  # the innermost first
        copies[key] = iter(deepcopy(items, copies))
    return deepcopy(answer, copies) if lists else answer


def _iterators_in(thing: Any) -> list[Iterator[Any]]:
    """Pickling visits everything that an answer holds, at the speed of C."""
    found = {}

    class Finder(pickle.Pickler):
        def reducer_override(self, held: Any) -> Any:
            if isinstance(held, Iterator):
                found[id(held)] = held
            elif held is int or not isinstance(held, type | FunctionType):
                return NotImplemented
            return int, ()  # it stands in for what may not be pickled

    with suppress(Exception), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        deeply(lambda: Finder(nowhere).dump(thing))
    return list(found.values())
