"""Run the reference uncover, which recurses once for each cell of a region."""

import os
import sys
import threading
from contextlib import suppress

from recurlab._arguments import Square
from recurlab.errors import LimitError
from recurlab.mines import reference

MAX_CELLS = 500_000


class _RaisedLimit:
    """Python's recursion limit belongs to the whole process, so threads take turns to raise it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._usual: int | None = None

    def __enter__(self) -> None:
        self._lock.acquire()
        self._usual = sys.getrecursionlimit()
        sys.setrecursionlimit(min(self._usual + MAX_CELLS, 2**31 - 1))

    def __exit__(self, *error: object) -> None:
        self._put_back()
        self._lock.release()

    def after_fork(self) -> None:
        """The thread whose turn it was does not exist in the child."""
        self._put_back()
        self._lock = threading.Lock()

    def _put_back(self) -> None:
        if self._usual:
            sys.setrecursionlimit(self._usual)
        self._usual = None


_raised_limit = _RaisedLimit()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_raised_limit.after_fork)


class _TooManyError(Exception):
    pass


class _Bounded(dict[Square, None]):
    def __setitem__(self, square: Square, value: None) -> None:
        if len(self) >= MAX_CELLS:
            raise _TooManyError
        super().__setitem__(square, value)


def cells_in_order(field: reference.Field, square: Square) -> list[Square]:
    """The cells that a click would reveal. The field is left as it is."""
    revealed = _Bounded()
    # The error is let go of at once, since its traceback is as deep as the recursion.
    with _raised_limit, suppress(_TooManyError):
        reference.uncover(field, square, revealed)
        return list(revealed)
    raise LimitError(
        f"the region at {square} has over {MAX_CELLS:,} cells, the limit for the reference: "
        'use uncover with backend="numba"'
    )
