"""Save a scene as a PNG, an SVG or an animated GIF, with no screen."""

import math
from itertools import islice
from pathlib import Path
from typing import TypeVar

from recurlab.checks.arguments import one_of
from recurlab.draw.encoding import gif, png
from recurlab.draw.page import Page
from recurlab.draw.scene import Scene
from recurlab.draw.svg import SvgPage
from recurlab.host.files import write_whole

_MAX_FRAMES = 500
_MAX_FILM_PIXELS = 400_000_000
P = TypeVar("P", bound=Page)


def save(scene: Scene, path: Path, width: int | None = None) -> int | None:
    """If a film was cut short, return the limit on frames that did it."""
    suffix = one_of("a picture's ending", path.suffix.lower(), (".png", ".svg", ".gif"))
    if suffix != ".gif":
        write_whole(path, as_png(scene, width) if suffix == ".png" else as_svg(scene, width))
        return None
    limit = min(_MAX_FRAMES, _MAX_FILM_PIXELS // math.prod(_size(scene, width)))
    film = scene.film(limit)
    frames = ((_drawn(scene, Page, width).image, seconds) for seconds in islice(film, limit))
    write_whole(path, gif(frames))
    return None if next(film, None) is None else limit


def as_png(scene: Scene, width: int | None = None) -> bytes:
    scene.pose()
    return png(_drawn(scene, Page, width).image)


def as_svg(scene: Scene, width: int | None = None) -> str:
    scene.pose()
    return _drawn(scene, SvgPage, width).document()


def _size(scene: Scene, width: int | None) -> tuple[int, int]:
    return (width, round(width * scene.size[1] / scene.size[0])) if width else scene.size


def _drawn(scene: Scene, kind: type[P], width: int | None) -> P:
    page = kind(_size(scene, width), em=scene.em)
    scene.draw(page)
    return page
