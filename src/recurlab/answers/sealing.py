"""An answer leaves the process that made it whole, so that its own == can judge it.

The user's classes travel by name. So a hand-in's Tree arrives as the teacher's Tree.
"""

import pickle
from collections.abc import Iterator, KeysView, ValuesView
from io import BytesIO
from typing import Any

from recurlab.host.depth import deeply
from recurlab.host.libraries import is_users_module

_last_meant: dict[str, type] = {}


class Lost:
    """Stands for an answer that did not arrive."""

    def __init__(self, why: str) -> None:
        self.why = why


class Sealed:
    """A copy of an answer as it is now. Pickle this, and the answer comes out at the other end."""

    def __init__(self, answer: object) -> None:
        def pickled() -> bytes:
            _Pickler(file := BytesIO()).dump(answer)
            return file.getvalue()

        try:
            self.parcel = deeply(pickled)
        except Exception as error:  # pickling runs the answer's own code
            self.parcel = pickle.dumps(Lost(f"the answer cannot be pickled ({error})"))

    def __reduce__(self) -> tuple[Any, ...]:
        return _opened, (self.parcel,)


def copied(answer: object) -> Any:
    """As it would arrive from another process."""
    return _opened(Sealed(answer).parcel)


class _Pickler(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, type) and is_users_module(thing.__module__):
            return _class_named, (thing.__module__, thing.__qualname__)
        if isinstance(thing, Iterator | ValuesView | KeysView):
            return set if isinstance(thing, KeysView) else list, (list(thing),)
        for kind in dict, list, tuple, set:  # as a defaultdict is, or a named tuple
            if isinstance(thing, kind) and type(thing).__eq__ is kind.__eq__:
                return kind, (kind(thing),)
        return NotImplemented


def _opened(parcel: bytes) -> Any:
    try:
        return pickle.loads(parcel)
    except Exception as error:
        return Lost(f"the answer cannot be unpickled ({error})")


def _class_named(module: str, name: str) -> type:
    """The class itself, or else the namesake that the last answer from its own module had.

    If the name is taken twice there, as when a notebook's cell is run again, the later one wins.
    """
    classes, waiting = [], [object]
    while waiting:
        classes.append(kind := waiting.pop())
        waiting += (each for each in type.__subclasses__(kind) if each.__base__ is kind)
    short = name.rpartition(".")[2]
    found = [each for each in classes if each.__name__ == short]
    found = [each for each in found if is_users_module(each.__module__)]
    if not found:
        raise LookupError(f"only the solver has a class called {short}")
    if itself := [each for each in found if (each.__module__, each.__qualname__) == (module, name)]:
        _last_meant[short] = itself[0]
    return _last_meant.get(short, found[0])
