"""Run a solver once, in a process of its own, and stop it if it overruns."""

import json
import os
import re
import sys
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from recurlab.bench.child import Child, StoppedError
from recurlab.bench.reading import read_count
from recurlab.bench.record import Answer
from recurlab.errors import RecurlabError

_GRACE_SECONDS = 0.1
_IDLE = "It was stopped, having used almost no CPU. Is it waiting for input? N comes in argv."


class Run(NamedTuple):
    answer: Answer
    wall: float
    cpu: float
    peak_bytes: int | None
    start_up: float | None = None
    """For a function, the seconds before `wall` began. For a program, its time for a tiny N."""
    output: str = ""
    """The end of what a program printed, if that was more than the count."""


class Runner(Protocol):
    def run(self, arguments: Sequence[object], budget: float) -> Run:
        """Raises StoppedError when there is no answer in time."""

    def close(self) -> None: ...


class Program:
    """Its time is that of the whole process."""

    def __init__(self, words: Sequence[str], count_pattern: re.Pattern[str] | None = None) -> None:
        self._words, self._count_pattern = words, count_pattern

    def run(self, arguments: Sequence[object], budget: float) -> Run:
        n = int(str(arguments[0]))
        try:
            child = Child([word.replace("{n}", str(n)) for word in self._words])
        except OSError as error:
            raise StoppedError("crashed", f"It could not be started: {error.strerror}.") from None
        try:
            child.wait(budget)
        except TimeoutError:
            child.stop()
            if child.cpu_seconds < budget / 20 and n <= 8:
                raise StoppedError("idle", _IDLE) from None
            raise StoppedError("over budget", "It was stopped.") from None
        finally:
            child.stop()
        if child.status:
            raise StoppedError("crashed", child.death())
        output = child.stdout.decode(errors="replace")
        ending = output[-200:].strip()
        try:
            count = read_count(output, n, self._count_pattern)
        except RecurlabError as error:
            printed = (
                f"It printed: {ending}" if ending else "It printed nothing on standard output."
            )
            raise StoppedError("unreadable", f"{error} {printed}") from None
        wall, ending = child.ended - child.started, "" if ending == str(count) else ending
        return Run(
            count, wall, child.cpu_seconds, child.peak_bytes, wall if n <= 4 else None, ending
        )

    def close(self) -> None:
        pass


class Function:
    """A function that makes a Trial, from `fixed` arguments and then those of the size.

    With `fresh`, each run has a new process, so that nothing is remembered from the last.
    """

    def __init__(
        self, maker: str, *fixed: object, fresh: bool = False, patience: float = 120
    ) -> None:
        self._request = maker.rsplit(".", 1)
        self._fixed, self._fresh, self._patience = fixed, fresh, patience
        self._child: Child | None = None

    def run(self, arguments: Sequence[object], budget: float) -> Run:
        child = self._child = self._child or self._start()
        request = [*self._request, [*self._fixed, *arguments], not self._fresh]
        try:
            child.stdin.write(json.dumps(request).encode() + b"\n")
            self._reply(child, max(self._patience, budget), "It was stopped while it was loading.")
            start_up = time.perf_counter() - child.started if self._fresh else None
            timing = self._reply(child, budget + _GRACE_SECONDS, "It was stopped.")
        except BaseException:
            self.close()
            raise
        if self._fresh:
            self.close()
        return Run(**timing, start_up=start_up)

    def close(self) -> None:
        if self._child:
            self._child.stop()
            os.close(self._replies)
        self._child = None

    def _start(self) -> Child:
        self._replies, reply_to = os.pipe()
        try:
            command = [sys.executable, "-P", "-m", "recurlab.bench.worker", str(reply_to)]
            return Child(command, (self._replies, reply_to))
        finally:
            os.close(reply_to)

    def _reply(self, child: Child, seconds: float, if_late: str) -> dict[str, Any]:
        try:
            child.wait(seconds, lambda: b"\n" in child.replied)
        except TimeoutError:
            raise StoppedError("over budget", if_late) from None
        line, whole, rest = child.replied.partition(b"\n")
        if not whole:
            raise StoppedError("crashed", child.death())
        child.replied[:] = rest
        reply: dict[str, Any] = json.loads(line)
        if "error" in reply:
            raise StoppedError("crashed", reply["error"])
        return reply
