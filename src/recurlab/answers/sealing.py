"""An answer leaves the process that made it whole, so that its own == can judge it.

The user's classes travel by name. So a hand-in's Tree arrives as the teacher's Tree.
"""

import pickle
from collections.abc import Iterator, KeysView, ValuesView
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from numbers import Integral
from typing import Any

from recurlab.answers.unpickling import Name, Wary
from recurlab.host.depth import deeply
from recurlab.host.libraries import is_users_module


@dataclass
class Classes:
    """What the right answers to one question have held."""

    by_name: dict[str, type] = field(default_factory=dict)
    """The user's own classes, by their short names."""
    from_libraries: set[Name] = field(default_factory=set)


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


def opened(parcel: bytes, classes: Classes, *, is_trusted: bool = True) -> Any:
    """The answer in a sealed parcel.

    It adds to `classes`, so open a right answer first. One that is not trusted runs no code.
    """

    class Unpickler(Wary):
        def find_class(self, module: str, name: str) -> Any:
            if (module, name) == (__name__, _class_named.__name__):
                return partial(_class_named, classes.by_name)
            if is_trusted:
                classes.from_libraries.add((module, name))
            return super().find_class(module, name)

    classes.from_libraries.add((__name__, Lost.__name__))
    try:
        return Unpickler(parcel, classes.from_libraries).load()
    except Exception as error:
        return Lost(f"the answer cannot be unpickled ({error})")


class _Pickler(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, type) and is_users_module(thing.__module__):
            return _class_named, (thing.__module__, thing.__qualname__)
        if isinstance(thing, Iterator | ValuesView | KeysView):
            return set if isinstance(thing, KeysView) else list, (list(thing),)
        if isinstance(thing, Integral) and type(thing).__module__.startswith(("sympy", "gmpy2")):
            return int, (int(thing),)
        for kind in dict, list, tuple, set:  # as a defaultdict is, or a named tuple
            if isinstance(thing, kind) and type(thing).__eq__ is kind.__eq__:
                return kind, (kind(thing),)
        return NotImplemented


def _class_named(classes: dict[str, type], module: str, name: str) -> type:
    """The class itself, or else its namesake. Of two with one name, the later wins."""
    short = name.rpartition(".")[2]
    every = [object]
    for kind in every:  # it grows as we go
        every += (each for each in type.__subclasses__(kind) if each.__base__ is kind)
    found = [each for each in every if each.__name__ == short and is_users_module(each.__module__)]
    if not found:
        raise LookupError(f"only the solver has a class called {short}")
    if itself := [each for each in found if (each.__module__, each.__qualname__) == (module, name)]:
        classes[short] = itself[-1]
    return classes.get(short, found[-1])
