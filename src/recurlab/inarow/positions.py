"""A position as text: rows of X, O and dots. A board copied from the terminal will do."""

import re
from pathlib import Path

from recurlab.checks.arguments import Square
from recurlab.errors import RecurlabError
from recurlab.host.files import naming, read_text
from recurlab.inarow.game import Game
from recurlab.inarow.grid import SYMBOLS, symbols_of
from recurlab.inarow.solving import Outcome
from recurlab.text.notation import labelled, square_name
from recurlab.textgrid.board import Marks, grid_rows
from recurlab.textgrid.lines import Line, after_gaps, filled_lines, without_labels, without_rules

_MAX_BYTES = 2**20
_MAX_LINES = 2048
# How the terminal marks a winning line, and labels a board of one row or column.
_TERMINALS = re.compile(r"\*(?=[XO])|(?<=[XO])\*|^\s*[a1]\s*$|^ *1 ")


def read_game(path: Path, k: int) -> Game:
    text = read_text(path, _MAX_BYTES, "text with rows of X, O and dots")
    with naming(path):
        filled = filled_lines(text, _MAX_LINES)
        lines = without_labels(without_rules(filled))
        rows = grid_rows([Line(n, _TERMINALS.sub("", line)) for n, line in lines], Marks("XO"))
        if gaps := after_gaps(filled, rows):
            raise RecurlabError(
                f"line {gaps[0]} follows an empty line, and so may start a second position: "
                "take out the empty line, or keep one position to a file"
            )
        return Game.from_array([[".xo".index(mark) for mark in row.text] for row in rows], k)


def outcomes_text(game: Game, outcomes: dict[Square, Outcome]) -> str:
    """The grid, with the outcome of playing in each empty square."""
    cells = symbols_of(game.grid)
    for (row, column), outcome in outcomes.items():
        cells[row][column] = "?" if outcome == "unknown" else outcome
    note = " A ? was not settled in time." if "unknown" in outcomes.values() else ""
    return f"{labelled(cells)}\n\nThis is how each move ends for {SYMBOLS[game.to_move]}.{note}"


def line_text(game: Game, line: list[Square]) -> str:
    """The grid, with the moves to come numbered in their order, and then their names."""
    cells = symbols_of(game.grid)
    for number, (row, column) in enumerate(line):
        cells[row][column] = f"{'xo'[(len(game.moves) + number) % 2]}{number + 1}"
    names = " ".join(square_name(square, game.grid.rows) for square in line)
    return f"{labelled(cells)}\n\nThe game goes on: {names}"
