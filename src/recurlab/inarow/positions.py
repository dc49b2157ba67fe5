"""A position as text: rows of X, O and dots. A board copied from the terminal will do."""

import re
from itertools import zip_longest
from pathlib import Path

from recurlab._files import naming, read_text
from recurlab._textgrid import Line, filled_lines, grid_rows
from recurlab.errors import RecurlabError
from recurlab.inarow.game import Game

_MOST_BYTES = 2**20
_MOST_LINES = 2048
_LABELS = re.compile(r"^\s*(a(\s+b(\s+[a-z]+)*)?|1(\s+[0-9]+)+)\s*$|^\s*[1-9][0-9]*\s|[\[\]*]")


def read_game(path: Path, k: int) -> Game:
    text = read_text(path, _MOST_BYTES)
    with naming(path):
        lines = (Line(n, _LABELS.sub("", line)) for n, line in filled_lines(text, _MOST_LINES))
        rows = grid_rows((line for line in lines if line.text), "XO.")
        game = Game(len(rows), len(rows[0].text), k)
        crosses, noughts = (
            [(r, c) for r, row in enumerate(rows) for c, there in enumerate(row.text) if there == s]
            for s in "xo"
        )
        if len(crosses) - len(noughts) not in (0, 1):
            raise RecurlabError(
                f"X goes first, so it has as many pieces as O or one more, "
                f"but there are {len(crosses)} X and {len(noughts)} O"
            )
        for square in filter(None, (s for turn in zip_longest(crosses, noughts) for s in turn)):
            game.play(*square)
            if game.winner:
                raise RecurlabError(f"{'XO'[game.winner - 1]} already has {k} in a row")
    return game
