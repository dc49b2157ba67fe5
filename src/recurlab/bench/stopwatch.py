"""Time a function, in the worker, in the way that suits it.

warm    It is called many times on the same arguments, as timeit would call it.
fresh   The same, but each call gets its own copy of the arguments, since it changes them.
cold    It is called once in each new process, since it remembers earlier calls.
"""

import dis
import os
import pickle
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from numbers import Number
from typing import Any, Literal, NamedTuple, TypeAlias

from recurlab.answers.sealing import Classes, opened, sealed
from recurlab.bench import stores
from recurlab.isolate.outcome import Usage
from recurlab.isolate.parcel import let_pools_find_a_scripts_functions, state_of
from recurlab.isolate.system import peak_bytes, restart_peak
from recurlab.isolate.worker import timed
from recurlab.programs.finishing import finished, is_unfinished

Timing: TypeAlias = Literal["warm", "fresh", "cold"]
Arguments: TypeAlias = Sequence[Any]

COMPILING_SECONDS = 10
"""What a function's very first call may take beyond the budget."""

_BATCH_SECONDS, _COPYING_SECONDS = 0.002, 0.02
_ROUND_SECONDS = 0.012  # a core that has been idle may be slow for its first few milliseconds
LONGEST_TRACED = 0.05  # seconds: tracing memory makes a call many times slower

_batch: list[Arguments] = []
if hasattr(os, "register_at_fork"):  # if a solver forks, its copy must not go on calling it
    os.register_at_fork(after_in_child=_batch.clear)


class Reading(NamedTuple):
    """What a call came to. In the worker, its values are sealed."""

    value: Any
    arguments: dict[int, Any] = {}  # noqa: RUF012  # a named tuple never changes it
    """If it returned None: those of its arguments that could hold an answer, by their place."""
    changed: Sequence[int] = ()
    """The places of the arguments that it changed."""
    may_mean_none: bool = False
    """Whether it returned None, though it could have returned something else."""

    def opened(self, classes: Classes) -> "Reading":
        arguments = {place: opened(each, classes) for place, each in self.arguments.items()}
        return self._replace(value=self.value and opened(self.value, classes), arguments=arguments)


class Lap(NamedTuple):
    """One round's result, for one call."""

    reading: Reading
    usage: Usage
    method: Literal[Timing, "process"]
    call_bytes: int | None = None
    peak_bytes: int | None = None
    start_up: float | None = None
    set_up: float = 0
    """How much longer the very first call took than the second, as when it is compiled."""
    is_suspect: bool = False
    """Whether it looks as if it remembers."""
    has_remembered: bool = False
    """Whether nothing else can explain how quick its second call was."""
    has_stores: bool = False
    doubt: str = ""
    """Why its time may not be true."""


@dataclass
class Subject:
    """A solver, in the worker. `load` gives its function."""

    load: Callable[[], Callable[..., Any]]
    prepare: Callable[..., Arguments] | None = None
    answer: Callable[[Any], object] | None = None
    finishes_later = has_imported = False

    def loaded(self) -> Callable[..., Any]:
        let_pools_find_a_scripts_functions()
        return self.load()

    function = cached_property(loaded)

    @cached_property
    def stores(self) -> list[stores.Store]:
        return stores.reached_by(self.function)

    @property
    def whole_call(self) -> Callable[..., Any]:
        """Once it has been called, we know whether its result needs finishing."""
        function = self.function
        return (lambda *given: finished(function(*given))) if self.finishes_later else function

    def copy(self, sent: bytes) -> Arguments:
        arguments: Arguments = pickle.loads(sent)
        return self.prepare(*arguments) if self.prepare else arguments

    def call(self, sent: bytes, extra_seconds: float = 0) -> tuple[Reading, Usage, int]:
        """Also gives how far the process's memory rose."""
        function, arguments = self.function, self.copy(sent)
        before = list(map(state_of, arguments))

        def run() -> Any:
            result = function(*arguments)
            self.finishes_later = is_unfinished(result)
            return finished(result) if self.finishes_later else result

        restart_peak()
        start, modules = peak_bytes(), len(sys.modules)
        result, usage = timed(run, extra_seconds)
        rise, self.has_imported = peak_bytes() - start, len(sys.modules) > modules
        changed = [i for i, was in enumerate(before) if state_of(arguments[i]) != was]
        return self._read(result, arguments, changed), usage, rise

    def _read(self, result: Any, arguments: Arguments, changed: list[int]) -> Reading:
        convert = self.answer or (lambda value: value)
        if result is not None:
            return Reading(sealed(convert(result)), {}, changed)
        value, held = None, {}
        with suppress(Exception):  # `answer` need not take None, nor every argument
            value = sealed(convert(None))
        for place, argument in enumerate(arguments):
            if not isinstance(argument, Number | str | bytes | None) and not callable(argument):
                with suppress(Exception):
                    held[place] = sealed(convert(argument))
        value = None if held.keys() & changed else value
        return Reading(value, held, changed, self._can_return_a_value)

    @cached_property
    def _can_return_a_value(self) -> bool:
        """Whether its code returns anything but the constant None."""
        steps = dis.get_instructions(self.function) if hasattr(self.function, "__code__") else ()
        ends = [pair for pair in pairwise(steps) if pair[1].opname.startswith("RETURN")]
        returned = (before if end.opname == "RETURN_VALUE" else end for before, end in ends)
        return any("CONST" not in each.opname or each.argval is not None for each in returned)


