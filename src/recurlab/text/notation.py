"""Squares as people type them. As in chess, a1 is at the bottom left; after z comes aa."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from recurlab.checks.arguments import Square, shown
from recurlab.errors import RecurlabError


def column_name(column: int) -> str:
    more, last = divmod(column, 26)
    return (column_name(more - 1) if more else "") + ascii_lowercase[last]


def square_name(square: Square, rows: int) -> str:
    return f"{column_name(square[1])}{rows - square[0]}"


def parse_square(text: str, rows: int, columns: int) -> Square:
    text = text.strip().lower()
    named = re.fullmatch(r"([a-z]{1,4})\s*([0-9]{1,9})", text)
    if not named:
        raise RecurlabError(f"{shown(text)} is not a square: type a column and a row, such as b3")
    rank = int(named[2])
    column = 0
    for letter in named[1]:
        column = 26 * column + ascii_lowercase.index(letter) + 1
    return _on_board(text, rank, column, rows, columns)


def parse_move(text: str, rows: int, columns: int) -> Square:
    """At a prompt, `d3` may also be the row's number and then the column's: `3 4` or `3,4`."""
    if numbered := re.fullmatch(r"([0-9]{1,9})(?:\s*,\s*|\s+)([0-9]{1,9})", text):
        return _on_board(text, int(numbered[1]), int(numbered[2]), rows, columns)
    return parse_square(text, rows, columns)


def _on_board(text: str, rank: int, column: int, rows: int, columns: int) -> Square:
    if not (1 <= rank <= rows and 1 <= column <= columns):
        last = square_name((0, columns - 1), rows)
        raise RecurlabError(f"{text} is off the board, which runs from a1 to {last}")
    return rows - rank, column - 1


def listed(text: str) -> list[str]:
    """The names in a list such as `b4,d5` or `b4 d5`."""
    return re.findall(r"[^\s,;]+", text)


def parse_squares(text: str, rows: int, columns: int) -> list[Square]:
    return [parse_square(name, rows, columns) for name in listed(text)]


def parse_size(text: str) -> tuple[int, int]:
    """Read rows and columns from `16x30`, or from `8` for a square."""
    size = re.fullmatch(r"\s*([0-9]{1,9})(?:\s*[xX×,]\s*([0-9]{1,9}))?\s*", text)
    if not size:
        raise RecurlabError(f"{shown(text)} is not a size: give rows and columns, as in 8x10")
    return int(size[1]), int(size[2] or size[1])


def parse_pattern(text: str | None) -> re.Pattern[str] | None:
    try:
        return re.compile(text, re.MULTILINE) if text else None
    except (re.error, OverflowError, RecursionError) as error:
        raise RecurlabError(f"{shown(text)} is not a regular expression: {error}") from None


def parse_bytes(text: str) -> int:
    """From 8GB or 500 MB."""
    if not (found := re.fullmatch(r"\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*([MGT])B?\s*", text.upper())):
        raise RecurlabError(f"{shown(text)} is not an amount of memory: write it as in 8GB")
    return int(float(found[1]) * {"M": 1e6, "G": 1e9, "T": 1e12}[found[2]])


def parse_share(text: str) -> float:
    """0.5, from 50% or 50."""
    if not (percent := re.fullmatch(r"\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*(%?)\s*", text)) or (
        not percent[2] and 0 < float(percent[1]) < 5  # 1.5 might be meant as a factor
    ):
        raise RecurlabError(f"{shown(text)} is not a percentage: write it as in 50%")
    return float(percent[1]) / 100


def labelled(cells: Sequence[Sequence[str]], *, numbered: bool = False) -> str:
    """A board with its rows' numbers, its columns' letters and, if asked, their numbers."""
    columns = range(len(cells[0]))
    lines = [*cells, [column_name(column) for column in columns]]
    if numbered:
        lines.append([str(column + 1) for column in columns])
    width = max(len(cell) for line in lines for cell in line)
    ranks = [*map(str, range(len(cells), 0, -1)), "", ""]
    return "\n".join(
        " ".join([rank.rjust(len(ranks[0])), *(cell.center(width) for cell in line)]).rstrip()
        for rank, line in zip(ranks, lines, strict=False)
    )
