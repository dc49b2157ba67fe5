from array import array
from collections.abc import Sequence

def count_allowed(allowed: Sequence[int], stop: array[int]) -> int:
    """Count the solutions that keep to a mask of squares in each row."""

def count_rows(allowed: dict[int, int], stop: array[int]) -> int:
    """Count the ways to put a queen in each of some rows, given in order with their masks."""

def unit_total(n: int) -> int: ...

class Counter:
    def __init__(self, n: int, stop: array[int]) -> None: ...
    def count(self, first: int, end: int) -> int: ...

class Lister:
    def __init__(self, allowed: Sequence[int], unique: bool) -> None: ...
    @property
    def done(self) -> bool: ...
    def take(self, most: int) -> bytearray:
        """Search for a few milliseconds, and return up to `most` solutions, a byte a queen."""
