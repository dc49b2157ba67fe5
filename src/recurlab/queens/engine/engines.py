"""The one list of the ways to count. Everything that counts, samples or times reads it."""

from typing import Any

from recurlab.checks.arguments import one_of, size_within
from recurlab.queens.engine.backtracking import Bitboard, Reference
from recurlab.queens.engine.base import Engine
from recurlab.queens.engine.colours import Colours
from recurlab.queens.engine.gpu.engine import GpuColours
from recurlab.queens.engine.join import Join
from recurlab.queens.puzzle import Puzzle

ENGINES: dict[str, Engine[Any]] = {
    engine.name: engine for engine in (Reference(), Bitboard(), Join(), Colours(), GpuColours())
}
OF_SCHEME = {engine.scheme: engine for engine in reversed(ENGINES.values()) if engine.scheme}
"""The first engine that has each scheme's units."""
MAX_N = max(engine.max_n for engine in ENGINES.values())


def named(backend: object) -> Engine[Any] | None:
    """None for "auto"."""
    return ENGINES.get(one_of("backend", backend, ["auto", *ENGINES]))


def limit(engine: Engine[Any], puzzle: Puzzle) -> int:
    return engine.max_n if puzzle.is_plain else engine.max_puzzle_n


def checked_for(engine: Engine[Any], puzzle: Puzzle) -> Engine[Any]:
    size_within(f"for the {engine.name} backend, n", puzzle.n, 0, limit(engine, puzzle))
    return engine
