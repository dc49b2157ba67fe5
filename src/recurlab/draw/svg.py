"""The same pages and tiles as SVG, which stays sharp on any projector."""

from collections.abc import Iterable
from html import escape

import numpy as np

from recurlab.draw.lettering import text_width
from recurlab.draw.page import Box, Page, Size
from recurlab.draw.palette import PAPER
from recurlab.draw.tiles import Codes, Painter, Pen, Point
from recurlab.text.phrases import printable

_TILE = 200  # a tile's side, in its own units


def _element(name: str, inside: str = "", **attributes: object) -> str:
    """`inside` is markup. The attributes are ours, and never a user's text."""
    words = (
        f' {key.replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
    )
    return f"<{name}{''.join(words)}>{inside}</{name}>"


def _text(text: str, x: float, middle: float, size: float, **style: object) -> str:
    return _element(
        "text",
        escape(printable(text).replace("  ", "\xa0\xa0")),
        x=x,
        y=middle + 0.365 * size,
        font_size=size,
        **style,
    )


class SvgPen(Pen):
    def __init__(self, pixels: int) -> None:
        self.pixels = pixels
        self._side = _TILE
        self.elements: list[str] = []

    def fill(self, colour: str) -> None:
        self._add("rect", width=_TILE, height=_TILE, fill=colour, shape_rendering="crispEdges")

    def plate(self, colour: str) -> None:
        self._add("rect", x=5, y=5, width=_TILE - 10, height=_TILE - 10, rx=22, fill=colour)

    def disc(self, colour: str, radius: float, centre: Point = (0, 0)) -> None:
        x, y = self._at(centre)
        self._add("circle", cx=x, cy=y, r=self._length(radius), fill=colour)

    def ring(self, colour: str, radius: float, width: float) -> None:
        outline = {"fill": "none", "stroke": colour, "stroke_width": self._length(width)}
        self._add("circle", cx=100, cy=100, r=self._length(radius - width / 2), **outline)

    def stroke(self, colour: str, width: float, start: Point, end: Point) -> None:
        line = {"stroke": colour, "stroke_width": self._length(width), "stroke_linecap": "round"}
        self._add("polyline", points=self._points([start, end]), **line)

    def shape(self, colour: str, corners: Iterable[Point]) -> None:
        self._add("polygon", points=self._points(corners), fill=colour)

    def text(self, colour: str, text: str, height: float) -> None:
        style = {"fill": colour, "font_weight": "bold", "text_anchor": "middle"}
        self.elements.append(_text(text, 100, 100, self._length(height), **style))

    def _points(self, points: Iterable[Point]) -> str:
        return " ".join(f"{x:.0f},{y:.0f}" for x, y in map(self._at, points))

    def _add(self, name: str, **attributes: object) -> None:
        self.elements.append(_element(name, "", **attributes))


class SvgPage(Page):
    def _begin(self, size: Size) -> None:
        self._size = size
        self._symbols: dict[str, str] = {}
        self._elements = [_element("rect", width=size[0], height=size[1], fill=PAPER)]

    def rectangle(self, box: Box, colour: str, radius: int = 0) -> None:
        x, y, width, height = box
        self._elements.append(
            _element("rect", x=x, y=y, width=width, height=height, rx=radius, fill=colour)
        )

    def tiles(self, paint: Painter, codes: Codes, pixels: int, left: int, top: int) -> None:
        names = {code: self._symbol(paint, int(code), pixels) for code in np.unique(codes)}
        self._elements += (
            f'<use xlink:href="#{names[code]}" x="{left + column * pixels}" '
            f'y="{top + row * pixels}" width="{pixels}" height="{pixels}"/>'
            for (row, column), code in np.ndenumerate(codes)
        )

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
        anchor = ("start", "middle", "end")[round(2 * align)]
        weight = "bold" if bold else "normal"
        if text:
            self._elements.append(
                _text(text, x, y, size, fill=ink, text_anchor=anchor, font_weight=weight)
            )
        return x + round((1 - align) * text_width(text, size, bold))

    def document(self) -> str:
        width, height = self._size
        head = (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            'font-family="DejaVu Sans, Verdana, sans-serif">'
        )
        return "\n".join([head, *self._symbols.values(), *self._elements, "</svg>\n"])

    def _symbol(self, paint: Painter, code: int, pixels: int) -> str:
        """Named for what it shows, since a notebook puts many pictures in one page."""
        name = f"{paint.__module__.rpartition('.')[2]}-{code}-{pixels}"
        if name not in self._symbols:
            paint(pen := SvgPen(pixels), code)
            inside = "".join(pen.elements)
            self._symbols[name] = _element(
                "symbol", inside, id=name, viewBox=f"0 0 {_TILE} {_TILE}"
            )
        return name
