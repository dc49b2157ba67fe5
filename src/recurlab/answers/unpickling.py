"""Unpickle bytes from a confined process. A pickle may name any function, and have it called.

So it may name only what plain data needs, and what the caller allows.
"""

import pickle
from collections.abc import Collection
from io import BytesIO
from typing import Any, TypeAlias

Name: TypeAlias = tuple[str, str]
"""A module, and something in it."""

_PLAIN = {
    "builtins": "list tuple dict set frozenset range complex bytearray int float str bytes bool",
    "collections": "OrderedDict Counter deque",
    "array": "array _array_reconstructor",
    "datetime": "date time datetime timedelta timezone",
    "decimal": "Decimal",
    "fractions": "Fraction",
    "types": "SimpleNamespace",
    "numpy": "dtype ndarray matrix",
    "numpy._core.multiarray": "_reconstruct scalar",
    "numpy._core.numeric": "_frombuffer",
}


class Wary(pickle.Unpickler):
    def __init__(self, parcel: bytes, allowed: Collection[Name]) -> None:
        super().__init__(BytesIO(parcel))
        self._allowed = allowed

    def find_class(self, module: str, name: str) -> Any:
        if name not in _PLAIN.get(module, "").split() and (module, name) not in self._allowed:
            raise pickle.UnpicklingError(f"it holds a {module}.{name}, which no right answer does")
        return super().find_class(module, name)
