"""Boards typed as text: a character a square, a line a row."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from recurlab._notation import column_name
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

    Prose before and after it is passed over. A line that may be a row with a slip in it is an
    error instead.
    """
    typed, not_symbols = list(lines), str.maketrans("", "", symbols.lower())
    texts = [line.text.lower().translate(_SEPARATORS).replace("…", "...") for line in typed]
    strays = [text.translate(not_symbols) for text in texts]
    likely = [i for i, text in enumerate(texts) if 2 * len(strays[i]) <= len(text)]
    if not likely:
        raise RecurlabError(f"found no board: expected rows of {' '.join(symbols)}")
    first, end, width = likely[0], likely[-1] + 1, len(texts[likely[0]])

    def may_be_a_row(i: int) -> bool:
        if len(texts[i]) == width:
            return strays[i] != texts[i] or not any(map(str.isalpha, texts[i]))
        return len(texts[i]) > width > 1 and not texts[i][:width].translate(not_symbols)

    first -= first > 0 and may_be_a_row(first - 1)
    end += end < len(texts) and may_be_a_row(end)
    for i in range(first, end):
        if strays[i]:
            raise RecurlabError(
                f"line {typed[i].number}: {strays[i][0]!r} is not one of {' '.join(symbols)}"
            )
    _require_no_empty_cells(typed[first:end], symbols)
    for i in range(first, end):
        if len(texts[i]) != width:
            raise RecurlabError(
                f"line {typed[i].number} has {len(texts[i])} squares, "
                f"but line {typed[first].number} has {width}"
            )
    return [Line(typed[i].number, texts[i]) for i in range(first, end)]


def _require_no_empty_cells(rows: Sequence[Line], symbols: str) -> None:
    """From a spreadsheet, every row must fill the same run of columns."""
    margins = set()
    for number, text in rows:
        if "," in text or ";" in text or text.count("\t") > 1:
            margin = text[: len(text) - len(text.lstrip(' ",;\t'))]
            margins.add(sum(map(margin.count, ",;\t")))
            if len(margins) > 1 or _EMPTY_CELL.search(text):
                raise RecurlabError(
                    f"line {number} has an empty cell: use one of {' '.join(symbols)}"
                )


def require_size(rows: Sequence[Line], promise: Line, height: int, width: int) -> None:
    if (len(rows), len(rows[0].text)) != (height, width):
        raise RecurlabError(
            f"line {promise.number} says {height} rows of {width}, but the board that ends on "
            f"line {rows[-1].number} has {len(rows)} of {len(rows[0].text)}"
        )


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
