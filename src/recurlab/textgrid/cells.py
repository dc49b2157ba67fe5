"""Rows of cells, from a spreadsheet or between bars, where an empty square may be an empty cell.

,,,,         ,,,
,.,Q,        ,,Q,      On the left, every square has a mark, so the empty cells are padding.
,.,.,        ,,,       On the right none has, so they are squares.
,,,,         ,,,
"""

from collections.abc import Sequence
from typing import TypeAlias

from recurlab.errors import RecurlabError
from recurlab.textgrid.lines import Line, marks_in

Table: TypeAlias = list[list[str]]
"""The marks in each cell of each row."""


def delimiter_of(rows: Sequence[Line]) -> str | None:
    """What parts the cells: a bar, comma, semicolon or tab that every row has."""
    return next((each for each in "|,;\t" if all(each in row.text for row in rows)), None)


def is_like_a_row(line: Line, delimiter: str, pieces: str) -> bool:
    """Whether it is cells of one mark at most, or has a cell with a piece."""
    cells = [marks_in(cell) for cell in line.text.split(delimiter)]
    return len(cells) > 1 and (max(map(len, cells)) < 2 or not set(pieces).isdisjoint(cells))


def squares(rows: Sequence[Line], delimiter: str, empty: str | None) -> list[Line]:
    """The rows with a mark for each square. `empty` is the board's mark for an empty one."""
    if delimiter == "|" and (found := _between_bars(rows, empty)):
        return found
    table = _cells(rows, delimiter)
    if empty and (_has_only_padding(table) or _is_spacing(rows, delimiter)):
        marked = zip(rows, map("".join, table), strict=True)
        return [Line(row.number, marks) for row, marks in marked if marks]
    _require_one_mark_to_a_cell(rows, table)
    if empty and _has_an_empty_edge(table):
        raise RecurlabError(
            f"lines {rows[0].number} to {rows[-1].number} have both {empty!r} and empty cells, so "
            "padding cannot be told from empty squares: mark every empty square"
        )
    filler = empty or "."
    return [
        Line(row.number, "".join(cell or filler for cell in cells))
        for row, cells in zip(rows, table, strict=True)
    ]


def _has_only_padding(table: Table) -> bool:
    """Whether the empty cells are the same in every row, or are all at the rows' ends."""
    patterns = {_trimmed(list(map(bool, cells))) for cells in table if any(cells)}
    return len(patterns) == 1 or all(map(all, patterns))


def _require_one_mark_to_a_cell(rows: Sequence[Line], table: Table) -> None:
    for row, cells in zip(rows, table, strict=True):
        if max(map(len, cells)) > 1:
            raise RecurlabError(
                f"line {row.number} has several marks in one cell, so the size of an empty cell "
                "is not clear: put a dot in each empty square"
            )


def _has_an_empty_edge(table: Table) -> bool:
    left = [cells[0] for cells in table]
    right = [cells[-1] for cells in table]
    return not all(map(any, (table[0], table[-1], left, right)))


def _between_bars(rows: Sequence[Line], empty: str | None) -> list[Line] | None:
    """Two styles in which the spacing matters. None if the rows are in neither."""
    texts = [row.text for row in rows]
    if not empty and _is_framed(texts) and all(text.count("|") == 2 for text in texts):
        readings = _with_spaces([text.strip()[1:-1].lower() for text in texts])
    elif empty == "_" and any("|" in text.strip(" |") for text in texts):
        readings = _underlined(_cells(rows, "|"))
    else:
        return None
    if len(readings) > 1 or (not readings and not empty):
        sizes = " or ".join(f"{len(each)}×{len(each[0])}" for each in readings) or "of any width"
        raise RecurlabError(
            f"lines {rows[0].number} to {rows[-1].number} could be a board {sizes}: "
            "put a dot in each empty square, and only one mark for each square"
        )
    if not readings:
        return None
    return [Line(row.number, text) for row, text in zip(rows, readings[0], strict=True)]


def _with_spaces(insides: Sequence[str]) -> list[list[str]]:
    """|*  *| has a space for each empty square. But there may be spaces between squares too."""
    readings = []
    for margin, step in (0, 1), (1, 1), (0, 2), (1, 2), (1, 3):
        rows = [text[margin : len(text) - margin : step] for text in insides]
        width = 2 * margin + step * (len(rows[0]) - 1) + 1
        has_every_mark = all(map(lambda row, text: marks_in(row) == marks_in(text), rows, insides))
        reading = [row.replace(" ", ".") for row in rows]
        if (
            rows[0]
            and has_every_mark
            and {*map(len, insides)} == {width}
            and reading not in readings
        ):
            readings.append(reading)
    return readings


def _underlined(table: Table) -> list[list[str]]:
    """_X_|___ may be two squares, or six. The last row may have no underlining."""
    wide = [cell for cells in table for cell in cells if len(cell) > 1]
    if any(len(cell.strip("_")) > 1 for cell in wide) or any("" in cells for cells in table[:-1]):
        return []
    readings = [["".join(cell.strip("_") or "_" for cell in cells) for cells in table]]
    if wide and len({len(cell) for cells in table for cell in cells}) == 1:
        readings.append(["".join(cells) for cells in table])
    return readings


def _cells(rows: Sequence[Line], delimiter: str) -> Table:
    texts = [row.text for row in rows]
    if delimiter == "|" and _is_framed(texts):
        texts = [text.strip()[1:-1] for text in texts]
    return [[marks_in(cell) for cell in text.split(delimiter)] for text in texts]


def _is_framed(texts: Sequence[str]) -> bool:
    """In ` |X| `, the outer bars may have empty squares beyond them."""
    if not all(text.strip().startswith("|") and text.strip()[1:].endswith("|") for text in texts):
        return False
    if all(text[0] == " " and text.count("|") + 1 == len(texts) for text in texts):
        return False  # with squares beyond the bars, it is a square board
    if all(text[0] == " " == text[-1] for text in texts):
        raise RecurlabError(
            "the outer bars may be a frame, or may have empty squares beyond them: "
            "put a dot in each empty square, or take out the spaces at the ends of the lines"
        )
    return True


def _is_spacing(rows: Sequence[Line], delimiter: str) -> bool:
    """Tabs that only indent, or bars that only frame, make no cells."""
    return (
        delimiter in "\t|"
        and not any(delimiter in row.text.strip(" \t|") for row in rows)
        and all(len(marks_in(row.text)) != 1 for row in rows)
    )


def _trimmed(row: list[bool]) -> tuple[bool, ...]:
    return tuple(row[: len(row) - row[::-1].index(True)])
