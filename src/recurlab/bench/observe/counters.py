"""Run a user's N-queens counter, in the way that the judge chooses for it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any

from recurlab.answers.sealing import Classes
from recurlab.bench.facts import Call, PassedOver
from recurlab.bench.observe.choice import loader_for
from recurlab.bench.observe.functions import FunctionObserver
from recurlab.bench.observe.observer import Observer
from recurlab.bench.observe.probe import findable
from recurlab.bench.observe.programs import as_stops, flags_of
from recurlab.bench.plan.inputs import Input
from recurlab.bench.plan.named import Named
from recurlab.bench.problem import Problem
from recurlab.isolate.child import Setting
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.parcel import packed
from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens import intake
from recurlab.judge.exercises.queens.judged import Judged
from recurlab.judge.exercises.queens.mains import of_main
from recurlab.programs import calling
from recurlab.programs.errors import ProgramError
from recurlab.programs.program import Program
from recurlab.programs.queens.claims import Claims
from recurlab.programs.queens.entries import Entry, Way, fed
from recurlab.programs.queens.search import Main
from recurlab.programs.queens.trial import REFUSAL, SIZES, Trial
from recurlab.programs.workspace import TIME_LIMIT, Workspace
from recurlab.queens.bugs import known_count, likely_cause
from recurlab.queens.clashes import first_clash
from recurlab.text.phrases import in_words


def counter_for(
    budget: float, problem: Problem, named: Named, setting: Setting, classes: Classes
) -> Observer:
    """A Python function that returns its count is timed like any function."""
    time_limit = min(max(2.5 * budget, 4), TIME_LIMIT)
    if named.is_a_function:
        function = _FunctionCounter(loader_for(problem, named), setting, classes)
        if function.returns_a_count(time_limit / 2):
            return function
    return _ProgramCounter(named, setting, time_limit)


class _Counts:
    """What a counter has given so far, and the sizes for which it gave nothing."""

    def __init__(self) -> None:
        self.given: dict[int, int] = {}
        self._passed_over: set[int] = set()

    @property
    def note(self) -> str:
        sizes = sorted(self._passed_over)
        return f"It gives no count for N = {in_words(sizes)}." if sizes else ""

    @property
    def likely_cause(self) -> str:
        cause = likely_cause(dict(sorted(self.given.items())))
        return f"Likely cause: {cause}." if cause else ""

    @contextmanager
    def refusals(self, n: int, answered: int) -> Iterator[None]:
        """Allow for a counter that refuses a size.

        One below a size that it has `answered` is passed over.
        """
        try:
            yield
        except StoppedError as stop:
            if stop.status in ("crashed", "declined") and n < answered:
                self._passed_over.add(n)
                raise PassedOver from None
            if stop.status == "declined" or (
                stop.status == "crashed" and REFUSAL.search(stop.detail)
            ):
                raise StoppedError("declined", f"It declines N = {n}.") from None
            raise


class _FunctionCounter(FunctionObserver):
    @cached_property
    def _counts(self) -> _Counts:
        return _Counts()

    def returns_a_count(self, seconds: float) -> bool:
        with suppress(StoppedError):
            return type(super().call_alone(Input(6, 0, packed([6])), 0, seconds).result) is int
        return False

    def call(self, given: Input, *arguments: Any, **options: Any) -> Call:
        with self._counts.refusals(given.size, SIZES[0]):
            return self._noted(given, super().call(given, *arguments, **options))

    def call_alone(self, given: Input, seed: int, seconds: float) -> Call:
        with self._counts.refusals(given.size, SIZES[0]):
            return self._noted(given, super().call_alone(given, seed, seconds))

    def note(self) -> str:
        return self._counts.note

    def likely_cause(self) -> str:
        """A bug may be plain only at larger sizes than the first at which it shows."""
        for n in SIZES:
            if n not in self._counts.given:
                with suppress(StoppedError):
                    self.call_alone(Input(n, 0, packed([n])), 0, 1)
        return self._counts.likely_cause

    def _noted(self, given: Input, call: Call) -> Call:
        if type(call.result) is int:
            self._counts.given.setdefault(given.size, call.result)
        return call


class _ProgramCounter(Observer):
    def __init__(self, named: Named, setting: Setting, time_limit: float) -> None:
        self._named = named
        self._counts = _Counts()
        self._workspace = Workspace(time_limit)
        # A benchmark's own code keeps its user's variables, and a command keeps its folder too.
        self._workspace.setting = setting._replace(folder=named.file and self._workspace.home)

    def call_alone(self, given: Input, seed: int, seconds: float) -> Call:
        n = given.size
        with as_stops(self._workspace):
            trial = self._trial
            answered = max((size for size, claims in trial.claims if claims.total), default=0)
            if trial.entry.change and n < SIZES[0]:
                raise PassedOver
            with self._counts.refusals(n, answered):
                outcome = trial.run(n, seconds)
                claims = trial.reader.claims(outcome.stdout, n)
                is_right = claims.total == known_count(n)
                if not is_right and trial.follows_n and trial.declines(outcome, claims, n):
                    raise StoppedError("declined", "")
        self._counts.given[n] = count = self._count_in(claims, n, outcome.stdout)
        return Call(
            result=count,
            usage=outcome.usage,
            is_first=True,
            peak_bytes=outcome.peak_bytes,
            start_up=trial.start_up or None,
            is_whole_process=outcome.is_whole_process,
        )

    def note(self) -> str:
        return " ".join([self._counts.note, *self._workspace.warnings]).strip()

    def likely_cause(self) -> str:
        for n, claims in self._trial.claims:
            if claims.total is not None:
                self._counts.given.setdefault(n, claims.total)
        return self._counts.likely_cause

    def close(self) -> None:
        self._workspace.close()

    def _count_in(self, claims: Claims, n: int, stdout: str) -> int:
        follows_n = self._trial.follows_n
        if claims.total is None and n < SIZES[0] and follows_n:
            raise PassedOver
        if claims.total is None or not (follows_n or claims.is_brief):
            said = "Its count was not found. Say where it is with --count-pattern."
            raise StoppedError("unreadable", f"{said} It printed: {stdout[-200:].strip()}")
        boards = [board for boards in claims.listings for board in boards if len(board) >= n]
        if claims.total == len(boards) == known_count(n) and any(map(first_clash, boards)):
            raise StoppedError("wrong", "One of its boards is no solution.")
        return claims.total

    @cached_property
    def _trial(self) -> Trial:
        named = self._named
        workspace = self._workspace
        pattern = self._named.count_pattern
        if named.solver:
            caller = calling.in_python(partial(findable, named.solver.function), workspace.setting)
            return Trial(Entry(lambda build: caller, named.name), workspace, pattern)
        if any("{n}" in word for word in named.words):
            run = fed([], Way(named.words, ""), workspace.setting, keep_open=True)
            return Trial(Entry(lambda build: run), workspace, pattern)
        if named.file:
            program = Program(named.file, workspace, named.flags)
            self.flags = flags_of(program)
            return self._runnable(intake.take_in(program, Options(count_pattern=pattern)))
        main = Main(lambda build: named.words, [], workspace, pattern)
        return self._runnable(of_main(main, one=False))

    def _runnable(self, judged: Judged) -> Trial:
        trial = judged.trial
        if trial is None:
            raise judged.error or ProgramError(judged.verdict.message)
        if trial.is_table:
            said = "It prints a table of several N, so no one N can be timed. Have it read N"
            raise ProgramError(f"{said}, or name the function that counts, as in FILE:FUNCTION.")
        if not trial.entry.takes_n and not trial.stops:
            raise ProgramError(judged.verdict.message)
        if trial.entry.note:
            self._workspace.warn(trial.entry.note)
        return trial