def saves_work(first: Usage, second: Usage) -> bool:
    """Whether the second call is quicker than a machine's own warming up can explain."""
    return first.cpu > 5 * second.cpu + 200e-6


class Stopwatch:
    """A task for the worker. With no `timing`, it is warm until the arguments are changed."""

    def __init__(self, subject: Subject, timing: Timing | None, emptied: stores.Emptied) -> None:
        self._subject, self._emptied = subject, emptied
        self._is_free, self._timing, self._has_run = timing is None, timing or "warm", False

    def __call__(self, job: str, *arguments: Any) -> Any:
        if self._emptied:
            stores.empty(self._subject.stores, self._emptied)
        return getattr(self, job)(*arguments)

    def lap(self, sent: bytes, is_new_size: bool, budget: float) -> Lap:
        subject, is_first, self._has_run = self._subject, not self._has_run, True
        if self._timing == "cold":
            reading, usage, rise = subject.call(sent)
            return Lap(reading, usage, "cold", rise)

        lengths = [self._lengths()]
        reading, usage, rise = subject.call(sent, COMPILING_SECONDS if is_first else 0)
        if self._is_free and reading.changed:
            self._timing = "fresh"
        lap = Lap(reading, usage, self._timing, rise, has_stores=bool(lengths[0]))
        if is_first or (is_new_size and usage.wall < budget / 2):
            lengths.append(self._lengths())
            has_imported = subject.has_imported
            _, again, rise_again = subject.call(sent)
            was_filled = lengths[0] != lengths[1] == self._lengths()
            is_suspect = was_filled or (saves_work(usage, again) and not has_imported)
            is_sure = is_suspect and not is_first and usage.cpu > 100 * again.cpu + 0.005
            lap = lap._replace(usage=again, is_suspect=is_suspect, has_remembered=is_sure)
            if is_first and usage.wall > 2 * again.wall + 0.005:
                lap = lap._replace(set_up=usage.wall - again.wall, call_bytes=rise_again)
        if lap.usage.wall < _ROUND_SECONDS:
            usage = self._repeated(sent, lap.usage.wall, self._timing)
            # It may keep something unseen in its argument, as pandas does an index.
            if self._is_free and self._timing == "warm" and saves_work(lap.usage, usage):
                fresh = self._repeated(sent, lap.usage.wall, "fresh")
                if saves_work(fresh, usage):
                    self._timing, usage = "fresh", fresh
            lap = lap._replace(usage=usage, method=self._timing)
        return lap

    def _lengths(self) -> list[int]:
        return [store.length() for store in self._subject.stores] if self._is_free else []

    def traced_bytes(self, sent: bytes) -> int:
        """The most that Python and NumPy held for one call."""
        function, arguments = self._subject.whole_call, self._subject.copy(sent)

        def run() -> int:
            tracemalloc.start()
            function(*arguments)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            return peak

        return int(timed(run, COMPILING_SECONDS).value)

    def _repeated(self, sent: bytes, guess: float, timing: Timing) -> Usage:
        """One call's share of the quickest of a few batches."""
        function = self._subject.whole_call

        def loop() -> None:
            for arguments in _batch:
                function(*arguments)

        same, found, spent = self._subject.copy(sent), list[Usage](), 0.0
        while spent < _ROUND_SECONDS and len(found) < 8:
            count = 1 + int(_BATCH_SECONDS / max(guess, 1e-8))
            _batch[:] = self._copies(sent, count) if timing == "fresh" else [same] * count
            wall, cpu, crowded = timed(loop, 1).usage
            found.append(Usage(guess := wall / len(_batch), cpu / len(_batch), crowded))
            spent += wall
        _batch.clear()
        return min(found)

    def _copies(self, sent: bytes, count: int) -> list[Arguments]:
        deadline, copies = time.perf_counter() + _COPYING_SECONDS, [self._subject.copy(sent)]
        while len(copies) < count and time.perf_counter() < deadline:
            copies.append(self._subject.copy(sent))
        return copies
