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


def grid_rows(lines: Sequence[Line], marks: Marks) -> list[Line]:
    """The rows of a rectangle of marks, in lower case, with a dot for each empty square."""
    aliases = str.maketrans(dict(marks.aliases))
    texts = [marks_in(line.text).translate(aliases) for line in lines]
    empty = _empty_mark(texts, marks)
    known = str.maketrans("", "", marks.pieces.lower() + (empty or ""))
    strays = [text.translate(known) for text in texts]
    likely = [i for i, text in enumerate(texts) if text and 2 * len(strays[i]) <= len(text)]
    if not any(texts) and marks.empty and len(lines) > 1:
        likely = list(range(len(lines)))
    if not likely:
        raise RecurlabError(f"found no board: expected rows of {marks}")

    first, end = likely[0], likely[-1] + 1
    delimiter = cells.delimiter_of([lines[i] for i in likely])
    while delimiter and first and not texts[first - 1] and delimiter in lines[first - 1].text:
        first -= 1
    while delimiter and end < len(lines) and not texts[end] and delimiter in lines[end].text:
        end += 1
    inside = [
        i for i in range(first, end) if texts[i] or (delimiter and delimiter in lines[i].text)
    ]
    _require_known([(lines[i], strays[i]) for i in inside], marks)
    if delimiter and marks.empty:
        rows = cells.squares([lines[i] for i in inside], delimiter, empty)
        rows = [Line(number, text.translate(aliases)) for number, text in rows]
    else:
        rows = [Line(lines[i].number, texts[i]) for i in inside if texts[i]]
        if marks.empty and not empty:
            _refuse_spaces(
                [line for i, line in enumerate(lines) if first <= i < end or not texts[i]], marks
            )

    above = [i for i in range(first) if texts[i]]
    below = [i for i in range(end, len(lines)) if texts[i]]
    width = len(rows[0].text)
    for i in above[-1:] + below[:1]:
        in_cells = delimiter and cells.is_like_a_row(lines[i], delimiter, marks.pieces.lower())
        if in_cells or _may_be_a_row(lines[i].text, texts[i], strays[i], width):
            _require_known([(lines[i], strays[i])], marks)
    for row in rows:
        if len(row.text) != width:
            raise RecurlabError(
                f"line {row.number} has {len(row.text)} squares, "
                f"but line {rows[0].number} has {width}"
            )
    if not empty and marks.empty:
        _check_edges(rows, bool(above), bool(below), marks)
    mention([lines[i] for i in above + below])
    return [Line(number, text.replace(empty or ".", ".")) for number, text in rows]


def _empty_mark(texts: Sequence[str], marks: Marks) -> str | None:
    """That of the most lines, among those that have little else. The earlier mark wins a tie."""
    votes = Counter[str]()
    for text in texts:
        pieces = sum(map(text.count, marks.pieces.lower()))
        for mark in filter(text.__contains__, marks.empty):
            if 2 * (pieces + text.count(mark)) > len(text):
                votes[mark] += 1 + len(texts) if pieces else 1
    return max(marks.empty, key=votes.__getitem__) if votes else None


def _may_be_a_row(typed: str, text: str, strays: str, width: int) -> bool:
    """Not a title, though one may happen to be as long as a row."""
    if len(text) > width > 1 and set(text[:width]).isdisjoint(strays):  # a row, and then a remark
        return True
    words = re.findall(r"[^\W\d_]{2,}", typed)
    if len(words) > 1 or (words and words[0].istitle() and len(set(strays)) > 2):
        return len(text) == width and strays != text and len(set(strays)) <= 2
    if len(text) == width:
        return True
    is_near = len(text) >= max(3, width - 2) and len(text) <= width + 2
    has_marks = strays != text or strays.isalpha()
    return is_near and has_marks and len(set(strays)) <= 2 and not re.search(r"[1-9]", text)


def _require_known(lines: Sequence[tuple[Line, str]], marks: Marks) -> None:
    for line, strays in lines:
        if strays:
            raise RecurlabError(f"line {line.number}: {strays[0]!r} is not one of {marks}")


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
