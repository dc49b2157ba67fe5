"""A position as text: rows of X, O and dots. A board copied from the terminal will do."""

import re
from pathlib import Path

from recurlab._files import naming, read_text
from recurlab.errors import RecurlabError
from recurlab.inarow.game import Game
from recurlab.textgrid.board import Marks, grid_rows
from recurlab.textgrid.lines import Line, filled_lines, without_labels

_MAX_BYTES = 2**20
_MAX_LINES = 2048
# How the terminal marks a winning line, and labels a board of one row or column.
_TERMINALS = re.compile(r"\*(?=[XO])|(?<=[XO])\*|^\s*[a1]\s*$|^ *1 ")


def read_game(path: Path, k: int) -> Game:
    text = read_text(path, _MAX_BYTES, "UTF-8 text with rows of X, O and dots")
    with naming(path):
        lines = without_labels(filled_lines(text, _MAX_LINES))
        lines = [Line(n, _TERMINALS.sub("", line)) for n, line in lines]
        rows = [row.text for row in grid_rows(lines, Marks("XO"))]
        return _replayed(rows, k)


def _replayed(rows: list[str], k: int) -> Game:
    game = Game(len(rows), len(rows[0]), k)
    squares = game.grid.empty_squares()
    crosses = [(row, column) for row, column in squares if rows[row][column] == "x"]
    noughts = [(row, column) for row, column in squares if rows[row][column] == "o"]
    if len(crosses) - len(noughts) not in (0, 1):
        raise RecurlabError(
            "X goes first, so it has as many pieces as O or one more, "
            f"but there are {len(crosses)} X and {len(noughts)} O"
        )
    while crosses or noughts:
        game.play(*(crosses if game.to_move == 1 else noughts).pop())
        if game.winner:
            raise RecurlabError(f"{'XO'[game.winner - 1]} already has {k} in a row")
    return game
