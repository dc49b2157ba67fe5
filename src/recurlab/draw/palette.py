"""One palette for every picture and chart.

The hues are Okabe and Ito's, which people with any common colour blindness can tell apart.
Colour is never the only sign: whatever has its own hue has its own shape or label too.
"""

from PIL import ImageColor

PAPER, INK, MUTED, RULE = "#fbfaf7", "#1c2733", "#5d6b79", "#d9dde1"
LIGHT, MID, DARK_GREY = "#eef1f3", "#b3c4d3", "#45484c"

BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PURPLE, SKY = "#cc79a7", "#56b4e9"
SERIES = BLUE, RED, GREEN, PURPLE, ORANGE, SKY, INK


def mixed(first: str, second: str, share: float) -> str:
    """The first colour, with that share of the second."""
    channels = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in channels)
