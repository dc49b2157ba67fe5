"""A user's N-queens counter. programs/queens finds how N goes in, and reads the count."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from recurlab.bench import lanes
from recurlab.bench.entrant import Entrant
from recurlab.bench.runners import Input, Round, Runner, whole_run
from recurlab.isolate.child import Setting
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.parcel import packed
from recurlab.programs import calling
from recurlab.programs.errors import BuildError, ProgramError
from recurlab.programs.program import Program
from recurlab.programs.queens import search
from recurlab.programs.queens.entries import Entry, Way, fed
from recurlab.programs.queens.trial import SIZES, Trial, is_refusal
from recurlab.programs.workspace import TIME_LIMIT, Workspace
from recurlab.queens.bugs import known_count, likely_cause
from recurlab.queens.clashes import first_clash
from recurlab.text.phrases import in_words


class CounterRunner(Runner):
    """A Python function that returns its count is timed like any function."""

    def __init__(self, entrant: Entrant, budget: float, setting: Setting) -> None:
        self._entrant, self._setting = entrant, setting
        self._skipped: dict[str, list[int]] = {}
        self._workspace = Workspace(min(max(2.5 * budget, 4), TIME_LIMIT))
        # A benchmark's own code keeps its user's variables, and a command keeps its folder too.
        self._workspace.setting = setting._replace(folder=entrant.file and self._workspace.home)

    def run(self, given: Input, seconds: float) -> Round | None:
        [n] = given.arguments
        try:
            if not self._function:
                return self._run_trial(n, seconds)
            done = self._function.run(given, seconds)
        except ProgramError as error:
            said = self._workspace.without_paths(f"{error.message} {error.shown}".strip())
            raise StoppedError(
                "crashed" if isinstance(error, BuildError) else "unreadable", said
            ) from None
        except StoppedError as stop:
            if stop.status == "crashed" and is_refusal(stop.detail):
                stop = StoppedError("declined", f"It declines N = {n}.")
            is_tiny = n < SIZES[0] and (self._function or self._trial.follows_n)
            if stop.status in ("crashed", "declined") and (is_tiny or self._is_below_its_sizes(n)):
                verb = "declines" if stop.status == "declined" else "fails at"
                self._skipped.setdefault(verb, []).append(n)
                return None
            raise stop from None
        self.is_cold = self._function.is_cold
        return done

    def close(self) -> None:
        if function := vars(self).get("_function"):
            function.close()

    def finish(self) -> None:
        self._workspace.close()

    def start_afresh(self) -> bool:
        return bool(self._function and self._function.start_afresh())

    def note(self) -> str:
        skipped = (f"It {verb} N = {in_words(sizes)}." for verb, sizes in self._skipped.items())
        return " ".join([*skipped, *self._workspace.warnings])

    def explain(self, answers: Mapping[int, Any]) -> str:
        counts = {n: claims.total for n, claims in self._trial.claims} | dict(answers)
        known = {n: got for n, got in sorted(counts.items()) if isinstance(got, int)}
        if cause := likely_cause(known):
            return f"Likely cause: {cause}."
        given = (f"{known[n]} for {known_count(n)} at N = {n}" for n in list(known)[-5:])
        return f"No common bug explains it: it gives {', '.join(given)}."

    def _is_below_its_sizes(self, n: int) -> bool:
        return not self._function and any(size > n and c.total for size, c in self._trial.claims)

    def _run_trial(self, n: int, seconds: float) -> Round | None:
        trial = self._trial
        if trial.entry.change and n < SIZES[0]:
            return None
        outcome = trial.run(n, seconds)
        claims = trial.reader.claims(outcome.stdout, n)
        if (
            claims.total != known_count(n)
            and trial.follows_n
            and trial.declines(outcome, claims, n)
        ):
            raise StoppedError("declined", f"It declines N = {n}.")
        if claims.total is None and n < SIZES[0] and trial.follows_n:
            return None
        if claims.total is None or (not trial.follows_n and not claims.is_brief):
            said = "Its count was not found. Say where it is with --count-pattern."
            raise StoppedError("unreadable", f"{said} It printed: {outcome.stdout[-200:].strip()}")
        boards = [board for boards in claims.listings for board in boards if len(board) >= n]
        if claims.total == known_count(n) == len(boards) and any(map(first_clash, boards)):
            raise StoppedError("wrong", "One of its boards is no solution.")
        return whole_run(claims.total, outcome, trial.start_up or None)

    @cached_property
    def _function(self) -> Runner | None:
        if not (runner := lanes.as_function(self._entrant, None, self._setting)):
            return None
        try:
            done = runner.run(Input([6], packed([6])), self._workspace.time_limit / 2)
        except StoppedError:
            return None
        finally:
            runner.close()
        return runner if done and type(done.lap.reading.value) is int else None

    @cached_property
    def _trial(self) -> Trial:
        """A way in that was guessed is taken only if it gives right counts."""
        tried = []
        for trial in self._trials():
            tried.append(trial)
            counts = [(n, claims.total) for n, claims in trial.claims if not claims.is_empty]
            is_right = all(count == known_count(n) for n, count in counts)
            if trial.follows_n and not trial.is_table and (is_right or len(tried) == 1):
                if trial.entry.change:
                    self._workspace.warn(trial.entry.note)
                return trial
        if not tried:
            raise ProgramError("It has no main, and no function that answers when given N.")
        return tried[0]

    def _trials(self) -> Iterator[Trial]:
        entrant, workspace, pattern = self._entrant, self._workspace, self._entrant.count_pattern
        mains, program = [], entrant.file and Program(entrant.file, workspace)
        if solver := entrant.solver:
            caller = calling.in_python(lambda: solver.function, self._setting)
            yield Trial(Entry(lambda build: caller, entrant.name), workspace, pattern)
        elif program and program.function:
            yield search.named_function(program, program.function, pattern)
        elif program:
            mains = list(search.mains(program, pattern).values())
        elif any("{n}" in word for word in entrant.words):
            run = fed([], Way(entrant.words, ""), self._setting, keep_open=True)
            yield Trial(Entry(lambda build: run), workspace, pattern)
        else:
            mains = [search.Main(lambda build: entrant.words, [], workspace, pattern)]
        for main in mains:
            yield main.first
            yield from main.guesses()
        if program and not program.function:
            for helpers in False, True:
                yield from (each for each, _ in search.functions(program, pattern, helpers=helpers))
