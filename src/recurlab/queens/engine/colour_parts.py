"""A unit of the colour split, restated as states for the backtracker.

A state has the even rows, odd rows, even columns and odd columns of the white queens. The rules
that number and weigh them are those of ext/queens/colours/units.h, written again to check them.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, count, product
from random import Random
from typing import NamedTuple, TypeAlias

from recurlab.queens import _bitboard
from recurlab.queens.engine.base import Stop
from recurlab.queens.puzzle import Puzzle, Remainder, remainder

Lines: TypeAlias = tuple[int, ...]
_SHAPES = {19: (16, 64), 22: (16, 32), 24: (8, 16), 26: (8, 4), 29: (4, 2), 30: (4, 1)}
"""Up to so many rows: the members of a band, and the longest stretch."""


class Balance(NamedTuple):
    rankings: list[list[Lines]]
    """Each family's sets, in order."""
    outranked: Lines
    """The families whose sets may not come after that of the even rows."""
    twins: bool

    def allowed(self, even_rows: int, family: int) -> int:
        if family in self.outranked:
            return even_rows + 1 + self.twins
        return len(self.rankings[family])


class Unit:
    def __init__(self, puzzle: Puzzle, number: int) -> None:
        self._n = puzzle.n
        self._left = _left_of(puzzle)
        bands = _bands(puzzle)
        total = sum(stretches for *_, stretches in bands)
        step = next(step for step in count(total * 618034 // 10**6) if math.gcd(step, total) == 1)
        place = number * step % total
        band = 0
        while place >= bands[band][2]:
            place = place - bands[band][2]
            band = band + 1
        self._balance, self._members, stretches = bands[band]
        odd_rows, *columns = (self._balance.allowed(self._members[-1], f) for f in (1, 2, 3))
        stretch = range(place * odd_rows // stretches, (place + 1) * odd_rows // stretches)
        self.whole = [range(len(self._members)), stretch, *map(range, columns)]

    def random_part(self, chance: Random) -> list[range]:
        """Four states, or fewer at an edge."""
        firsts = map(chance.choice, self.whole)
        return [
            range(first, first + size) for first, size in zip(firsts, (1, 1, 2, 2), strict=True)
        ]

    def states(self, part: Sequence[range]) -> Iterator[tuple[Lines, Lines, int]]:
        """The white queens' rows and columns, and how many states that one stands for."""
        balance = self._balance
        for member, *others in product(*part):
            ranks = self._members[member], *others
            if all(ranks[family] < balance.allowed(ranks[0], family) for family in (1, 2, 3)):
                sets = [
                    ranking[rank] for ranking, rank in zip(balance.rankings, ranks, strict=True)
                ]
                yield sets[0] + sets[1], sets[2] + sets[3], self._weight(ranks, sets)

    def backtrack(self, part: Sequence[range], stop: Stop) -> int:
        total = 0
        _, open_squares, _ = self._left
        evens = sum(1 << column for column in range(0, self._n, 2))
        for rows, columns, weight in self.states(part):
            white = {}
            black = {}
            used = sum(1 << column for column in columns)
            for row, squares in enumerate(open_squares):
                white_squares = ~evens if row % 2 else evens
                if row in rows:
                    white[row] = squares & used & white_squares
                elif squares:
                    black[row] = squares & ~used & ~white_squares
            total += weight * _bitboard.count_rows(white, stop) * _bitboard.count_rows(black, stop)
        return total

    def _weight(self, ranks: Sequence[int], sets: Sequence[Lines]) -> int:
        _, odd_rows_tie, *columns_tie = (rank >= ranks[0] for rank in ranks)
        if len(self._balance.outranked) == 3:
            return 8 >> odd_rows_tie >> any(columns_tie)
        if not self._balance.outranked:
            return 1
        lopsided = sum({*lines} != {self._n - 1 - line for line in lines} for lines in sets[::2])
        return 2 >> columns_tie[0] << lopsided


def _left_of(puzzle: Puzzle) -> Remainder:
    left = None if puzzle.is_plain else remainder(puzzle)
    return left or Remainder((1 << puzzle.n) - 1, puzzle.allowed(), 0)


@lru_cache(maxsize=1)
def _bands(puzzle: Puzzle) -> list[tuple[Balance, range, int]]:
    """Each band's balance, the ranks of its members, and the number of its stretches."""
    rows = sum(map(bool, _left_of(puzzle).open_squares))
    bands = []
    band, stretch = next(shape for most, shape in _SHAPES.items() if rows <= most)
    for balance in _balances(puzzle):
        ranks = range(0, len(balance.rankings[0]), 1 + balance.twins)
        for first in range(0, len(ranks), band):
            members = ranks[first : first + band]
            bands.append((balance, members, math.ceil(balance.allowed(members[-1], 1) / stretch)))
    return bands


def _balances(puzzle: Puzzle) -> Iterator[Balance]:
    n = puzzle.n
    left = _left_of(puzzle)
    families = _families(n, left)
    outranked = _outranked(puzzle)
    colours_may_swap = 1 in outranked
    for corner in range(n + 1):
        opposite = len(families[1]) - len(families[2]) + corner
        white = corner + opposite + left.white
        if opposite < 0 or not is_possible(n, white) or (colours_may_swap and 2 * white > n):
            continue
        twins = colours_may_swap and 2 * white == n
        sizes = corner, opposite, corner, opposite
        rankings = [list(combinations(*each)) for each in zip(families, sizes, strict=True)]
        if twins:
            rankings = list(map(_each_beside_its_twin, rankings))
        elif outranked == (2,):
            for family in 0, 2:
                sets = rankings[family]
                rankings[family] = [s for s in sets if _is_before_its_image(n, s, families[family])]
        if all(rankings):
            yield Balance(rankings, outranked, twins)


def _families(n: int, left: Remainder) -> list[list[int]]:
    """The even rows, odd rows, even columns and odd columns that lack a queen, central first."""
    central_first = sorted(range(n), key=lambda line: abs(4 * line - 2 * n + 1))
    rows = [line for line in central_first if left.open_squares[line]]
    columns = [line for line in central_first if left.columns >> line & 1]
    return [[x for x in lines if x % 2 == odd] for lines in (rows, columns) for odd in (0, 1)]


def _outranked(puzzle: Puzzle) -> Lines:
    """The families that a symmetry can turn into the even rows."""
    if not puzzle.is_plain or not puzzle.n:
        return ()
    return (2,) if puzzle.n % 2 else (1, 2, 3)


def _each_beside_its_twin(sets: list[Lines]) -> list[Lines]:
    """A set's twin has the lines that it lacks. The first's twin is the last, and so on."""
    pairs = zip(sets[: len(sets) // 2], reversed(sets), strict=False)
    return [twin for pair in pairs for twin in pair]


def _is_before_its_image(n: int, chosen: Lines, lines: list[int]) -> bool:
    image = [n - 1 - line for line in chosen]
    return sum(1 << lines.index(x) for x in chosen) <= sum(1 << lines.index(x) for x in image)


def is_possible(n: int, white: int) -> bool:
    """Whether the diagonals nearest the centre are near enough. board.c has the reason."""
    least = 0
    for queens, parities in (white, (0, (n + 1) % 2)), (n - white, (1, n % 2)):
        for parity in parities:
            squares = sorted(away**2 for away in range(parity - 2 * n, 2 * n, 2))
            least += sum(squares[:queens])
    return 0 <= white <= n and 3 * least <= n * (n * n - 1)
