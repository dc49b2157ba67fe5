"""The ways to run one round of a solver: as a function, or as a whole program."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, NoReturn

from recurlab.answers.sealing import Classes
from recurlab.answers.words import Printed, matched, number_in
from recurlab.bench import remembering
from recurlab.bench.stopwatch import LONGEST_TRACED, Lap, Reading, Stopwatch, Subject, Timing
from recurlab.bench.stores import Emptied
from recurlab.isolate import child
from recurlab.isolate.child import Setting
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import StoppedError

_LOADING_SECONDS = 30
_LOOKUP_SECONDS = 20e-6  # a call this quick may only be looking its answer up
_SAY_HOW = 'Or say how to time it: "cold" if it remembers, and "warm" if it does not.'


class Input(NamedTuple):
    """The arguments at one size. `smaller` gives those at a smaller size, if there is one."""

    arguments: Sequence[Any]
    sent: bytes
    classes: Classes
    is_last: bool = False
    smaller: Callable[[], bytes | None] = lambda: None


class Runner:
    timing = "warm"
    """If this changes, its earlier sizes must be timed again."""
    note = ""
    """What running it has shown, for the report."""

    def run(self, given: Input, seconds: float) -> Lap | None:
        """Raises StoppedError when there is no answer in time. None skips the size."""
        raise NotImplementedError

    def close(self) -> None:
        """End any process that it keeps, and remove its files."""

    def start_afresh(self) -> bool:
        """Rule out that our way of calling it is at fault. False if there is nothing to change."""
        return False

    def explain(self) -> str:
        """Why its answers are wrong."""
        return ""


class FunctionRunner(Runner):
    def __init__(self, subject: Subject, timing: Timing | None, setting: Setting) -> None:
        self._subject, self._doubt, self._sent = subject, "", b""
        self._new_worker = partial(Worker, patience=_LOADING_SECONDS, setting=setting)
        self._time_it(timing, {})

    def run(self, given: Input, seconds: float) -> Lap:
        is_new_size, self._sent = given.sent is not self._sent, given.sent
        outcome = self._worker.run(["lap", given.sent, is_new_size, seconds], seconds)
        lap: Lap = outcome.value
        self.timing = lap.method
        # What was remembered before the race leaves no sign, so look at least once, at the end.
        is_quick = lap.usage.wall < (seconds / 10 if lap.has_stores else _LOOKUP_SECONDS)
        if self._is_free and is_new_size and (lap.is_suspect or (given.is_last and is_quick)):
            task = remembering.Experiment(self._subject, given.smaller(), given.sent)
            remembers, emptied = remembering.finding(self._new_worker(task), seconds)
            if remembers:
                self.close()
                self._time_it("cold", emptied)
                return self.run(given, seconds)
            if lap.has_remembered:
                said = "It remembers its answers outside its process, as in a file."
                self._doubt = f"{said} Race the function that works them out."
            elif remembers is None and given.is_last:
                said = "Its first call is far slower than its second, so it compiles or remembers."
                self._doubt = f"{said} Add a smaller size, which tells them apart. {_SAY_HOW}"
        if is_new_size and lap.usage.wall < LONGEST_TRACED:
            traced = self._worker.run(["traced_bytes", given.sent], seconds).value
            if (lap.call_bytes or 0) < 1.5 * traced + 2e6:  # or else C code has taken more
                lap = lap._replace(call_bytes=traced)
        lap = lap._replace(peak_bytes=outcome.peak_bytes, start_up=outcome.start_up)
        return lap._replace(reading=lap.reading.opened(given.classes), doubt=self._doubt)

    def close(self) -> None:
        self._worker.close()
        self._sent = b""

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
        self._is_free, self.timing, self._emptied = timing is None, timing or "warm", emptied
        stopwatch = Stopwatch(self._subject, timing, emptied)
        self._worker = self._new_worker(stopwatch, fresh=timing == "cold")


@dataclass
class ProgramRunner(Runner):
    """Its answer is the last line that it prints, and its time is that of the whole process."""

    words: Sequence[str]
    pattern: re.Pattern[str] | None
    setting: Setting

    def run(self, given: Input, seconds: float) -> Lap:
        words, texts = list[str](), list(map(str, given.arguments))
        for word in self.words:
            words += texts if word == "{n}" else [word.replace("{n}", texts[0])]
        outcome = child.run(words, seconds, setting=self.setting, keep_open=True)
        if outcome.status:
            raise StoppedError("crashed", child.death(outcome))
        last = outcome.stdout.strip().rpartition("\n")[2].strip()
        answer: object = number if isinstance(number := number_in(last), int) else Printed(last)
        answer = matched(outcome.stdout, self.pattern) if self.pattern else answer
        if answer in (None, ""):
            raise StoppedError("unreadable", f"It printed no answer: {outcome.stdout[-200:]}")
        usage = outcome.usage
        return Lap(Reading(answer), usage, "process", None, outcome.peak_bytes, usage.wall)


@dataclass
class MissingRunner(Runner):
    why: str

    def run(self, given: Input, seconds: float) -> NoReturn:
        raise StoppedError("crashed", f"{self.why}.")
