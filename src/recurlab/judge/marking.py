"""Judge many hand-ins at once."""

import inspect
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

from recurlab.checks import arguments as check
from recurlab.checks.arguments import FileName, Real, Whole
from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.host.cores import checked_threads
from recurlab.host.libraries import is_users_file
from recurlab.isolate import confinement
from recurlab.judge import exercises
from recurlab.judge.asking import judge_for
from recurlab.judge.by_hand import ByHand, Student
from recurlab.judge.exercise import Exercise, Options, Work, parts_of
from recurlab.judge.folder import Folder
from recurlab.judge.marks import Mark, mark_for
from recurlab.judge.refusals import in_the_light_of_refusals
from recurlab.judge.sheets import Sheet
from recurlab.judge.verdict import Verdict, VerdictError, verdict_for
from recurlab.programs import system_files
from recurlab.programs.classes import handins
from recurlab.programs.errors import ProgramError
from recurlab.programs.handin import HandIn, named
from recurlab.programs.program import Program
from recurlab.programs.workspace import TIME_LIMIT, Workspace
from recurlab.text.durations import MAX_SECONDS
from recurlab.text.phrases import in_words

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
    input: str | None = None,
    allow: Iterable[FileName] | FileName = (),
    scores: Mapping[str, Real | None] | None = None,
    comments: Mapping[str, str] | None = None,
) -> list[Mark]:
    """Judge hand-ins, and return a mark for each. Outside Linux, they run with your rights.

    The exercise is yours, or "queens", "mines", "inarow" or "htree". A folder or an archive that is
    given alone may be a whole class. The options are those of `recurlab judge`. `scores` and
    `comments` stand for its --set and --comment, and are by the student's name.

    >>> from pathlib import Path
    >>> _ = Path("ann.py").write_text("print(2 * int(input('Your number: ')))")
    >>> double = Exercise("double", lambda n: 2 * n, [(0,), (21,)])
    >>> [(each.name, each.status) for each in mark(double, ["ann.py"])]
    [('ann.py', 'right')]
    """
    by_hand = ByHand.checked(scores or {}, comments or {})
    texts = list(map(str, check.file_paths("paths", paths)))
    options = Options(
        budget=min(check.positive_number("budget", budget), MAX_SECONDS),
        one=check.flag("one", one),
        input="" if input is None else check.instance("input", input, str),
    )
    marking = Marking(
        exercise if isinstance(exercise, Exercise) else exercises.named(exercise),
        options,
        min(check.positive_number("time_limit", time_limit), MAX_SECONDS),
        check.file_paths("allow", allow),
    )
    if any(by_hand) and out is None:
        raise RecurlabError("scores and comments need out, the folder in which they are kept")
    if grade_sheet is not None and out is None:
        raise RecurlabError("grade_sheet needs out, the folder in which it is written again")
    if out is not None:
        sheet = None if grade_sheet is None else check.file_path("grade_sheet", grade_sheet)
        column = None if column is None else check.instance("column", column, str)
        marking.write_to(check.file_path("out", out), sheet, column)
    try:
        marking.run(texts, checked_threads(threads), by_hand)
    finally:
        marks = marking.finish()
    return marks


class Marking:
    """Call `finish` however `run` ends, so that a Ctrl-C loses no mark."""

    def __init__(
        self, exercise: Exercise, options: Options, time_limit: float, allowed: Sequence[Path] = ()
    ) -> None:
        for option, value in ("--one", options.one), ("--input", options.input):
            if value and exercise.name != "queens":
                raise RecurlabError(f"{option} is for the exercise queens")
        if options.input and "{n}" not in options.input:
            raise RecurlabError("--input must have {n} where N is typed, as in '1\\n{n}\\n'")
        for path in allowed:
            if not path.exists():
                raise RecurlabError(f"--allow: there is no file or folder {check.shown(str(path))}")
        self._exercise = exercise
        self._options = options
        self._time_limit = time_limit
        self._allowed = [path.resolve() for path in allowed]
        self._judge = judge_for(exercise)
        self._cancelled = threading.Event()
        self._is_expected = False
        self.teachers_files: list[Path] = []
        """No hand-in is given a copy of these, even if it lies beside them and names them."""
        self.handins: Sequence[HandIn] = []
        self.verdicts: dict[int, Verdict] = {}
        self.folder: Folder | None = None

    def write_to(self, path: Path, sheet: Path | None = None, column: str | None = None) -> None:
        self.folder = Folder(path, self._exercise.name, Sheet(sheet, column) if sheet else None)
        self.teachers_files += filter(None, (path, sheet))

    def run(
        self,
        paths: Sequence[str],
        threads: int,
        by_hand: ByHand,
        progress: Progress = lambda _: None,
    ) -> None:
        """`progress` hears None at the start, and then the place of each hand-in that is done."""
        scratch = TemporaryDirectory(prefix="recurlab-", ignore_cleanup_errors=True)
        with scratch, ThreadPoolExecutor(threads) as pool:
            self.handins = handins(paths, Path(scratch.name)) if paths else []
            if self.folder:
                self.folder.expect([Student(each.name, each.id) for each in self.handins], by_hand)
            self._is_expected = True
            self._allowed += system_files.libraries_without(self._private_paths(paths))
            if self.handins and (gaps := confinement.gaps()):
                said = f"this system cannot keep the hand-ins from {in_words(gaps, 'or')}"
                warnings.warn(said, RecurlabWarning, stacklevel=3)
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
        if not self.folder or not self._is_expected or (self.handins and not judged):
            return [each for each, _ in judged]
        left = len(self.handins) - len(judged)
        return self.folder.add(judged, f"It was stopped with {left} to go." if left else "")

    def _private_paths(self, handed_in: Sequence[str]) -> list[Path]:
        """The teacher's own folder, the class, and the code of the exercise."""
        parts = parts_of(self._exercise).values()
        functions = [part.reference if isinstance(part, Exercise) else part for part in parts]
        modules = [sys.modules["__main__"], *map(inspect.getmodule, functions)]
        files = filter(None, (getattr(module, "__file__", None) for module in modules))
        given = [named(text).path for text in handed_in]
        return [Path.cwd(), *given, *self.teachers_files, *map(Path, filter(is_users_file, files))]

    def _verdict(self, handin: HandIn) -> Verdict:
        kept_back = {*handin.classmates, *(path.absolute() for path in self.teachers_files)}
        handin = handin._replace(classmates=kept_back)
        with closing(Workspace(self._time_limit, self._cancelled, self._allowed)) as workspace:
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
            verdict.message = clean(verdict.message)
            verdict.shown = clean(verdict.shown)
            verdict.warnings = list(map(clean, [*workspace.warnings, *verdict.warnings]))
            return in_the_light_of_refusals(verdict, workspace)
