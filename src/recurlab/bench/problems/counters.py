"""A user's N-queens counter. programs/queens finds how N goes in, and reads the count."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cached_property

from recurlab.bench.entrant import Entrant
from recurlab.bench.lanes import Settings, is_a_function, runner_for
from recurlab.bench.problem import Problem
from recurlab.bench.runners import Input, Runner
from recurlab.bench.stopwatch import Lap, Reading, Subject
from recurlab.isolate.child import Setting
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.parcel import packed
from recurlab.programs import calling
from recurlab.programs.errors import BuildError, ProgramError
from recurlab.programs.program import Program
from recurlab.programs.queens import search
from recurlab.programs.queens.entries import Entry, Way, fed
from recurlab.programs.queens.trial import REFUSAL, SIZES, Trial
from recurlab.programs.workspace import TIME_LIMIT, Workspace
from recurlab.queens.bugs import known_count, likely_cause
from recurlab.queens.clashes import first_clash
from recurlab.text.phrases import in_words


class CounterRunner(Runner):
    """A Python function that returns its count is timed like any function."""

    def __init__(self, problem: Problem, entrant: Entrant, settings: Settings) -> None:
        self._entrant, self._counts, self._skipped = entrant, dict[int, int](), list[int]()
        self._plain = runner_for(problem, entrant, settings) if is_a_function(entrant) else None
        self._workspace = workspace = Workspace(min(max(2.5 * settings.budget, 4), TIME_LIMIT))
        # A benchmark's own code keeps its user's variables, and a command keeps its folder too.
        workspace.setting = Setting(entrant.file and workspace.home, max_memory=settings.max_memory)

    def run(self, given: Input, seconds: float) -> Lap | None:
        [n], function = given.arguments, self._function
        try:
            lap = function.run(given, seconds) if function else self._run_trial(n, seconds)
        except ProgramError as error:
            said = self._workspace.without_paths(f"{error.message} {error.shown}".strip())
            is_its_fault = isinstance(error, BuildError)
            raise StoppedError("crashed" if is_its_fault else "unreadable", said) from None
        except StoppedError as stop:
            is_refusal = stop.status == "crashed" and REFUSAL.search(stop.detail)
            if stop.status == "declined" or is_refusal:
                stop = StoppedError("declined", f"It declines N = {n}.")
            # A size below one that it answers is passed over.
            answered = [SIZES[0]] if function else [m for m, c in self._trial.claims if c.total]
            if stop.status not in ("crashed", "declined") or n >= max(answered, default=0):
                raise stop from None
            lap = None
            self._skipped.append(n)
        self.timing = (function or self).timing
        skipped = [f"It gives no count for N = {in_words(self._skipped)}."] if self._skipped else []
        self.note = " ".join([*skipped, *self._workspace.warnings])
        if lap and type(lap.reading.value) is int:
            self._counts[n] = lap.reading.value
        return lap

    def close(self) -> None:
        if self._plain:
            self._plain.close()
        self._workspace.close()

    def start_afresh(self) -> bool:
        return bool(self._function and self._function.start_afresh())

    def explain(self) -> str:
        counts = {n: claims.total for n, claims in self._trial.claims if claims.total is not None}
        cause = likely_cause(counts | self._counts)
        return f"Likely cause: {cause}." if cause else ""

    def _run_trial(self, n: int, seconds: float) -> Lap | None:
        trial = self._trial
        if trial.entry.change and n < SIZES[0]:
            return None
        outcome = trial.run(n, seconds)
        claims = trial.reader.claims(outcome.stdout, n)
        is_right = claims.total == known_count(n)
        if not is_right and trial.follows_n and trial.declines(outcome, claims, n):
            raise StoppedError("declined", "")
        if claims.total is None and n < SIZES[0] and trial.follows_n:
            return None
        if claims.total is None or (not trial.follows_n and not claims.is_brief):
            said = "Its count was not found. Say where it is with --count-pattern."
            raise StoppedError("unreadable", f"{said} It printed: {outcome.stdout[-200:].strip()}")
        boards = [board for boards in claims.listings for board in boards if len(board) >= n]
        if is_right and claims.total == len(boards) and any(map(first_clash, boards)):
            raise StoppedError("wrong", "One of its boards is no solution.")
        lap = Lap(Reading(claims.total), outcome.usage, "cold", None, outcome.peak_bytes)
        lap = lap._replace(start_up=trial.start_up or None)
        return lap._replace(method="process") if outcome.is_whole_process else lap

    @cached_property
    def _function(self) -> Runner | None:
        if self._plain:
            with closing(self._plain), suppress(StoppedError):
                lap = self._plain.run(Input([6], packed([6]), {}), self._workspace.time_limit / 2)
                return self._plain if lap and type(lap.reading.value) is int else None
        return None

    @cached_property
    def _trial(self) -> Trial:
        """A way in that was guessed is taken only if it gives right counts."""
        first = None
        for trial in self._trials():
            first = first or trial
            is_right = all(c.is_empty or c.total == known_count(n) for n, c in trial.claims)
            if trial.follows_n and not trial.is_table and (is_right or trial is first):
                if trial.entry.change:
                    self._workspace.warn(trial.entry.note)
                return trial
        if not first:
            raise ProgramError("It has no main, and no function that answers when given N.")
        return first

    def _trials(self) -> Iterator[Trial]:
        entrant, workspace, pattern = self._entrant, self._workspace, self._entrant.count_pattern
        if entrant.file:
            yield from search.trials(Program(entrant.file, workspace), pattern)
        elif solver := entrant.solver:
            caller = calling.in_python(Subject(lambda: solver.function).loaded, workspace.setting)
            yield Trial(Entry(lambda build: caller, entrant.name), workspace, pattern)
        elif any("{n}" in word for word in entrant.words):
            run = fed([], Way(entrant.words, ""), workspace.setting, keep_open=True)
            yield Trial(Entry(lambda build: run), workspace, pattern)
        else:
            main = search.Main(lambda build: entrant.words, [], workspace, pattern)
            yield main.first
            yield from main.guesses()
