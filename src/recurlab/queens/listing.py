"""The solutions themselves, one at a time or in arrays, and the calls that find them."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from recurlab._arguments import Square, flag, size_within, whole_number
from recurlab.errors import RecurlabError
from recurlab.queens import _bitboard, _complete, reference
from recurlab.queens.puzzle import MAX_N, QUICK_ROWS, Allowed, branches, checked_puzzle, open_rows

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_BATCH = 2**24
_CHUNK = 1024


def solutions(
    n: int, *, placed: Iterable[Square] = (), blocked: Iterable[Square] = (), unique: bool = False
) -> Iterator[tuple[int, ...]]:
    """Each solution, as the column of each row's queen, in lexicographic order.

    They are found as they are asked for. With `unique`, only the least of each class under
    rotation and reflection is given. n is from 0 to 64.
    """
    allowed = _checked(n, placed, blocked, unique)
    if not allowed:
        return iter([()])
    unpack = struct.Struct(f"{len(allowed)}b").iter_unpack
    return chain.from_iterable(map(unpack, _chunks(allowed, unique)))


def solution_arrays(
    n: int,
    *,
    placed: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    unique: bool = False,
    batch: int = 65536,
) -> Iterator[NDArray[np.int8]]:
    """The same solutions as rows of arrays. Every array but the last has `batch` rows."""
    allowed = _checked(n, placed, blocked, unique)
    return _arrays(allowed, unique, whole_number("batch", batch, 1, MAX_BATCH))


def trace(n: int) -> Iterator[reference.Call]:
    """Each call of the reference recursion: the queens `placed`, and the next `candidates`."""
    return reference.search(size_within("n", n, 0, MAX_N))


def _checked(n: object, placed: object, blocked: object, unique: bool) -> Allowed:
    puzzle = checked_puzzle(n, placed, blocked, plain_limit=MAX_N)
    if flag("unique", unique) and not puzzle.is_plain:
        raise RecurlabError("unique cannot go with placed or blocked squares: they break symmetry")
    allowed = puzzle.allowed()
    if unique and allowed:  # the least image has its first queen in the left half
        return ((1 << (puzzle.n + 1) // 2) - 1, *allowed[1:])
    return allowed


def _solvable_parts(allowed: Allowed) -> Iterator[Allowed]:
    """Cut a board, in order, into parts small enough to backtrack, and drop those with no hope."""
    if _complete.first(allowed) is None:
        return
    rows = open_rows(allowed)
    if len(rows) <= QUICK_ROWS:
        yield allowed
    else:
        for after in branches(allowed, rows[0]):
            yield from _solvable_parts(after)


def _chunks(allowed: Allowed, unique: bool) -> Iterator[bytearray]:
    for part in _solvable_parts(allowed):
        lister = _bitboard.Lister(part, bool(unique))
        while not lister.done:
            yield lister.take(_CHUNK)


def _arrays(allowed: Allowed, unique: bool, batch: int) -> Iterator[NDArray[np.int8]]:
    import numpy as np  # slow to import, and the rest of the package does without

    n = len(allowed)
    if n == 0:
        yield np.empty((1, 0), np.int8)
        return
    held = bytearray()
    for chunk in _chunks(allowed, unique):
        held += chunk
        while len(held) >= batch * n:
            yield np.frombuffer(held[: batch * n], np.int8).reshape(-1, n)
            del held[: batch * n]
    if held:
        yield np.frombuffer(held, np.int8).reshape(-1, n)
