"""The pictures that boards and grids show of themselves in a notebook."""

from recurlab import inarow, mines
from recurlab.draw import inarow as draw_inarow
from recurlab.draw import mines as draw_mines
from recurlab.draw.encoding import png
from recurlab.draw.tiles import tiled

_MAX_PIXELS = 1024


def minefield(board: mines.Board, game: mines.Game | None = None) -> bytes | None:
    """None for a board too large to show."""
    pixels = min(28, _MAX_PIXELS // max(board.rows, board.columns))
    if not pixels:
        return None
    codes = draw_mines.game_tiles(game) if game else draw_mines.board_tiles(board)
    return png(tiled(draw_mines.paint, codes, pixels))


def pieces(grid: inarow.Grid, game: inarow.Game | None = None) -> bytes:
    pixels = min(44, _MAX_PIXELS // max(grid.rows, grid.columns))
    codes = draw_inarow.game_tiles(game) if game else draw_inarow.grid_tiles(grid)
    return png(tiled(draw_inarow.paint, codes, pixels))
