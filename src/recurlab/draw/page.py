"""The frame around every subject.

Heading                       status
+----------------------------------+
|              stage               |
+----------------------------------+
# legend  # legend
[key] action  [key] action
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from PIL import Image, ImageDraw

from recurlab.checks.arguments import Square
from recurlab.draw.lettering import lettering
from recurlab.draw.palette import INK, MUTED, PAPER, RULE
from recurlab.draw.tiles import Codes, Painter, tiled
from recurlab.text.notation import column_name

Size: TypeAlias = tuple[int, int]
Keys: TypeAlias = Sequence[tuple[str, str]]
"""Each key, and what it does."""


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


class Placement(NamedTuple):
    """Where a board was drawn."""

    left: int
    top: int
    pixels: int
    rows: int
    columns: int

    def square_at(self, x: int, y: int) -> Square | None:
        row, column = (y - self.top) // self.pixels, (x - self.left) // self.pixels
        return (row, column) if 0 <= row < self.rows and 0 <= column < self.columns else None


class Page:
    """Each line that is written takes its room from the stage, so draw the subject last."""

    def __init__(self, size: Size, keys: Keys = (), em: int | None = None) -> None:
        self._begin(size)
        self.placement: Placement | None = None
        self._em = em = em or max(6, round(min(size[0] / 46, size[1] / 34)))
        self.stage = Box(em, em, max(1, size[0] - 2 * em), max(1, size[1] - 2 * em))
        if keys:
            self._keys(keys)

    def _begin(self, size: Size) -> None:
        self.image = Image.new("RGB", size, PAPER)

    def rectangle(self, box: Box, colour: str, radius: int = 0) -> None:
        corners = box.left, box.top, box.left + box.width - 1, box.top + box.height - 1
        ImageDraw.Draw(self.image).rounded_rectangle(corners, radius, colour)

    def tiles(self, paint: Painter, codes: Codes, pixels: int, left: int, top: int) -> None:
        self.image.paste(tiled(paint, codes, pixels), (left, top))

    def heading(self, text: str, status: str = "", colour: str = INK) -> None:
        left = self.stage.left
        y = self._take_line(2.6, from_top=True) - self._em // 2
        size = self._em
        room = self.stage.width
        while size > 5 and (
            lettering(text, round(1.4 * size), True).width + lettering(status, size).width
            > room - size
        ):
            size -= 1
        self.write(text, left, y, round(1.4 * size), colour, bold=True)
        self.write(status, left + room, y, size, MUTED, align=1)

    def legend(self, paint: Painter, entries: Sequence[tuple[int, str]], note: str = "") -> None:
        x = self.stage.left
        y = self._take_line(2.2) + self._em // 2
        side = round(1.3 * self._em)
        size = round(0.9 * self._em)
        for code, meaning in entries:
            self.tiles(paint, np.array([[code]], np.uint8), side, x, y - side // 2)
            x = self.write(meaning, x + side + size // 2, y, size, MUTED) + size
        self.write(note, self.stage.left + self.stage.width, y, size, MUTED, align=1)

    def board(self, paint: Painter, codes: Codes, *, labels: bool = True) -> None:
        """Fill the stage with the board, and name its rows and columns: where small, every few."""
        rows, columns = codes.shape
        left, top, width, height = self.stage
        size = round(0.85 * self._em)
        margin = (2 + (rows > 99)) * size * labels
        pixels = max(1, min((width - margin) // columns, (height - margin) // rows))
        left += max(margin, (width - pixels * columns) // 2)
        top += (height - margin - pixels * rows) // 2
        self.tiles(paint, codes, pixels, left, top)
        self.placement = Placement(left, top, pixels, rows, columns)
        label_width = round((1.6 if columns > 26 else 1.2) * size)
        every = -(-label_width // pixels)
        for row in range((rows - 1) % every, rows * labels, every):
            y = top + row * pixels + pixels // 2
            self.write(str(rows - row), left - size // 2, y, size, MUTED, align=1)
        for column in range(0, columns * labels, every):
            x = left + column * pixels + pixels // 2
            self.write(column_name(column), x, top + rows * pixels + size, size, MUTED, align=0.5)

    def write(
        self,
        text: str,
        x: int,
        y: int,
        size: int,
        ink: str,
        *,
        align: float = 0,
        bold: bool = False,
    ) -> int:
        """Write centred on y, and return where the text ends."""
        mask = lettering(text, size, bold)
        x -= round(align * mask.width)
        self.image.paste(ink, (x, y - size), mask)
        return x + mask.width

    def _keys(self, keys: Keys) -> None:
        x, y = self.stage.left, self._take_line(2.2) + self._em // 2
        size = round(0.8 * self._em)
        for key, action in keys:
            end = x + lettering(key, size, True).width + size
            reach = round(0.8 * size)
            self.rectangle(Box(x, y - reach, end - x + 1, 2 * reach + 1), RULE, size // 4)
            self.write(key, x + size // 2, y, size, INK, bold=True)
            x = self.write(action, end + size // 2, y, size, MUTED) + size

    def _take_line(self, ems: float, *, from_top: bool = False) -> int:
        """Return the middle of the line."""
        left, top, width, height = self.stage
        taken = round(ems * self._em)
        self.stage = Box(left, top + taken * from_top, width, max(1, height - taken))
        return top + taken // 2 if from_top else top + height - taken // 2
