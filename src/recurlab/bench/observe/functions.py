"""Run a Python function, in processes of its own. probe.py is what runs there."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

from recurlab.answers.sealing import Classes, opened
from recurlab.bench.facts import Call, Trace
from recurlab.bench.observe.observer import Observer
from recurlab.bench.observe.probe import COMPILING_SECONDS, Parts, Probe, Round
from recurlab.bench.plan.inputs import Input
from recurlab.isolate.child import Setting
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import StoppedError, Usage

_LOADING_SECONDS = 30


class FunctionObserver(Observer):
    """Runs a user's function, and reports what happened.

    It keeps two processes: one for answers, times and memory, and one for tracing.
    """

    def __init__(self, load: Callable[[], Parts], setting: Setting, classes: Classes) -> None:
        new_worker = partial(Worker, Probe(load), patience=_LOADING_SECONDS, setting=setting)
        self._main = new_worker()
        self._tracer = new_worker()
        self._spare = new_worker()
        self._classes = classes
        self._warm_up: Input | None = None
        self._taken: Sequence[Input] = ()
        self._last_opened: tuple[bytes, Any] = b"", None
        self.modules: dict[str, str] = {}
        """The files of those that its processes have loaded, by their names."""

    def call(self, given: Input, seed: int, seconds: float, *, with_memory: bool = False) -> Call:
        """In the main process, after its earlier calls."""
        self._have_main_running(seconds)
        call = self._call(self._main, given, seed, seconds, True, with_memory)
        self._warm_up = self._warm_up or given
        return call

    def call_alone(self, given: Input, seed: int, seconds: float) -> Call:
        with closing(self._spare):
            return self._call(self._spare, given, seed, seconds, False, True)

    def trial(self, other: Input | None, given: Input, seconds: float) -> list[Call]:
        """Two calls with one input, in a new process that has had the `other` input first."""
        with closing(self._spare):
            with suppress(StoppedError):  # the other may be of a size that we made up
                if other:
                    self._call(self._spare, other, 0, seconds, True, False)
            return [self._call(self._spare, given, 0, seconds, True, False) for _ in range(2)]

    def start_tracing(self, other: Input | None) -> None:
        """In a new process. It first has the `other` input, so that compiling is over."""
        self._tracer.close()
        if other:
            with suppress(StoppedError):  # it may be of a size that we made up
                self._tracer.run(["warm_up", other.sent], COMPILING_SECONDS)

    @property
    def is_tracing(self) -> bool:
        return self._tracer.is_running

    def trace(self, given: Input) -> Trace:
        """Tracing is slow, so it is not held to the budget."""
        trace: Trace = self._tracer.run(["trace", given.sent], COMPILING_SECONDS).value
        return trace

    def round(self, inputs: Sequence[Input], wanted: Round, seconds: float) -> Usage:
        """The mean of many calls in the main process."""
        self._have_main_running(seconds)
        if inputs != self._taken:
            self._main.run(["take", [each.sent for each in inputs]], seconds)
            self._taken = inputs
        usage: Usage = self._main.run(["round", wanted], seconds).value
        return usage

    def spare_bytes(self) -> int:
        """The memory that the main process has gained, and that would hide what a call takes."""
        self._taken = ()
        with suppress(StoppedError):
            if self._main.is_running:
                return int(self._main.run(["spare_bytes"], _LOADING_SECONDS).value)
        return 0

    def load(self) -> None:
        """Only load it, and see which modules that takes."""
        self._main.run(["load"], _LOADING_SECONDS)
        self._note_modules(self._main)

    def restart(self) -> None:
        """The main process has taken much memory, or its turn is over."""
        with suppress(StoppedError):
            self._note_modules(self._main)
        self._main.close()

    def rest(self) -> None:
        self.restart()
        self._tracer.close()
        self._taken = ()
        self._last_opened = b"", None

    def _have_main_running(self, seconds: float) -> None:
        """A new one first has a small call, so that compiling and importing are over."""
        if not self._main.is_running:
            self._taken = ()
            if self._warm_up:
                self._main.run(["warm_up", self._warm_up.sent], seconds)

    def _call(
        self,
        worker: Worker,
        given: Input,
        seed: int,
        seconds: float,
        may_compile: bool,
        with_memory: bool,
    ) -> Call:
        outcome = worker.run(["call", given.sent, seed, may_compile, with_memory], seconds)
        call: Call = outcome.value
        if call.is_first and (call.has_imported or not self.modules):
            self._note_modules(worker)
        return call._replace(
            result=self._opened(call.result),
            arguments={place: self._opened(each) for place, each in call.arguments.items()},
            input=given.number,
            has_printed=bool(outcome.stdout.strip()),
            has_children=call.has_children or (with_memory and worker.has_children()),
            peak_bytes=outcome.peak_bytes,
            start_up=outcome.start_up,
        )

    def _opened(self, parcel: bytes) -> Any:
        """A large answer that comes again and again is kept only once."""
        if parcel != self._last_opened[0]:
            self._last_opened = parcel, opened(parcel, self._classes)
        return self._last_opened[1]

    def _note_modules(self, worker: Worker) -> None:
        if worker.is_running:
            self.modules |= worker.run(["modules"], _LOADING_SECONDS).value
