"""Files that say where the mines are: text, and MBF. docs/formats.md describes them."""

import re
import struct
from itertools import pairwise

import numpy as np

from recurlab.checks.arguments import FileName, T, Whole, file_path, instance, whole_number
from recurlab.errors import LimitError, RecurlabError
from recurlab.host.files import naming, read_bytes, read_text, write_whole
from recurlab.mines.board import MAX_SIDE, Board
from recurlab.text.phrases import plural
from recurlab.textgrid.board import Marks, grid_rows, require_size
from recurlab.textgrid.lines import (
    EMPTY,
    Line,
    after_gaps,
    filled_lines,
    marks_in,
    without_labels,
    without_rules,
)

_MAX_TEXT_BYTES = (MAX_SIDE + 1) * (2 * MAX_SIDE + 2)
_SIZE_LINE = re.compile(
    r'[\s"]*([0-9]{1,9})[\s",;|xX×]+([0-9]{1,9})(?:[\s",;|xX×]+([0-9]{1,9}))?[\s",;|]*'
)
_MINE_COUNT = re.compile(r"\b([0-9]{1,9}) mines\b|\bmines\s*[:=]\s*([0-9]{1,9})\b", re.IGNORECASE)
_HEADING = re.compile(r"\W*(field|case|board|test)\W*[0-9]+\W*", re.IGNORECASE)
_MARKS = Marks("*")
_FORMATS = "text with rows of * and dots, and MBF, whose name ends in .mbf or .abf"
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
    board = instance("board", board, Board)
    path = file_path("path", path)
    if path.suffix.lower() == ".mine":
        raise RecurlabError(f"{path}: .mine is for positions, so save a layout as .txt or .mbf")
    write_whole(path, _mbf(board) if path.suffix.lower() in _MBF_SUFFIXES else layout_text(board))


def layout_text(board: Board) -> bytes:
    lines = np.full((board.rows, board.columns + 1), ord("."), np.uint8)
    np.copyto(lines[:, :-1], ord("*"), where=board.mines)
    lines[:, -1] = ord("\n")
    return f"{board.rows} {board.columns}\n".encode() + lines.data


def _fields(lines: list[Line]) -> list[list[Line]]:
    """Each starts at a size or a heading. Where no size says otherwise, so does an empty line."""
    rows = _likely_rows(lines)
    numbers = {row.number for row in rows}
    gaps = set(after_gaps(lines, rows))
    sizes = _sizes(lines)
    starts = [0]
    has_rows = False
    has_size = False
    for i, line in enumerate(lines):
        is_head = line in sizes or _HEADING.fullmatch(line.text[:100])
        if has_rows and (is_head or (line.number in gaps and not has_size)):
            starts.append(i)
            has_rows = has_size = False
        has_rows |= line.number in numbers
        has_size |= line in sizes
    if not has_rows and len(starts) > 1:  # such as the 0 0 that ends a contest's input
        starts.pop()
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _likely_rows(lines: list[Line]) -> list[Line]:
    """A line of empty cells is one too, unless every square of the others has a mark."""
    rows = {line: marks for line in lines if not (marks := marks_in(line.text)).strip("*" + EMPTY)}
    marked = [marks for marks in rows.values() if marks]
    is_all_marked = len(set(map(len, marked))) == 1 and any(marks.strip("*") for marks in marked)
    return [line for line, marks in rows.items() if marks or not is_all_marked]


def _sizes(lines: list[Line]) -> dict[Line, re.Match[str]]:
    """The lines that give a minefield's size.

    Not `1 2 3`, which names columns, nor `1 2` above a row that has a number too.
    """
    return {
        line: size
        for line, below in zip(lines, [*lines[1:], None], strict=False)
        if (size := _SIZE_LINE.fullmatch(line.text))
        and size.groups() not in (("1", "2", "3"), ("0", "1", "2"), ("0", "1", None))
        and not (size.groups() == ("1", "2", None) and below and marks_in(below.text)[:1].isdigit())
    }


def _picked(fields: list[T], number: int | None) -> T:
    if number is None and len(fields) > 1:
        raise RecurlabError(
            f"it holds {len(fields):,} minefields: pick one with --field 1, or in Python field=1. "
            "If they are one, take out the empty lines between its rows"
        )
    return fields[whole_number("field", number or 1, 1, len(fields)) - 1]


def _from_lines(lines: list[Line]) -> Board:
    sizes = _sizes(lines)
    rows = grid_rows(
        without_labels(without_rules([each for each in lines if each not in sizes])), _MARKS
    )
    for line, size in reversed(sizes.items()):
        if line.number < rows[0].number:
            require_size(rows, line, int(size[1]), int(size[2]))
        elif line.number < rows[-1].number:
            raise RecurlabError(f"line {line.number} gives a size in the middle of the board")
    cells = np.frombuffer("".join(row.text for row in rows).encode(), np.uint8)
    board = Board.from_array(cells.reshape(len(rows), -1) == ord("*"))
    for line in (line for line in lines if line.number < rows[0].number):
        in_words = _MINE_COUNT.search(line.text[:1000])
        said = sizes[line][3] if line in sizes else in_words and (in_words[1] or in_words[2])
        if said and int(said) != board.mine_count:
            raise RecurlabError(
                f"line {line.number} says {plural(int(said), 'mine')}, "
                f"but the field has {board.mine_count:,}"
            )
    return board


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
