"""A value as it was at one moment, whatever is done to it later."""

import pickle
import re
import reprlib
import sys
from bisect import bisect_left
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple

from recurlab.text.phrases import cut, printable

_UNCHANGING = {type(None), bool, int, float, complex, str, bytes, range}
_MAX_TEXT = 36
_MAX_BYTES = 2**20
_SMALL_BYTES = 100
_SAFE_LIMIT = 3000
_STEP = 500


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = 10
        self.maxstring = self.maxother = _MAX_TEXT

    def repr_int(self, x: int, level: int) -> str:
        return f"<{x.bit_length()} bits>" if x.bit_length() > 1000 else super().repr_int(x, level)

    def repr_instance(self, x: object, level: int) -> str:
        with suppress(Exception):  # it may be half made
            if " at 0x" not in (text := repr(x)):
                return re.sub(r"\s+", " ", text[:200])
        return f"<{getattr(x, '__name__', type(x).__name__)}>"


_BRIEF = _Brief()


def brief(value: object) -> str:
    return cut(printable(_BRIEF.repr(value)), _MAX_TEXT)


class Frozen(NamedTuple):
    """Equal ones were equal values. One that cannot be copied is kept as it is, with its text."""

    pickled: bytes | None
    text: str
    identity: int = 0


class _Small(BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > _MAX_BYTES:
            raise OverflowError
        return super().write(data)


class Freezer:
    """Equal snapshots are stored once."""

    def __init__(self) -> None:
        self.bytes_held = 0
        self._copies: dict[bytes, Frozen] = {}
        self._originals: dict[int, object] = {}
        self._counted: set[int] = set()

    def freeze(self, value: object) -> object:
        if type(value) in _UNCHANGING:
            if (size := sys.getsizeof(value)) > _SMALL_BYTES and id(value) not in self._counted:
                self._counted.add(id(value))  # its call keeps it, so no other gets that id
                self.bytes_held += size
            return value
        if sys.version_info >= (3, 12) or (usual := sys.getrecursionlimit()) < _SAFE_LIMIT:
            return self._copied(value)
        # Python 3.11 guards C's stack only by that limit, and pickling recurses in C.
        try:
            limits = range(_STEP, usual, _STEP)
            sys.setrecursionlimit(_STEP * (bisect_left(limits, True, key=_can_set_limit) + 3))
            return self._copied(value)
        finally:
            sys.setrecursionlimit(usual)

    def _copied(self, value: object) -> Frozen:
        if id(value) not in self._originals:
            try:
                pickler = pickle.Pickler(file := _Small())
                pickler.fast = True  # so that equal values give equal bytes
                pickler.dump(value)
                if (data := file.getvalue()) not in self._copies:
                    self._copies[data] = Frozen(data, brief(value))
                    self.bytes_held += len(data)
                return self._copies[data]
            except Exception as error:  # pickling runs the object's own code
                self._originals[id(value)] = value
                at_least = _MAX_BYTES if isinstance(error, OverflowError) else 0
                self.bytes_held += max(sys.getsizeof(value, 0), at_least)
        return Frozen(None, brief(value), id(value))

    def thaw(self, frozen: object) -> Any:
        if not isinstance(frozen, Frozen):
            return frozen
        return pickle.loads(frozen.pickled) if frozen.pickled else self._originals[frozen.identity]


def _can_set_limit(limit: int) -> bool:
    """Python refuses a limit that is below the present depth."""
    with suppress(RecursionError):
        sys.setrecursionlimit(limit + 10)
        return True
    return False


def text_of(frozen: object) -> str:
    return frozen.text if isinstance(frozen, Frozen) else brief(frozen)
