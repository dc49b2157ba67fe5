"""What runs in a function's own process. functions.py is the other end."""

import gc
import math
import os
import pickle
import random
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import cycle, islice
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from recurlab.answers.sealing import sealed
from recurlab.bench.facts import ROUND_SECONDS, Call, Trace
from recurlab.bench.observe import lazy
from recurlab.isolate.outcome import Memory, Usage
from recurlab.isolate.parcel import let_pools_find_a_scripts_functions, state_of
from recurlab.isolate.system import give_back_memory, memory, work_of_children
from recurlab.isolate.worker import timed
from recurlab.programs.finishing import call_and_finish, finished, is_unfinished

Arguments: TypeAlias = Sequence[Any]

COMPILING_SECONDS = 10
"""What the first call in a process may take beyond the budget."""

_BATCH_SECONDS = 0.002
_SHORTEST_CALL = 1e-8  # seconds
_COPYING_SECONDS = 0.02  # for one batch
_LONGEST_ROUND = 0.08  # seconds, with the copying

_batch: list[Arguments] = []
if hasattr(os, "register_at_fork"):  # if a solver forks, its copy must not go on calling it
    os.register_at_fork(after_in_child=_batch.clear)


class Parts(NamedTuple):
    """A solver's function, and what comes before and after it."""

    function: Callable[..., Any]
    arguments: Callable[..., Arguments] | None = None
    answer: Callable[[Any], object] | None = None


class Round(NamedTuple):
    fresh: bool
    """Whether each call gets a new copy of its arguments."""
    guess: float
    """About the seconds of one call."""
    calls: int = 0
    """With 0, as many as fill a round."""


def parts_from(file: Path, name: str, answer: Callable[[Any], object] | None) -> Parts:
    from recurlab.programs.modules import function_from

    return Parts(function_from(file, name), None, answer)


def findable(function: Callable[..., Any]) -> Callable[..., Any]:
    """Load a function that was sent whole, so that it can send others to a pool."""
    let_pools_find_a_scripts_functions()
    return function


class _Stopwatch:
    """Adds up the stretches of the user's code that it is given to run."""

    def __init__(self, extra_seconds: float) -> None:
        self.usage = Usage(0, 0)
        self._extra_seconds = extra_seconds

    def run(self, code: Callable[[], Any]) -> Any:
        value, used = timed(code, self._extra_seconds)
        self.usage = Usage(self.usage.wall + used.wall, self.usage.cpu + used.cpu, used.crowded)
        return value


