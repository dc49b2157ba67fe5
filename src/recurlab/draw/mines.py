"""Pictures of Minesweeper boards."""

import math
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from recurlab.draw import palette
from recurlab.draw.palette import BLUE, DARK_GREY, GREEN, INK, LIGHT, MID, ORANGE, PAPER, RED, mixed
from recurlab.draw.tiles import Codes, Pen
from recurlab.mines import Board, Game


class Tile(IntEnum):
    """The codes 0 to 8 are the numbers."""

    HIDDEN = 9
    FLAG = 10
    WRONG_FLAG = 11
    MINE = 12
    EXPLODED = 13
    HIDDEN_MINE = 14
    CHANCE = 15  # plus the percentage


_PLUM = mixed(palette.PURPLE, INK, 0.35)
_NUMBER_COLOURS = BLUE, mixed(GREEN, INK, 0.15), RED, _PLUM, mixed(ORANGE, INK, 0.35), INK, INK, INK


def paint(pen: Pen, code: int) -> None:
    if code < Tile.HIDDEN:
        pen.plate(LIGHT if pen.pixels >= 9 or not code else mixed(LIGHT, BLUE, 0.12 * code))
        if code and pen.pixels >= 9:
            pen.text(_NUMBER_COLOURS[code - 1], str(code), 1.25)
    elif code == Tile.HIDDEN:
        pen.plate(MID)
    elif code in (Tile.FLAG, Tile.WRONG_FLAG):
        pen.plate(DARK_GREY)
        pen.stroke(PAPER, 0.12, (-0.3, -0.52), (-0.3, 0.52))
        pen.shape(PAPER, [(-0.3, -0.56), (0.52, -0.22), (-0.3, 0.12)])
        if code == Tile.WRONG_FLAG:
            pen.cross(ORANGE, 0.6, 0.2)
    elif code in (Tile.MINE, Tile.EXPLODED, Tile.HIDDEN_MINE):
        ground = MID if code == Tile.HIDDEN_MINE else mixed(LIGHT, RED, 0.15)
        pen.plate(RED if code == Tile.EXPLODED else ground)
        for eighth in range(4):
            x, y = 0.58 * math.cos(eighth * math.pi / 4), 0.58 * math.sin(eighth * math.pi / 4)
            pen.stroke(INK, 0.13, (x, y), (-x, -y))
        pen.disc(INK, 0.44)
        pen.disc(PAPER, 0.1, (-0.14, -0.14))
    else:
        _paint_chance(pen, code - Tile.CHANCE)


def _paint_chance(pen: Pen, percent: int) -> None:
    if percent == 0:
        pen.plate(BLUE)
        pen.stroke(PAPER, 0.18, (-0.38, 0.02), (-0.12, 0.3))
        pen.stroke(PAPER, 0.18, (-0.12, 0.3), (0.38, -0.3))
        return
    shade = (
        mixed("#fdeec9", ORANGE, percent / 50)
        if percent < 50
        else mixed(ORANGE, RED, percent / 50 - 1)
    )
    pen.plate(shade)
    if pen.pixels >= 16:
        pen.text(PAPER if percent == 100 else INK, f"{percent}%", 0.55 if percent == 100 else 0.7)


def board_tiles(board: Board) -> Codes:
    codes = np.where(board.visible, board.counts, Tile.HIDDEN).astype(np.uint8)
    codes[board.flagged], codes[board.visible & board.mines] = Tile.FLAG, Tile.MINE
    return codes


def revealed_tiles(board: Board) -> Codes:
    return np.where(board.mines, Tile.MINE, board.counts).astype(np.uint8)


def game_tiles(game: Game) -> Codes:
    """A win flags the mines. A loss shows them, and the flags that were wrong."""
    board = game.board
    codes = board_tiles(game.board)
    if game.won:
        codes[board.mines] = Tile.FLAG
    if game.lost:
        codes[board.mines & ~board.flagged] = Tile.MINE
        codes[board.mines & board.visible] = Tile.EXPLODED
        codes[board.flagged & ~board.mines] = Tile.WRONG_FLAG
    return codes


def shaded(codes: Codes, chances: NDArray[np.float64]) -> Codes:
    """Only a certainty shows as 0 or 100."""
    percent = np.where(chances % 1 == 0, 100 * chances, np.clip(np.rint(100 * chances), 1, 99))
    return np.where(codes == Tile.HIDDEN, Tile.CHANCE + percent, codes).astype(np.uint8)


CHANCES_LEGEND = (Tile.CHANCE, "safe"), (Tile.CHANCE + 50, "chance of a mine")
