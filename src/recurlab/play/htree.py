"""The H-tree, growing in the order of its calls."""

from collections.abc import Iterator

from recurlab import htree
from recurlab.draw.htree import MAX_LEVELS, HTreeDrawing
from recurlab.draw.page import Page
from recurlab.draw.scene import Scene
from recurlab.errors import LimitError, RecurlabError
from recurlab.play.pace import Pace, strides


class Growing(Scene):
    title = "H-tree"
    size = 700, 800

    def __init__(self, width: float, min_width: float, delay: float | None) -> None:
        letters = htree.letters(0, 0, width, min_width)
        if width < min_width:
            raise RecurlabError(f"a width of {width:g} is under the minimum, {min_width:g}")
        if width / min_width >= 2**MAX_LEVELS:
            raise LimitError(
                f"a width of {width:g} down to {min_width:g} would not fit a picture: "
                f"keep it under {2**MAX_LEVELS} times the minimum"
            )
        every = list(letters)
        self._tree = HTreeDrawing(every)
        self._total = len(every)
        self._pace = Pace(delay or 0.02)
        self.count = 1 if delay else self._total

    def keys(self) -> list[tuple[str, str]]:
        return [*self._pace.keys(), ("R", "from the start")]

    def draw(self, page: Page) -> None:
        self._tree.draw(page, self.count)

    def tick(self, seconds: float) -> bool:
        before = self.count
        self.count = min(self.count + self._pace.steps(seconds), self._total)
        return self.count != before

    def press(self, key: str) -> None:
        self._pace.press(key)
        if key == "r":
            self.count = 1

    def film(self, most_frames: int) -> Iterator[float]:
        self.count = 0
        for steps in strides(self._total, most_frames):
            self.count += steps
            yield steps * self._pace.delay + (3 if self.count == self._total else 0)

    def pose(self) -> None:
        self.count = self._total
