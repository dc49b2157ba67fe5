"""What was expected, beside what a student's code gave."""

from collections.abc import Collection, Mapping

import numpy as np
from PIL import ImageDraw

from recurlab.checks.arguments import Square
from recurlab.draw.encoding import png
from recurlab.draw.page import Page
from recurlab.draw.palette import BLUE, MUTED, ORANGE, RED
from recurlab.draw.tiles import Codes, Painter

Line = tuple[float, float, float, float]
_PANEL = 360
_MAX_LINES = 4096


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


def lines(
    expected: Collection[Line], got: Collection[Line], caption: str, slack: float = 1e-3
) -> bytes:
    """A line with no twin on the other side, within the `slack`, is red, and thicker."""
    sides = [np.array([*each], float).reshape(-1, 2, 2)[:_MAX_LINES] for each in (expected, got)]
    ends = np.concatenate([*sides]).reshape(-1, 2)
    low, high = ends.min(axis=0, initial=np.inf), ends.max(axis=0, initial=-np.inf)
    pages = []
    for title, these, others in zip(("expected", "got"), sides, sides[::-1], strict=True):
        page = _panel(title)
        left, top, width, height = page.stage
        scale = min(width, height) / 1.03 / ((high - low).max() or 1)
        twins = np.sort(others, axis=1)
        for line in these:
            has_twin = (np.abs(twins - np.sort(line, axis=0)).max(axis=(1, 2)) <= slack).any()
            points = (line - (low + high) / 2) * scale + (left + width / 2, top + height / 2)
            ImageDraw.Draw(page.image).line(
                points.ravel().tolist(), *((BLUE, 1) if has_twin else (RED, 2))
            )
        pages.append(page)
    return _in_a_row(pages, f"{caption}: the thick lines differ")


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
