"""Our own solvers, each as a function that sets a Trial up. Only what it runs is timed."""

from __future__ import annotations

import zlib
from copy import deepcopy
from functools import lru_cache
from typing import TYPE_CHECKING

from recurlab._arguments import Square
from recurlab.bench.trial import Trial

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from recurlab.mines import Board

# Each imports only its own problem, to keep its process's peak memory small.


def count_queens(backend: str, threads: int, n: int) -> Trial:
    from recurlab import queens

    return Trial(lambda: queens.count(n, backend=backend, threads=threads))


def solve_inarow(backend: str, rows: int, columns: int, k: int) -> Trial:
    from recurlab import inarow

    game = inarow.Game(rows, columns, k)
    return Trial(lambda: inarow.solve(game, backend=backend).outcome)


@lru_cache(1)
def minefield(side: int, percent: int) -> Board:
    from recurlab.mines import Board

    board = Board(side, side)
    board.add_mines(side * side * percent // 100, seed=side)
    return board


def revealed(cells: NDArray[np.bool], count: int) -> str:
    return f"{count:,} cells, CRC {zlib.crc32(cells.tobytes()):08x}"


def uncover(backend: str, side: int, percent: int, row: int, column: int) -> Trial:
    from recurlab.mines import Board

    Board(1, 1).uncover(0, 0, backend=backend)
    return first_uncover(backend, side, percent, row, column)


def first_uncover(backend: str, side: int, percent: int, row: int, column: int) -> Trial:
    """In a new process, this takes in loading numba."""
    board = deepcopy(minefield(side, percent))
    return Trial(
        lambda: board.uncover(row, column, backend=backend),
        lambda count: revealed(board.visible, count),
    )


def uncached_uncover(side: int, percent: int, row: int, column: int) -> Trial:
    trial = first_uncover("numba", side, percent, row, column)

    def run() -> object:
        import numba

        from recurlab.mines import flood

        flood.uncover = numba.njit(nogil=True)(vars(flood.uncover)["py_func"])
        return trial.run()

    return trial._replace(run=run)


def largest_region(board: Board) -> Square:
    """A blank cell of the largest region that fifty evenly spread clicks find."""
    import numpy as np

    board = deepcopy(board)
    blanks = np.flatnonzero((board.counts == 0) & ~board.mines)
    clicks = [divmod(int(cell), board.columns) for cell in blanks[:: len(blanks) // 50 + 1]]
    return max(clicks, key=lambda click: board.uncover(*click))
