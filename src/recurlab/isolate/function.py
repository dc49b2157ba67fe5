"""A Python function, called in a process of its own."""

import json
import pickle
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from recurlab.isolate.child import ANYWHERE, Child, Setting, as_text
from recurlab.isolate.outcome import Outcome, StoppedError
from recurlab.isolate.parcel import packed
from recurlab.isolate.worker import Trial

_GRACE_SECONDS = 0.1
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from recurlab.isolate.worker import serve; serve()"
)


class Function:
    """`maker` takes the arguments of a run, and sets a Trial up within `patience` seconds.

    With `fresh`, each run has a new process, so that nothing is remembered from the last.
    With `repeat`, a very quick call is made several times, and the median is its time.
    """

    def __init__(
        self,
        maker: Callable[..., Trial],
        *,
        fresh: bool = False,
        repeat: bool = False,
        patience: float = 120,
        setting: Setting = ANYWHERE,
    ) -> None:
        self._maker, self._fresh, self._repeat = maker, fresh, repeat
        self._patience, self._setting = patience, setting
        self._child: Child | None = None

    def run(self, arguments: Sequence[object], seconds: float) -> Outcome:
        request = pickle.dumps((packed(self._maker), packed(arguments), self._repeat))
        command = [sys.executable, "-P", "-c", _START, *map(str, sys.path)]
        child = self._child = self._child or Child(command, self._setting)
        try:
            child.send(request)
            self._await_loading(child, max(self._patience, seconds))
            start_up = time.perf_counter() - child.started if self._fresh else None
            timing = _reply(child, seconds + _GRACE_SECONDS)
        except BaseException:
            self.close()
            raise
        if self._fresh:
            self.close()
        printed = as_text(child.stderr)
        child.stderr.clear()
        return Outcome(**timing, start_up=start_up, printed=printed)

    def close(self) -> None:
        if self._child:
            self._child.stop()
        self._child = None

    def _await_loading(self, child: Child, seconds: float) -> None:
        try:
            _reply(child, seconds)
        except StoppedError as stop:
            if stop.status == "over budget":
                raise StoppedError("crashed", "It was stopped while it was loading.") from None
            raise


def _reply(child: Child, seconds: float) -> dict[str, Any]:
    reply: dict[str, Any] = json.loads(child.reply(seconds))
    if "error" in reply:
        raise StoppedError("crashed", reply["error"])
    return reply
