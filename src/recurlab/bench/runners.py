"""The ways to run one round of a solver: as a function, or as a whole program."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from recurlab.answers.words import number_in
from recurlab.bench.problem import Solver
from recurlab.bench.record import Answer, Method
from recurlab.isolate import child
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import Outcome, StoppedError
from recurlab.isolate.parcel import packed
from recurlab.isolate.stopwatch import Reading, Stopwatch, Timing
from recurlab.judge.exercises.queens.slots import matched

LOADING_SECONDS = 30


class Printed(str):
    """An answer that a program printed. It is compared word by word."""


class Round(NamedTuple):
    reading: Reading
    wall: float
    cpu: float
    method: Method
    peak_bytes: int | None = None
    start_up: float | None = None
    set_up: float = 0


class Runner:
    def run(self, arguments: Sequence[Any], seconds: float) -> Round | None:
        """Raises StoppedError when there is no answer in time. None skips the size."""
        raise NotImplementedError

    def close(self) -> None:
        """End any process that it keeps."""

    def finish(self) -> None:
        """The race is over: remove any files that it made."""

    def go_cold(self) -> bool:
        """Give each call a new process from now on. False if that would change nothing."""
        return False

    def explain(self, answers: Mapping[Any, Answer]) -> str:
        """Why its answers are wrong."""
        return ""

    def note(self) -> str:
        """What running it has shown, for the report."""
        return ""


class FunctionRunner(Runner):
    """`load` gives the function, in the worker."""

    def __init__(self, load: Callable[[], Any], solver: Solver) -> None:
        self._new_stopwatch = partial(Stopwatch, load, solver.arguments, solver.answer)
        self._is_free = solver.timing is None
        self._function = self._worker(solver.timing)
        self._arguments: Sequence[Any] | None = None
        self._sent = b""

    def run(self, arguments: Sequence[Any], seconds: float) -> Round:
        is_new_size = arguments is not self._arguments
        if is_new_size:
            self._arguments, self._sent = arguments, packed(arguments)
        outcome = self._function.run([self._sent, is_new_size, seconds], seconds)
        if outcome.value is None:
            self.go_cold()
            return self.run(arguments, seconds)
        reading, wall, cpu, timing, set_up = outcome.value
        return Round(reading, wall, cpu, timing, outcome.peak_bytes, outcome.start_up, set_up)

    def close(self) -> None:
        self._function.close()
        self._arguments, self._sent = None, b""

    def go_cold(self) -> bool:
        if not self._is_free:
            return False
        self._function.close()
        self._function, self._is_free = self._worker("cold"), False
        return True

    def _worker(self, timing: Timing | None) -> Worker:
        stopwatch = self._new_stopwatch(timing)
        return Worker(stopwatch, fresh=timing == "cold", patience=LOADING_SECONDS)


def for_solver(solver: Solver) -> FunctionRunner:
    return FunctionRunner(partial(_itself, solver.function), solver)


def _itself(function: Callable[..., object]) -> Callable[..., object]:
    return function


class ProgramRunner(Runner):
    """Its answer is the last line that it prints, and its time is that of the whole process."""

    def __init__(self, words: Sequence[str], pattern: re.Pattern[str] | None = None) -> None:
        self._words, self._pattern = words, pattern

    def run(self, arguments: Sequence[object], seconds: float) -> Round:
        words: list[str] = []
        for word in self._words:
            words += (
                map(str, arguments) if word == "{n}" else [word.replace("{n}", str(arguments[0]))]
            )
        outcome = child.run(words, seconds, keep_open=True)
        if outcome.status:
            raise StoppedError("crashed", child.death(outcome))
        answer = self._answer(outcome.stdout)
        if answer in (None, ""):
            raise StoppedError("unreadable", f"It printed no answer: {outcome.stdout[-200:]}")
        return whole_process(answer, outcome, outcome.wall)

    def _answer(self, printed: str) -> object:
        if self._pattern:
            return matched(printed, self._pattern)
        last = printed.strip().rpartition("\n")[2].strip()
        return number if isinstance(number := number_in(last), int) else Printed(last)


def whole_process(answer: object, outcome: Outcome, start_up: float | None) -> Round:
    return Round(
        Reading(answer), outcome.wall, outcome.cpu, "process", outcome.peak_bytes, start_up
    )


class MissingRunner(Runner):
    def __init__(self, why: str) -> None:
        self._why = why

    def run(self, arguments: Sequence[object], seconds: float) -> NoReturn:
        raise StoppedError("crashed", f"{self._why}.")


class Lane(NamedTuple):
    """One solver's place in one race."""

    name: str
    about: str
    runner: Runner
    is_users: bool
    solver: Solver | None = None
    """Its options, if it is a function that was given from Python."""
    brief: bool = False
    """Whether it runs only to be compared with, and so gets little time."""
