"""Watch calls through Python's profiling hook, which debuggers and coverage leave free."""

import dis
import functools
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, GeneratorType
from typing import Any

from recurlab.calls.call import Call, note_generator, note_result, note_yield
from recurlab.calls.snapshot import Freezer
from recurlab.calls.tree import Tree
from recurlab.checks.arguments import function as checked_function
from recurlab.errors import RecurlabError
from recurlab.host.libraries import is_users_file

MAX_CALLS = 300_000
MAX_BYTES = 200 * 2**20
_TOO_DEEP = "at Python's limit on recursion"
_HOOK_FRAMES = 60  # of Python's limit on recursion, that the hook may need for itself
_RETURNS = {dis.opmap.get(name) for name in ("RETURN_VALUE", "RETURN_CONST")}
_YIELDS = {dis.opmap["YIELD_VALUE"], dis.opmap["RESUME"]}


class _CutOff(BaseException):
    """Ends a recording. It is no Exception, so that the function is unlikely to catch it."""


class CaughtError(Exception):
    """Stands for an exception that was raised and caught while a debugger had the tracing hook."""


def record(function: Callable[..., object], /, *arguments: object, **keywords: object) -> Tree:
    """Call a function, and return the tree of its calls. Calls into libraries are left out.

    A generator is run to its end. An exception is kept in the tree, and not raised. A recursion
    that passes Python's limit, or 300,000 calls, is cut off.

    >>> def fib(n):
    ...     return n if n < 2 else fib(n - 1) + fib(n - 2)
    >>> tree = record(fib, 5)
    >>> len(tree), tree.depth, tree.root.result
    (15, 5, 5)
    """
    recorder = _Recorder(checked_function("function", function))
    try:
        with recorder.watching():
            result = function(*arguments, **keywords)
            for _ in result if isinstance(result, GeneratorType) else ():
                pass
    except _CutOff:
        pass
    except RecursionError:
        recorder.cut_off = recorder.cut_off or _TOO_DEEP
    except (Exception, SystemExit) as error:
        if not recorder.top.children:  # it could not even be called
            raise
        recorder.blame(error)
    else:
        _refuse_async(result, recorder.top.name)
        note_result(recorder.top, result)
    if not recorder.top.children:
        raise RecurlabError(
            f"{recorder.top.name} ran no Python code of yours: is it cached, or built in?"
        )
    return Tree(recorder.root(), recorder.cut_off)


def _refuse_async(result: object, name: str) -> None:
    if inspect.iscoroutine(result):
        result.close()
    elif not inspect.isasyncgen(result):
        return
    raise RecurlabError(
        f"{name} is async. A coroutine's calls may run side by side, so they are not recorded: "
        "take out async and await"
    )


