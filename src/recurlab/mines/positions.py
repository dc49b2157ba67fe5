"""Files that say what a player sees: JSMinesweeper's .mine. docs/formats.md describes them."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recurlab.checks.arguments import FileName, Square, file_path
from recurlab.errors import ImpossibleError, LimitError, RecurlabError
from recurlab.host.files import naming, read_text
from recurlab.mines.odds import MAX_SIDE, probabilities
from recurlab.textgrid.board import Marks, grid_rows, mention, require_size
from recurlab.textgrid.lines import Line, filled_lines, marks_in, without_rules

_MAX_BYTES = (MAX_SIDE + 1) * (2 * MAX_SIDE + 2)
_MARKS = Marks("012345678HFM?", empty="")
_HEAD = re.compile(r'[\s"]*' + r"\s*[xX×]\s*".join(3 * ["([0-9]{1,9})"]) + r'[\s",;|]*')


class Position(NamedTuple):
    """What a player sees: the arguments of `probabilities`.

    >>> from pathlib import Path
    >>> from recurlab import mines
    >>> _ = Path("a.mine").write_text("2x1x1\\n1H")
    >>> mines.load_position("a.mine").total_mines
    1
    """

    view: NDArray[np.int8]
    total_mines: int


def load_position(path: FileName) -> Position:
    """Read the arguments for `probabilities`. A flag may be wrong, so it counts as hidden.

    >>> from pathlib import Path
    >>> _ = Path("a.mine").write_text("2x1x1\\n1H")
    >>> load_position("a.mine").view.tolist()
    [[1, -1]]
    """
    return position_and_flags(file_path("path", path))[0]


def position_and_flags(path: Path) -> tuple[Position, list[Square]]:
    text = read_text(path, _MAX_BYTES, "a .mine position")
    with naming(path):
        return _from_text(text)


def _from_text(text: str) -> tuple[Position, list[Square]]:
    lines = filled_lines(text, 2 * MAX_SIDE)
    heads = ((line, size) for line in lines if (size := _HEAD.fullmatch(line.text)))
    head, size = next(heads, (None, None))
    if not head or not size:
        raise RecurlabError("found no line WIDTHxHEIGHTxMINES, such as 30x16x99")
    columns, height, total_mines = map(int, size.groups())
    for second, _ in heads:
        raise RecurlabError(f"line {second.number} starts a second position: keep one to a file")
    below = [  # in the Java version's files, M is a flag and m a hidden mine
        Line(number, text if text.strip("012345678hmM ") else text.replace("M", "F"))
        for number, text in lines
        if number > head.number
    ]
    rows = grid_rows(without_rules(below), _MARKS)
    mention([line for line in lines if line.number < head.number and marks_in(line.text)])
    require_size(rows, head, height, columns)
    if total_mines > height * columns:
        raise RecurlabError(f"line {head.number}: {total_mines:,} mines do not fit on the board")

    symbols = np.frombuffer("".join(row.text for row in rows).encode(), np.int8)
    view = np.where(symbols <= ord("8"), symbols - ord("0"), np.int8(-1)).reshape(height, columns)
    try:
        probabilities(view, total_mines)
    except LimitError:
        pass  # too hard to check is not wrong
    except ImpossibleError as error:
        line = rows[error.square[0]] if error.square else head
        raise ImpossibleError(f"line {line.number}: {error}", error.square) from None
    flags = np.flatnonzero(symbols == ord("f")).tolist()
    return Position(view, total_mines), [divmod(flag, columns) for flag in flags]
