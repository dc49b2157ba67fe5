"""Work that may be slow, kept off the thread that answers the user."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")
_PATIENCE = 0.05


def in_background(work: Callable[[], T]) -> Future[T]:
    """Quick work is done by the time this returns. Slow work never holds up the program's exit."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    wait([result], _PATIENCE)
    return result
