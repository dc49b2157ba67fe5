"""A file's lines, and what in them is neither a square nor prose: rules, labels and brackets."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from recurlab.errors import LimitError, RecurlabError

EMPTY = "._-·•□"

_TIDIED = str.maketrans({"…": "...", "\xa0": " ", "\u3000": " ", "│": "|", "║": "|", "┃": "|"})
_SEPARATORS = str.maketrans("", "", " \t,;|\"'[]")
_NOTHING = re.compile(r" *|\x1a|```\w*|sep=.")  # the last two are Markdown's and Excel's
_DRAWN_RULE = re.compile(r"(?=.*[-=\u2500-\u257f])(?=.*[+\u2500-\u257f])[\s|=+\-\u2500-\u257f]+")
_ANY_EMPTY_SQUARE = re.compile(r"[._\-·•□,;|\t0-9]")
_COLUMN_NAMES = re.compile(r"(?i:ab(c(d[a-z]*)?)?)|0?12[0-9]*")
_ROW_NAME = re.compile(r'[\s|"]*?([0-9]{1,4})"?(?:\s*(?=\|)|[:,;\t ])')


class Line(NamedTuple):
    number: int
    text: str


def filled_lines(text: str, most: int) -> list[Line]:
    """A line of tabs is a row of empty cells, but a line of spaces is nothing, unless the
    text has no other way to show an empty square."""
    text = text if text.isascii() else text.translate(_TIDIED)
    lines = (Line(number, line) for number, line in enumerate(text.splitlines(), 1))
    nothing = _NOTHING if _ANY_EMPTY_SQUARE.search(text) else re.compile(r"|\x1a|```\w*")
    filled = list(islice((line for line in lines if not nothing.fullmatch(line.text)), most + 1))
    if len(filled) > most:
        raise LimitError(f"it has over {most:,} lines, the limit for such a file")
    return [Line(number, text.replace("[ ]", "[.]")) for number, text in filled]


def after_gaps(filled: Sequence[Line], rows: Sequence[Line]) -> list[int]:
    """The numbers of the rows that have more empty lines before them than the others have."""
    used = {line.number for line in rows} | {line.number for line in filled if marks_in(line.text)}
    gaps = {
        row.number: sum(number not in used for number in range(above.number, row.number))
        for above, row in pairwise(rows)
    }
    usual = min(gaps.values(), default=0)
    return [number for number, gap in gaps.items() if gap > usual]


def marks_in(text: str) -> str:
    return text.lower().translate(_SEPARATORS)


def without_rules(lines: Sequence[Line]) -> list[Line]:
    """The lines of a frame, such as +---+---+, or the one under a Markdown table's head."""
    has_bars = sum("|" in line.text for line in lines) > 1

    def is_surely_a_rule(text: str) -> bool:
        is_plain = has_bars and "|" not in text and not text.strip(" -_")
        return is_plain or (len(text) <= 4096 and bool(_DRAWN_RULE.fullmatch(text)))

    lines = [line for line in lines if not is_surely_a_rule(line.text)]
    barred = [line for line in lines if "|" in line.text]
    rules = {*_rules_among(barred, "-"), *_rules_among(barred, "_")}
    return [line for line in lines if line not in rules]


def _rules_among(barred: Sequence[Line], stroke: str) -> list[Line]:
    """Which lines such as |-|-|-| are rules. One that may also be a row is an error."""
    doubtful = [line for line in barred if _is_only_strokes(line, stroke)]
    if not doubtful:
        return []
    others = [line for line in barred if line not in doubtful and not _is_column_names(line)]
    # Where _ underlines the rows, the last row has none, and so has empty cells.
    telling = [line for line in others if stroke == "-" or line != barred[-1]]
    others_use_it = any(stroke in line.text for line in others)
    may_mean_empty = others_use_it or not any(_has_another_empty(line, stroke) for line in telling)
    widths = {len(marks_in(line.text)) for line in telling}
    rules = []
    for line in doubtful:
        is_as_wide = not widths or len(marks_in(line.text)) in widths
        is_under_a_head = stroke == "-" and _is_under_a_head(line, barred)
        may_be_a_row = ":" not in line.text and is_as_wide and may_mean_empty
        may_be_a_rule = is_under_a_head or (bool(others) and not others_use_it)
        if is_under_a_head and not may_be_a_row:
            _refuse_an_empty_head(barred[0], line)
        if may_be_a_rule and (may_be_a_row or stroke == "_"):
            raise RecurlabError(
                f"line {line.number} may be a rule, or a row of empty squares: "
                "put a dot in each empty square, or take the rule out"
            )
        if stroke == "-" and not may_be_a_row and (may_be_a_rule or not is_as_wide):
            rules.append(line)
    return rules


def _is_only_strokes(line: Line, stroke: str) -> bool:
    return stroke in line.text and not line.text.strip(f"{stroke}|: ")


def _has_another_empty(line: Line, stroke: str) -> bool:
    """Whether it shows an empty square in some other way than by the stroke."""
    has_another_mark = not set(EMPTY.replace(stroke, "")).isdisjoint(line.text)
    return has_another_mark or not all(cells_of(line.text))


def _is_under_a_head(line: Line, barred: Sequence[Line]) -> bool:
    """Whether it stands where a Markdown table has its rule."""
    return line in barred[1:2] and barred[0].text.lstrip().startswith("|")


def _refuse_an_empty_head(head: Line, rule: Line) -> None:
    if not marks_in(head.text):
        raise RecurlabError(
            f"line {head.number} may be a table's empty head, or a row of empty squares: "
            f"take out line {rule.number}, and the head too if it is one"
        )


def cells_of(text: str) -> list[str]:
    """The marks between each two bars, and beyond the outer ones unless those make a frame."""
    inside = text.strip()[1:-1] if re.fullmatch(r"\|.*\|", text.strip()) else text
    return [marks_in(cell) for cell in inside.split("|")]


def _is_column_names(line: Line) -> bool:
    return bool(_COLUMN_NAMES.fullmatch(marks_in(line.text)))


def without_labels(lines: Sequence[Line]) -> list[Line]:
    """Rows may be numbered, upwards or downwards, and columns lettered or numbered."""
    lines = [line for line in lines if not _is_column_names(line)]
    named = {line: name for line in lines if (name := _ROW_NAME.match(line.text))}
    numbers = [int(name[1]) for name in named.values()]
    runs = [list(range(first, first + len(numbers))) for first in (0, 1)]
    if max(numbers, default=0) < 2 or not (numbers in runs or numbers[::-1] in runs):
        return lines

    def bare(line: Line) -> Line:
        rest = line.text[named[line].end() :]
        return Line(line.number, re.sub(rf"(?<=[\s|]){named[line][1]}\s*$", "", rest))

    return [bare(line) if line in named else line for line in lines]
