"""A Python function, called in a process of its own. worker.py is what runs there."""

import pickle
import sys
import time
from binascii import a2b_base64
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from recurlab.answers.unpickling import Wary
from recurlab.isolate.child import ANYWHERE, Child, Setting
from recurlab.isolate.outcome import Outcome, StoppedError, Usage
from recurlab.isolate.parcel import packed
from recurlab.isolate.worker import END_OF_OUTPUT

_IN_A_REPLY = {(Usage.__module__, "Usage")}
_GRACE_SECONDS = 0.1
_TIDYING_SECONDS = 600
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from recurlab.isolate.worker import serve; serve()"
)


class Worker:
    """The `task` runs the user's code inside `worker.timed`. Only that has the run's time limit.

    Before that, the task may load for `patience` seconds. The process lives until `close`, or until
    a run fails. The next run then starts a new one.
    """

    def __init__(
        self,
        task: Callable[..., object],
        *,
        patience: float = 120,
        setting: Setting = ANYWHERE,
    ) -> None:
        self._task = task
        self._patience = patience
        self._setting = setting
        self._child: Child | None = None

    @property
    def is_running(self) -> bool:
        return self._child is not None

    @property
    def is_confined(self) -> bool:
        return self._setting.walls is not None

    def has_children(self) -> bool:
        return self._child is not None and self._child.has_children()

    def run(self, arguments: Sequence[object], seconds: float) -> Outcome:
        """Make one call. The outcome's `usage` is that of the last stretch that was timed."""
        walls = self._setting.walls
        request = pickle.dumps(packed(arguments, can_import=walls and walls.let_it_read))
        is_new = self._child is None
        child = self._child = self._child or self._started()
        try:
            child.send(request)
            kind, value = self._untimed(max(self._patience, seconds), "loading")
            start_up = time.perf_counter() - child.started if is_new else None
            usage = Usage(0, 0)
            while kind == "start":
                usage = self._timed(seconds + _GRACE_SECONDS, value)
                kind, value = self._untimed(_TIDYING_SECONDS, "handing over its answer")
            printed = child.stderr_before(END_OF_OUTPUT, _TIDYING_SECONDS)
        except BaseException:
            self.close()
            raise
        result, peak_bytes = value
        return Outcome(result, usage, peak_bytes, start_up, printed)

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None

    @cached_property
    def _parcel(self) -> bytes:
        """Packed once, so that what the caller's own copy learns later is not sent."""
        return pickle.dumps((sys.getrecursionlimit(), packed(self._task)))

    def _started(self) -> Child:
        parcel = self._parcel  # this may raise, so it comes before the process
        paths = map(str, self._setting.module_paths or sys.path)
        child = Child([sys.executable, "-P", "-c", _START, *paths], self._setting, replies=True)
        child.send(parcel)
        return child

    def _reply(self, seconds: float) -> tuple[str, Any]:
        assert self._child
        line = self._child.reply(seconds)
        try:
            parcel = a2b_base64(line)
            kind, value = (
                Wary(parcel, _IN_A_REPLY).load() if self.is_confined else pickle.loads(parcel)
            )
        except (pickle.UnpicklingError, ValueError, EOFError):
            raise StoppedError(
                "crashed", "It wrote into the pipe that carries its answers."
            ) from None
        if kind == "error":
            raise StoppedError("crashed", value)
        return kind, value

    def _untimed(self, seconds: float, doing: str) -> tuple[str, Any]:
        try:
            return self._reply(seconds)
        except StoppedError as stop:
            if stop.status == "over budget":
                raise StoppedError(
                    "crashed", f"It never finishes {doing}, and was stopped."
                ) from None
            raise

    def _timed(self, seconds: float, extra_seconds: float) -> Any:
        """The extra seconds are only for busy code. Code that sits idle is stopped on time."""
        try:
            return self._reply(seconds)[1]
        except StoppedError as stop:
            if stop.status != "over budget" or not extra_seconds:
                raise
        return self._reply(extra_seconds)[1]
