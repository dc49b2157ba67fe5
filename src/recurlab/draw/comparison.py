"""What was expected, beside what a student's code gave."""

from collections.abc import Collection, Mapping

from PIL import ImageDraw

from recurlab._arguments import Square
from recurlab.draw.encoding import png
from recurlab.draw.page import Page
from recurlab.draw.palette import BLUE, MUTED, ORANGE, RED
from recurlab.draw.tiles import Codes, Painter

_PANEL = 360


def boards(
    paint: Painter, panels: Mapping[str, Codes], marked: Collection[Square], caption: str
) -> bytes:
    """The `marked` squares are outlined in each."""
    pages = []
    for title, codes in panels.items():
        page = _panel(title)
        page.board(paint, codes, labels=False)
        assert page.placement
        left, top, side, _, _ = page.placement
        for row, column in marked:
            x, y = left + column * side, top + row * side
            ImageDraw.Draw(page.image).rectangle(
                (x, y, x + side - 1, y + side - 1), None, ORANGE, 4
            )
        pages.append(page)
    return _in_a_row(pages, caption)


def letters(
    expected: Collection[tuple[float, ...]], got: Collection[tuple[float, ...]], caption: str
) -> bytes:
    """Each H is its centre and width. One that the other side lacks is red, and thicker."""
    every = [*expected, *got] or [(0, 0, 1)]
    x0, y0, _ = every[0]
    reach = max(max(abs(x - x0), abs(y - y0)) + abs(width) / 2 for x, y, width in every) or 1
    pages = []
    for title, these, others in ("expected", expected, {*got}), ("got", got, {*expected}):
        page = _panel(title)
        left, top, width, height = page.stage
        draw, scale = ImageDraw.Draw(page.image), min(width, height) / 2.05 / reach
        for letter in these:
            x, y = (
                left + width / 2 + (letter[0] - x0) * scale,
                top + height / 2 + (letter[1] - y0) * scale,
            )
            half, ink = letter[2] / 2 * scale, (BLUE, 2) if letter in others else (RED, 4)
            draw.line((x - half, y, x + half, y), *ink)
            for side in x - half, x + half:
                draw.line((side, y - half, side, y + half), *ink)
        pages.append(page)
    return _in_a_row(pages, caption)


def _panel(title: str) -> Page:
    page = Page((_PANEL, _PANEL))
    page.write(title, _PANEL // 2, 20, 18, MUTED, align=0.5, bold=True)
    page.stage = page.stage._replace(left=20, top=40, width=_PANEL - 40, height=_PANEL - 50)
    return page


def _in_a_row(panels: list[Page], caption: str) -> bytes:
    page = Page((_PANEL * len(panels), _PANEL + 36))
    for index, panel in enumerate(panels):
        page.image.paste(panel.image, (index * _PANEL, 0))
    page.write(caption, page.image.width // 2, _PANEL + 14, 15, MUTED, align=0.5)
    return png(page.image)
