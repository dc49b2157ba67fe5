"""k in a row, on a grid where nothing falls: the rules, and a solver that plays perfectly."""

from recurlab.inarow.computer import computer_move
from recurlab.inarow.game import Game
from recurlab.inarow.grid import Grid
from recurlab.inarow.solving import Backend, Outcome, Solution, move_outcomes, solve

__all__ = [
    "Backend",
    "Game",
    "Grid",
    "Outcome",
    "Solution",
    "computer_move",
    "move_outcomes",
    "solve",
]
