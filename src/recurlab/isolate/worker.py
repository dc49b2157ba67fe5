"""The process in which Python code runs. function.py is the other end of its pipes.

It is sent a task, and then the arguments of each call. It replies with lines:

    start, stop    around each stretch of the user's code, which is all that the time limit covers
    value, error   when the task has ended

What the task prints goes down another pipe, and may arrive after its value.
So END_OF_OUTPUT marks its end.
"""

import os
import pickle
import sys
import time
from binascii import b2a_base64
from collections.abc import Callable
from io import BufferedReader
from pathlib import Path
from types import FrameType
from typing import Any, BinaryIO, NamedTuple

from recurlab.host.libraries import is_users_file
from recurlab.isolate.clock import Counters, usage
from recurlab.isolate.outcome import Usage
from recurlab.isolate.system import counters, peak_bytes

END_OF_OUTPUT = b"\0recurlab: end of output\0"

_replies: BinaryIO
_PROCESS = os.getpid()


class ResultError(Exception):
    """A function returned something of the wrong kind. The message is shown as it is."""


class Timed(NamedTuple):
    value: Any
    usage: Usage


def private_streams() -> tuple[BufferedReader, BinaryIO]:
    """Our input and output. The user's code then has no input, and prints to standard error."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv[1:] = []
    sys.dont_write_bytecode = True
    return streams


def serve() -> None:
    global _replies
    requests, _replies = private_streams()
    output = os.dup(2)  # our own copy, as the task may close or redirect the others
    recursion_limit, sent = pickle.load(requests)
    sys.setrecursionlimit(recursion_limit + 50)  # the worker's own calls take a few
    task = None
    while requests.peek(1):
        arguments = pickle.load(requests)
        try:
            task = task or pickle.loads(sent)
            _reply("value", (task(*pickle.loads(arguments)), peak_bytes()))
            os.write(output, END_OF_OUTPUT)
        except (Exception, SystemExit) as error:
            _reply("error", described(error))


def timed(run: Callable[[], Any], extra_seconds: float = 0) -> Timed:
    """For a task: run the user's code, under the time limit."""
    _reply("start", extra_seconds)
    before = Counters(*counters())
    started = time.perf_counter()
    try:
        value = run()
    finally:  # the task may catch the error, and go on
        used = usage(time.perf_counter() - started, Counters(*counters()).since(before))
        _reply("stop", used)
    return Timed(value, used)


def _reply(kind: str, value: object) -> None:
    if os.getpid() != _PROCESS:  # the user's code has forked, and this is the copy
        os._exit(0)
    line = b2a_base64(pickle.dumps((kind, value)))
    for stream in sys.stdout, sys.stderr:
        if stream and not stream.closed:
            stream.flush()
    _replies.write(line)
    _replies.flush()


def _file_of(frame: FrameType) -> str:
    """A function that was sent whole has lost its file's name, but its globals have kept it."""
    file = frame.f_code.co_filename
    return str(frame.f_globals.get("__file__", file)) if file == "<dynamic-code>" else file


def described(error: BaseException) -> str:
    """The error, and the last line of the user's own code that it passed through."""
    import traceback

    if isinstance(error, ResultError):
        return str(error)
    places = [(_file_of(frame), line) for frame, line in traceback.walk_tb(error.__traceback__)]
    theirs = [(Path(file).name, line) for file, line in places if is_users_file(file)]
    where = " at {}, line {}".format(*theirs[-1]) if theirs else ""
    hint = " It waits for input, and gets none." if isinstance(error, EOFError) else ""
    return f"{type(error).__name__}{where}: {str(error)[:300].rstrip('.')}.{hint}"
