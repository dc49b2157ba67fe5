"""Judge many submissions at once, and write the marks down."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from recurlab._files import write_whole
from recurlab._text import spreadsheet
from recurlab.judge.desk import Desk, Rules
from recurlab.judge.exercise import Exercise
from recurlab.judge.submission import Submission
from recurlab.judge.verdict import STATUSES, Verdict, VerdictError

PAGE, GRADE_BOOK = "marks.html", "marks.csv"


def judge_one(
    exercise: Exercise,
    submission: Submission,
    rules: Rules,
    cancelled: threading.Event | None = None,
) -> Verdict:
    with TemporaryDirectory(prefix="recurlab-", ignore_cleanup_errors=True) as folder:
        try:
            return exercise.judge(submission, Desk(Path(folder), rules, cancelled))
        except VerdictError as error:
            return error.verdict
        except OSError as error:
            name = Path(error.filename or submission.name).name
            return Verdict("unclear", f"{name} could not be read: {error.strerror}.")
        except Exception as error:  # one odd hand-in must not cost a class its marks
            return Verdict("unclear", f"The judge itself failed on it: {error!r}.")


def judge_all(
    exercise: Exercise,
    submissions: Sequence[Submission],
    rules: Rules,
    threads: int,
    judged: Callable[[str, Verdict], None],
) -> dict[str, Verdict]:
    """`judged` hears of each as it is done. The result is in the order given."""
    cancelled = threading.Event()
    with ThreadPoolExecutor(threads) as pool:
        try:
            tasks = {
                pool.submit(judge_one, exercise, s, rules, cancelled): s.name for s in submissions
            }
            waiting = set(tasks)
            while waiting:  # on Windows, Ctrl-C cannot end a wait that has no time limit
                done, waiting = wait(waiting, 0.2, FIRST_COMPLETED)
                for task in done:
                    judged(tasks[task], task.result())
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
    return {name: task.result() for task, name in tasks.items()}


def rows(verdicts: dict[str, Verdict]) -> list[dict[str, object]]:
    return [
        {"name": name, **asdict(verdict), "message": verdict.summary, "picture": None}
        for name, verdict in verdicts.items()
    ]


def tally(verdicts: dict[str, Verdict]) -> str:
    counts = Counter(verdict.status for verdict in verdicts.values())
    return ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])


def publish(
    exercise: Exercise, verdicts: dict[str, Verdict], rules: Rules, folder: Path
) -> dict[str, Path]:
    """Write the page, the grade book and the pictures. Return where each picture is."""
    from recurlab._pages import page

    folder.mkdir(parents=True, exist_ok=True)
    pictures = {}
    for number, (name, verdict) in enumerate(verdicts.items(), 1):
        if verdict.picture:
            plain = re.sub(r"[^\w.-]", "_", name)[:60]
            pictures[name] = folder / f"{number:02}-{plain}.png"
            write_whole(pictures[name], verdict.picture)
    columns = "name", "status", "cause", "reached", "message", "warnings"
    flat = [
        row | {"warnings": " ".join(v.warnings)}
        for row, v in zip(rows(verdicts), verdicts.values(), strict=True)
    ]
    write_whole(folder / GRADE_BOOK, spreadsheet(columns, flat))
    text = page(
        "marks.html",
        exercise=exercise.name,
        verdicts=verdicts,
        tally=tally(verdicts),
        budget=rules.budget,
    )
    write_whole(folder / PAGE, text)
    return pictures
