"""Uncover the largest region of a seeded minefield.

A user's solver takes a mines.Board, a row and a column. It returns how many cells are revealed, or
a boolean array of them.
"""

import zlib
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recurlab.bench.options import Options
from recurlab.bench.problem import Problem, Solver
from recurlab.checks.arguments import Square
from recurlab.mines import Backend, Board
from recurlab.mines.board import MAX_SIDE

_BLOCK = np.ones((3, 3), np.uint8)


def problems(options: Options) -> Iterator[Problem]:
    def race(name: str, title: str, sides: list[int], percent: int, **solvers: Solver) -> Problem:
        return Problem(
            name,
            sides,
            _ours("reference", "recursive Python", max_size=256),
            solvers=solvers,
            arguments=partial(_arguments, percent),
            answer=_users_answer,
            known=partial(_known, percent),
            known_name="a fill in rings",
            agree=_agree,
            costs={"the number of cells": lambda side: side * side},
            title=title,
            size_name="side",
            answer_name="cells",
        )

    for percent in 0, 1, 5, 8:
        yield race(
            f"mines-{percent}",
            f"Uncover, {percent}% mines",
            [16, 64, 256, 1024, 4096],
            percent,
            numba=_ours("numba", "a fill on bit planes"),
            OpenCV=_peer(opencv_fill, "floodFill and dilate", ["cv2"]),
            cc3d=_peer(cc3d_fill, "labels and dilate", ["cc3d", "cv2"]),
        )
    if not options.solvers:
        cached = replace(_ours("numba", "import and load", max_size=16), timing="cold")
        cold = replace(cached, function=_uncached_uncover, about="import and compile")
        warm = _ours("numba", "every later call", max_size=16)
        yield race(
            "mines-start", "numba's first uncover", [16], 5, cold=cold, cached=cached, warm=warm
        )


def _ours(backend: Backend, about: str, max_size: int = MAX_SIDE) -> Solver:
    function = partial(uncover, backend)
    return Solver(function, about=about, timing="fresh", answer=_our_answer, max_size=max_size)


def _peer(fill: Callable[..., object], about: str, needs: list[str]) -> Solver:
    solver = Solver(fill, about=about, timing="fresh", needs=needs, max_size=MAX_SIDE)
    return replace(solver, arguments=as_image, answer=revealed)


def minefield(side: int, percent: int) -> Board:
    board = Board(side, side)
    board.add_mines(side * side * percent // 100, seed=side)
    return board


def largest_region(board: Board) -> Square:
    """A blank cell of the largest region that fifty evenly spread clicks find."""
    board = deepcopy(board)
    cells = np.flatnonzero(blanks(board))
    clicks = [divmod(int(cell), board.columns) for cell in cells[:: len(cells) // 50 + 1]]
    return max(clicks, key=lambda click: board.uncover(*click))


def blanks(board: Board) -> NDArray[np.uint8]:
    return np.asarray((board.counts == 0) & ~board.mines, np.uint8)


@lru_cache(maxsize=1)
def _arguments(percent: int, side: int) -> tuple[Board, int, int]:
    board = minefield(side, percent)
    return board, *largest_region(board)


def _known(percent: int, side: int) -> str:
    """The reference stops at small boards. This spreads from the click one ring at a time."""
    board, row, column = _arguments(percent, side)
    width = side + 2
    blank = np.pad(blanks(board), 1).ravel() > 0
    steps = np.array([down * width + across for down in (-1, 0, 1) for across in (-1, 0, 1)])
    seen = np.zeros_like(blank)
    ring = np.array([(row + 1) * width + column + 1])
    while ring.size:
        around = (ring[:, None] + steps).ravel()
        seen[new := np.unique(around[~seen[around]])] = True
        ring = new[blank[new]]
    return revealed(seen.reshape(width, width)[1:-1, 1:-1])


def revealed(cells: NDArray[np.bool], count: int | None = None) -> str:
    count = int(np.count_nonzero(cells)) if count is None else count
    return f"{count:,} cells, CRC {zlib.crc32(cells.tobytes()):08x}"


def _users_answer(result: Any) -> object:
    if isinstance(result, int | np.integer):
        return f"{result:,} cells"
    return revealed(np.asarray(result, bool))


def _our_answer(result: tuple[Board, int]) -> str:
    board, count = result
    return revealed(board.visible, count)


def _agree(one: object, other: object) -> bool:
    """A count alone agrees with the cells that it counts."""
    return str(one).startswith(str(other)) or str(other).startswith(str(one))


def uncover(backend: Backend, board: Board, row: int, column: int) -> tuple[Board, int]:
    return board, board.uncover(row, column, backend=backend)


def _uncached_uncover(board: Board, row: int, column: int) -> tuple[Board, int]:
    import numba

    from recurlab.mines import flood

    flood.uncover = numba.njit(nogil=True)(vars(flood.uncover)["py_func"])
    return uncover("numba", board, row, column)


# The libraries find a region in a ready mask of the blank cells, and OpenCV adds its rim.


def as_image(board: Board, row: int, column: int) -> tuple[NDArray[np.uint8], int, int]:
    import cv2

    cv2.setNumThreads(1)
    return blanks(board), row, column


def opencv_fill(image: NDArray[np.uint8], row: int, column: int) -> Any:
    import cv2

    cv2.floodFill(image, None, (column, row), 2, flags=8)  # quicker in place than into a mask
    return cv2.dilate(image, _BLOCK) == 2


def cc3d_fill(image: NDArray[np.uint8], row: int, column: int) -> Any:
    import cc3d
    import cv2

    labels = cc3d.connected_components(image, connectivity=8, binary_image=True)
    return cv2.dilate((labels == labels[row, column]).view(np.uint8), _BLOCK).view(bool)
