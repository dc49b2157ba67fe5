"""The H-tree: an H, with a smaller H-tree on each of its four tips."""

from collections.abc import Iterator
from typing import NamedTuple

from recurlab.checks.arguments import Real, finite_number, positive_number
from recurlab.errors import LimitError

__all__ = ["Letter", "letters"]

_MAX_LEVELS = 16  # 1,431,655,765 letters


class Letter(NamedTuple):
    """An H centred on (x, y), as tall as it is wide. The first is at depth 0.

    >>> next(letters(0, 0, 16))
    Letter(x=0.0, y=0.0, width=16.0, depth=0)
    """

    x: float
    y: float
    width: float
    depth: int


def letters(x: Real, y: Real, width: Real, min_width: Real = 8) -> Iterator[Letter]:
    """Each H that is at least `min_width` wide, in the order of the calls.

    >>> [letter.width for letter in letters(0, 0, 16)]
    [16.0, 8.0, 8.0, 8.0, 8.0]
    """
    x, y = finite_number("x", x), finite_number("y", y)
    width = positive_number("width", width)
    min_width = positive_number("min_width", min_width)
    if width / min_width >= 2**_MAX_LEVELS:
        raise LimitError(
            f"a width of {width:g} down to {min_width:g} makes over {_MAX_LEVELS} levels, "
            "which is the limit"
        )
    return _tree(x, y, width, min_width, depth=0)


def _tree(x: float, y: float, width: float, min_width: float, depth: int) -> Iterator[Letter]:
    if width < min_width:
        return
    yield Letter(x, y, width, depth)
    half = width / 2
    for tip_x in (x - half, x + half):
        for tip_y in (y - half, y + half):
            yield from _tree(tip_x, tip_y, half, min_width, depth + 1)
