from array import array
from collections.abc import Sequence
from typing import TypeAlias

MAX_N: int
UNIT_SCHEME: int
COMPILER: str

Puzzle: TypeAlias = tuple[int, Sequence[int]]
"""The columns that lack a queen, and each row's open squares: none if its queen is placed."""

def instruction_sets() -> list[str]:
    """Those that this CPU runs, slowest first."""

def unit_total(n: int, puzzle: Puzzle | None = None) -> int: ...
def unit_columns(n: int, number: int) -> tuple[int, int]:
    """The columns of a unit's top and bottom, as masks."""

class Counter:
    """One thread's tables. Once stop[0] is set, counting raises InterruptedError."""

    def __init__(
        self, n: int, isa: str, room: int, stop: array[int], puzzle: Puzzle | None = None
    ) -> None: ...
    def count(self, first: int, end: int) -> int: ...
    def count_ranges(self, size: int, first: int, end: int) -> list[int]: ...
    def count_part(self, number: int, top_word: int, bottom_word: int) -> int: ...
    def measure(self, number: int, stride: int) -> tuple[int, int]:
        """About how many tops and bottoms a unit has, from one in `stride` of them."""
