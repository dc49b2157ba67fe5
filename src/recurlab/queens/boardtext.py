"""A board as text: Q for a queen, x for a blocked square, and a dot for an empty one."""

from collections.abc import Collection, Sequence
from pathlib import Path

from recurlab.checks.arguments import Square
from recurlab.errors import RecurlabError
from recurlab.host.files import naming, read_text
from recurlab.queens.puzzle import Puzzle
from recurlab.textgrid.board import Marks, grid_rows
from recurlab.textgrid.lines import (
    EMPTY,
    Line,
    filled_lines,
    marks_in,
    without_labels,
    without_rules,
)

_MAX_BYTES = 2**20
_MAX_LINES = 2048


def read_board(path: Path) -> Puzzle:
    text = read_text(path, _MAX_BYTES, "text with rows of Q, x and dots")
    with naming(path):
        lines = without_labels(without_rules(filled_lines(text, _MAX_LINES)))
        rows = grid_rows(lines, _marks_of(lines))
        if len(rows) != len(rows[0].text):
            raise RecurlabError(
                f"the board must be square, but lines {rows[0].number} to {rows[-1].number} "
                f"are {len(rows)} rows of {len(rows[0].text)}. If its empty squares are empty "
                "cells, they cannot be told from padding: put a dot in each"
            )

    def holding(symbol: str) -> frozenset[Square]:
        return frozenset(
            (row, column)
            for row, line in enumerate(rows)
            for column, found in enumerate(line.text)
            if found == symbol
        )

    return Puzzle(len(rows), holding("q"), holding("x"))


def _marks_of(lines: Sequence[Line]) -> Marks:
    """A 1 is a queen among 0s. A star is an empty square only where the queens are Qs."""
    texts = [marks_in(line.text) for line in lines]
    in_digits = sum(len(text) > 1 and not text.strip("01x") and "0" in text for text in texts) > 1
    starred = any("q" in text and not text.strip("qx*") for text in texts)
    empties = "0█*" if starred else "0█"
    queens = "♛♕1" if in_digits else "♛♕"
    return Marks("Qx", EMPTY + empties, dict.fromkeys(queens, "q"))


def board_text(columns: Sequence[int], blocked: Collection[Square] = ()) -> str:
    return "\n".join(
        " ".join(
            "Q" if column == queen else "x" if (row, column) in blocked else "."
            for column in range(len(columns))
        )
        for row, queen in enumerate(columns)
    )
