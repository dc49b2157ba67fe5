"""Judge many hand-ins at once."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

from recurlab.checks import arguments as check
from recurlab.checks.arguments import FileName, Real, Whole
from recurlab.errors import RecurlabError
from recurlab.host.cores import checked_threads
from recurlab.judge import exercises
from recurlab.judge.asking import judge_for
from recurlab.judge.exercise import Exercise, Options, Work
from recurlab.judge.folder import Folder
from recurlab.judge.marks import Mark, mark_for
from recurlab.judge.sheets import Sheet
from recurlab.judge.verdict import Verdict, VerdictError, verdict_for
from recurlab.programs.classes import handins
from recurlab.programs.errors import ProgramError
from recurlab.programs.handin import HandIn
from recurlab.programs.program import Program
from recurlab.programs.workspace import TIME_LIMIT, Workspace
from recurlab.text.durations import MAX_SECONDS

Progress: TypeAlias = Callable[[int | None], None]


def mark(
    exercise: Exercise | str,
    paths: Iterable[FileName] | FileName,
    *,
    time_limit: Real = TIME_LIMIT,
    budget: Real = 1,
    one: bool = False,
    threads: Whole | None = None,
    out: FileName | None = None,
    grade_sheet: FileName | None = None,
    column: str | None = None,
) -> list[Mark]:
    """Judge hand-ins, and return a mark for each. This runs them with your rights.

    The exercise is yours, or "queens", "mines", "inarow" or "htree". A folder or an archive that is
    given alone may be a whole class. The options are those of `recurlab judge`.

    >>> from pathlib import Path
    >>> _ = Path("ann.py").write_text("print(2 * int(input('Your number: ')))")
    >>> double = Exercise("double", lambda n: 2 * n, [(0,), (21,)])
    >>> [(each.name, each.status) for each in mark(double, ["ann.py"])]
    [('ann.py', 'right')]
    """
    texts = list(map(str, check.file_paths("paths", paths)))
    budget = min(check.positive_number("budget", budget), MAX_SECONDS)
    marking = Marking(
        exercise if isinstance(exercise, Exercise) else exercises.named(exercise),
        Options(budget, None, check.flag("one", one)),
        min(check.positive_number("time_limit", time_limit), MAX_SECONDS),
    )
    if grade_sheet is not None and out is None:
        raise RecurlabError("grade_sheet needs out, the folder in which it is written again")
    if out is not None:
        sheet = None if grade_sheet is None else check.file_path("grade_sheet", grade_sheet)
        column = None if column is None else check.instance("column", column, str)
        marking.write_to(check.file_path("out", out), sheet, column)
    try:
        marking.run(texts, checked_threads(threads))
    finally:
        marks = marking.finish()
    return marks


class Marking:
    """Call `finish` however `run` ends, so that a Ctrl-C loses no mark."""

    def __init__(self, exercise: Exercise, options: Options, time_limit: float) -> None:
        if options.one and exercise.name != "queens":
            raise RecurlabError("--one is for the exercise queens")
        self._exercise, self._options, self._time_limit = exercise, options, time_limit
        self._judge, self._cancelled = judge_for(exercise), threading.Event()
        self.handins: Sequence[HandIn] = []
        self.verdicts: dict[int, Verdict] = {}
        self.folder: Folder | None = None

    def write_to(self, path: Path, sheet: Path | None = None, column: str | None = None) -> None:
        self.folder = Folder(path, self._exercise.name, Sheet(sheet, column) if sheet else None)

    def run(self, paths: Sequence[str], threads: int, progress: Progress = lambda _: None) -> None:
        """`progress` hears None at the start, and then the place of each hand-in that is done."""
        scratch = TemporaryDirectory(prefix="recurlab-", ignore_cleanup_errors=True)
        with scratch, ThreadPoolExecutor(threads) as pool:
            self.handins = handins(paths, Path(scratch.name))
            if self.folder:
                self.folder.check_room_for((each.name, each.id) for each in self.handins)
            progress(None)
            try:
                tasks = (pool.submit(self._verdict, each) for each in self.handins)
                places = {task: place for place, task in enumerate(tasks)}
                waiting = set(places)
                while waiting:  # on Windows, Ctrl-C cannot end a wait that has no time limit
                    done, waiting = wait(waiting, 0.2, FIRST_COMPLETED)
                    for task in done:
                        self.verdicts[places[task]] = task.result()
                        progress(places[task])
            finally:
                self._cancelled.set()
                pool.shutdown(cancel_futures=True)

    def finish(self) -> list[Mark]:
        """In the order that the hand-ins were given."""
        judged = [
            (mark_for(self._exercise, self.handins[place], verdict), verdict.picture)
            for place, verdict in sorted(self.verdicts.items())
        ]
        if not self.folder or not judged:
            return [each for each, _ in judged]
        left = len(self.handins) - len(judged)
        return self.folder.add(judged, f"It was stopped with {left} to go." if left else "")

    def _verdict(self, handin: HandIn) -> Verdict:
        with closing(Workspace(self._time_limit, self._cancelled)) as workspace:
            try:
                verdict = self._judge(Work(Program(handin, workspace), self._options))
            except (VerdictError, ProgramError) as error:
                verdict = verdict_for(error)
            except OSError as error:
                name = Path(error.filename or handin.name).name
                verdict = Verdict("unclear", f"{name} could not be read or run: {error.strerror}.")
            except Exception as error:  # one odd hand-in must not cost a class its marks
                verdict = Verdict("unclear", f"The judge itself failed on it: {error!r}.")
            clean = workspace.without_paths
            verdict.message, verdict.shown = clean(verdict.message), clean(verdict.shown)
            verdict.warnings = list(map(clean, [*workspace.warnings, *verdict.warnings]))
        return verdict