class Probe:
    """A task for a worker. Each of its public methods is a job."""

    def __init__(self, load: Callable[[], Parts]) -> None:
        self._load = load
        self._has_been_called = False
        self._bytes_when_new = 0
        """After its first call, which may import and compile."""
        self._is_lazy = False
        self._holds_iterators = False

    def __call__(self, job: str, *arguments: Any) -> Any:
        return getattr(self, job)(*arguments)

    def call(self, sent: bytes, seed: int, may_compile: bool, with_memory: bool) -> Call:
        """Make one call. Its result and its arguments come back sealed."""
        function = self._parts.function
        arguments = self._copy(sent)
        states = list(map(state_of, arguments))
        is_first = not self._has_been_called
        self._has_been_called = True
        stopwatch = _Stopwatch(COMPILING_SECONDS if may_compile and is_first else 0)

        _seed(seed)
        modules = len(sys.modules)
        children = work_of_children()
        before = _memory_after_tidying() if with_memory else None
        if before and not is_first:
            self._bytes_when_new = self._bytes_when_new or _own_bytes(before)
        result = stopwatch.run(partial(self._finished, function, arguments))
        grown = before and _growth(before, memory())
        has_imported = len(sys.modules) > modules
        if lists := lazy.drained(result, stopwatch.run):
            self._holds_iterators = True
            grown = before and _growth(before, memory())
        changed = frozenset(at for at, was in enumerate(states) if state_of(arguments[at]) != was)
        call = Call(
            result=None,
            usage=stopwatch.usage,
            seed=seed,
            changed=changed,
            is_first=is_first,
            has_imported=has_imported,
            grown_bytes=grown,
            has_children=work_of_children() > children,
        )
        return self._with_answer(call, lazy.refilled(result, lists), arguments)

    def warm_up(self, sent: bytes) -> None:
        """Only a call, so that compiling and importing are over."""
        self._has_been_called = True
        function = self._parts.function
        arguments = self._copy(sent)
        result = timed(partial(self._finished, function, arguments), COMPILING_SECONDS).value
        self._holds_iterators |= bool(lazy.drained(result, _Stopwatch(0).run))

    def trace(self, sent: bytes) -> Trace:
        from recurlab.bench.observe.tracing import trace_of

        is_first = not self._has_been_called
        self._has_been_called = True
        run = partial(trace_of, call_and_finish, self._parts.function, *self._copy(sent))
        _seed(0)
        trace: Trace = timed(run, COMPILING_SECONDS).value
        return trace._replace(is_first=is_first)

    def take(self, inputs: Sequence[bytes]) -> None:
        """Keep these inputs for the rounds to come."""
        self._next_sent = cycle(inputs)
        self._next_copy = cycle(self._copy(sent) for sent in inputs)  # it makes each copy once

    def round(self, wanted: Round) -> Usage:
        """The mean of some calls.

        Their number is fixed before they begin. If a round ended once it was full, a pause, as for
        collecting garbage, would cut it short and so count for too much.
        """
        guess = wanted.guess
        if guess < _BATCH_SECONDS:  # a core that has been idle is slow at first
            count, usage = self._batch(wanted.fresh, _batch_size(guess))
            guess = usage.wall / count
        planned = wanted.calls or math.ceil(ROUND_SECONDS / max(guess, _SHORTEST_CALL))
        deadline = time.perf_counter() + _LONGEST_ROUND
        calls = 0
        wall = 0.0
        cpu = 0.0
        while True:
            count, usage = self._batch(wanted.fresh, min(_batch_size(guess), planned - calls))
            calls += count
            wall += usage.wall
            cpu += usage.cpu
            if calls >= planned or time.perf_counter() > deadline:
                return Usage(wall / calls, cpu / calls, usage.crowded)

    def spare_bytes(self) -> int:
        """What the process has gained since it was new, and could give a call without growing."""
        self.take([])
        now = _own_bytes(_memory_after_tidying())
        return now - (self._bytes_when_new or now)

    def modules(self) -> dict[str, str]:
        """The file of each module that has been loaded."""
        files = {name: _file_of(module) for name, module in list(sys.modules.items())}
        return {name: file for name, file in files.items() if file}

    def load(self) -> None:
        _ = self._parts

    @cached_property
    def _parts(self) -> Parts:
        let_pools_find_a_scripts_functions()
        return self._load()

    def _finished(self, function: Callable[..., Any], arguments: Arguments) -> Any:
        result = function(*arguments)
        if is_unfinished(result):
            self._is_lazy = True
            return finished(result)
        return result

    def _copy(self, sent: bytes) -> Arguments:
        prepare = self._parts.arguments
        arguments: Arguments = pickle.loads(sent)
        return prepare(*arguments) if prepare else arguments

    def _with_answer(self, call: Call, result: Any, arguments: Arguments) -> Call:
        convert = self._parts.answer or (lambda value: value)
        if result is not None:
            return call._replace(result=sealed(convert(result)))
        converted = sealed(None)
        held = {}
        with suppress(Exception):  # `answer` need not take None, nor every argument
            converted = sealed(convert(None))
        for place, argument in enumerate(arguments):
            if not isinstance(argument, Number | str | bytes | None) and not callable(argument):
                with suppress(Exception):
                    held[place] = sealed(convert(argument))
        return call._replace(result=converted, returned_none=True, arguments=held)

    def _batch(self, fresh: bool, count: int) -> tuple[int, Usage]:
        """Some calls with nothing between them: how many, and what they took together."""
        function = self._parts.function
        if self._is_lazy:
            function = partial(call_and_finish, function)

        def call_each() -> None:
            for arguments in _batch:
                function(*arguments)

        _batch[:] = self._new_copies(count) if fresh else islice(self._next_copy, count)
        stopwatch = _Stopwatch(1)
        if self._holds_iterators:
            results = stopwatch.run(lambda: [function(*arguments) for arguments in _batch])
            lazy.drained(results, stopwatch.run)
        else:
            stopwatch.run(call_each)
        count = len(_batch)
        _batch.clear()
        return count, stopwatch.usage

    def _new_copies(self, count: int) -> list[Arguments]:
        deadline = time.perf_counter() + _COPYING_SECONDS
        copies = [self._copy(next(self._next_sent))]
        while len(copies) < count and time.perf_counter() < deadline:
            copies.append(self._copy(next(self._next_sent)))
        return copies


def _batch_size(seconds_of_one: float) -> int:
    return 1 + int(_BATCH_SECONDS / max(seconds_of_one, _SHORTEST_CALL))


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed)


def _memory_after_tidying() -> Memory:
    gc.collect()
    give_back_memory()
    return memory()


def _own_bytes(held: Memory) -> int:
    return held.now - held.from_files


def _growth(before: Memory, after: Memory) -> int | None:
    """None if an earlier peak hides it. Library code that was read from its file does not count."""
    if after.peak == before.peak and before.peak - before.now > 10**6:
        return None
    return max(0, after.peak - before.now - (after.from_files - before.from_files))


def _file_of(module: object) -> str:
    """Without asking the module itself, since a lazy one would then load."""
    with suppress(Exception):
        return str(object.__getattribute__(module, "__dict__").get("__file__") or "")
    return ""
