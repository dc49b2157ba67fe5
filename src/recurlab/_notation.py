"""Squares as people type them. As in chess, a1 is at the bottom left; after z comes aa."""

import re
from string import ascii_lowercase

from recurlab._arguments import Square, shown
from recurlab.errors import RecurlabError


def column_name(column: int) -> str:
    more, last = divmod(column, 26)
    return (column_name(more - 1) if more else "") + ascii_lowercase[last]


def square_name(square: Square, rows: int) -> str:
    return f"{column_name(square[1])}{rows - square[0]}"


def parse_square(text: str, rows: int, columns: int) -> Square:
    """Read `d3`, or the row's number and then the column's: `3 4` or `3,4`."""
    text = text.strip().lower()
    if named := re.fullmatch(r"([a-z]{1,3})\s*([0-9]{1,9})", text):
        rank, column = int(named[2]), 0
        for letter in named[1]:
            column = 26 * column + ascii_lowercase.index(letter) + 1
    elif numbered := re.fullmatch(r"([0-9]{1,9})(?:\s*,\s*|\s+)([0-9]{1,9})", text):
        rank, column = int(numbered[1]), int(numbered[2])
    else:
        raise RecurlabError(f"{shown(text)} is not a square: type a column and a row, such as b3")
    if not (1 <= rank <= rows and 1 <= column <= columns):
        last = square_name((0, columns - 1), rows)
        raise RecurlabError(f"{text} is off the board, which runs from a1 to {last}")
    return rows - rank, column - 1


def parse_squares(text: str, rows: int, columns: int) -> list[Square]:
    """Read a list such as `b4,d5` or `b4 d5`."""
    return [parse_square(name, rows, columns) for name in re.findall(r"[^\s,;]+", text)]
