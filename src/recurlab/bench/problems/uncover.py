"""Uncover the largest region of a seeded minefield.

A user's solver takes a mines.Board, a row and a column. It returns how many cells are revealed, or
a boolean array of them.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recurlab._arguments import Square
from recurlab.bench.problem import OurProblem, Solver
from recurlab.bench.record import Answer
from recurlab.isolate.function import Function
from recurlab.isolate.worker import Trial
from recurlab.mines import Backend, Board

_BLOCK = np.ones((3, 3), np.uint8)


def problems(threads: int, start: int | None) -> Iterator[OurProblem]:
    def race(
        name: str, title: str, sides: list[int], percent: int, *solvers: Solver, **more: Any
    ) -> OurProblem:
        return OurProblem(
            name,
            sides,
            title=title,
            size_name="side",
            answer_name="cells",
            arguments=partial(_arguments, percent),
            answer=_users_answer,
            agree=_agree,
            costs={"the number of cells": lambda side: side * side},
            entrants=solvers,
            **more,
        )

    def kept(maker: Callable[..., Trial], *fixed: object) -> Function:
        return Function(partial(maker, *fixed), repeat=True)

    for percent in 0, 1, 5, 8:
        yield race(
            f"mines-{percent}",
            f"Uncover, {percent}% mines",
            [16, 64, 256, 1024, 4096],
            percent,
            Solver("reference", "recursive Python", kept(uncover, "reference"), max_sizes=3),
            Solver("numba", "a fill on bit planes", kept(uncover, "numba")),
            Solver("OpenCV", "floodFill and dilate", kept(opencv_fill), ["cv2"]),
            Solver("cc3d", "labels and dilate", kept(cc3d_fill), ["cc3d", "cv2"]),
        )
    yield race(
        "mines-start",
        "numba's first uncover",
        [16],
        5,
        Solver("reference", "recursive Python", kept(uncover, "reference")),
        Solver("cold", "import and compile", Function(_uncached_uncover, fresh=True)),
        Solver("cached", "import and load", Function(partial(_first_uncover, "numba"), fresh=True)),
        Solver("warm", "every later call", kept(uncover, "numba")),
        open_to_users=False,
    )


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


def _arguments(percent: int, side: int) -> tuple[Board, int, int]:
    board = minefield(side, percent)
    return board, *largest_region(board)


def revealed(cells: NDArray[np.bool], count: int | None = None) -> str:
    count = int(np.count_nonzero(cells)) if count is None else count
    return f"{count:,} cells, CRC {zlib.crc32(cells.tobytes()):08x}"


def _users_answer(result: Any) -> object:
    if isinstance(result, int | np.integer):
        return f"{result:,} cells"
    return revealed(np.asarray(result, bool))


def _agree(one: Answer, other: Answer) -> bool:
    """A count alone agrees with the cells that it counts."""
    return str(one).startswith(str(other)) or str(other).startswith(str(one))


def uncover(backend: Backend, board: Board, row: int, column: int) -> Trial:
    Board(1, 1).uncover(0, 0, backend=backend)
    return _first_uncover(backend, board, row, column)


def _first_uncover(backend: Backend, board: Board, row: int, column: int) -> Trial:
    """In a new process, this takes in loading numba."""
    return Trial(
        lambda: board.uncover(row, column, backend=backend),
        lambda count: revealed(board.visible, count),
    )


def _uncached_uncover(board: Board, row: int, column: int) -> Trial:
    trial = _first_uncover("numba", board, row, column)

    def run() -> object:
        import numba

        from recurlab.mines import flood

        flood.uncover = numba.njit(nogil=True)(vars(flood.uncover)["py_func"])
        return trial.run()

    return trial._replace(run=run)


# The libraries find a region in a ready mask of the blank cells, and OpenCV adds its rim.


def opencv_fill(board: Board, row: int, column: int) -> Trial:
    import cv2

    cv2.setNumThreads(1)
    image = blanks(board)

    def run() -> Any:
        cv2.floodFill(image, None, (column, row), 2, flags=8)  # quicker in place than into a mask
        return cv2.dilate(image, _BLOCK) == 2

    return Trial(run, revealed)


def cc3d_fill(board: Board, row: int, column: int) -> Trial:
    import cc3d
    import cv2

    cv2.setNumThreads(1)
    image = blanks(board)

    def run() -> Any:
        labels = cc3d.connected_components(image, connectivity=8, binary_image=True)
        return cv2.dilate((labels == labels[row, column]).view(np.uint8), _BLOCK).view(bool)

    return Trial(run, revealed)
