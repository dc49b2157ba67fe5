"""A generator or a coroutine does its work after it is called. This makes it do that work."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import cache
from typing import Any


def is_unfinished(result: object) -> bool:
    # The first test spares a quick call the microseconds that the second takes.
    is_plain = type(result) in (int, float, list, tuple, str, type(None))
    return not is_plain and isinstance(result, Iterator | Awaitable | AsyncIterator)


def finished(result: Any, keep: Callable[[Any], Any] | None = None) -> Any:
    """`keep` copies each item as it is yielded, for a generator that goes on to change it."""
    if isinstance(result, Iterator):
        return list(map(keep, result) if keep else result)
    return _loop().run_until_complete(_awaited(result)) if is_unfinished(result) else result


async def _awaited(result: Any) -> Any:
    return [item async for item in result] if isinstance(result, AsyncIterator) else await result


@cache
def _loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


def call_and_finish(function: Callable[..., Any], *arguments: Any) -> Any:
    return finished(function(*arguments))
