"""Find the board among a file's lines. Whatever could be a part of it is read, or is an error."""

import re
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from recurlab.checks.arguments import shown
from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.text.phrases import plural
from recurlab.textgrid import cells
from recurlab.textgrid.lines import EMPTY, Line, marks_in


class Marks(NamedTuple):
    pieces: str
    empty: str = EMPTY
    """A board uses just one of these. With none, a square cannot be empty."""
    aliases: Mapping[str, str] = {}

    def __str__(self) -> str:
        return " ".join(self.pieces + self.empty[:1])


class _Reading(NamedTuple):
    """A line, with its separators taken out."""

    line: Line
    marks: str
    strays: str
    """Those of its marks that no board has."""

    @property
    def is_mostly_known(self) -> bool:
        return bool(self.marks) and 2 * len(self.strays) <= len(self.marks)

    def is_empty_cells(self, delimiter: str | None) -> bool:
        return delimiter is not None and not self.marks and delimiter in self.line.text


class _Page(NamedTuple):
    """A file's lines, cut where the board begins and ends."""

    above: Sequence[_Reading]
    board: Sequence[_Reading]
    below: Sequence[_Reading]
    delimiter: str | None


def grid_rows(lines: Sequence[Line], marks: Marks) -> list[Line]:
    """The rows of a rectangle of marks, in lower case, with a dot for each empty square."""
    aliases = str.maketrans(dict(marks.aliases))
    texts = [marks_in(line.text).translate(aliases) for line in lines]
    empty = _empty_mark(texts, marks)
    known = str.maketrans("", "", marks.pieces.lower() + (empty or ""))
    readings = [
        _Reading(line, text, text.translate(known)) for line, text in zip(lines, texts, strict=True)
    ]
    page = _cut_round_the_board(readings, marks)
    for reading in page.board:
        _require_known(reading, marks)
    if page.delimiter and marks.empty:
        rows = _rows_of_cells(page.board, page.delimiter, empty)
        rows = [Line(number, text.translate(aliases)) for number, text in rows]
    else:
        rows = _rows_of_marks(page, marks, empty)

    above = [each for each in page.above if each.marks]
    below = [each for each in page.below if each.marks]
    for neighbour in above[-1:] + below[:1]:
        _refuse_a_mistyped_row(neighbour, page.delimiter, len(rows[0].text), marks)
    _require_one_width(rows)
    if marks.empty and not empty:
        _check_edges(rows, bool(above), bool(below), marks)
    mention([each.line for each in above + below])
    return [Line(number, text.replace(empty or ".", ".")) for number, text in rows]


def _empty_mark(texts: Sequence[str], marks: Marks) -> str | None:
    """The mark that this board has for an empty square, if any.

    Each line that has little else votes, and a line with a piece outvotes all that have none.
    The earlier mark wins a tie.
    """
    votes = Counter[str]()
    for text in texts:
        pieces = sum(map(text.count, marks.pieces.lower()))
        for mark in filter(text.__contains__, marks.empty):
            if 2 * (pieces + text.count(mark)) > len(text):
                votes[mark] += 1 + len(texts) if pieces else 1
    return max(marks.empty, key=votes.__getitem__) if votes else None


def _cut_round_the_board(readings: Sequence[_Reading], marks: Marks) -> _Page:
    """The board runs from its first likely row to its last, and takes in empty cells beyond."""
    likely = _likely_rows(readings, marks)
    delimiter = cells.delimiter_of([readings[place].line for place in likely])
    first = likely[0]
    while first and readings[first - 1].is_empty_cells(delimiter):
        first -= 1
    end = likely[-1] + 1
    while end < len(readings) and readings[end].is_empty_cells(delimiter):
        end += 1
    return _Page(readings[:first], readings[first:end], readings[end:], delimiter)


def _likely_rows(readings: Sequence[_Reading], marks: Marks) -> Sequence[int]:
    has_no_marks = not any(each.marks for each in readings)
    if has_no_marks and marks.empty and len(readings) > 1:
        return range(len(readings))  # it may be all empty cells
    likely = [place for place, each in enumerate(readings) if each.is_mostly_known]
    if not likely:
        raise RecurlabError(f"found no board: expected rows of {marks}")
    return likely


def _rows_of_cells(board: Sequence[_Reading], delimiter: str, empty: str | None) -> list[Line]:
    lines = [each.line for each in board if each.marks or each.is_empty_cells(delimiter)]
    return cells.squares(lines, delimiter, empty)


