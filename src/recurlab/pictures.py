"""Pictures that show themselves in a notebook, and can be saved for a lecture."""

from collections.abc import Iterable

from recurlab.checks.arguments import (
    FileName,
    Real,
    Square,
    Squares,
    Whole,
    file_path,
    finite,
    positive_number,
    size_within,
    squares_on,
)
from recurlab.draw import exports, queens
from recurlab.draw.page import Page
from recurlab.draw.scene import Scene
from recurlab.errors import RecurlabError
from recurlab.play.htree import Growing
from recurlab.queens import is_solution
from recurlab.text.phrases import plural

__all__ = ["Picture", "htree", "solution"]


class Picture:
    """A picture to save. It shows itself as the last value of a notebook's cell.

    >>> solution((1, 3, 0, 2)).save("board.svg")
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def save(self, path: FileName) -> None:
        """Save it as .svg, .png or .gif."""
        exports.save(self._scene, file_path("path", path))

    def _repr_png_(self) -> bytes:
        return exports.as_png(self._scene)

    def __repr__(self) -> str:
        return f"<Picture: {self._scene.title}>"


def solution(columns: Iterable[Whole], *, placed: Squares = (), blocked: Squares = ()) -> Picture:
    """A board with a queen in each row's column. The `placed` queens stand out.

    >>> solution((1, 3, 0, 2))
    <Picture: 4 queens>
    """
    given = finite("columns", columns, "numbers")
    n = size_within("for a picture, n", len(given), 1, 64)
    squares = squares_on(n, n, "columns", enumerate(given))
    closed = set(squares_on(n, n, "blocked", blocked))
    if taken := closed.intersection(squares):
        raise RecurlabError(f"square {min(taken)} is blocked, and has a queen")
    return Picture(_Board([c for _, c in squares], set(squares_on(n, n, "placed", placed)), closed))


def htree(width: Real = 256, min_width: Real = 8) -> Picture:
    """The H-tree, coloured by depth. As a GIF, it grows in the order of its calls.

    >>> htree(128)
    <Picture: H-tree>
    """
    widths = positive_number("width", width), positive_number("min_width", min_width)
    return Picture(Growing(*widths, delay=None))


class _Board(Scene):
    size = (480, 530)
    em = 15

    def __init__(self, columns: list[int], placed: set[Square], blocked: set[Square]) -> None:
        self.title = plural(len(columns), "queen")
        self._columns = columns
        self._placed = placed
        self._blocked = blocked

    def draw(self, page: Page) -> None:
        page.heading(self.title, "" if is_solution(self._columns) else "not a solution")
        queens.solution(page, self._columns, self._placed, self._blocked)