class _Recorder:
    def __init__(self, function: Any) -> None:
        while isinstance(function := inspect.unwrap(function), functools.partial):
            function = function.func
        self.freezer = Freezer()
        self.top = Call(getattr(function, "__name__", "call"), (), (), self.freezer)
        self._home = getattr(getattr(function, "__code__", None), "co_filename", None)
        self._parameters: dict[CodeType, tuple[str, ...] | None] = {}
        self._stack = [self.top]
        self._running: dict[FrameType, Call] = {}  # and generators that may yet go on
        self._raised: dict[FrameType, BaseException] = {}
        self._failed: dict[int, Call] = {}
        self._resumed_at: list[int] = []  # the instruction, for each on the stack
        self._steps = 0.0
        self._first_bytes: int | None = None
        self.cut_off = ""

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Only the tracing hook sees exceptions, so it is used too if nobody else has it."""
        profiler: Any = sys.getprofile()
        limit = sys.getrecursionlimit()
        tracer = self._trace
        sys.setrecursionlimit(min(limit + _HOOK_FRAMES, 2**31 - 1))
        if sys.gettrace() is None:
            sys.settrace(tracer)
        sys.setprofile(self._profile)
        try:
            yield
        finally:
            # Python drops a hook that raises. The function may have caught that, and gone on.
            if sys.getprofile() != self._profile and not self.cut_off:
                is_deep = len(self._stack) > limit // 10
                self.cut_off = _TOO_DEEP if is_deep else "when Python's profiling hook was lost"
            sys.setprofile(profiler if callable(profiler) else None)
            if sys.gettrace() is tracer:
                sys.settrace(None)
            sys.setrecursionlimit(limit)
            if hasattr(profiler, "enable"):  # cProfile's
                profiler.enable()

    def root(self) -> Call:
        """A library's wrapper may make several calls of the user's."""
        return self.top.children[0] if len(self.top.children) == 1 else self.top

    def blame(self, error: BaseException) -> None:
        self.top.error = error
        self.top.finished = True
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if (call := self._failed.get(id(frame))) and isinstance(call.error, CaughtError):
                call.error = error

    def _trace(self, frame: FrameType, event: str, given: Any) -> Any:
        if event == "exception":
            self._raised[frame] = given[1]
        elif event == "call":
            if self._parameters_of(frame.f_code) is None:
                return None
            frame.f_trace_lines = False
        return self._trace

    def _profile(self, frame: FrameType, event: str, given: Any) -> None:
        if event == "call" and (names := self._parameters_of(frame.f_code)) is not None:
            self._enter(frame, names)
        elif event == "return" and (call := self._running.get(frame)) is self._stack[-1]:
            self._stack.pop()
            self._leave(frame, call, given)

    def _enter(self, frame: FrameType, names: tuple[str, ...]) -> None:
        if not (call := self._running.get(frame)):
            self._step()
            code = frame.f_code
            values = frame.f_locals
            frozen = tuple([self.freezer.freeze(values[name]) for name in names])
            if self._first_bytes is None:  # the caller holds the first call's arguments anyway
                self._first_bytes = self.freezer.bytes_held
            call = Call(code.co_qualname.rpartition("<locals>.")[2], names, frozen, self.freezer)
            if code.co_flags & inspect.CO_GENERATOR:
                note_generator(call)
            self._stack[-1].children.append(call)
            self._running[frame] = call
        self._stack.append(call)
        self._resumed_at.append(frame.f_lasti)

    def _leave(self, frame: FrameType, call: Call, value: object) -> None:
        """The hook calls a return, a yield and an exception alike. The last instruction tells."""
        last = frame.f_code.co_code[frame.f_lasti]
        error = self._raised.pop(frame, None)
        has_moved = frame.f_lasti != self._resumed_at.pop()
        pauses = frame.f_code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE)
        if pauses and last in _YIELDS and (value is not None or has_moved):
            if note_yield(call, value):
                self._step(1 if len(self._stack) == 1 else 0.1)
            return
        del self._running[frame]
        if last in _RETURNS:
            note_result(call, value)
            if len(self._stack) > 1:
                self._step(0)
        elif not (
            isinstance(error, GeneratorExit) or (error is None and pauses and last in _YIELDS)
        ):
            call.finished = True
            call.error = error or CaughtError()
            self._failed[id(frame)] = call

    def _step(self, steps: float = 1) -> None:
        """A value that a generator passes up counts for a little."""
        self._steps += steps
        if self._steps > MAX_CALLS:
            self.cut_off = f"at the limit of {MAX_CALLS:,} calls"
        elif self.freezer.bytes_held - (self._first_bytes or 0) > MAX_BYTES:
            self.cut_off = f"at the limit of {MAX_BYTES >> 20} MB of values"
        if self.cut_off:
            raise _CutOff

    def _parameters_of(self, code: CodeType) -> tuple[str, ...] | None:
        """None for code that is no function of the user's: a library's, or a comprehension."""
        if code not in self._parameters:
            file = code.co_filename
            names, star, stars = inspect.getargs(code)
            is_theirs = file == self._home or (is_users_file(file) and file != "<string>")
            is_function = code.co_flags & inspect.CO_OPTIMIZED and ".0" not in names
            parameters = (*names, *filter(None, (star, stars)))
            self._parameters[code] = parameters if is_theirs and is_function else None
        return self._parameters[code]
