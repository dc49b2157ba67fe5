"""An answer leaves the process that made it whole, so that its own == can judge it.

The user's classes travel by name. So a hand-in's Tree arrives as the teacher's Tree.
"""

import pickle
from collections.abc import Iterator, KeysView, ValuesView
from functools import partial
from io import BytesIO
from typing import Any, TypeAlias

from recurlab.host.depth import deeply
from recurlab.host.libraries import is_users_module

Classes: TypeAlias = dict[str, type]
"""Those that the right answers to one question have held, by their short names."""


class Lost(Exception):
    """Stands for an answer that did not arrive. Its message says why."""


def sealed(answer: object) -> bytes:
    def pickled() -> bytes:
        _Pickler(file := BytesIO()).dump(answer)
        return file.getvalue()

    try:
        return deeply(pickled)
    except Exception as error:  # pickling runs the answer's own code
        return pickle.dumps(Lost(f"the answer cannot be pickled ({error})"))


def opened(parcel: bytes, classes: Classes) -> Any:
    """It adds to `classes`, so open a right answer first."""

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return partial(found, classes) if found is _class_named else found

    try:
        return Unpickler(BytesIO(parcel)).load()
    except Exception as error:
        return Lost(f"the answer cannot be unpickled ({error})")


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


def _class_named(classes: Classes, module: str, name: str) -> type:
    """The class itself, or else its namesake. Of two with one name, the later wins."""
    short, every = name.rpartition(".")[2], [object]
    for kind in every:  # it grows as we go
        every += (each for each in type.__subclasses__(kind) if each.__base__ is kind)
    found = [each for each in every if each.__name__ == short and is_users_module(each.__module__)]
    if not found:
        raise LookupError(f"only the solver has a class called {short}")
    if itself := [each for each in found if (each.__module__, each.__qualname__) == (module, name)]:
        classes[short] = itself[-1]
    return classes.get(short, found[-1])
