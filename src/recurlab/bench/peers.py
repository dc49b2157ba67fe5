"""Other people's solvers, from the `peers` extra. Each runs on one thread."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recurlab.bench.trial import Trial
from recurlab.bench.trials import minefield, revealed
from recurlab.mines import Board

_BLOCK = np.ones((3, 3), np.uint8)


@lru_cache(1)
def blanks(board: Board) -> NDArray[np.uint8]:
    return np.asarray((board.counts == 0) & ~board.mines, np.uint8)


def _flood(run: Callable[[], NDArray[np.bool]]) -> Trial:
    """The libraries find a region in a ready mask of the blank cells, and OpenCV adds its rim."""
    import cv2

    cv2.setNumThreads(1)
    return Trial(run, lambda cells: revealed(cells, int(np.count_nonzero(cells))))


def opencv_fill(board: Board, row: int, column: int) -> Trial:
    import cv2

    image = blanks(board).copy()

    def run() -> Any:
        cv2.floodFill(image, None, (column, row), 2, flags=8)  # quicker in place than into a mask
        return cv2.dilate(image, _BLOCK) == 2

    return _flood(run)


def cc3d_fill(board: Board, row: int, column: int) -> Trial:
    import cc3d
    import cv2

    image = blanks(board)

    def run() -> Any:
        labels = cc3d.connected_components(image, connectivity=8, binary_image=True)
        return cv2.dilate((labels == labels[row, column]).view(np.uint8), _BLOCK).view(bool)

    return _flood(run)


def uncover(library: str, side: int, percent: int, row: int, column: int) -> Trial:
    fill = opencv_fill if library == "OpenCV" else cc3d_fill
    return fill(minefield(side, percent), row, column)


def alpha_beta(rows: int, columns: int, k: int) -> Trial:
    import pyspiel
    from open_spiel.python.algorithms.minimax import alpha_beta_search

    game = pyspiel.load_game("mnk", {"m": columns, "n": rows, "k": k})
    return Trial(
        lambda: alpha_beta_search(game, maximum_depth=rows * columns + 1),
        lambda result: ("draw", "win", "loss")[round(result[0])],
    )
