from array import array
from collections.abc import Callable, Sequence

def first(
    allowed: Sequence[int],
    seed: int | None = None,
    poll: Callable[[], object] | None = None,
    rows: Sequence[int] | None = None,
    columns: Sequence[int] | None = None,
) -> tuple[int, ...] | None:
    """`poll` is called every few milliseconds. `rows` and `columns` say, in rising order, where
    these lie on a larger board."""

def count_allowed(allowed: Sequence[int], stop: array[int]) -> int: ...
