"""The solutions themselves, one at a time or in arrays, and the calls that find them."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from recurlab.checks.arguments import Flag, Squares, Whole, flag, size_within, whole_number
from recurlab.errors import RecurlabError
from recurlab.queens import _bitboard, _complete, reference
from recurlab.queens.formula import Solution, images
from recurlab.queens.one_solution import solve
from recurlab.queens.puzzle import (
    MAX_N,
    QUICK_ROWS,
    Allowed,
    Puzzle,
    branches,
    checked_puzzle,
    open_rows,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_BATCH = 2**24
_CHUNK = 1024


def solutions(
    n: Whole, *, placed: Squares = (), blocked: Squares = (), unique: Flag = False
) -> Iterator[Solution]:
    """Each solution, as the column of each row's queen, in lexicographic order.

    They are found as they are asked for. With `unique`, only the least of each class under
    rotation and reflection is given. n is from 0 to 64.

    >>> list(solutions(4))
    [(1, 3, 0, 2), (2, 0, 3, 1)]
    """
    allowed = _checked(n, placed, blocked, unique)
    if not allowed:
        return iter([()])
    return _tuples(allowed, _solvable_parts(allowed), unique)


def in_any_order(puzzle: Puzzle, *, unique: bool) -> Iterator[Solution]:
    """The same solutions, starting near one that is easy to find, so that the first comes soon."""
    allowed = _checked(*puzzle, unique)

    def parts() -> Iterator[Allowed]:
        known = _complete.first(allowed) if not puzzle.is_plain else solve(puzzle.n, seed=0)
        if known:
            yield from _solvable_parts(allowed, min(images(known)) if unique else known, near=True)

    return _tuples(allowed, parts(), unique)


def _tuples(allowed: Allowed, parts: Iterable[Allowed], unique: Flag) -> Iterator[Solution]:
    unpack = struct.Struct(f"{len(allowed)}b").iter_unpack
    return chain.from_iterable(map(unpack, _chunks(parts, unique)))


def solution_arrays(
    n: Whole,
    *,
    placed: Squares = (),
    blocked: Squares = (),
    unique: Flag = False,
    batch: Whole = 65536,
) -> Iterator[NDArray[np.int8]]:
    """The same solutions as rows of arrays. Every array but the last has `batch` rows.

    >>> next(solution_arrays(4)).tolist()
    [[1, 3, 0, 2], [2, 0, 3, 1]]
    """
    allowed = _checked(n, placed, blocked, unique)
    return _arrays(allowed, unique, whole_number("batch", batch, 1, MAX_BATCH))


def trace(n: Whole) -> Iterator[reference.Call]:
    """Each call of the reference recursion: the queens `placed`, and the next `candidates`.

    >>> [call.placed for call in trace(2)]
    [(), (0,), (1,)]
    """
    return reference.search(size_within("n", n, 0, MAX_N))


def _checked(n: object, placed: object, blocked: object, unique: Flag) -> Allowed:
    puzzle = checked_puzzle(n, placed, blocked, plain_limit=MAX_N)
    if flag("unique", unique) and not puzzle.is_plain:
        raise RecurlabError("unique cannot go with placed or blocked squares: they break symmetry")
    allowed = puzzle.allowed()
    if unique and allowed:  # the least image has its first queen in the left half
        return ((1 << (puzzle.n + 1) // 2) - 1, *allowed[1:])
    return allowed


def _solvable_parts(
    allowed: Allowed, known: Solution | None = None, *, near: bool = False
) -> Iterator[Allowed]:
    """Cut a board into parts small enough to backtrack, and drop those with no hope.

    They come in order, or else with those `near` a known solution first.
    """
    if not (known := known or _complete.first(allowed)):
        return
    rows = open_rows(allowed)
    if len(rows) <= QUICK_ROWS:
        yield allowed
        return
    queen = 1 << known[rows[0]]
    for after in sorted(branches(allowed, rows[0]), key=lambda b: near and b[rows[0]] != queen):
        yield from _solvable_parts(after, known if after[rows[0]] == queen else None, near=near)


def _chunks(parts: Iterable[Allowed], unique: Flag) -> Iterator[bytearray]:
    for part in parts:
        lister = _bitboard.Lister(part, bool(unique))
        while not lister.done:
            yield lister.take(_CHUNK)


def _arrays(allowed: Allowed, unique: Flag, batch: int) -> Iterator[NDArray[np.int8]]:
    import numpy as np  # slow to import, and the rest of the package does without

    n = len(allowed)
    if n == 0:
        yield np.empty((1, 0), np.int8)
        return
    held = bytearray()
    for chunk in _chunks(_solvable_parts(allowed), unique):
        held += chunk
        while len(held) >= batch * n:
            yield np.frombuffer(held[: batch * n], np.int8).reshape(-1, n)
            del held[: batch * n]
    if held:
        yield np.frombuffer(held, np.int8).reshape(-1, n)
