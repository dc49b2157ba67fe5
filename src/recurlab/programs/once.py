"""A property that is worked out once for each object."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class once(Generic[Value]):
    """Like functools.cached_property. In Python 3.11 that has one lock for all objects, so a
    thread that is judging a slow hand-in would hold up every other thread."""

    def __init__(self, method: Callable[[Any], Value]) -> None:
        self._method = method

    def __get__(self, owner: object, kind: type | None = None) -> Value:
        value = vars(owner)[self._method.__name__] = self._method(owner)
        return value
