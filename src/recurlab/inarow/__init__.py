"""k in a row, on a grid where nothing falls: the rules, and a solver that plays perfectly."""

from recurlab.inarow.game import Game
from recurlab.inarow.grid import Grid
from recurlab.inarow.solving import Backend, Outcome, Solution, solve

__all__ = ["Backend", "Game", "Grid", "Outcome", "Solution", "solve"]