def _rows_of_marks(page: _Page, marks: Marks, empty: str | None) -> list[Line]:
    if marks.empty and not empty:
        blank_above = [each for each in page.above if not each.marks]
        blank_below = [each for each in page.below if not each.marks]
        _refuse_spaces([each.line for each in (*blank_above, *page.board, *blank_below)], marks)
    return [Line(each.line.number, each.marks) for each in page.board if each.marks]


def _refuse_a_mistyped_row(near: _Reading, delimiter: str | None, width: int, marks: Marks) -> None:
    """A line next to the board is passed over only if it could not be one of its rows."""
    is_cells = delimiter and cells.is_like_a_row(near.line, delimiter, marks.pieces.lower())
    if is_cells or _may_be_a_row(near, width):
        _require_known(near, marks)


def _require_one_width(rows: Sequence[Line]) -> None:
    width = len(rows[0].text)
    for row in rows:
        if len(row.text) != width:
            raise RecurlabError(
                f"line {row.number} has {len(row.text)} squares, "
                f"but line {rows[0].number} has {width}"
            )


def _may_be_a_row(reading: _Reading, width: int) -> bool:
    """Whether a line may be a mistyped row. A title is none, even if it is as long as one."""
    line, text, strays = reading
    is_a_row_and_a_remark = len(text) > width > 1 and set(text[:width]).isdisjoint(strays)
    if is_a_row_and_a_remark:
        return True
    has_known_marks = strays != text
    has_few_strays = len(set(strays)) <= 2
    words = re.findall(r"[^\W\d_]{2,}", line.text)
    is_a_title = len(words) > 1 or (len(words) == 1 and words[0].istitle() and not has_few_strays)
    if is_a_title:
        return len(text) == width and has_known_marks and has_few_strays
    if len(text) == width:
        return True
    is_about_as_wide = max(3, width - 2) <= len(text) <= width + 2
    is_made_of_marks = (has_known_marks or strays.isalpha()) and not re.search(r"[1-9]", text)
    return is_about_as_wide and is_made_of_marks and has_few_strays


def _require_known(reading: _Reading, marks: Marks) -> None:
    if reading.strays:
        stray = reading.strays[0]
        raise RecurlabError(f"line {reading.line.number}: {stray!r} is not one of {marks}")


def _refuse_spaces(lines: Sequence[Line], marks: Marks) -> None:
    """With no mark for an empty square, and no bars or commas, a space may be one, or nothing."""
    for line in lines:
        if " " in line.text:
            raise RecurlabError(
                f"line {line.number} has spaces, which may be empty squares or only spacing: "
                f"put {marks.empty[0]!r} in each empty square, and take out the other spaces"
            )


def _check_edges(rows: Sequence[Line], above: bool, below: bool, marks: Marks) -> None:
    """An empty edge may be padding, above all beside a title. A square board is trusted."""
    height, width = len(rows), len(rows[0].text)
    if height == width:
        return
    for row, has_text in (rows[0], above), (rows[-1], below):
        if has_text and not row.text.strip("."):
            raise RecurlabError(
                f"line {row.number} may be padding or a row of empty squares: take out the text "
                f"beside it, or put {marks.empty[0]!r} in every empty square"
            )
    sides = ("".join(row.text[end] for row in rows) for end in (0, -1))
    if not all(edge.strip(".") for edge in (rows[0].text, rows[-1].text, *sides)):
        said = f"empty cells at the edge were read as squares, so the board is {height}×{width}"
        warnings.warn(said, RecurlabWarning, stacklevel=2)


def mention(passed_over: Sequence[Line]) -> None:
    if passed_over:
        number, text = passed_over[0]
        more = f", and {plural(len(passed_over) - 1, 'more line')}" if len(passed_over) > 1 else ""
        said = f"line {number} was passed over as no part of the board: {shown(text.strip())}{more}"
        warnings.warn(said, RecurlabWarning, stacklevel=2)


def require_size(rows: Sequence[Line], promise: Line, height: int, width: int) -> None:
    if (len(rows), len(rows[0].text)) != (height, width):
        raise RecurlabError(
            f"line {promise.number} says {height} rows of {width}, but the board that ends on "
            f"line {rows[-1].number} has {len(rows)} of {len(rows[0].text)}"
        )
