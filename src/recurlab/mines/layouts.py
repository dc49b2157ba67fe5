"""Files that say where the mines are: text, and MBF. docs/formats.md describes them."""

import re
import struct
from itertools import pairwise

import numpy as np

from recurlab.checks.arguments import FileName, T, Whole, file_path, instance, whole_number
from recurlab.errors import LimitError, RecurlabError
from recurlab.host.files import naming, read_bytes, read_text, write_whole
from recurlab.mines.board import MAX_SIDE, Board
from recurlab.textgrid.board import Marks, grid_rows, require_size
from recurlab.textgrid.lines import (
    EMPTY,
    Line,
    filled_lines,
    marks_in,
    without_labels,
    without_rules,
)

_MAX_TEXT_BYTES = (MAX_SIDE + 1) * (2 * MAX_SIDE + 2)
_SIZE_LINE = re.compile(r'[\s"]*([0-9]{1,9})[\s",;|xX×]+([0-9]{1,9})(?:[\s,;x]+[0-9]+)?[\s",;|]*')
_HEADING = re.compile(r"\W*(field|case|board|test)\W*[0-9]+\W*", re.IGNORECASE)
_MARKS = Marks("*")
_FORMATS = "UTF-8 text with rows of * and dots, and MBF, whose name ends in .mbf or .abf"
_MBF_SUFFIXES = ".mbf", ".abf"
_MBF_HEAD = struct.Struct(">BBH")
_MBF_SIDE = 255


def load(path: FileName, *, field: Whole | None = None) -> Board:
    """Read a covered board: MBF if the name ends in .mbf or .abf, and otherwise text.

    Where a text file holds several minefields, `field` picks one, counting from 1.

    >>> from pathlib import Path
    >>> _ = Path("a.txt").write_text("..*")
    >>> load("a.txt")
    <Board 1×3, mines: 1>
    """
    path = file_path("path", path)
    field = None if field is None else whole_number("field", field, 1)
    if path.suffix.lower() in _MBF_SUFFIXES:
        data = read_bytes(path, _MBF_HEAD.size + 2 * 0xFFFF)
        with naming(path):
            return _from_mbf(_picked([data], field))
    text = read_text(path, _MAX_TEXT_BYTES, _FORMATS)
    with naming(path):
        return _from_lines(_picked(_fields(filled_lines(text, 2 * MAX_SIDE)), field))


def save(board: Board, path: FileName) -> None:
    """Write where the mines are: MBF if the name ends in .mbf or .abf, and otherwise text.

    >>> save(Board.from_array([[0, 0, 1]]), "a.txt")
    >>> load("a.txt")
    <Board 1×3, mines: 1>
    """
    board, path = instance("board", board, Board), file_path("path", path)
    if path.suffix.lower() == ".mine":
        raise RecurlabError(f"{path}: .mine is for positions, so save a layout as .txt or .mbf")
    write_whole(path, _mbf(board) if path.suffix.lower() in _MBF_SUFFIXES else layout_text(board))


def layout_text(board: Board) -> bytes:
    lines = np.full((board.rows, board.columns + 1), ord("."), np.uint8)
    np.copyto(lines[:, :-1], ord("*"), where=board.mines)
    lines[:, -1] = ord("\n")
    return f"{board.rows} {board.columns}\n".encode() + lines.data


def _fields(lines: list[Line]) -> list[list[Line]]:
    """Each starts at a size or a heading, or where the width changes after an empty line."""
    widths = [_width(line.text) for line in lines]
    starts, has_rows = [0], False
    for i, line in enumerate(lines):
        is_head = _SIZE_LINE.fullmatch(line.text) or _HEADING.fullmatch(line.text[:100])
        after_gap = 2 <= i < len(lines) - 1 and line.number > lines[i - 1].number + 1
        is_new = after_gap and 0 < widths[i - 2] == widths[i - 1] != widths[i] == widths[i + 1] > 0
        if has_rows and (is_head or is_new):
            starts.append(i)
            has_rows = False
        has_rows |= widths[i] > 0
    if not has_rows and len(starts) > 1:  # such as the 0 0 that ends a contest's input
        starts.pop()
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _width(text: str) -> int:
    """0 for a line that is no row."""
    marks = marks_in(text)
    if not marks or marks.strip("*" + EMPTY):
        return 0
    return max(len(marks), *(text.count(delimiter) + 1 for delimiter in ",;\t|"))


def _picked(fields: list[T], number: int | None) -> T:
    if number is None and len(fields) > 1:
        raise RecurlabError(
            f"it holds {len(fields):,} minefields: pick one with --field 1, or in Python field=1"
        )
    return fields[whole_number("field", number or 1, 1, len(fields)) - 1]


def _from_lines(lines: list[Line]) -> Board:
    sizes = {line: size for line in lines if (size := _SIZE_LINE.fullmatch(line.text))}
    rows = grid_rows(
        without_labels(without_rules([each for each in lines if each not in sizes])), _MARKS
    )
    for line, size in reversed(sizes.items()):
        if line.number < rows[0].number:
            require_size(rows, line, int(size[1]), int(size[2]))
        elif line.number < rows[-1].number:
            raise RecurlabError(f"line {line.number} gives a size in the middle of the board")
    cells = np.frombuffer("".join(row.text for row in rows).encode(), np.uint8)
    return Board.from_array(cells.reshape(len(rows), -1) == ord("*"))


def _mbf(board: Board) -> bytes:
    if max(board.rows, board.columns) > _MBF_SIDE:
        raise LimitError(
            f"MBF holds at most {_MBF_SIDE} a side, and the board is "
            f"{board.rows}×{board.columns}: save it as text"
        )
    places = np.argwhere(board.mines)[:, ::-1].astype(np.uint8)
    return _MBF_HEAD.pack(board.columns, board.rows, len(places)) + places.tobytes()


def _from_mbf(data: bytes) -> Board:
    if len(data) < _MBF_HEAD.size:
        raise RecurlabError(f"it has {len(data)} bytes, too few for an MBF file")
    columns, rows, n = _MBF_HEAD.unpack_from(data)
    places = data[_MBF_HEAD.size :]
    if len(places) != 2 * n:
        raise RecurlabError(f"{n:,} mines take {2 * n:,} bytes, but {len(places):,} follow")
    if not rows or not columns:
        raise RecurlabError(f"its board is {rows}×{columns}, which has no cells")
    mines = np.zeros((rows, columns), bool)
    for number, (column, row) in enumerate(struct.iter_unpack("BB", places), 1):
        if row >= rows or column >= columns:
            raise RecurlabError(f"mine {number} at {row, column} is off the {rows}×{columns} board")
        if mines[row, column]:
            raise RecurlabError(f"mine {number} at {row, column} is listed twice")
        mines[row, column] = True
    return Board.from_array(mines)
