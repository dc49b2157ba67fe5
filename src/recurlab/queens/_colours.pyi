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

    def describe_part(
        self, number: int, part: Sequence[range]
    ) -> list[tuple[list[int], bytearray, bytearray]]:
        """For each family: its lines, the white queens' sets of them in 16 bits each, and each
        set's share for each member of the band. It is empty if the part has no state."""

    def work(self, number: int) -> float:
        """A number that grows about as the unit's time does."""
