"""Rows of cells, from a spreadsheet or between bars, where an empty square may be an empty cell.

,,,,         ,,,
,.,Q,        ,,Q,      On the left, every square has a mark, so the empty cells are padding.
,.,.,        ,,,       On the right none has, so they are squares.
,,,,         ,,,
"""

from collections.abc import Sequence

from recurlab.errors import RecurlabError
from recurlab.textgrid.lines import Line, marks_in


def delimiter_of(rows: Sequence[Line]) -> str | None:
    """The one that every row has."""
    return next((each for each in "|,;\t" if all(each in row.text for row in rows)), None)


def is_like_a_row(line: Line, delimiter: str, pieces: str) -> bool:
    """Whether it is cells of one mark at most, or has a cell with a piece."""
    cells = [marks_in(cell) for cell in line.text.split(delimiter)]
    return len(cells) > 1 and (max(map(len, cells)) < 2 or not set(pieces).isdisjoint(cells))


def squares(rows: Sequence[Line], delimiter: str, empty: str | None) -> list[Line]:
    """The rows with a mark for each square. `empty` is the board's mark for an empty one."""
    table = _cells(rows, delimiter)
    filled = [[bool(cell) for cell in cells] for cells in table]
    patterns = {_trimmed(row) for row in filled if any(row)}
    if empty and (len(patterns) == 1 or all(map(all, patterns)) or _is_spacing(rows, delimiter)):
        return [
            Line(row.number, "".join(cells))
            for row, cells in zip(rows, table, strict=True)
            if any(cells)
        ]
    edges = filled[0], filled[-1], [row[0] for row in filled], [row[-1] for row in filled]
    if empty and not all(map(any, edges)):
        raise RecurlabError(
            f"lines {rows[0].number} to {rows[-1].number} have both {empty!r} and empty cells, so "
            "padding cannot be told from empty squares: mark every empty square"
        )
    return [
        Line(row.number, "".join(cell or empty or "." for cell in cells))
        for row, cells in zip(rows, table, strict=True)
    ]


def _cells(rows: Sequence[Line], delimiter: str) -> list[list[str]]:
    texts = [row.text for row in rows]
    if delimiter == "|" and _is_framed(texts):
        texts = [text.strip()[1:-1] for text in texts]
    return [[marks_in(cell) for cell in text.split(delimiter)] for text in texts]


def _is_framed(texts: Sequence[str]) -> bool:
    """In ` |X| `, the outer bars may have empty squares beyond them."""
    if not all(text.strip().startswith("|") and text.strip()[1:].endswith("|") for text in texts):
        return False
    return not all(text[0] == " " and text.count("|") + 1 == len(texts) for text in texts)


def _is_spacing(rows: Sequence[Line], delimiter: str) -> bool:
    """Tabs that only indent, or bars that only frame, make no cells."""
    return (
        delimiter in "\t|"
        and not any(delimiter in row.text.strip(" \t|") for row in rows)
        and all(len(marks_in(row.text)) != 1 for row in rows)
    )


def _trimmed(row: list[bool]) -> tuple[bool, ...]:
    return tuple(row[: len(row) - row[::-1].index(True)])
