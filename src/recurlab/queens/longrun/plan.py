"""How a long count is cut up: units into ranges, which are stored, and ranges into shards."""

from typing import NamedTuple

from recurlab.queens.engine import jobs

_MAX_RANGES = 2**20
MAX_SHARDS = _MAX_RANGES


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


class Plan(NamedTuple):
    n: int
    shard: Shard = Shard()
    scheme: int = jobs.UNIT_SCHEME

    def __str__(self) -> str:
        return f"N = {self.n}" if self.shard.of == 1 else f"shard {self.shard} of N = {self.n}"

    @property
    def range_size(self) -> int:
        return -(-jobs.unit_total(self.n) // _MAX_RANGES)

    def ranges(self) -> range:
        """The numbers of this shard's ranges. Any run of units is a fair sample of them all."""
        total = -(-jobs.unit_total(self.n) // self.range_size)
        number, of = self.shard
        return range((number - 1) * total // of, number * total // of)

    def units(self, number: int) -> range:
        size = self.range_size
        return range(number * size, min((number + 1) * size, jobs.unit_total(self.n)))
