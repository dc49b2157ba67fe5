"""Run the reference uncover, which recurses once for each cell of a region."""

import sys
import threading

from recurlab._arguments import Square
from recurlab.errors import LimitError
from recurlab.mines import reference

MOST_CELLS = 500_000
_recursion_limit_lock = threading.Lock()


class _TooManyError(Exception):
    pass


class _Bounded(dict[Square, None]):
    def __setitem__(self, square: Square, value: None) -> None:
        if len(self) >= MOST_CELLS:
            raise _TooManyError
        super().__setitem__(square, value)


def cells_in_order(field: reference.Field, square: Square) -> list[Square]:
    """The cells that a click would reveal. The field is left as it is."""
    revealed = _Bounded()
    with _recursion_limit_lock:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(min(limit + MOST_CELLS, 2**31 - 1))
        try:
            reference.uncover(field, square, revealed)
            return list(revealed)
        except _TooManyError:
            pass  # its traceback is as deep as the recursion, so let go of it
        finally:
            sys.setrecursionlimit(limit)
    raise LimitError(
        f"the region at {square} has over {MOST_CELLS:,} cells, the limit for the reference: "
        'use uncover with backend="numba"'
    )
