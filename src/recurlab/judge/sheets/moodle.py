"""Moodle's grading worksheet. It translates its headings, but keeps their order:

    identifier, [name, ...], status, [group], [marker], grade, highest grade, ...,
    when the grade last changed, [feedback]

In the download, a student's folder has their name and the number in their identifier. A group's has
the group's name and the group's own number, which may be some student's too.
"""

import html
import re
from collections.abc import Sequence

from recurlab.errors import RecurlabError
from recurlab.judge.by_hand import Student, plain
from recurlab.judge.marks import Mark
from recurlab.judge.sheets.table import Row, Table, amount_in, number_ending
from recurlab.text.phrases import in_words, printable_lines

_NOT_IN_A_FOLDERS_NAME = re.compile(r"""&|\b(?:amp|lt|gt);|[<>"`|':\\/]""")
_A_DATE_OR_NONE = re.compile(r"-|.{0,60}\d[:.h]\d\d.{0,12}")
_FIRST_AFTER_THE_STATUS = 2


class Moodle:
    WHAT_IT_SKIPS = (
        "Moodle skips a row whose grade is locked. It also skips one whose grade has changed since "
        "the sheet was exported, as by an earlier import, unless you tick the box that allows "
        "updating records that were modified more recently."
    )

    def __init__(self, table: Table, column: int) -> None:
        self._table = table
        self._column = column
        self._id = table.place("identifier") or 0
        self._is_english = table.place("identifier") is not None
        self._most = table.place("maximum grade")
        self._may_change = table.place("grade can be changed")

    def highest_grade(self, row: Row) -> str:
        return amount_in([*row, ""][self._column + 1 if self._most is None else self._most])

    def rows_of(self, students: Sequence[Student]) -> dict[Student, list[Row]]:
        group = self._group_column(students)
        if group is None:
            return {student: self._rows_of_one(student) for student in students}
        return {student: self._rows_of_group(student, group) for student in students}

    def why_not_to_grade(self, row: Row, mark: Mark) -> str:
        is_locked = self._may_change is not None and plain(row[self._may_change]) == "no"
        return "these have locked grades, which Moodle will not change" if is_locked else ""

    def put_comment(self, row: Row, comment: str) -> bool:
        """Moodle takes the cell for HTML. A spreadsheet would take a first = for a formula."""
        if (column := self._feedback_column()) is None:
            return False
        text = html.escape(printable_lines(comment), quote=False).replace("\n", "<br>")
        row[column] = re.sub(r"^[-=+@]", lambda sign: f"&#{ord(sign[0])};", text)
        return True

    def _group_column(self, students: Sequence[Student]) -> int | None:
        """The column that has the names of the download's folders, if the students' does not."""
        names = {_as_a_folder(student.name) for student in students}
        rows = self._table.rows

        def found_in(column: int) -> int:
            return len(names & {_as_a_folder(row[column]) for row in rows})

        as_students = len(names & {_as_a_folder(self._name_in(row)) for row in rows})
        if self._is_english:
            group = self._table.place("group")
            is_by_group = group is not None and found_in(group) >= max(1, as_students)
            return group if is_by_group else None
        best = max(range(_FIRST_AFTER_THE_STATUS, self._column), key=found_in, default=None)
        return best if best is not None and found_in(best) > as_students else None

    def _rows_of_group(self, group: Student, column: int) -> list[Row]:
        rows = [
            row for row in self._table.rows if _as_a_folder(row[column]) == _as_a_folder(group.name)
        ]
        if len(names := sorted({row[column] for row in rows})) > 1:
            said = f"the groups {in_words(names)} have folders of the same name in the download"
            raise RecurlabError(f"{said}, so they cannot be told apart: rename one")
        return rows

    def _rows_of_one(self, student: Student) -> list[Row]:
        rows = self._table.rows
        numbered = [
            row for row in rows if student.id and number_ending(row[self._id]) == student.id
        ]
        for row in numbered:
            if not self._may_be(student, row):
                said = f"number {student.id} is {self._name_in(row)} here, but {student.name}"
                raise RecurlabError(f"{said} in the download. Are the two of one assignment?")
        namesakes = [row for row in rows if _words(self._name_in(row)) == _words(student.name)]
        if student.id and namesakes and not numbered:
            said = f"{student.name} is {namesakes[0][self._id]} here, but number {student.id}"
            raise RecurlabError(f"{said} in the download. Are the two of one assignment?")
        return numbered

    def _may_be(self, student: Student, row: Row) -> bool:
        """One of the two may have more of a name, or have it in another order."""
        is_anonymous = _words(row[self._id]) - {student.id} == _words(student.name)
        theirs = _words(student.name)
        its = _words(self._name_in(row))
        return is_anonymous or theirs <= its or its <= theirs

    def _name_in(self, row: Row) -> str:
        column = self._table.place("full name") if self._is_english else 1
        return "" if column in (None, self._column) else row[column or 0]

    def _feedback_column(self) -> int | None:
        if self._is_english:
            return self._table.place("feedback comments")
        last = len(self._table.head) - 1
        is_after_the_dates = last > self._column + 2 and self._has_dates(last - 1)
        return last if is_after_the_dates and not self._has_dates(last) else None

    def _has_dates(self, column: int) -> bool:
        return all(_A_DATE_OR_NONE.fullmatch(row[column].strip()) for row in self._table.rows)


def _as_a_folder(name: str) -> str:
    return plain(_NOT_IN_A_FOLDERS_NAME.sub("", name).replace("_", " "))


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", _as_a_folder(name)))
