"""Users' text, made safe to show, and small turns of phrase."""

import codecs
import csv
import sys
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO, TextIOWrapper
from typing import Any

_MAX_CHARACTERS = 1000
_STAND_INS = {"→": "->", "…": "...", "±": "+-", "≤": "<=", "≥": ">="}
_STAND_INS |= dict(zip("×µ–’─│├└⏎", "xu-'-|+`/", strict=True))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def bytes_text(count: float) -> str:
    for unit, size in ("GB", 1e9), ("MB", 1e6), ("kB", 1e3):
        if count >= 0.9995 * size:
            return f"{float(f'{count / size:.3g}'):g} {unit}"
    return f"{count:.0f} B"


def in_words(things: Iterable[object], last_link: str = "and") -> str:
    """A list in words, as in: 1, 2 and 3."""
    *first, last = map(str, things)
    return f"{', '.join(first)} {last_link} {last}" if first else last


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return printable_lines(text[:_MAX_CHARACTERS]).replace("\n", " ⏎ ")


def printable_lines(text: str) -> str:
    text = text.replace("\r", "").expandtabs(4)
    return "".join(each if each.isprintable() or each in "\n\u3000\xa0" else "�" for each in text)


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def spare_the_streams() -> None:
    """A pipe on Windows has a legacy code page, in which a sign that it lacks would be fatal."""

    def stand_in(error: Any) -> tuple[str, int]:
        lacking = error.object[error.start : error.end]
        return "".join(_STAND_INS.get(each, "?") for each in lacking), error.end

    codecs.register_error("recurlab", stand_in)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="recurlab")


def spreadsheet(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    file = StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    return file.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):  # the quote keeps a spreadsheet from running it as a formula
        is_formula = value.lstrip().startswith(tuple("=+-@"))
        return f"'{printable(value)}" if is_formula else printable(value)
    return f"{value:.4g}" if isinstance(value, float) else value


def excerpt(text: str, first: int = 12, last: int = 8, width: int = 160) -> str:
    """The start and the end of a long output."""
    lines = [line[:width] for line in text.strip("\r\n").splitlines()]
    if len(lines) > first + last + 1:
        lines[first : len(lines) - last] = [f"… {len(lines) - first - last:,} more lines …"]
    return "\n".join(lines)
