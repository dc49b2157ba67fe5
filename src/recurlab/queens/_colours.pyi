from array import array
from collections.abc import Sequence

from recurlab.queens.puzzle import Remainder

MAX_N: int
UNIT_SCHEME: int

class Counter:
    """One thread's memory. Once stop[0] is set, counting raises InterruptedError."""

    units: int

    def __init__(
        self, n: int, isa: int, room: int, stop: array[int], puzzle: Remainder | None = None
    ) -> None: ...
    def count(self, first: int, end: int) -> int:
        """The sum of the units from `first` to just before `end`."""

    def count_part(self, number: int, part: Sequence[range]) -> int:
        """Some members of a unit's band, with some ranks of each of the other three families."""

    def work(self, number: int) -> float:
        """A number that grows about as the unit's time does."""
