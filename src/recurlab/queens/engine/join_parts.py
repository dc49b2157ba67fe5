"""A unit of the join, restated as ordinary boards with blocked squares, for the backtracker.

A part says on which side of the board each row's queen stands. The rule that weighs the parts
is the one in ext/queens/join/units.h, written again from its definition so as to check it.
"""

from itertools import combinations, product
from random import Random
from typing import NamedTuple

from recurlab.queens import _bitboard, _join
from recurlab.queens.engine.base import Stop


class Part(NamedTuple):
    top_word: int
    bottom_word: int


class Unit:
    def __init__(self, n: int, number: int) -> None:
        self.n = n
        self.top, self.bottom = _join.unit_columns(n, number)
        self._half = n // 2
        self._left = (1 << self._half) - 1
        self._middle_in_top = self.top.bit_count() > self._half
        halves = [self.bottom] if self._middle_in_top else [self.top, self.bottom]
        self._images = {*halves, *map(self._mirrored, halves)}
        self.is_counted = halves[0] == min(self._images)
        self._column_words = self.bottom & self._left, self._mirrored(self.bottom) & self._left

    def count(self, stop: Stop) -> int:
        parts = map(Part._make, product(*self._counted_words()))
        return sum(self._weight(part) * self.backtrack(part, stop) for part in parts)

    def random_part(self, chance: Random) -> Part | None:
        """None if other units stand for all of this one."""
        tops, bottoms = self._counted_words()
        return Part(chance.choice(tops), chance.choice(bottoms)) if tops and bottoms else None

    def backtrack(self, part: Part, stop: Stop) -> int:
        """The solutions in a part, each counted once."""
        top = self._rows(self.top, part.top_word)
        bottom = self._rows(self.bottom, part.bottom_word)
        centre = [1 << self._half] * (self.n - len(top) - len(bottom))
        return _bitboard.count_allowed([*top, *centre, *reversed(bottom)], stop)

    def _rows(self, columns: int, word: int) -> list[int]:
        """A half's masks, from the edge of the board to the cut."""
        sides = columns & self._left, columns & ~self._left
        return [sides[word >> row & 1] for row in range(columns.bit_count())]

    def _words(self, columns: int) -> list[int]:
        on_right = combinations(range(columns.bit_count()), (columns & ~self._left).bit_count())
        return [sum(1 << row for row in rows) for rows in on_right]

    def _mirrored(self, columns: int) -> int:
        return sum(1 << (self.n - 1 - column) for column in range(self.n) if columns >> column & 1)

    def _rank(self, *words: int) -> int:
        return max(max(word, word ^ self._left) for word in words)

    def _margin(self, word: int) -> int:
        """How far a half's word is below that of the columns which it is compared with."""
        left, right = self._column_words
        if not self._middle_in_top:
            return self._rank(left, right) - self._rank(word)
        middle_on_right = word >> self._half
        word = word & self._left
        return left - word if middle_on_right else right - (word ^ self._left)

    def _counted_words(self) -> tuple[list[int], list[int]]:
        if not self.is_counted:
            return [], []
        tops = self._words(self.top)
        bottoms = self._words(self.bottom)
        return (
            [top for top in tops if self._margin(top) >= 0],
            [bottom for bottom in bottoms if self._middle_in_top or self._margin(bottom) >= 0],
        )

    def _weight(self, part: Part) -> int:
        if self._middle_in_top:
            return len(self._images) * (4 if self._margin(part.top_word) else 2)
        return len(self._images) * (2 if all(map(self._margin, part)) else 1)
