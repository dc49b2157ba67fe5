"""Check that the lines which a program draws make an H-tree, at any place, scale and depth.

Seen line by line, an H-tree is a bar with a bar across each end, and so on. Each bar is half as
long as the one two steps before it. So we start from the longest bars, and follow their ends.

      |           |
    --+--       --+--      each + is an end of one bar, and the middle of the next
      +-----------+
    --+--       --+--
      |           |
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from recurlab.draw import comparison
from recurlab.judge.exercises.graphics import Line
from recurlab.judge.verdict import Verdict

_MAX_STEPS = 14
_ROOTS_TO_TRY = 6
_PIXEL_SLACK, _TOO_SHORT = 1.6, 4  # a bar under 4 times the slack is too short to be judged


class Bar(NamedTuple):
    is_upright: bool
    across: float
    """Its x if it is upright, or else its y."""
    middle: float
    length: float

    def crossbars(self, length: float) -> list["Bar"]:
        ends = self.middle - self.length / 2, self.middle + self.length / 2
        return [Bar(not self.is_upright, end, self.across, length) for end in ends]

    @property
    def line(self) -> Line:
        start = self.middle - self.length / 2
        end = self.middle + self.length / 2
        at = self.across
        return (at, start, at, end) if self.is_upright else (start, at, end, at)


class Drawing:
    """Lines that run on from one another are joined into one bar."""

    def __init__(self, lines: Sequence[Line]) -> None:
        size = max(math.dist(line[:2], line[2:]) for line in lines) or 1
        # A program may round its widths to whole pixels, and then take a half or a quarter of one.
        is_in_pixels = size >= 16 and all((4 * n).is_integer() for line in lines for n in line)
        self.slack = _PIXEL_SLACK if is_in_pixels else size / 2000
        grain = size / 10**6
        self.slanted = list[Line]()
        spans = defaultdict[Any, list[tuple[float, ...]]](list)
        for x1, y1, x2, y2 in lines:
            if min(abs(x1 - x2), abs(y1 - y2)) > self.slack:
                self.slanted.append((x1, y1, x2, y2))
            elif abs(x1 - x2) < abs(y1 - y2):
                spans[True, round(x1 / grain + 0.123)].append((min(y1, y2), max(y1, y2), x1))
            else:
                spans[False, round(y1 / grain + 0.123)].append((min(x1, x2), max(x1, x2), y1))
        joined = (_joined(key[0], found, grain) for key, found in spans.items())
        self.bars = sorted(bar for bars in joined for bar in bars)

    def near(self, wanted: Bar) -> Bar | None:
        """The longest bar whose middle is where that one's should be."""
        edges = ((wanted.is_upright, wanted.across + off) for off in (-self.slack, self.slack))
        first, end = (bisect_left(self.bars, edge) for edge in edges)
        found = (b for b in self.bars[first:end] if abs(b.middle - wanted.middle) <= self.slack)
        return max(found, key=lambda bar: bar.length, default=None)


def _joined(is_upright: bool, spans: list[tuple[float, ...]], grain: float) -> Iterator[Bar]:
    spans.sort()
    start, end, across = spans[0]
    for next_start, next_end, _ in *spans[1:], (math.inf, math.inf, 0):
        if next_start > end + grain:
            yield Bar(is_upright, across, (start + end) / 2, end - start)
            start = next_start
        end = max(end, next_end)


class Walk:
    """From one root, as far as the drawing goes."""

    def __init__(self, drawing: Drawing, root: Bar) -> None:
        self.root = root
        self.matched = {root}
        self.steps = 1
        self.cause = ""
        first = drawing.near(root.crossbars(0)[0])
        is_an_h = first and 0.55 < first.length / root.length < 1.5
        self.lengths = [root.length, first.length if first and is_an_h else root.length]
        bars = [root]
        while not self.cause and not self.is_too_fine(drawing.slack):
            length = self.lengths[self.steps]
            wanted = [each for bar in bars for each in bar.crossbars(length)]
            found = [each for each in map(drawing.near, wanted) if each]
            if not found:
                break
            bars = [bar for bar in found if abs(bar.length - length) <= 1.5 * drawing.slack]
            if len(found) < len(wanted):
                self.cause = "it leaves out one of the four tips, or one line of the H"
            elif len(bars) < len(found):
                self.cause = "each smaller H must be just half as wide, and half as tall"
            self.matched.update(bars)
            self.lengths.append(self.lengths[-2] / 2)
            self.steps += 1

    def is_too_fine(self, slack: float) -> bool:
        return self.steps >= _MAX_STEPS or self.lengths[self.steps] < _TOO_SHORT * slack

    def ideal(self, steps: int) -> list[Line]:
        lines = []
        bars = [self.root]
        for step in range(1, steps + 1):
            lines += [bar.line for bar in bars]
            length = self.lengths[step % 2] / 2 ** (step // 2)
            bars = [each for bar in bars for each in bar.crossbars(length)]
        return lines


def judged(lines: Sequence[Line]) -> Verdict:
    drawing = Drawing(lines)
    roots = sorted(drawing.bars, key=lambda bar: -bar.length)[:_ROOTS_TO_TRY]
    walks = (Walk(drawing, root) for root in roots if root.length)
    if not (walk := max(walks, key=lambda walk: len(walk.matched), default=None)):
        return Verdict("wrong", "None of the lines that it draws is level or upright.")
    is_too_fine = walk.is_too_fine(drawing.slack)
    shortest = walk.lengths[walk.steps] + 2 * drawing.slack if is_too_fine else drawing.slack
    strays = [bar for bar in drawing.bars if bar not in walk.matched and bar.length > shortest]
    is_square = abs(walk.lengths[0] - walk.lengths[1]) < walk.lengths[0] / 10
    cause = walk.cause
    if not cause and drawing.slanted:
        cause = "some lines are slanted, as when the pen is down on its way to the next H"
    elif not cause and strays:
        cause = "each smaller H must stand on a tip, and nothing else may be drawn"
    elif not cause and is_square and walk.steps % 2 and not is_too_fine:
        cause = "the smallest ones lack their two sides"
    if cause:
        steps = 2 * min(max(1, round(math.log(len(drawing.bars) + 1, 4) + 0.2)), 6)
        drawn = [*(bar.line for bar in drawing.bars), *drawing.slanted]
        picture = comparison.lines(walk.ideal(steps), drawn, "its drawing", 3 * drawing.slack)
        return Verdict("wrong", "Its lines do not make an H-tree.", cause, picture=picture)
    if walk.steps <= 2:
        return Verdict("unclear", "It draws one H, and no smaller ones. Have it go deeper.")
    return Verdict("right", f"It draws an H-tree. {len(walk.matched):,} lines were checked.")
