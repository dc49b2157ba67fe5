"""Canvas's gradebook. A student has the same number there as in the download."""

from collections.abc import Sequence

from recurlab.judge.by_hand import Student, plain
from recurlab.judge.marks import Mark
from recurlab.judge.sheets.table import Row, Table, amount_in, number_ending


def points_in(table: Table) -> Row | None:
    """The row of highest grades, which only Canvas has."""
    return next((row for row in table.rows if "points possible" in map(plain, row)), None)


class Canvas:
    WHAT_IT_SKIPS = (
        "Canvas skips a grade if the student has left the course or was not given the assignment, "
        "or if its grading period is closed. It also takes every other column of the sheet, so "
        "export it again if you have changed any grade since."
    )

    def __init__(self, table: Table, column: int) -> None:
        self._table = table
        self._column = column
        self._id = table.place("id") or 0
        self._points = points_in(table) or []

    def highest_grade(self, row: Row) -> str:
        return amount_in(self._points[self._column])

    def rows_of(self, students: Sequence[Student]) -> dict[Student, list[Row]]:
        by_id = {number_ending(row[self._id]): row for row in self._table.rows}
        return {each: [by_id[each.id]] if each.id and each.id in by_id else [] for each in students}

    def why_not_to_grade(self, row: Row, mark: Mark) -> str:
        grade = row[self._column].strip().upper()
        if grade == "EX" and not mark.is_by_hand:
            return "these are excused, and stay so"
        if grade == "N/A":
            return "these were not given the assignment, so Canvas takes no grade"
        return ""

    def put_comment(self, row: Row, comment: str) -> bool:
        """Canvas's import takes no comments, so this puts none."""
        return False
