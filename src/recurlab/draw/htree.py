"""Pictures of the H-tree."""

from collections.abc import Iterator, Sequence

from PIL import Image, ImageDraw

from recurlab.draw.page import Box, Page
from recurlab.draw.palette import BLUE, GREEN, INK, MUTED, ORANGE, PAPER, PURPLE, RED, SKY
from recurlab.draw.svg import SvgPage
from recurlab.draw.tiles import Pen
from recurlab.htree import Letter
from recurlab.text.phrases import plural

MAX_LEVELS = 9
_COLOURS = INK, BLUE, GREEN, RED, ORANGE, SKY, PURPLE, MUTED, BLUE


class HTreeDrawing:
    """Draws the first so many letters. It keeps its picture, so the next frame adds only a few."""

    def __init__(self, letters: Sequence[Letter]) -> None:
        self._letters = letters
        self._levels = letters[-1].depth + 1
        self._image = Image.new("RGB", (0, 0))
        self._drawn = 0

    def draw(self, page: Page, count: int) -> None:
        total = len(self._letters)
        newest = self._letters[count - 1]
        if count < total:
            page.heading("H-tree", f"call {count:,} of {total:,}, at depth {newest.depth}")
        else:
            page.heading("H-tree", plural(total, "letter"))
        page.legend(_swatch, [(depth, str(depth)) for depth in range(self._levels)], "depth")

        left, top, width, height = page.stage
        side = min(width, height)
        left, top = left + (width - side) // 2, top + (height - side) // 2
        if isinstance(page, SvgPage):
            for letter in self._letters[:count]:
                for x0, y0, x1, y1 in self._strokes(letter, side):
                    box = Box(left + x0, top + y0, x1 - x0 + 1, y1 - y0 + 1)
                    page.rectangle(box, _COLOURS[letter.depth])
            return
        if side != self._image.width or count < self._drawn:
            self._image = Image.new("RGB", (side, side), PAPER)
            self._drawn = 0
        draw = ImageDraw.Draw(self._image)
        for letter in self._letters[self._drawn : count]:
            for corners in self._strokes(letter, side):
                draw.rectangle(corners, _COLOURS[letter.depth])
        self._drawn = count
        page.image.paste(self._image, (left, top))

    def _strokes(self, letter: Letter, side: int) -> Iterator[tuple[int, int, int, int]]:
        first = self._letters[0]
        # The tree spans 2 ** (levels + 1) - 2 of the smallest half-widths. Where those can be
        # whole pixels, every letter of a depth looks alike.
        step = side / (2 ** (self._levels + 1) - 1)
        step = int(step) if step >= 3 else step
        scale = step * 2**self._levels
        weight = max(1, round(1.25 * min(step, side / 70) * 0.75**letter.depth))
        x, y = (letter.x - first.x) / first.width, (letter.y - first.y) / first.width
        half = 0.5 ** (letter.depth + 1)
        left, right, top, middle, bottom = (
            round(at * scale) + (side - weight) // 2
            for at in (x - half, x + half, y - half, y, y + half)
        )
        for x0, y0, x1, y1 in (
            (left, top, left, bottom),
            (left, middle, right, middle),
            (right, top, right, bottom),
        ):
            yield x0, y0, x1 + weight - 1, y1 + weight - 1


def _swatch(pen: Pen, depth: int) -> None:
    pen.plate(_COLOURS[depth])
