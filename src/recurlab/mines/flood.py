"""The uncover on bit planes, compiled by numba. It opens up to 64 cells at a step.

`covered` holds the cells that are neither visible nor flagged, and `blank` those with no mine in
or beside them. A SEED is a blank cell that has been revealed, but whose neighbours have not.
Seeds wait in a third plane, which is empty between calls.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from recurlab.mines.planes import Plane

Word: TypeAlias = np.uint64
Stack: TypeAlias = NDArray[np.uint32]
F = TypeVar("F", bound=Callable[..., Any])

# numba turns a uint64 into a float when it meets a plain int.
NONE = Word(0)
ONE = Word(1)
LAST = Word(63)


def _inlined(function: F) -> F:
    return cast(F, numba.njit(forceinline=True, _nrt=False)(function))


def _cached(function: F) -> F:
    """Compile it now, or load it. A cache that is damaged or unwritable only costs a compile."""
    types = "int64(uint64[:, ::1], uint64[:, ::1], uint64[:, ::1], uint32[::1], int64, int64)"
    if numba.config.DISABLE_JIT:  # it runs as Python, where NumPy warns of the carry in `fill`
        return np.errstate(over="ignore")(function)
    with suppress(Exception):  # a damaged pickle may raise anything
        cached: Any = numba.njit(cache=True, nogil=True)(function)
        with suppress(Exception):
            cached.compile(types)
        if not cached.signatures:
            cached.recompile()  # this empties the cache
            cached.compile(types)
        return cast(F, cached)
    return cast(F, numba.njit(types, nogil=True)(function))


def _count_bits(_context: object, _word: object) -> object:
    return numba.int64(numba.uint64), lambda _c, builder, _s, words: builder.ctpop(words[0])


bit_count: Callable[[Word], int]
bit_count = Word.bit_count if numba.config.DISABLE_JIT else intrinsic(_count_bits)


@_inlined
def fill(seeds: Word, passable: Word) -> Word:
    """Spread the seeds along their runs of passable cells. Upwards, a carry does it:

    passable   0 1 1 1 1 0 1        Downwards, they jump by 1, 2, 4, ... cells
    seeds      0 0 0 1 0 0 0        wherever that many in a row are passable.
    sum        1 0 0 0 1 0 1
    changed    1 1 1 1 0 0 0
    """
    seeds |= ((passable + seeds) ^ passable) & passable
    for doubling in range(6):
        jump = ONE << Word(doubling)
        seeds |= seeds >> jump & passable
        passable &= passable >> jump
    return seeds


# ---- Following: a word at a time, wherever the region leads. Words are numbered in one run. ----


@_inlined
def reveal(covered: Plane, blank: Plane, word: Word, cells: Word) -> tuple[int, Word]:
    """Return how many of the cells were covered, and the new seeds among them."""
    cells &= covered[word]
    covered[word] ^= cells
    return bit_count(cells), cells & blank[word]


@_inlined
def put_off(seeds: Plane, stack: Stack, height: int, word: Word, new: Word) -> int:
    """The stack lists each word that has seeds, once. Return its new height."""
    if new:
        if not seeds[word]:
            stack[height] = word
            height += 1
        seeds[word] |= new
    return height


@_inlined
def follow(
    covered: Plane, blank: Plane, seeds: Plane, stack: Stack, height: int, stride: Word, steps: int
) -> tuple[int, int]:
    """Take about that many steps. Return the cells revealed, and the height of the stack."""
    total = 0
    while height and steps > 0:
        height -= 1
        word = Word(stack[height])
        here = seeds[word]
        seeds[word] = NONE
        while here:  # going straight on, up or down, makes corridors quick
            steps -= 1
            passable = covered[word] & blank[word]
            if (here << ONE | here >> ONE) & passable:
                here = fill(here, passable | here)
            if here & ONE or here >> LAST:
                for beside in (word - stride, word, word + stride):
                    left, new = reveal(covered, blank, beside - ONE, here << LAST)
                    height = put_off(seeds, stack, height, beside - ONE, new)
                    right, new = reveal(covered, blank, beside + ONE, here >> LAST)
                    height = put_off(seeds, stack, height, beside + ONE, new)
                    total += left + right
            near = here << ONE | here | here >> ONE
            level, _ = reveal(covered, blank, word, near)
            above, up = reveal(covered, blank, word - stride, near)
            below, down = reveal(covered, blank, word + stride, near)
            total += above + level + below
            if down:
                height = put_off(seeds, stack, height, word - stride, up)
                word = word + stride
                here = down
            else:
                word = word - stride
                here = up
    return total, height


# ---- Sweeping: whole rows in turn. There are no branches, so the compiler uses vectors. ----


@_inlined
def sweep_row(covered: Plane, blank: Plane, seeds: Plane, row: int, filled: Plane) -> int:
    """Return how many of the row's words had seeds."""
    words = len(filled) - 2
    busy = 0
    sideways = NONE
    for i in range(words):
        filled[i + 1] = here = seeds[row, i + 1]
        busy += int(here != NONE)
    if not busy:
        return 0
    for i in range(words):
        here = filled[i + 1]
        seeds[row, i + 1] = NONE
        sideways |= (here << ONE | here >> ONE) & covered[row, i + 1] & blank[row, i + 1]
    for i in range(words if sideways else 0):
        here = filled[i + 1]
        filled[i + 1] = fill(here, covered[row, i + 1] & blank[row, i + 1] | here)
        covered[row, i + 1] &= ~filled[i + 1]
    for other in range(row - 1, row + 2):
        cover = covered[other]
        blanks = blank[other]
        new = seeds[other]
        for i in range(words):
            here = filled[i + 1]
            near = filled[i] >> LAST | here << ONE | here | here >> ONE | filled[i + 2] << LAST
            new[i + 1] |= near & cover[i + 1] & blanks[i + 1]
            cover[i + 1] &= ~near
    return busy


@_inlined
def count_cells(words: Plane) -> int:
    total = 0
    for i in range(len(words)):
        total += bit_count(words[i])
    return total


@_inlined
def sweep(covered: Plane, blank: Plane, seeds: Plane, filled: Plane) -> bool:
    """Down and up in turn, while that is quicker than following. Say whether seeds may be left."""
    rows = len(covered) - 2
    downwards = True
    busy = covered.size
    before = 0
    while busy and busy + before > covered.size // 16:
        busy, before = 0, busy
        for step in range(rows):
            busy += sweep_row(covered, blank, seeds, step + 1 if downwards else rows - step, filled)
        downwards = not downwards
    return busy > 0


@_cached
def uncover(covered: Plane, blank: Plane, seeds: Plane, stack: Stack, row: int, column: int) -> int:
    """Follow the region, and whenever it proves large, sweep."""
    all_covered = covered.ravel()
    all_blank = blank.ravel()
    all_seeds = seeds.ravel()
    stride = Word(covered.shape[1])
    word = Word(row + 1) * stride + Word(column // 64 + 1)
    total, new = reveal(all_covered, all_blank, word, ONE << Word(column % 64))
    height = put_off(all_seeds, stack, 0, word, new)
    steps = covered.size // 64 + 16
    while True:
        more, height = follow(all_covered, all_blank, all_seeds, stack, height, stride, steps)
        total += more
        if not height:
            return total
        total += count_cells(all_covered)
        unfinished = sweep(covered, blank, seeds, np.zeros_like(covered[0]))
        total -= count_cells(all_covered)
        height = 0
        for waiting in range(covered.size if unfinished else 0):
            stack[height] = waiting
            height += int(all_seeds[waiting] != NONE)
        steps *= 16
