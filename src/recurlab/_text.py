"""Users' text, made safe to show, and small turns of phrase."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO

_MAX_CHARACTERS = 1000


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_words(things: Iterable[object], last_link: str = "and") -> str:
    """As in: 1, 2 and 3."""
    *first, last = map(str, things)
    return f"{', '.join(first)} {last_link} {last}" if first else last


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return printable_lines(text[:_MAX_CHARACTERS]).replace("\n", " ⏎ ")


def printable_lines(text: str) -> str:
    text = text.replace("\r", "").expandtabs(4)
    return "".join(each if each.isprintable() or each in "\n\u3000\xa0" else "�" for each in text)


def spreadsheet(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    file = StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    return file.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):  # the quote keeps a spreadsheet from running it as a formula
        return "'" * value.lstrip().startswith(tuple("=+-@")) + printable(value)
    return f"{value:.4g}" if isinstance(value, float) else value
