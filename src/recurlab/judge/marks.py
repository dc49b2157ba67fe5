"""The marks, and the files that hold them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from recurlab.host.files import write_whole
from recurlab.judge.exercise import Exercise, parts_of
from recurlab.judge.verdict import STATUSES, Status, Verdict
from recurlab.programs.handin import HandIn
from recurlab.text.phrases import spreadsheet

PAGE, GRADE_BOOK, FOR_EXCEL, STUDENTS = "marks.html", "marks.csv", "marks-excel.csv", "students"
_COLUMNS = "name", "status", "cause", "reached", "message", "warnings", "id", "score"


@dataclass(frozen=True)
class Mark:
    """What the judge says of one hand-in. It has the fields of `recurlab judge --json`.

    `status` is "right", "wrong", "failed" or "unclear", and `parts` has a status for each part.
    `score` is the share of the parts that are right. `picture` is a path, if marks were written.

    >>> from pathlib import Path
    >>> from recurlab import judge
    >>> _ = Path("ann.py").write_text("def double(n): return n * n")
    >>> [mark] = judge.mark(judge.Exercise("double", lambda n: 2 * n, [(3,)]), ["ann.py"])
    >>> mark.status, mark.score, mark.message
    ('wrong', 0.0, 'double(3): it gives 9, and should give 6.')
    """

    name: str
    status: Status
    message: str
    cause: str
    shown: str
    warnings: list[str]
    reached: int | None
    picture: str | None
    id: str
    score: float
    parts: dict[str, Status]


def mark_for(exercise: Exercise, handin: HandIn, verdict: Verdict) -> Mark:
    parts = verdict.parts or dict.fromkeys(parts_of(exercise) or exercise.weights, verdict.status)
    weights = {name: exercise.weights.get(name, 1) for name in parts}
    earned = sum(weights[name] for name in parts if parts[name] == "right")
    return Mark(
        name=handin.name,
        status=verdict.status,
        message=verdict.summary,
        cause=verdict.cause,
        shown=verdict.shown,
        warnings=verdict.warnings,
        reached=verdict.reached,
        picture=None,
        id=handin.id,
        score=round(earned / sum(weights.values()), 4),
        parts=parts,
    )


def tally(marks: Sequence[Mark]) -> str:
    counts = Counter(mark.status for mark in marks)
    return ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])


def publish(
    title: str, judged: Sequence[tuple[Mark, Verdict]], budget: float, folder: Path
) -> list[Mark]:
    """Write the pages, the grade book and the pictures. The marks come back with their pictures."""
    from recurlab.text.pages import page

    (folder / STUDENTS).mkdir(parents=True, exist_ok=True)
    marks, rows = [], []
    for number, (mark, verdict) in enumerate(judged, 1):
        stem = f"{number:02}-" + re.sub(r"[^\w.-]", "_", mark.name)[:60]
        if verdict.picture:
            write_whole(picture := folder / f"{stem}.png", verdict.picture)
            mark = replace(mark, picture=str(picture))
        own_page = f"{STUDENTS}/{stem}.html"
        write_whole(
            folder / own_page, page("student.html", title=title, mark=mark, verdict=verdict)
        )
        marks.append(mark)
        rows.append((mark, verdict, own_page))
    write_whole(
        folder / PAGE, page("marks.html", title=title, rows=rows, tally=tally(marks), budget=budget)
    )
    write_whole(folder / GRADE_BOOK, grade_book := _grade_book(marks))
    write_whole(folder / FOR_EXCEL, grade_book.encode("utf-8-sig", errors="replace"))
    return marks


def _grade_book(marks: Sequence[Mark]) -> str:
    parts = {name: f"part: {name}" for mark in marks for name in mark.parts}
    rows = (
        asdict(mark)
        | {"warnings": " ".join(mark.warnings)}
        | {column: mark.parts.get(name, "") for name, column in parts.items()}
        for mark in marks
    )
    return spreadsheet([*_COLUMNS, *parts.values()], rows)
