"""Boards, as grids of square tiles. Each kind of tile is drawn once at each size."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from recurlab.draw.lettering import font
from recurlab.draw.palette import PAPER

Point: TypeAlias = tuple[float, float]
Codes: TypeAlias = NDArray[np.uint8]
"""Which kind of tile each square has."""


class Pen:
    """Draws a tile that runs from -1 to 1 each way. It works enlarged, for smooth edges."""

    def __init__(self, pixels: int) -> None:
        self.pixels = pixels
        self._side = pixels * (4 if pixels < 256 else 2)
        self._image = Image.new("RGB", (self._side, self._side), PAPER)
        self._draw = ImageDraw.Draw(self._image)

    def fill(self, colour: str) -> None:
        self._image.paste(colour, (0, 0, self._side, self._side))

    def plate(self, colour: str) -> None:
        """A rounded square, with a gap all round of whole pixels."""
        if self.pixels < 6:
            self.fill(colour)
            return
        scale = self._side // self.pixels
        gap = max(1, round(self.pixels / 18))
        near = gap // 2 * scale
        far = self._side - (gap - gap // 2) * scale - 1
        self._draw.rounded_rectangle((near, near, far, far), self._side / 9, colour)

    def disc(self, colour: str, radius: float, centre: Point = (0, 0)) -> None:
        self._draw.ellipse(self._box(centre, radius), colour)

    def ring(self, colour: str, radius: float, width: float) -> None:
        self._draw.ellipse(self._box((0, 0), radius), None, colour, self._length(width))

    def stroke(self, colour: str, width: float, start: Point, end: Point) -> None:
        self._draw.line([self._at(start), self._at(end)], colour, self._length(width))
        for point in (start, end):
            self.disc(colour, width / 2, point)

    def cross(self, colour: str, reach: float, width: float) -> None:
        for x in (-reach, reach):
            self.stroke(colour, width, (x, -reach), (-x, reach))

    def shape(self, colour: str, corners: Iterable[Point]) -> None:
        self._draw.polygon([self._at(corner) for corner in corners], colour)

    def text(self, colour: str, text: str, height: float) -> None:
        size = self._length(height)
        baseline = self._side / 2, self._side / 2 + 0.365 * size
        self._draw.text(baseline, text, colour, font(size, True), anchor="ms")

    def finished(self) -> Image.Image:
        return self._image.reduce(self._side // self.pixels)

    def _length(self, length: float) -> int:
        return max(1, round(length * self._side / 2))

    def _at(self, point: Point) -> Point:
        return (point[0] + 1) * self._side / 2 - 0.5, (point[1] + 1) * self._side / 2 - 0.5

    def _box(self, centre: Point, radius: float) -> list[Point]:
        return [self._at((centre[0] + side, centre[1] + side)) for side in (-radius, radius)]


Painter: TypeAlias = Callable[[Pen, int], None]
"""Draws the tile that has a given code."""


@lru_cache(256)
def tile(paint: Painter, code: int, pixels: int) -> NDArray[np.uint8]:
    pen = Pen(pixels)
    paint(pen, code)
    return np.asarray(pen.finished())


def tiled(paint: Painter, codes: Codes, pixels: int) -> Image.Image:
    kinds, which = np.unique(codes, return_inverse=True)
    atlas = np.stack([tile(paint, int(kind), pixels) for kind in kinds])
    rows, columns = codes.shape
    squares = atlas[which.reshape(rows, columns)].transpose(0, 2, 1, 3, 4)
    return Image.fromarray(squares.reshape(rows * pixels, columns * pixels, 3))
