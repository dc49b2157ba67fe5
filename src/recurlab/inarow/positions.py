"""A position as text: rows of X, O and dots. A board copied from the terminal will do."""

import re
from pathlib import Path

from recurlab.host.files import naming, read_text
from recurlab.inarow.game import Game
from recurlab.textgrid.board import Marks, grid_rows
from recurlab.textgrid.lines import Line, filled_lines, without_labels, without_rules

_MAX_BYTES = 2**20
_MAX_LINES = 2048
# How the terminal marks a winning line, and labels a board of one row or column.
_TERMINALS = re.compile(r"\*(?=[XO])|(?<=[XO])\*|^\s*[a1]\s*$|^ *1 ")


def read_game(path: Path, k: int) -> Game:
    text = read_text(path, _MAX_BYTES, "UTF-8 text with rows of X, O and dots")
    with naming(path):
        lines = without_labels(without_rules(filled_lines(text, _MAX_LINES)))
        lines = [Line(n, _TERMINALS.sub("", line)) for n, line in lines]
        rows = [row.text for row in grid_rows(lines, Marks("XO"))]
        return Game.from_array([[".xo".index(mark) for mark in row] for row in rows], k)
