"""A user's N-queens counter, taken in as the judge takes it."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from recurlab import queens
from recurlab.bench import lanes
from recurlab.bench.entrant import Entrant
from recurlab.bench.runners import Input, Round, Runner, whole_run
from recurlab.isolate.child import ANYWHERE, Setting
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.parcel import packed
from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens import further, intake, mains, slots
from recurlab.judge.exercises.queens.bugs import likely_cause
from recurlab.judge.exercises.queens.entries import RETURNED, Entry, Way, fed
from recurlab.judge.exercises.queens.experiment import SIZES, Experiment, is_refusal
from recurlab.judge.verdict import VerdictError, verdict_for
from recurlab.programs import calling
from recurlab.programs.errors import ProgramError
from recurlab.programs.program import Program
from recurlab.programs.workspace import TIME_LIMIT, Workspace

_TRIAL_N = 6


class CounterRunner(Runner):
    """A Python function that returns its count is timed like any function. For anything else, an
    experiment first learns how N goes in, and where the count comes out."""

    def __init__(self, entrant: Entrant, budget: float, setting: Setting) -> None:
        self._setting = setting
        self._entrant, self._options = entrant, Options(count_pattern=entrant.count_pattern)
        self._time_limit = min(max(2.5 * budget, 4), TIME_LIMIT)
        self._workspace: Workspace | None = None
        self._notes: list[str] = []

    def run(self, given: Input, seconds: float) -> Round | None:
        [n] = given.arguments
        try:
            if self._function:
                return self._function.run(given, seconds)
            return self._run_entry(n, seconds)
        except (VerdictError, ProgramError) as error:
            verdict = verdict_for(error)
            said = self._scratch.without_paths(f"{verdict.message} {verdict.shown}".strip())
            raise StoppedError(
                "crashed" if verdict.status == "failed" else "unreadable", said
            ) from None
        except StoppedError as stop:
            if self._function and stop.status == "crashed" and n < SIZES[0]:
                self._notes.append(f"It declines N = {n}.")
                return None
            if self._function and stop.status == "crashed" and is_refusal(stop.detail):
                stop.status = "declined"
            raise

    def close(self) -> None:
        if function := vars(self).get("_function"):
            function.close()

    def finish(self) -> None:
        if self._workspace:
            self._workspace.close()

    def start_afresh(self) -> bool:
        return bool(self._function and self._function.start_afresh())

    def note(self) -> str:
        return " ".join(self._notes)

    def explain(self, answers: Mapping[int, Any]) -> str:
        counts: dict[int, Any] = {}
        with suppress(VerdictError, ProgramError):
            counts = {
                n: self._experiment.read(text, n) for n, text in self._experiment.outputs.items()
            }
        known = {n: got for n, got in (counts | dict(answers)).items() if isinstance(got, int)}
        if cause := likely_cause(known):
            return f"Likely cause: {cause}."
        given = (f"{known[n]} for {queens.known_count(n)} at N = {n}" for n in sorted(known)[-5:])
        return f"No common bug explains it: it gives {', '.join(given)}."

    def _run_entry(self, n: int, seconds: float) -> Round | None:
        experiment = self._experiment
        verdict, change = experiment.verdict, experiment.entry.change
        if verdict.status == "right" and not experiment.finding.read:
            raise StoppedError("unreadable", f"It cannot be timed at each N. {verdict.summary}")
        if n in experiment.declined or (change and n < SIZES[0]):
            return None
        outcome = experiment.run(n, seconds)
        count = (
            experiment.read(outcome.stdout, n)
            if experiment.finding.read
            else self._lone(outcome.stdout)
        )
        if experiment.finding.read and count != queens.known_count(n):
            if n > SIZES[-1] and experiment.declines(outcome, n):
                raise StoppedError("declined", f"It declines N = {n}.")
            if count is None and n < SIZES[0]:
                return None
        if count is None:
            why = verdict.message if verdict.status != "right" else "Its count was not found."
            raise StoppedError("unreadable", f"{why} It printed: {outcome.stdout[-200:].strip()}")
        if verdict.status == "wrong" and n >= SIZES[-1] and count == queens.known_count(n):
            raise StoppedError("wrong", verdict.summary)
        return whole_run(count, outcome, experiment.start_up or None)

    def _lone(self, stdout: str) -> int | None:
        """Where the experiment came to nothing, a number that stands alone is still the count."""
        if self._options.count_pattern:
            return slots.matched(stdout, self._options.count_pattern)
        word = stdout.strip().rpartition(f"{RETURNED} ")[2]
        return int(word) if word.isascii() and word.isdigit() and len(word) < 60 else None

    @cached_property
    def _function(self) -> Runner | None:
        if not (runner := lanes.as_function(self._entrant, None, self._setting)):
            return None
        try:
            done = runner.run(Input([_TRIAL_N], packed([_TRIAL_N])), self._time_limit / 2)
        except StoppedError:
            return None
        finally:
            runner.close()
        return runner if done and type(done.lap.reading.value) is int else None

    @property
    def _scratch(self) -> Workspace:
        self._workspace = self._workspace or Workspace(self._time_limit)
        return self._workspace

    @cached_property
    def _experiment(self) -> Experiment:
        entrant, workspace, options = self._entrant, self._scratch, self._options
        # A benchmark's own code may take as much memory as it likes.
        workspace.setting = (
            workspace.setting._replace(max_memory=self._setting.max_memory)
            if entrant.file
            else ANYWHERE
        )
        if entrant.file:
            found = intake.take_in(Program(entrant.file, workspace), options)
        elif solver := entrant.solver:
            caller = calling.in_python(lambda: solver.function, ANYWHERE)
            found = Experiment(Entry(lambda build: caller, entrant.name), workspace, options)
        elif any("{n}" in word for word in entrant.words):
            run = fed([], Way(entrant.words, ""), ANYWHERE, keep_open=True)
            found = Experiment(Entry(lambda build: run), workspace, options)
        else:
            found = mains.judged(mains.Main(lambda build: entrant.words, [], workspace, options))
        if found.verdict.status == "right" and found.finding.read:
            self._notes += [
                *further.tiny_boards(found),
                *found.verdict.warnings,
                *workspace.warnings,
            ]
        if entrant.timing and not entrant.solver:
            self._notes.append("--timing was not used: it needs a function, as in FILE.py:count.")
        self._notes += [found.entry.note] if found.entry.change else []
        return found
