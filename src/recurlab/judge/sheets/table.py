"""A grade sheet's rows and columns, however a spreadsheet has saved them."""

import csv
import re
from collections.abc import Sequence
from io import StringIO
from typing import TypeAlias

from recurlab.errors import RecurlabError
from recurlab.text.phrases import in_words

Row: TypeAlias = list[str]

_AMOUNT = re.compile(r"\s*\d+([.,]\d+)?\s*")
_HEADING = re.compile(r'^(.*[,;\t])?"?(identifier|id)"?[,;\t\r\n]', re.IGNORECASE | re.MULTILINE)
_GRADE = re.compile(r"\(\d+\)$|^grade$")  # Canvas ends each assignment's heading with its number


class Table:
    def __init__(self, text: str) -> None:
        first_lines = "".join(text.splitlines(keepends=True)[:20])[:100_000]
        if heading := _HEADING.search(first_lines):  # a title may stand above it
            text = text[heading.start() :]
        self._separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        rows = [row for row in self._parsed(text) if any(map(str.strip, row))]
        if len(rows) < 2:
            raise RecurlabError("it has no students")
        if len({*map(len, rows)}) != 1:
            raise RecurlabError("its rows differ in length: give it as the site exports it")
        self.head = rows[0]
        self.rows = rows[1:]
        self._names = [cell.strip().casefold() for cell in self.head]

    def place(self, heading: str) -> int | None:
        return self._names.index(heading) if heading in self._names else None

    def grade_column(self, name: str | None) -> int:
        choices = [at for at, cell in enumerate(self._names) if _GRADE.search(cell)]
        found = self._columns_called(name.strip().casefold()) if name else choices
        if len(found) != 1:
            names = in_words([self.head[at] for at in choices] or self.head, "or")
            raise RecurlabError(f"say which column is to hold the grades, with --column: {names}")
        return found[0]

    def as_text(self, rows: Sequence[Row]) -> str:
        csv.writer(file := StringIO(), delimiter=self._separator).writerows([self.head, *rows])
        return file.getvalue()

    def _columns_called(self, name: str) -> list[int]:
        return [
            at for at, cell in enumerate(self._names) if name in (cell, cell.rpartition(" (")[0])
        ]

    def _parsed(self, text: str) -> list[Row]:
        """One cell may hold a student's whole essay."""
        usual = csv.field_size_limit(max(len(text), csv.field_size_limit()))
        try:
            return list(csv.reader(StringIO(text, newline=""), delimiter=self._separator))
        except csv.Error as error:
            raise RecurlabError(f"it is not CSV: {error}") from None
        finally:
            csv.field_size_limit(usual)


def amount_in(cell: str) -> str:
    """The cell, if it holds a number."""
    return cell.strip() if _AMOUNT.fullmatch(cell) else ""


def number_ending(cell: str) -> str:
    """The 11 of "Participant 11"."""
    return "".join(re.findall(r"\d+", cell)[-1:])
