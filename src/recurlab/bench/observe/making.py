"""Make the inputs of a size that the user did not ask for, in a process that can be stopped."""

import time
from functools import partial
from typing import Any

from recurlab.bench.plan.inputs import Inputs, Maker
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.worker import timed

_LONGEST_SECONDS = 0.5  # for one input
_AT_ONCE = 50
_AT_ONCE_SECONDS = 0.01


class MakerApart:
    def __init__(self, maker: Maker) -> None:
        self._worker = Worker(partial(_some, maker))

    def inputs(self, size: Any) -> Inputs:
        """Using them may raise StoppedError."""
        made: list[bytes] = []

        def make(number: int) -> bytes:
            if number >= len(made):
                made.extend(self._from(size, number))
            return made[number]

        return Inputs(size, str(size), make)

    def close(self) -> None:
        self._worker.close()

    def _from(self, size: Any, number: int) -> list[bytes]:
        try:
            made: list[bytes] = self._worker.run([size, number], _LONGEST_SECONDS).value
        except StoppedError as stop:
            why = "cannot be made" if stop.status == "crashed" else "take too long to make"
            raise StoppedError("declined", f"Its inputs {why}.") from None
        return made


def _some(maker: Maker, size: Any, first: int) -> list[bytes]:
    """In the worker: one input, or more if they are quick to make."""
    deadline = time.perf_counter() + _AT_ONCE_SECONDS
    made: list[bytes] = []
    while not made or (len(made) < _AT_ONCE and time.perf_counter() < deadline):
        made.append(timed(partial(maker.sent, size, str(size), first + len(made))).value)
    return made
