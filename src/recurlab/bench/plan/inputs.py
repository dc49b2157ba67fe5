"""The many inputs of one size. Every solver meets the same ones, and so does the next run."""

import inspect
import random
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from recurlab.checks.arguments import shown
from recurlab.errors import RecurlabError
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.parcel import packed

FEW_INPUTS = 3
_MOST_INPUTS = 1000
_MOST_BYTES = 32 * 2**20
_MOST_SECONDS = 0.2


class Input(NamedTuple):
    size: Any
    number: int
    sent: bytes
    """Its arguments are packed once, so every call gets them as they were made."""


class Maker:
    """Calls one of a problem's functions of the size, with everything random seeded."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self._name = name
        self._function = function
        self._takes_seed = False
        with suppress(ValueError, TypeError):  # some built-in functions have no signature
            self._takes_seed = "seed" in list(inspect.signature(function).parameters)[1:]

    def made(self, size: Any, label: str, number: int) -> Any:
        seed = zlib.crc32(f"{label}/{number}".encode(errors="replace")) >> 1
        random.seed(seed)
        np.random.seed(seed)
        try:
            return self._function(size, seed=seed) if self._takes_seed else self._function(size)
        except Exception as error:
            raise RecurlabError(f"{self._call(size)} raised {error!r}") from error

    def sent(self, size: Any, label: str, number: int) -> bytes:
        made = self.made(size, label, number)
        try:
            return packed(list(made) if isinstance(made, tuple | list) else [made], may_drain=True)
        except StoppedError as stop:
            raise RecurlabError(f"{self._call(size)}: {stop.detail}") from None

    def _call(self, size: Any) -> str:
        return f"the problem's {self._name}({shown(size)})"


@contextmanager
def keeping_random_state() -> Iterator[None]:
    """The caller's own random numbers go on afterwards as if we had drawn none."""
    pythons = random.getstate()
    numpys = np.random.get_state()
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)


class Inputs:
    """The inputs of one size.

    They are made as they are asked for, until they are many, large, or slow to make.
    """

    def __init__(self, size: Any, label: str, make: Callable[[int], bytes]) -> None:
        self.size = size
        self.label = label
        self._make = make
        self._made: list[Input] = []
        self._bytes = 0
        self._seconds = 0.0

    @cached_property
    def vary(self) -> bool:
        return len({each.sent for each in self._first(FEW_INPUTS)}) > 1

    def first(self, count: int) -> list[Input]:
        """The first so many inputs, or all if there are fewer."""
        return self._first(count) if self.vary else self._made[:1]

    def numbered(self, number: int) -> Input:
        """After the last, they start again."""
        there_are = self.first(number + 1)
        return there_are[number % len(there_are)]

    def _first(self, count: int) -> list[Input]:
        if len(self._made) < count and not self._is_full():
            with keeping_random_state():
                while len(self._made) < count and not self._is_full():
                    self._make_one()
        return self._made[:count]

    def _make_one(self) -> None:
        started = time.perf_counter()
        sent = self._make(len(self._made))
        self._seconds += time.perf_counter() - started
        self._bytes += len(sent)
        self._made.append(Input(self.size, len(self._made), sent))

    def _is_full(self) -> bool:
        count = len(self._made)
        is_dear = self._bytes > _MOST_BYTES or self._seconds > _MOST_SECONDS
        return count >= _MOST_INPUTS or (count >= FEW_INPUTS and is_dear)
