"""A file's lines, and what in them is neither a square nor prose: rules, labels and brackets."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from recurlab.errors import LimitError

_TIDIED = str.maketrans({"…": "...", "\xa0": " ", "\u3000": " ", "│": "|", "║": "|", "┃": "|"})
_SEPARATORS = str.maketrans("", "", " \t,;|\"'[]")
_NOTHING = re.compile(r" *|\x1a|```\w*|sep=.")  # the last two are Markdown's and Excel's
_DRAWN_RULE = re.compile(r"(?=.*[-=\u2500-\u257f])(?=.*[+\u2500-\u257f])[\s|=+\-\u2500-\u257f]+")
_TABLE_RULE = re.compile(r"\s*\|?(\s*:?--+:?\s*\|)+\s*:?(--+)?:?\s*")
_COLUMN_NAMES = re.compile(r"(?i:ab(c(d[a-z]*)?)?)|0?12[0-9]*")
_ROW_NAME = re.compile(r'[\s|"]*?([0-9]{1,4})"?(?:\s*(?=\|)|[:,;\t ])')


class Line(NamedTuple):
    number: int
    text: str


def filled_lines(text: str, most: int) -> list[Line]:
    """A line of tabs is a row of empty cells, but a line of spaces is nothing."""
    text = text if text.isascii() else text.translate(_TIDIED)
    lines = (Line(number, line) for number, line in enumerate(text.splitlines(), 1))
    filled = list(islice((line for line in lines if not _NOTHING.fullmatch(line.text)), most + 1))
    if len(filled) > most:
        raise LimitError(f"it has over {most:,} lines, the limit for such a file")
    return [Line(number, text.replace("[ ]", "[.]")) for number, text in filled]


def marks_in(text: str) -> str:
    return text.lower().translate(_SEPARATORS)


def without_rules(lines: Sequence[Line]) -> list[Line]:
    """The lines of a frame, such as +---+---+, or the one under a Markdown table's head."""
    has_bars = sum("|" in line.text for line in lines) > 1

    def is_rule(text: str) -> bool:
        if len(text) > 4096:
            return False
        is_plain = has_bars and "|" not in text and not text.strip(" -_")
        is_tables = text.count("|") > 1 and _TABLE_RULE.fullmatch(text) and "|" in text.strip(" |")
        return bool(is_plain or is_tables or _DRAWN_RULE.fullmatch(text))

    return [line for line in lines if not is_rule(line.text)]


def without_labels(lines: Sequence[Line]) -> list[Line]:
    """Rows may be numbered, upwards or downwards, and columns lettered or numbered."""
    lines = [line for line in lines if not _COLUMN_NAMES.fullmatch(marks_in(line.text))]
    named = {line: name for line in lines if (name := _ROW_NAME.match(line.text))}
    numbers = [int(name[1]) for name in named.values()]
    runs = [list(range(first, first + len(numbers))) for first in (0, 1)]
    if max(numbers, default=0) < 2 or not (numbers in runs or numbers[::-1] in runs):
        return lines

    def bare(line: Line) -> Line:
        rest = line.text[named[line].end() :]
        return Line(line.number, re.sub(rf"(?<=[\s|]){named[line][1]}\s*$", "", rest))

    return [bare(line) if line in named else line for line in lines]
