"""A course site's grade sheet, to be given back to it with the scores filled in.

Moodle    Identifier        Grade   Maximum grade      Canvas    Student            ID    Lab 3 (88)
          Participant 11            10.00                        Points Possible          10.00
"""

import warnings
from collections.abc import Sequence
from pathlib import Path

from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.host.files import naming, read_text
from recurlab.judge.by_hand import Student
from recurlab.judge.marks import Mark
from recurlab.judge.sheets.canvas import Canvas, points_in
from recurlab.judge.sheets.moodle import Moodle
from recurlab.judge.sheets.table import Row, Table
from recurlab.text.phrases import in_words


class Sheet:
    def __init__(self, path: Path, column: str | None, text: str | None = None) -> None:
        """With `text`, that is the sheet, and the path only names it."""
        text = text or read_text(path, 2**26, "a grade sheet from Moodle or Canvas, as CSV")
        self.given = column, text
        self._path = path
        with naming(path):
            self._table = table = Table(text)
            self._column = table.grade_column(column)
            site = Canvas if points_in(table) else Moodle
            self._site = site(table, self._column)
            if not any(map(self._site.highest_grade, table.rows)):
                raise RecurlabError(f"it gives no highest grade for {table.head[self._column]}")
        self.what_the_site_skips = self._site.WHAT_IT_SKIPS

    def rows_of(self, students: Sequence[Student]) -> dict[Student, list[Row]]:
        """Raises RecurlabError where the sheet and the download disagree on who someone is."""
        with naming(self._path):
            return self._site.rows_of(students)

    def filled(self, marks: Sequence[Mark]) -> str:
        """A student with no score keeps the grade that the sheet has."""
        rows_of = self.rows_of([Student(mark.name, mark.id) for mark in marks])
        changed: dict[int, Row] = {}
        passed_over: dict[str, list[str]] = {}
        for mark in marks:
            rows = [
                row for row in rows_of[Student(mark.name, mark.id)] if self._site.highest_grade(row)
            ]
            troubles = [_UNPLACED] if mark.score is None or not rows else []
            for row in rows:
                changed[id(row)], its_troubles = self._filled_row(row, mark)
                troubles += its_troubles
            for trouble in dict.fromkeys(troubles):
                passed_over.setdefault(trouble, []).append(mark.name)
        for trouble, names in passed_over.items():
            warnings.warn(f"{trouble}: {in_words(names)}", RecurlabWarning, stacklevel=1)
        return self._table.as_text([changed.get(id(row), row) for row in self._table.rows])

    def _filled_row(self, row: Row, mark: Mark) -> tuple[Row, list[str]]:
        """With it, what the teacher should know."""
        site = self._site
        row = list(row)
        troubles = []
        if why := site.why_not_to_grade(row, mark):
            troubles.append(why)
        elif mark.score is not None:
            most = site.highest_grade(row)
            points = f"{mark.score * float(most.replace(',', '.')):.2f}"
            row[self._column] = points.replace(".", ",") if "," in most else points
        if mark.comment and not site.put_comment(row, mark.comment):
            troubles.append("the sheet has no column for comments, so give these on the site")
        return row, troubles


_UNPLACED = "grade these yourself, as they have no score or no row"
