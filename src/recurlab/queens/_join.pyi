from array import array

MAX_N: int
UNIT_SCHEME: int
COMPILER: str

def instruction_sets() -> list[str]:
    """Those that this CPU runs, slowest first."""

def unit_total(n: int) -> int: ...
def unit_columns(n: int, number: int) -> tuple[int, int]:
    """The columns of a unit's top and bottom, as masks."""

class Counter:
    """One thread's tables. Once stop[0] is set, counting raises InterruptedError."""

    def __init__(self, n: int, isa: str, stop: array[int]) -> None: ...
    def count(self, first: int, end: int) -> int: ...
    def count_ranges(self, size: int, first: int, end: int) -> list[int]: ...
    def count_part(self, number: int, top_word: int, bottom_word: int) -> int: ...
