"""Room for recursions that are deeper than Python usually allows."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

T = TypeVar("T")
_DEEP_CALLS = 200_000
_DEEP_STACK_BYTES = 250 * 2**20
_DEEP_THREAD = "recurlab-deep"


class _Limit:
    """Python's recursion limit belongs to the whole process, so threads take turns to raise it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._usual: int | None = None

    @contextmanager
    def raised_by(self, calls: int) -> Iterator[None]:
        with self._lock:
            self._usual = sys.getrecursionlimit()
            try:
                sys.setrecursionlimit(min(self._usual + calls, 2**31 - 1))
                yield
            finally:
                self._put_back()

    def after_fork(self) -> None:
        """The thread whose turn it was does not exist in the child."""
        self._put_back()
        self._lock = threading.Lock()

    def _put_back(self) -> None:
        if self._usual:
            sys.setrecursionlimit(self._usual)
        self._usual = None


recursion_limit = _Limit()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=recursion_limit.after_fork)


def deeply(walk: Callable[[], T]) -> T:
    """Call a function that walks over data, which may be as deep as a long linked list."""
    if threading.current_thread().name.startswith(_DEEP_THREAD):
        return walk()
    if sys.getrecursionlimit() <= 10_000:  # above that, the stack may end before the limit does
        with suppress(RecursionError):
            return walk()
    from concurrent.futures import ThreadPoolExecutor

    with recursion_limit.raised_by(_DEEP_CALLS - sys.getrecursionlimit()):
        usual = threading.stack_size(_DEEP_STACK_BYTES)
        try:
            with ThreadPoolExecutor(1, _DEEP_THREAD) as thread:
                return thread.submit(walk).result()
        finally:
            threading.stack_size(usual)
