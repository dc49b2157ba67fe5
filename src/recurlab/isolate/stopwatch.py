"""Time a function, in the worker, in the way that suits it.

    warm    It is called many times on the same arguments, as timeit would call it.
    fresh   The same, but each call gets its own copy of the arguments, since it changes them.
    cold    It is called once in each new process, since it remembers earlier calls.

To tell which, it is called twice at each new size, and watched. memory.py judges those two calls.
"""

import inspect
import pickle
import statistics
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import repeat
from numbers import Number
from typing import Any, Literal, NamedTuple, TypeAlias

from recurlab.answers.plain import plain
from recurlab.isolate.memory import Memory, Watched, watched
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.parcel import packed
from recurlab.isolate.worker import Timed, timed

Timing: TypeAlias = Literal["warm", "fresh", "cold"]
Arguments: TypeAlias = Sequence[Any]

COMPILING_SECONDS = 10
"""What a function's very first call may take beyond the budget."""

_LONG_CALL, _BATCH_SECONDS, _BATCHES = 0.02, 0.002, 3
_COPYING_SECONDS = 0.02  # for each batch


class Reading(NamedTuple):
    """What a call came to, as plain data."""

    value: Any
    arguments: dict[int, Any] = {}  # noqa: RUF012  # a named tuple never changes it
    """If it returned None: those of its arguments that could hold an answer, by their place."""
    changed: Sequence[int] = ()
    """The places of the arguments that it changed."""


class Lap(NamedTuple):
    """One round's result. The times are those of one call."""

    reading: Reading
    wall: float
    cpu: float
    timing: Timing
    set_up: float = 0
    """How much longer the very first call took than the second, as when it is compiled."""


class Stopwatch:
    """A task for the worker. With no `timing`, it finds out which is needed."""

    def __init__(
        self,
        load: Callable[[], Callable[..., Any]],
        prepare: Callable[..., Arguments] | None,
        answer: Callable[[Any], object] | None,
        timing: Timing | None,
    ) -> None:
        self._load, self._prepare, self._answer = load, prepare, answer
        self._is_free, self._timing = timing is None, timing or "warm"
        self._memory, self._has_run, self._is_lazy, self._is_async = Memory(), False, False, False

    def __call__(self, sent: bytes, is_new_size: bool, budget: float) -> Lap | None:
        """None if it turns out to remember. It must then be timed cold."""
        is_first, self._has_run = not self._has_run, True
        is_cold, is_trial = self._timing == "cold", self._is_free and is_new_size
        if is_trial and hasattr(self._function, "cache_info"):
            return None
        extra = COMPILING_SECONDS if is_first and not is_cold else 0
        call, reading = self._one_call(sent, is_trial, extra)
        if self._is_free and reading.changed:
            self._timing = "fresh"

        set_up = 0.0
        can_afford_two = call.wall < budget / 3 or self._memory.is_in_doubt
        if not is_cold and (is_first or (is_trial and can_afford_two)):
            first, (call, _) = call, self._one_call(sent, is_trial, 0)
            if is_trial and self._memory.is_shown_by(first, call):
                return None
            if is_first and first.wall > 2 * call.wall + 0.005:
                set_up = first.wall - call.wall
        if is_cold or call.wall > _LONG_CALL:
            return Lap(reading, call.wall, call.cpu, self._timing, set_up)
        return Lap(reading, *self._repeated(sent, call.wall), self._timing, set_up)

    @cached_property
    def _function(self) -> Callable[..., Any]:
        return self._load()

    def _copy(self, sent: bytes) -> Arguments:
        arguments: Arguments = pickle.loads(sent)
        return self._prepare(*arguments) if self._prepare else arguments

    def _one_call(self, sent: bytes, watch: bool, extra: float) -> tuple[Watched, Reading]:
        function, arguments = self._function, self._copy(sent)
        before = list(map(_state, arguments))
        if inspect.iscoroutinefunction(function):
            self._loop  # noqa: B018  # make it before the clock starts
        run = partial(self._finished, function, arguments)
        call = watched(run, extra) if watch else Watched(*timed(run, extra))
        changed = [i for i, was in enumerate(before) if not was or _state(arguments[i]) != was]
        return call, self._read(call.value, arguments, changed)

    def _finished(self, function: Callable[..., Any], arguments: Arguments) -> Any:
        """A generator or a coroutine does its work later, so that is timed too."""
        result = function(*arguments)
        if type(result) in (int, float, list, str):  # the checks below would take microseconds
            return result
        if inspect.isawaitable(result) or isinstance(result, AsyncIterator):
            self._is_async = True
            return self._loop.run_until_complete(_awaited(result))
        if isinstance(result, Iterator):
            self._is_lazy = True
            return list(result)
        return result

    @cached_property
    def _loop(self) -> Any:
        import asyncio

        return asyncio.new_event_loop()

    def _read(self, result: Any, arguments: Arguments, changed: list[int]) -> Reading:
        convert = self._answer or (lambda value: value)
        if result is not None:
            return Reading(plain(convert(result)), {}, changed)
        value, held = None, {}
        with suppress(Exception):  # `answer` need not take None, nor every argument
            value = plain(convert(None))
        for place, argument in enumerate(arguments):
            if not isinstance(argument, Number | str | bytes | None) and not callable(argument):
                with suppress(Exception):
                    held[place] = plain(convert(argument))
        return Reading(None if held.keys() & changed else value, held, changed)

    def _repeated(self, sent: bytes, guess: float) -> tuple[float, float]:
        """The wall and CPU seconds of one call, from the middle one of a few batches."""
        same, batches = self._copy(sent), list[tuple[float, float]]()
        count = 1 + int(_BATCH_SECONDS / 10 / guess)
        while len(batches) < _BATCHES:
            copies = self._copies(sent, count) if self._timing == "fresh" else None
            calls = count if copies is None else len(copies)
            batch = self._batch(repeat(same, calls) if copies is None else copies)
            if batch.wall > _BATCH_SECONDS / 2 or calls < count:
                batches.append((batch.value / calls, batch.cpu / calls))
            count = 1 + int(_BATCH_SECONDS * calls / (batch.value or 1e-9))
        return statistics.median_low(batches)

    def _copies(self, sent: bytes, count: int) -> list[Arguments]:
        deadline, copies = time.perf_counter() + _COPYING_SECONDS, [self._copy(sent)]
        while len(copies) < count and time.perf_counter() < deadline:
            copies.append(self._copy(sent))
        return copies

    def _batch(self, calls: Iterable[Arguments]) -> Timed:
        """Its value is the seconds that the loop alone took."""
        function, is_lazy = self._function, self._is_lazy

        def loop() -> float:
            started = time.perf_counter()
            if is_lazy:
                for arguments in calls:
                    self._finished(function, arguments)
            else:
                for arguments in calls:
                    function(*arguments)
            return time.perf_counter() - started

        async def async_loop() -> float:
            started = time.perf_counter()
            for arguments in calls:
                await _awaited(function(*arguments))
            return time.perf_counter() - started

        run = (lambda: self._loop.run_until_complete(async_loop())) if self._is_async else loop
        return timed(run, 1)


async def _awaited(result: Any) -> Any:
    if isinstance(result, AsyncIterator):
        return [item async for item in result]
    return await result if inspect.isawaitable(result) else result


def _state(argument: object) -> bytes | None:
    """None if it cannot be told."""
    with suppress(StoppedError):
        return packed(argument)
    return None
