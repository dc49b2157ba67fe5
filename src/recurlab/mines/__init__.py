"""Minesweeper: the board and its recursive uncover, the game, and the odds."""

from recurlab.mines.board import Backend, Board
from recurlab.mines.fair_boards import no_guess
from recurlab.mines.game import LEVELS, Game, Level
from recurlab.mines.layouts import load, save
from recurlab.mines.odds import probabilities
from recurlab.mines.positions import Position, load_position

__all__ = [
    "LEVELS",
    "Backend",
    "Board",
    "Game",
    "Level",
    "Position",
    "load",
    "load_position",
    "no_guess",
    "probabilities",
    "save",
]
