"""Files that say where the mines are: text, and MBF. docs/formats.md describes them."""

import re
import struct

import numpy as np

from recurlab._arguments import FileName, file_path, instance
from recurlab._files import naming, read_bytes, read_text, write_whole
from recurlab._textgrid import filled_lines, grid_rows, require_size
from recurlab.errors import LimitError, RecurlabError
from recurlab.mines.board import MAX_SIDE, Board

_MOST_TEXT_BYTES = (MAX_SIDE + 1) * (2 * MAX_SIDE + 2)
_SIZE_LINE = re.compile(r'[\s"]*([0-9]{1,9})[\s",;|xX×]+([0-9]{1,9})(?:[\s,;x]+[0-9]+)?[\s",;|]*')
_MBF_HEAD = struct.Struct(">BBH")
_MBF_SIDE = 255


def load(path: FileName) -> Board:
    """Read a covered board: MBF if the name ends in .mbf, and otherwise text."""
    path = file_path("path", path)
    if path.suffix.lower() == ".mbf":
        data = read_bytes(path, _MBF_HEAD.size + 2 * 0xFFFF)
        with naming(path):
            return _from_mbf(data)
    text = read_text(path, _MOST_TEXT_BYTES)
    with naming(path):
        return _from_text(text)


def save(board: Board, path: FileName) -> None:
    """Write where the mines are: MBF if the name ends in .mbf, and otherwise text."""
    board, path = instance("board", board, Board), file_path("path", path)
    if path.suffix.lower() == ".mine":
        raise RecurlabError(f"{path}: .mine is for positions, so save a layout as .txt or .mbf")
    write_whole(path, _mbf(board) if path.suffix.lower() == ".mbf" else layout_text(board))


def layout_text(board: Board) -> bytes:
    lines = np.full((board.rows, board.columns + 1), ord("."), np.uint8)
    np.copyto(lines[:, :-1], ord("*"), where=board.mines)
    lines[:, -1] = ord("\n")
    return f"{board.rows} {board.columns}\n".encode() + lines.data


def _from_text(text: str) -> Board:
    lines = filled_lines(text, 2 * MAX_SIDE)
    sizes = {line: size for line in lines if (size := _SIZE_LINE.fullmatch(line.text))}
    rows = grid_rows((line for line in lines if line not in sizes), "*.")
    for line, size in reversed(sizes.items()):
        if line.number < rows[0].number:
            require_size(rows, line, int(size[1]), int(size[2]))
        elif line.number < rows[-1].number:
            raise RecurlabError(f"line {line.number} starts a second board: keep one to a file")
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
