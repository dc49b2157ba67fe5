"""One call, ready to be timed."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Trial(NamedTuple):
    run: Callable[[], Any]
    answer: Callable[[Any], object] = lambda result: result
    """Turns the result into what solvers must agree on. It is not timed."""
