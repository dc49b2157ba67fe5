"""The one loop that times: it takes solvers up through a problem's sizes, checking every answer."""

import statistics
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from recurlab.answers.sealing import Classes, opened, sealed
from recurlab.bench.checking import Checker
from recurlab.bench.lanes import Lane
from recurlab.bench.problem import Problem
from recurlab.bench.record import Case, Climb, Race
from recurlab.bench.runners import Input
from recurlab.bench.stopwatch import Lap
from recurlab.checks.arguments import shown
from recurlab.errors import RecurlabError
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.parcel import packed

MAX_ROUNDS, _FEW_ROUNDS = 7, 3
_SETTLED = 1.04  # times: the middle round, beside the quickest
_BRIEF_SHARE, _BRIEF_AT_LEAST = 1 / 20, 0.1
_TICK = 1e-10


class Referee:
    def __init__(
        self, problem: Problem, lanes: Sequence[Lane], budget: float, changed: Callable[[], None]
    ) -> None:
        self.problem, self.lanes, self._budget, self._changed = problem, lanes, budget, changed
        self._sizes, self._classes = list(problem.sizes), Classes()
        names = problem.name, problem.title or problem.name, problem.size_name
        labels, climbs = list(map(problem.label, self._sizes)), [lane.climb for lane in lanes]
        self.race = Race(*names, labels, climbs, problem.answer_name)
        self._measured, self._retired = set[int](), set[str]()

    def going(self, index: int) -> list[Lane]:
        """The solvers that have yet to try that size, and should."""
        going = [lane for lane in self.lanes if self._takes(lane.climb, index)]
        return [] if index in self._measured or all(lane.climb.brief for lane in going) else going

    def measure(self, index: int) -> None:
        """Run one size. The rounds are interleaved, so that every solver meets the same noise."""
        if not (going := self.going(index)):
            return
        self._measured.add(index)
        size, label = self._sizes[index], self.race.sizes[index]
        given, known = self._input(size), self.problem.known and self._asked("known", size)
        checker = Checker(self.problem, self.race, opened(sealed(known), self._classes), given.sent)
        for number in range(MAX_ROUNDS):
            for lane in going:
                if not number or self._wants_more(lane.climb, label):
                    is_last = not self._takes(lane.climb, index + 1)
                    self._round(lane, label, given._replace(is_last=is_last), checker)
                    self._changed()

    def close(self) -> None:
        for lane in self.lanes:
            lane.runner.close()

    def _takes(self, climb: Climb, index: int) -> bool:
        if climb.absent or climb.ending or climb.solver in self._retired:
            return False
        most = climb.max_size
        return index < len(self._sizes) and (most is None or self._sizes[index] <= most)

    def _asked(self, name: str, size: Any) -> Any:
        try:
            return getattr(self.problem, name)(size)
        except Exception as error:
            raise RecurlabError(f"the problem's {name}({shown(size)}) raised {error!r}") from error

    def _input(self, size: Any) -> Input:
        """It is packed once, so every call gets it as it was made."""

        def smaller() -> bytes | None:
            is_first = size is self._sizes[0]
            with suppress(RecurlabError):  # the problem need not take a size that we made up
                if not is_first or (type(size) is int and size > 1):
                    return self._input(size // 2 if is_first else self._sizes[0]).sent
            return None

        made = self._asked("arguments", size)
        made = list(made) if isinstance(made, tuple | list) else [made]
        try:
            return Input(made, packed(made, may_drain=True), self._classes, False, smaller)
        except StoppedError as stop:
            raise RecurlabError(f"the problem's arguments({shown(size)}): {stop.detail}") from None

    def _allowed(self, climb: Climb) -> float:
        brief = min(self._budget, max(_BRIEF_AT_LEAST, _BRIEF_SHARE * self._budget))
        return brief if climb.brief else self._budget

    def _wants_more(self, climb: Climb, label: str) -> bool:
        """Rounds go on while they fit the budget between them, until the time is settled."""
        case = climb.timed.get(label)
        if not case or case.seconds * (len(case.wall) + 1) > self._allowed(climb):
            return False
        start_up = (climb.start_up or 0) * {"cold": 0.1, "process": 2}.get(climb.method or "", 0)
        is_settled = case.seconds < max(start_up, _SETTLED * min(case.wall))
        return len(case.wall) < _FEW_ROUNDS or not is_settled

    def _round(self, lane: Lane, label: str, given: Input, checker: Checker) -> None:
        climb, runner, timing = lane.climb, lane.runner, lane.runner.timing
        is_first, allowed = label not in climb.timed, self._allowed(climb)
        case = Case(label, "ok", "", None, [], [], [], None) if is_first else climb.cases[-1]
        try:
            if is_first and self.problem.steady and _is_hopeless(climb, allowed):
                raise StoppedError("not started", "It would take far longer than the budget.")
            # A solver that has fitted once gets slack, so that its slow rounds are kept too.
            lap = _checked(lane, case, given, allowed if is_first else 3 * allowed, checker)
            if lap is None:
                return
            if lap.doubt:
                climb.cases[:] = [] if is_first else [case]  # its earlier times are no truer
                raise StoppedError("untimed", lap.doubt)
            if lap.usage.wall > allowed and is_first:
                raise StoppedError("over budget", "It finished just too late.")
            _add(lap, case, climb)
        except StoppedError as stop:
            runner.close()
            if stop.status != "untimed":
                checker.readings.pop(climb.solver, None)
            if stop.status == "idle" and _waits_as_it_works(climb, allowed):
                stop = StoppedError("over budget", "It was stopped.")
            case.stop(stop.status, stop.detail)
        if climb.brief and case.is_out_of_time:
            self._retired.add(climb.solver)
        elif is_first:
            climb.cases.append(case)
        if runner.timing != timing and not climb.failed:
            self._time_again(lane)

    def _time_again(self, lane: Lane) -> None:
        """It has turned out to need another way of timing, so its times so far may be false."""
        climb, latest = lane.climb, lane.climb.cases[-1]
        latest.wall, latest.cpu = latest.wall[-1:], latest.cpu[-1:]
        climb.set_up = None if lane.runner.timing == "cold" else climb.set_up
        for place, case in enumerate(climb.cases[:-1]):
            case.wall, case.cpu, case.call_bytes = [], [], None
            given = self._input(self._sizes[self.race.sizes.index(case.size)])
            try:
                if lap := lane.runner.run(given, self._allowed(climb)):
                    _add(lap, case, climb)
            except StoppedError as stop:
                case.stop(stop.status, stop.detail)
                del climb.cases[place + 1 :]
                return


def _checked(lane: Lane, case: Case, given: Input, seconds: float, checker: Checker) -> Lap | None:
    try:
        lap = lane.runner.run(given, seconds)
    except StoppedError as stop:
        if stop.status == "crashed" and lane.runner.start_afresh():
            return _checked(lane, case, given, seconds, checker)
        raise
    if note := lane.runner.note:
        lane.climb.about = f"{lane.climb.about.partition('; ')[0]}; {note}"
    if lap and (wrong := checker.fault(lane.climb.solver, case, lap.reading)):
        if lane.runner.start_afresh():
            return _checked(lane, case, given, seconds, checker)
        source, said = wrong
        checker.distrust(source, lane.climb.solver, case.size)
        raise StoppedError("wrong", f"{said} {lane.runner.explain()}".strip())
    return lap


def _add(lap: Lap, case: Case, climb: Climb) -> None:
    case.wall.append(max(lap.usage.wall, _TICK))
    case.cpu.append(max(lap.usage.cpu, _TICK))
    case.crowded = lap.usage.crowded and (case.crowded or len(case.wall) == 1)
    case.peak_bytes = max(case.peak_bytes or 0, lap.peak_bytes or 0) or None
    case.call_bytes = lap.call_bytes if case.call_bytes is None else case.call_bytes
    climb.method, climb.times_include_start_up = lap.method, lap.method == "process"
    climb.set_up = lap.set_up or climb.set_up
    climb.start_up = min(filter(None, (climb.start_up, lap.start_up)), default=None)


def _is_hopeless(climb: Climb, allowed: float) -> bool:
    times = [case.seconds for case in climb.timed.values()][-3:]
    growth = min((after / before for before, after in pairwise(times)), default=0)
    return len(times) == 3 and times[0] > 1e-3 and times[-1] * growth > 1.5 * allowed


def _waits_as_it_works(climb: Climb, allowed: float) -> bool:
    """Such as one that sleeps, or has another machine do the work. It is slow, and not stuck."""
    last = list(climb.timed.values())[-1:]
    return any(allowed / 30 < c.seconds > 2 * statistics.median(c.cpu) for c in last)
