"""Text, in the DejaVu Sans that comes with matplotlib, so that it looks the same everywhere."""

from functools import lru_cache
from importlib.metadata import distribution
from unicodedata import east_asian_width

from PIL import Image, ImageDraw, ImageFont


@lru_cache(64)
def font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_font_file(bold), max(size, 1), layout_engine=ImageFont.Layout.BASIC)


@lru_cache(2)
def _font_file(bold: bool) -> str:
    name = f"matplotlib/mpl-data/fonts/ttf/DejaVuSans{'-Bold' if bold else ''}.ttf"
    return str(distribution("matplotlib").locate_file(name))


@lru_cache(1024)
def lettering(text: str, size: int, bold: bool = False) -> Image.Image:
    """The text as a mask, with its capitals centred from top to bottom."""
    face = font(size, bold)
    mask = Image.new("L", (int(face.getlength(text)) + 1, 2 * size))
    ImageDraw.Draw(mask).text((0, round(1.365 * size)), text, 255, face, anchor="ls")
    return mask


def text_width(text: str, size: int, bold: bool = False) -> int:
    """With room for Chinese and the like, which a browser draws wider than this font's boxes."""
    wide = sum(east_asian_width(character) == "W" for character in text)
    return int(font(size, bold).getlength(text) + 0.4 * size * wide) + 1
