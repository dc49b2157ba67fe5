"""Other people's solvers, from the `peers` extra. Each runs on one thread."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recurlab.bench.trial import Trial
from recurlab.bench.trials import minefield, revealed
from recurlab.mines import Board

Mask = NDArray[np.uint8]


@lru_cache(1)
def blanks(board: Board) -> Mask:
    return np.asarray((board.counts == 0) & ~board.mines, np.uint8)


def _with_rim(find_region: Callable[[], Mask]) -> Trial:
    """The libraries start from a ready mask of the blank cells, and find a region of it."""
    import cv2

    cv2.setNumThreads(1)
    return Trial(
        lambda: cv2.dilate(find_region(), np.ones((3, 3), np.uint8)),
        lambda cells: revealed(cells.view(bool), cv2.countNonZero(cells)),
    )


def opencv_fill(board: Board, row: int, column: int) -> Trial:
    import cv2

    image, flags = blanks(board), 8 | cv2.FLOODFILL_MASK_ONLY | 1 << 8
    mask = np.full((board.rows + 2, board.columns + 2), 0, np.uint8)

    def find_region() -> Mask:
        cv2.floodFill(image, mask, (column, row), 1, flags=flags)
        return mask[1:-1, 1:-1]

    return _with_rim(find_region)


def cc3d_fill(board: Board, row: int, column: int) -> Trial:
    import cc3d

    image = blanks(board)

    def find_region() -> Any:
        labels = cc3d.connected_components(image, connectivity=8, binary_image=True)
        return (labels == labels[row, column]).view(np.uint8)

    return _with_rim(find_region)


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
