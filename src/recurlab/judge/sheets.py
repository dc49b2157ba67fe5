"""A course site's grade sheet, to be given back to it with the scores filled in.

Moodle    Identifier        Grade   Maximum grade      Canvas    Student            ID    Lab 3 (88)
          Participant 11            10.00                        Points Possible          10.00
"""

import csv
import re
import warnings
from collections.abc import Sequence
from io import StringIO
from pathlib import Path

from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.host.files import naming, read_text
from recurlab.judge.marks import Mark
from recurlab.text.phrases import in_words

_AMOUNT = re.compile(r"\s*\d+([.,]\d+)?\s*")
_HEADING = re.compile(r'^(.*[,;\t])?"?(identifier|id)"?[,;\t\r\n]', re.IGNORECASE | re.MULTILINE)


class Sheet:
    def __init__(self, path: Path, column: str | None, text: str | None = None) -> None:
        """With `text`, that is the sheet, and the path only names it."""
        text = text or read_text(path, 2**26, "a grade sheet from Moodle or Canvas, as CSV")
        self.given = column, text
        if heading := _HEADING.search(text[:100_000]):  # a title may stand above it
            text = text[heading.start() :]
        self._separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        with naming(path):
            try:
                rows = list(csv.reader(StringIO(text, newline=""), delimiter=self._separator))
            except csv.Error as error:
                raise RecurlabError(f"it is not CSV: {error}") from None
            self._rows = rows = [row for row in rows if any(map(str.strip, row))]
            if len(rows) < 2:
                raise RecurlabError("it has no students")
            if len({*map(len, rows)}) != 1:
                raise RecurlabError("its rows differ in length: give it as the site exports it")
            self._head = [cell.strip().casefold() for cell in rows[0]]
            self._points = next(
                (row for row in rows if "points possible" in row[0].casefold()), None
            )
            self._id = self._place("id" if self._points else "identifier", 0)
            self._column = self._the_column(column)
            if not any(self._most(row) for row in rows[1:]):
                raise RecurlabError(f"it gives no highest grade for {rows[0][self._column]}")

    def filled(self, marks: Sequence[Mark]) -> str:
        """A student with no score keeps the grade that the sheet has."""
        rows, unplaced = [list(row) for row in self._rows], []
        for mark in marks:
            theirs = [row for row in self._rows_of(mark, rows[1:]) if self._most(row)]
            for row in theirs if mark.score is not None else ():
                most = self._most(row)
                points = f"{(mark.score or 0) * float(most.replace(',', '.')):.2f}"
                row[self._column] = points.replace(".", ",") if "," in most else points
            unplaced += [mark.name] if mark.score is None or not theirs else []
        if unplaced:
            said = f"grade these yourself, as they have no score or no row: {in_words(unplaced)}"
            warnings.warn(said, RecurlabWarning, stacklevel=1)
        csv.writer(file := StringIO(), delimiter=self._separator).writerows(rows)
        return file.getvalue()

    def _rows_of(self, mark: Mark, rows: list[list[str]]) -> list[list[str]]:
        """Moodle gives a group's work the group's number, which may be some student's too."""
        if "group" in self._head:
            at = self._head.index("group")
            return [row for row in rows if row[at].replace("_", " ") == mark.name]
        return [row for row in rows if re.findall(r"\d+", row[self._id])[-1:] == [mark.id]]

    def _the_column(self, name: str | None) -> int:
        """Canvas ends the heading of each assignment with its number."""
        head = self._head
        choices = [at for at, cell in enumerate(head) if re.search(r"\(\d+\)$|^grade$", cell)]
        if name:
            wanted = name.strip().casefold()
            found = [
                at for at, cell in enumerate(head) if wanted in (cell, cell.rpartition(" (")[0])
            ]
        if len(found := found if name else choices) != 1:
            names = in_words([self._rows[0][at] for at in choices] or self._rows[0], "or")
            raise RecurlabError(f"say which column is to hold the grades, with --column: {names}")
        return found[0]

    def _place(self, heading: str, usual: int) -> int:
        """Moodle translates its headings, but keeps their order."""
        return self._head.index(heading) if heading in self._head else usual

    def _most(self, row: list[str]) -> str:
        beside = [*row, ""][self._place("maximum grade", self._column + 1)]
        cell = self._points[self._column] if self._points else beside
        return cell.strip() if _AMOUNT.fullmatch(cell) else ""
