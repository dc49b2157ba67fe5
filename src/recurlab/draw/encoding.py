"""Pictures as the bytes of a PNG or an animated GIF."""

from collections.abc import Iterable
from io import BytesIO
from itertools import product

from PIL import Image

from recurlab.draw.palette import DARK_GREY, LIGHT, MID, MUTED, ORANGE, PAPER, RED, SERIES, mixed

_SHORTEST_FRAME, _LONGEST_FRAME = 0.02, 600  # what browsers honour, and what a GIF can hold


def png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", optimize=True)
    return file.getvalue()


def _shared_palette() -> Image.Image:
    """Each ink fading into each ground. With one palette, a frame stores only what changed."""
    inks = *SERIES, MUTED, DARK_GREY
    fades = [*product((PAPER, LIGHT, MID), inks), (PAPER, MID), (LIGHT, MID), (ORANGE, RED)]
    colours = {mixed(*fade, step / 8): None for fade in fades for step in range(9)}
    image = Image.new("P", (1, 1))
    image.putpalette(bytes.fromhex("".join(colour[1:] for colour in colours)))
    return image


def gif(frames: Iterable[tuple[Image.Image, float]]) -> bytes:
    """Each frame comes with the seconds that it stays."""
    images = []
    milliseconds = []
    palette = _shared_palette()
    owed = 0.0
    for image, seconds in frames:
        images.append(image.quantize(palette=palette, dither=Image.Dither.NONE))
        owed += 100 * min(max(seconds, _SHORTEST_FRAME), _LONGEST_FRAME)
        hundredths = int(owed + 1e-6)  # a GIF holds no less, so the rest goes to the next frame
        milliseconds.append(10 * hundredths)
        owed -= hundredths
    file = BytesIO()
    images[0].save(
        file, "GIF", save_all=True, append_images=images[1:], duration=milliseconds, loop=0
    )
    return file.getvalue()
