"""Save a scene as a PNG or an animated GIF, with no screen."""

from itertools import islice
from pathlib import Path

from PIL import Image

from recurlab._files import write_whole
from recurlab.draw.encoding import gif, png
from recurlab.draw.page import Page
from recurlab.play.scene import Scene

_MOST_FRAMES = 500
_MOST_FILM_PIXELS = 400_000_000


def save(scene: Scene, path: Path, width: int | None) -> int | None:
    """If a film was cut short, return the limit on frames that did it."""
    width = width or scene.size[0]
    size = width, round(width * scene.size[1] / scene.size[0])

    def picture() -> Image.Image:
        page = Page(size)
        scene.draw(page)
        return page.image

    if path.suffix.lower() == ".png":
        scene.pose()
        write_whole(path, png(picture()))
        return None
    limit = min(_MOST_FRAMES, _MOST_FILM_PIXELS // (size[0] * size[1]))
    film = scene.film(limit)
    write_whole(path, gif((picture(), seconds) for seconds in islice(film, limit)))
    return None if next(film, None) is None else limit
