"""Boards typed as text: a character a square, a line a row."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from recurlab.errors import LimitError, RecurlabError

_SEPARATORS = str.maketrans("", "", ' \t,;|"\xa0')
_EMPTY_CELL = re.compile(r'[^,;\s"][ "]*[,;][ "]*[,;][,; "]*[^,;\s"]')


class Line(NamedTuple):
    number: int
    text: str


def filled_lines(text: str, most: int) -> list[Line]:
    """The lines that hold more than separators."""
    lines = (Line(number, line) for number, line in enumerate(text.splitlines(), 1))
    filled = list(islice((line for line in lines if line.text.strip(' \t,;|"\xa0')), most + 1))
    if len(filled) > most:
        raise LimitError(f"it has over {most:,} lines, the limit for such a file")
    return filled


def grid_rows(lines: Iterable[Line], symbols: str) -> list[Line]:
    """The rows of a rectangle of `symbols`, in lower case and without separators.

    Prose before and after it is passed over. A line that is half symbols is no prose, but a
    row with a slip in it, and so an error.
    """
    not_symbols = str.maketrans("", "", symbols.lower())
    rows: list[Line] = []
    prose = None
    for number, text in lines:
        row = text.lower().translate(_SEPARATORS).replace("…", "...")
        strays = row.translate(not_symbols)
        if 2 * len(strays) > len(row) and (not rows or len(row) != len(rows[0].text)):
            prose = Line(number, strays)
            continue
        if rows and prose and prose.number > rows[-1].number:
            number, strays = prose
        if strays:
            raise RecurlabError(f"line {number}: {strays[0]!r} is not one of {' '.join(symbols)}")
        if ("," in text or ";" in text) and _EMPTY_CELL.search(text):
            raise RecurlabError(f"line {number} has an empty cell: use one of {' '.join(symbols)}")
        if rows and len(row) != len(rows[0].text):
            raise RecurlabError(
                f"line {number} has {len(row)} squares, "
                f"but line {rows[0].number} has {len(rows[0].text)}"
            )
        rows.append(Line(number, row))
    if not rows:
        raise RecurlabError(f"found no board: expected rows of {' '.join(symbols)}")
    return rows


def require_size(rows: Sequence[Line], promise: Line, height: int, width: int) -> None:
    if (len(rows), len(rows[0].text)) != (height, width):
        raise RecurlabError(
            f"line {promise.number} says {height} rows of {width}, but lines {rows[0].number} "
            f"to {rows[-1].number} hold {len(rows)} rows of {len(rows[0].text)}"
        )
