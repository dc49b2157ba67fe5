"""Pictures of k-in-a-row grids."""

from enum import IntFlag

import numpy as np

from recurlab.draw.palette import BLUE, GREEN, LIGHT, MID, PAPER, RED, mixed
from recurlab.draw.tiles import Codes, Pen
from recurlab.inarow import Game, Grid

COLOURS = {1: BLUE, 2: RED}


class Mark(IntFlag):
    """Added to the player's number, or to 0."""

    LAST = 4
    WINNING = 8
    HINT = 16


def paint(pen: Pen, code: int) -> None:
    player = code % Mark.LAST
    colour = COLOURS.get(player, GREEN)
    ground = mixed(LIGHT, MID, 0.25)
    if code & Mark.WINNING:
        colour, ground = PAPER, colour
    elif code & (Mark.LAST | Mark.HINT):
        ground = mixed(PAPER, colour, 0.27)
    pen.plate(ground)
    if player == 1:
        pen.cross(colour, 0.42, 0.22)
    elif player == 2:
        pen.ring(colour, 0.58, 0.22)
    elif code & Mark.HINT:
        pen.text(colour, "?", 1.1)


def grid_tiles(grid: Grid) -> Codes:
    return np.array(grid, np.uint8)


def game_tiles(game: Game) -> Codes:
    codes = grid_tiles(game.grid)
    for square in game.moves[-1:]:
        codes[square] += Mark.LAST
    for square in game.winning_squares:
        codes[square] += Mark.WINNING
    return codes
