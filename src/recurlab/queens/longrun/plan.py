"""How a long count is cut up: units into ranges, which are stored, and ranges into shards."""

from functools import lru_cache
from typing import Any, NamedTuple

from recurlab.errors import RecurlabError
from recurlab.queens.engine import engines
from recurlab.queens.engine.base import Engine
from recurlab.queens.puzzle import Puzzle

_MAX_RANGES = 2**20
MAX_SHARDS = _MAX_RANGES


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


class Plan(NamedTuple):
    puzzle: Puzzle
    scheme: int
    shard: Shard = Shard()

    def __str__(self) -> str:
        return str(self.puzzle) if self.shard.of == 1 else f"shard {self.shard} of {self.puzzle}"

    @property
    def engine(self) -> Engine[Any]:
        """The one that counts it, unless another with the same units is asked for."""
        return engines.OF_SCHEME[self.scheme]

    @property
    def range_size(self) -> int:
        return -(-_unit_total(self.puzzle, self.scheme) // _MAX_RANGES) or 1

    def ranges(self) -> range:
        """The numbers of this shard's ranges. Any run of units is a fair sample of them all."""
        total = -(-_unit_total(self.puzzle, self.scheme) // self.range_size)
        number, of = self.shard
        return range((number - 1) * total // of, number * total // of)

    def units(self, ranges: range) -> range:
        size = self.range_size
        total = _unit_total(self.puzzle, self.scheme)
        return range(ranges.start * size, min(ranges.stop * size, total))

    def engine_to_go_on(self, named: Engine[Any] | None, holder: object) -> Engine[Any]:
        if named and named.scheme != self.scheme:
            raise RecurlabError(
                f"{holder} was begun by the {self.engine.name} backend, and the {named.name} "
                f"backend cuts the work into other units: give --backend {self.engine.name}"
            )
        return named or self.engine


@lru_cache(maxsize=8)
def _unit_total(puzzle: Puzzle, scheme: int) -> int:
    return engines.OF_SCHEME[scheme].unit_total(puzzle)


def long_engine(backend: object) -> Engine[Any] | None:
    """None for "auto"."""
    engine = engines.named(backend)
    if engine and not engine.scheme:
        raise RecurlabError(
            f"the {engine.name} backend counts in one piece, so it cannot be checkpointed, shared "
            "out, forecast or audited"
        )
    return engine
