"""Count the lines and the calls that some Python code runs. The counts need no clock."""

import dis
import inspect
import sys
import threading
from collections.abc import Callable
from functools import cache
from types import CodeType, FrameType
from typing import Any

from recurlab.bench.facts import Trace
from recurlab.host.libraries import is_users_file
from recurlab.programs import finishing

_MOST_STEPS = 2_000_000
_RESUMES = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_is_users_file = cache(is_users_file)


def trace_of(function: Callable[..., object], *arguments: object) -> Trace:
    """What an import runs is left out."""
    counter = _Counter()
    threading.settrace(counter.on_call)
    sys.settrace(counter.on_call)
    try:
        function(*arguments)
    finally:
        sys.settrace(None)
        threading.settrace(None)
    return Trace(counter.lines, counter.calls, counter.lines + counter.calls < _MOST_STEPS)


class _Counter:
    """Python calls `on_call` for each new frame, and what that returns for each of its lines."""

    def __init__(self) -> None:
        self.lines = 0
        self.calls = 0
        self._is_importing = False

    def on_call(self, frame: FrameType, _event: str, _value: object) -> Any:
        code = frame.f_code
        if self._is_importing:
            return None
        if code.co_name == "_find_and_load":
            self._is_importing = True
            return self._in_import
        if self.lines + self.calls >= _MOST_STEPS:
            sys.settrace(None)
            return None
        is_a_function = _is_a_function(code.co_filename, code.co_name)
        if is_a_function and not (code.co_flags & _RESUMES and _is_resumed(code, frame.f_lasti)):
            self.calls += 1
        return self._on_line if _is_users(frame) else None

    def _on_line(self, _frame: FrameType, event: str, _value: object) -> None:
        if event == "line":
            self.lines += 1
            if self.lines >= _MOST_STEPS:
                sys.settrace(None)

    def _in_import(self, _frame: FrameType, event: str, _value: object) -> None:
        if event == "return":
            self._is_importing = False


@cache
def _is_a_function(file: str, name: str) -> bool:
    """Only some versions of Python give a comprehension a frame, so none counts."""
    is_plumbing = file.startswith("<frozen") or file == finishing.__file__
    return not is_plumbing and (name == "<lambda>" or not name.startswith("<"))


def _is_users(frame: FrameType) -> bool:
    """Code with no file may be a notebook's, or something that a library has written."""
    file = frame.f_code.co_filename
    if not file.startswith("<"):
        return _is_users_file(file)
    module = frame.f_globals
    return module.get("__name__") == "__main__" or _is_users_file(
        module.get("__file__") or "<frozen"
    )


def _is_resumed(code: CodeType, at: int) -> bool:
    """A generator is entered again after each yield. It begins with the instruction RESUME 0."""
    instruction, place = code.co_code[at : at + 2]
    return instruction != dis.opmap["RESUME"] or place & 3 != 0
