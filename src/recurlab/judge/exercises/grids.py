"""What the cases of the exercises on grids share: how they shrink, and how they are shown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from recurlab.checks.arguments import Square
from recurlab.draw import comparison
from recurlab.draw.tiles import Painter

Cells: TypeAlias = np.ndarray[Any, np.dtype[Any]]


@dataclass(frozen=True)
class GridCase:
    """A call on a grid, whose plainest cell is 0. It may take a square, and a number."""

    cells: Cells
    square: Square | None = None
    number: int = 0
    symbols: ClassVar[str]
    """For each code in the `panels`."""
    paint: ClassVar[Painter]

    @property
    def call(self) -> str:
        raise NotImplementedError

    def panels(self, answer: Any) -> dict[str, Cells]:
        """The grid before the call and, given an answer, what was expected and what came."""
        raise NotImplementedError

    def smaller(self) -> Iterator[Self]:
        """Without an edge, or with one cell made plain. Its square stays on the grid, or off it."""
        cells = self.cells
        row, column = self.square or (0, 0)
        cuts = [(cells[:-1], 0, 0), (cells[:, :-1], 0, 0), (cells[1:], 1, 0), (cells[:, 1:], 0, 1)]
        for rest, down, across in cuts:
            square = self.square and (row - down, column - across)
            if rest.size and is_on(rest, square) == is_on(cells, self.square):
                yield replace(self, cells=rest, square=square)
        for square in squares_of(cells):
            (plainer := cells.copy())[square] = 0
            yield replace(self, cells=plainer)

    def drawings(self, answer: Any) -> dict[str, str]:
        return {title: self.text(codes) for title, codes in self.panels(answer).items()}

    def text(self, codes: Cells) -> str:
        """The grid as text. Its rows and columns are numbered from 0, as in the code."""
        rows = [[number, *(self.symbols[code] for code in row)] for number, row in enumerate(codes)]
        lines = [["", *range(codes.shape[1])], *rows]
        return "\n".join("".join(f"{cell:>3}" for cell in line)[1:] for line in lines)

    def picture(self, answer: Any) -> bytes | None:
        *_, expected, got = (panels := self.panels(answer)).values()
        own = [self.square] if self.square and is_on(self.cells, self.square) else []
        return self.painted(panels, squares_of(expected != got) or own)

    def painted(self, panels: Mapping[str, Cells], marked: list[Square]) -> bytes:
        codes = {title: each.astype(np.uint8) for title, each in panels.items()}
        return comparison.boards(type(self).paint, codes, marked, self.call)


def is_on(cells: Cells, square: Square | None) -> bool:
    return square is not None and 0 <= square[0] < len(cells) and 0 <= square[1] < len(cells[0])


def squares_of(cells: Cells) -> list[Square]:
    return [(row, column) for row, column in np.argwhere(cells).tolist()]
