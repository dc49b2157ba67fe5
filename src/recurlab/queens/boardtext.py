"""A board as text: Q for a queen, x for a blocked square, and a dot for an empty one."""

from collections.abc import Collection, Sequence
from pathlib import Path

from recurlab._arguments import Square
from recurlab._files import naming, read_text
from recurlab._textgrid import filled_lines, grid_rows
from recurlab.errors import RecurlabError
from recurlab.queens.puzzle import Puzzle

_MOST_BYTES = 2**20
_MOST_LINES = 2048


def read_board(path: Path) -> Puzzle:
    text = read_text(path, _MOST_BYTES)
    with naming(path):
        rows = grid_rows(filled_lines(text, _MOST_LINES), "Q.x")
        if len(rows) != len(rows[0].text):
            raise RecurlabError(
                f"the board must be square, but lines {rows[0].number} to {rows[-1].number} "
                f"are {len(rows)} rows of {len(rows[0].text)}"
            )

    def holding(symbol: str) -> frozenset[Square]:
        return frozenset(
            (row, column)
            for row, line in enumerate(rows)
            for column, found in enumerate(line.text)
            if found == symbol
        )

    return Puzzle(len(rows), holding("q"), holding("x"))


def board_text(columns: Sequence[int], blocked: Collection[Square] = ()) -> str:
    return "\n".join(
        " ".join(
            "Q" if column == queen else "x" if (row, column) in blocked else "."
            for column in range(len(columns))
        )
        for row, queen in enumerate(columns)
    )
