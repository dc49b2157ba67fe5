"""The mark of one hand-in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from recurlab.judge.exercise import Exercise, parts_of
from recurlab.judge.verdict import STATUSES, Status, Verdict
from recurlab.programs.handin import HandIn


@dataclass(frozen=True)
class Mark:
    """What the judge says of one hand-in. It has the fields of `recurlab judge --json`.

    `status` is "right", "wrong", "failed" or "unclear", and `parts` has a status for each part.
    `score` is the share of the parts that are right, or None if one is unclear. `picture` is a
    path, if marks were written. `advice` is the end of the `message` that is for the teacher alone.
    `comment` is the teacher's own, and `is_by_hand` says whether the score is too.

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
    score: float | None
    parts: dict[str, Status]
    advice: str = ""
    comment: str = ""
    is_by_hand: bool = False


def mark_for(exercise: Exercise, handin: HandIn, verdict: Verdict) -> Mark:
    parts = verdict.parts or dict.fromkeys(parts_of(exercise), verdict.status)
    weights = {name: exercise.weights.get(name, 1) for name in parts}
    earned = sum(weights[name] for name in parts if parts[name] == "right")
    score = None if "unclear" in parts.values() else round(earned / sum(weights.values()), 4)
    return Mark(
        name=handin.name,
        status=verdict.status,
        message=f"{verdict.summary} {verdict.advice}".strip(),
        cause=verdict.cause,
        shown=verdict.shown,
        warnings=verdict.warnings,
        reached=verdict.reached,
        picture=None,
        id=handin.id,
        score=score,
        parts=parts,
        advice=verdict.advice,
    )


def tally(marks: Sequence[Mark]) -> str:
    counts = Counter(mark.status for mark in marks)
    return ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
