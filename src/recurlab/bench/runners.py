"""The ways to run one round of a solver: as a function, or as a whole program."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from recurlab.answers.words import Printed, matched, number_in
from recurlab.bench import remembering
from recurlab.bench.problem import Solver
from recurlab.bench.record import Answer
from recurlab.bench.stopwatch import LONGEST_TRACED, Lap, Reading, Stopwatch, Subject, Timing
from recurlab.bench.stores import Emptied
from recurlab.isolate import child
from recurlab.isolate.child import Setting
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import Outcome, StoppedError

_LOADING_SECONDS = 30
_LOOKUP_SECONDS = 20e-6  # a call this quick may only be looking its answer up
_SAY_HOW = 'Or say how to time it: "cold" if it remembers, and "warm" if it does not.'


class Input(NamedTuple):
    """The arguments at one size."""

    arguments: Sequence[Any]
    sent: bytes
    is_last: bool = False
    smaller: Callable[[], bytes | None] = lambda: None
    """Gives the arguments at a smaller size, if there is one."""


class Round(NamedTuple):
    lap: Lap
    peak_bytes: int | None = None
    start_up: float | None = None
    doubt: str = ""
    """Why its time may not be true."""


class Runner:
    is_cold = False

    def run(self, given: Input, seconds: float) -> Round | None:
        """Raises StoppedError when there is no answer in time. None skips the size."""
        raise NotImplementedError

    def close(self) -> None:
        """End any process that it keeps."""

    def finish(self) -> None:
        """The race is over: remove any files that it made."""

    def start_afresh(self) -> bool:
        """Rule out that our way of calling it is at fault. False if there is nothing to change."""
        return False

    def explain(self, answers: Mapping[Any, Answer]) -> str:
        """Why its answers are wrong."""
        return ""

    def note(self) -> str:
        """What running it has shown, for the report."""
        return ""


class FunctionRunner(Runner):
    """`load` gives the function, in the worker."""

    def __init__(self, load: Callable[[], Any], solver: Solver, setting: Setting) -> None:
        self._subject, self._setting = Subject(load, solver.arguments, solver.answer), setting
        self._given: Input | None = None
        self._doubt = ""
        self._time_it(solver.timing, {})

    def run(self, given: Input, seconds: float) -> Round:
        is_new_size, self._given = given is not self._given, given
        outcome = self._worker.run(["lap", given.sent, is_new_size, seconds], seconds)
        lap: Lap = outcome.value
        if self._is_free and is_new_size and _needs_an_experiment(lap, given, seconds):
            task = remembering.Experiment(self._subject, given.smaller(), given.sent)
            remembers, emptied = remembering.finding(self._new_worker(task), seconds)
            if remembers:
                self.close()
                self._time_it("cold", emptied)
                return self.run(given, seconds)
            if remembers is None and given.is_last:
                said = "Its first call is far slower than its second, so it compiles or remembers."
                self._doubt = f"{said} Add a smaller size, which tells them apart. {_SAY_HOW}"
        if is_new_size and lap.usage.wall < LONGEST_TRACED:
            traced = self._worker.run(["traced_bytes", given.sent], seconds).value
            if (lap.call_bytes or 0) < 1.5 * traced + 2e6:  # or else C code has taken more
                lap = lap._replace(call_bytes=traced)
        return Round(lap, outcome.peak_bytes, outcome.start_up, self._doubt)

    def close(self) -> None:
        self._worker.close()
        self._given = None

    def start_afresh(self) -> bool:
        """A function may be spoilt by its own earlier calls, or by our emptying of its stores."""
        if self._emptied:
            said = "It keeps answers from before the race, and fails when they are taken away."
            self._doubt = f"{said} Race it before you call it. {_SAY_HOW}"
        elif not self._is_free:
            return False
        self.close()
        self._time_it("cold", {})
        return True

    def _time_it(self, timing: Timing | None, emptied: Emptied) -> None:
        self._is_free, self.is_cold, self._emptied = timing is None, timing == "cold", emptied
        self._worker = self._new_worker(Stopwatch(self._subject, timing, emptied), self.is_cold)

    def _new_worker(self, task: Callable[..., object], fresh: bool = False) -> Worker:
        return Worker(task, fresh=fresh, patience=_LOADING_SECONDS, setting=self._setting)


def _needs_an_experiment(lap: Lap, given: Input, seconds: float) -> bool:
    """What was remembered before the race leaves no sign, so look at least once, at the end."""
    quick = seconds / 10 if lap.has_stores else _LOOKUP_SECONDS
    return lap.is_suspect or (given.is_last and lap.usage.wall < quick)


class ProgramRunner(Runner):
    """Its answer is the last line that it prints, and its time is that of the whole process."""

    def __init__(
        self, words: Sequence[str], pattern: re.Pattern[str] | None, setting: Setting
    ) -> None:
        self._words, self._pattern, self._setting = words, pattern, setting

    def run(self, given: Input, seconds: float) -> Round:
        words, texts = list[str](), list(map(str, given.arguments))
        for word in self._words:
            words += texts if word == "{n}" else [word.replace("{n}", texts[0])]
        outcome = child.run(words, seconds, setting=self._setting, keep_open=True)
        if outcome.status:
            raise StoppedError("crashed", child.death(outcome))
        answer = self._answer(outcome.stdout)
        if answer in (None, ""):
            raise StoppedError("unreadable", f"It printed no answer: {outcome.stdout[-200:]}")
        return whole_run(answer, outcome, outcome.usage.wall)

    def _answer(self, printed: str) -> object:
        if self._pattern:
            return matched(printed, self._pattern)
        last = printed.strip().rpartition("\n")[2].strip()
        return number if isinstance(number := number_in(last), int) else Printed(last)


def whole_run(answer: object, outcome: Outcome, start_up: float | None) -> Round:
    lap = Lap(Reading(answer), outcome.usage, "process" if outcome.is_whole_process else "cold")
    return Round(lap, outcome.peak_bytes, start_up)


class MissingRunner(Runner):
    def __init__(self, why: str) -> None:
        self._why = why

    def run(self, given: Input, seconds: float) -> NoReturn:
        raise StoppedError("crashed", f"{self._why}.")
