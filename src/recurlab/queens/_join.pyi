from array import array

from recurlab.queens.puzzle import Remainder

MAX_N: int
UNIT_SCHEME: int
COMPILER: str

def instruction_sets() -> list[str]:
    """Those that this CPU runs, slowest first."""

def unit_total(n: int, puzzle: Remainder | None = None) -> int: ...
def unit_columns(n: int, number: int) -> tuple[int, int]:
    """The columns of a unit's top and bottom, as masks."""

class Counter:
    """One thread's tables. Once stop[0] is set, counting raises InterruptedError."""

    def __init__(
        self, n: int, isa: str, room: int, stop: array[int], puzzle: Remainder | None = None
    ) -> None: ...
    def count(self, first: int, end: int) -> int:
        """The sum of the units from `first` to just before `end`."""

    def count_ranges(self, size: int, first: int, end: int) -> list[int]:
        """The same, as a sum for each `size` units."""

    def count_part(self, number: int, top_word: int, bottom_word: int) -> int:
        """A unit's solutions with these two words, each counted once."""

    def measure(self, number: int, stride: int) -> tuple[int, int]:
        """About how many tops and bottoms a unit has, from one in `stride` of them."""
