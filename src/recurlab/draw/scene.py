"""What a window shows, and what --out saves. A scene knows nothing of pygame."""

from collections.abc import Iterator

from recurlab.checks.arguments import Square
from recurlab.draw.page import Keys, Page, Size


class Scene:
    title: str
    size: Size
    """The size that suits it."""
    em: int | None = None
    """The size of its lettering, where that should not follow the page's."""

    def keys(self) -> Keys:
        return ()

    def draw(self, page: Page) -> None:
        raise NotImplementedError

    def tick(self, seconds: float) -> bool:
        """Let that much time pass, and say whether the picture has changed."""
        return False

    def press(self, key: str) -> None:
        """`key` is the character typed, or a name such as "left"."""

    def click(self, square: Square, *, right: bool) -> None:
        """A click on the board that `draw` put on the page."""

    def middle_click(self, square: Square) -> None:
        """Unless a scene has a use for it, it does nothing."""

    def film(self, most_frames: int) -> Iterator[float]:
        """Move on a frame at a time, and yield the seconds that each should stay."""
        yield 1

    def pose(self) -> None:
        """Move on to the moment that a still picture should show."""
