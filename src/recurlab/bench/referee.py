"""The one loop that times: it takes solvers up through a problem's sizes, checking every answer."""

import hashlib
import statistics
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from recurlab.answers.differences import Difference, UndecidedError
from recurlab.answers.plain import summary
from recurlab.answers.sealing import copied
from recurlab.bench.checking import answer_in, check, float_sum
from recurlab.bench.lanes import Lane
from recurlab.bench.problem import Problem, is_installed
from recurlab.bench.record import Case, Climb, Race
from recurlab.bench.runners import Input, Round
from recurlab.bench.stopwatch import Reading
from recurlab.checks.arguments import T, shown
from recurlab.errors import RecurlabError
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.parcel import packed

MAX_ROUNDS = 7
_FEW_ROUNDS = 3
_SETTLED = 1.04  # times: the middle round, beside the quickest
_BRIEF_SHARE, _BRIEF_AT_LEAST = 1 / 20, 0.1
_TICK = 1e-10


class Referee:
    def __init__(
        self, problem: Problem, lanes: Sequence[Lane], budget: float, changed: Callable[[], None]
    ) -> None:
        self.problem, self.lanes, self._budget, self._changed = problem, lanes, budget, changed
        self._sizes = list(problem.sizes)
        self.race = Race(
            problem.name,
            problem.title or problem.name,
            problem.size_name,
            list(map(problem.label, self._sizes)),
            list(map(_new_climb, lanes)),
            problem.answer_name,
        )
        self._measured: set[int] = set()
        self._retired: set[str] = set()
        self._known: Reading | None = None
        self._readings: dict[str, Reading] = {}
        """At the size that is being run: the known answer, and that of each solver so far."""

    def going(self, index: int) -> list[tuple[Lane, Climb]]:
        """The solvers that have yet to try that size, and should."""
        going = [
            (lane, climb)
            for lane, climb in zip(self.lanes, self.race.climbs, strict=True)
            if not (climb.absent or climb.ending or lane.name in self._retired)
            and self._takes(climb, index)
        ]
        return [] if index in self._measured or all(lane.brief for lane, _ in going) else going

    def measure(self, index: int) -> None:
        """Run one size. The rounds are interleaved, so that every solver meets the same noise."""
        if not (going := self.going(index)):
            return
        self._measured.add(index)
        given, problem, label = (
            self._input(self._sizes[index]),
            self.problem,
            self.race.sizes[index],
        )
        known = _asked("known", problem.known, self._sizes[index]) if problem.known else None
        self._known, self._readings = None if known is None else Reading(copied(known)), {}
        inputs = [given._replace(is_last=not self._takes(c, index + 1)) for _, c in going]
        for number in range(MAX_ROUNDS):
            for (lane, climb), given in zip(going, inputs, strict=True):
                if not number or self._wants_more(lane, climb, label):
                    self._round(lane, climb, label, given)
                    self._changed()

    def close(self) -> None:
        self._readings = {}
        for lane in self.lanes:
            lane.runner.close()
            lane.runner.finish()

    def _takes(self, climb: Climb, index: int) -> bool:
        most = climb.max_size
        return index < len(self._sizes) and (most is None or self._sizes[index] <= most)

    def _input(self, size: Any) -> Input:
        """It is packed once, so every call gets it as it was made."""

        def smaller() -> bytes | None:
            is_first = size is self._sizes[0]
            with suppress(RecurlabError):  # the problem need not take a size that we made up
                if not is_first or (type(size) is int and size > 1):
                    return self._input(size // 2 if is_first else self._sizes[0]).sent
            return None

        made = _asked("arguments", self.problem.arguments, size)
        arguments = list(made) if isinstance(made, tuple | list) else [made]
        try:
            return Input(arguments, packed(arguments, may_drain=True), False, smaller)
        except StoppedError as stop:
            raise RecurlabError(f"the problem's arguments({shown(size)}): {stop.detail}") from None

    def _allowed(self, lane: Lane) -> float:
        brief = min(self._budget, max(_BRIEF_AT_LEAST, _BRIEF_SHARE * self._budget))
        return brief if lane.brief else self._budget

    def _wants_more(self, lane: Lane, climb: Climb, label: str) -> bool:
        """Rounds go on while they fit the budget between them, until the time is settled."""
        case = climb.timed.get(label)
        if not case or case.seconds * (len(case.wall) + 1) > self._allowed(lane):
            return False
        start_up = (climb.start_up or 0) * {"cold": 0.1, "process": 2}.get(climb.method or "", 0)
        is_settled = case.seconds < max(start_up, _SETTLED * min(case.wall))
        return len(case.wall) < _FEW_ROUNDS or not is_settled

    def _round(self, lane: Lane, climb: Climb, label: str, given: Input) -> None:
        is_first, allowed, was_cold = (
            label not in climb.timed,
            self._allowed(lane),
            lane.runner.is_cold,
        )
        case = Case(label, "ok", "", None, [], [], [], None) if is_first else climb.cases[-1]
        try:
            if is_first and self.problem.steady and _is_hopeless(climb, allowed):
                raise StoppedError("not started", "It would take far longer than the budget.")
            # A solver that has fitted once gets slack, so that its slow rounds are kept too.
            done = self._checked(lane, climb, case, given, allowed if is_first else 3 * allowed)
            if done is None:
                return
            if done.doubt:
                raise StoppedError("untimed", done.doubt)
            if done.lap.usage.wall > allowed and is_first:
                raise StoppedError("over budget", "It finished just too late.")
            _add(done, case, climb)
        except StoppedError as stop:
            lane.runner.close()
            if stop.status != "untimed":
                self._readings.pop(lane.name, None)
            if stop.status == "idle" and _waits_as_it_works(climb, allowed):
                stop = StoppedError("over budget", "It was stopped.")
            if lane.brief and stop.status in ("over budget", "not started"):
                self._retired.add(lane.name)
                return
            case.stop(stop.status, stop.detail)
        if is_first:
            climb.cases.append(case)
        if lane.runner.is_cold and not was_cold and not climb.failed:
            self._time_again(lane, climb)

    def _checked(
        self, lane: Lane, climb: Climb, case: Case, given: Input, seconds: float
    ) -> Round | None:
        try:
            done = lane.runner.run(given, seconds)
        except StoppedError as stop:
            if stop.status == "crashed" and lane.runner.start_afresh():
                return self._checked(lane, climb, case, given, seconds)
            raise
        climb.about = "; ".join(filter(None, (lane.about, lane.runner.note())))
        if done is None:
            return None
        reading = done.lap.reading
        wrong = self._compare(lane, case, reading)
        if wrong and lane.runner.start_afresh():
            return self._checked(lane, climb, case, given, seconds)
        if wrong or lane.name not in self._readings:
            case.answer = summary(answer_in(reading))
        if wrong:
            raise StoppedError("wrong", self._blame(lane, climb, case, *wrong))
        self._note_for_the_gate(case, given, reading, self._readings.setdefault(lane.name, reading))
        return done

    def _compare(self, lane: Lane, case: Case, reading: Reading) -> tuple[str, Difference] | None:
        """With the known answer and the reference's, or where there are none, with the others'."""
        problem, others = self.problem, {c.solver: c for c in self.race.climbs}
        theirs = {name: each for name, each in self._readings.items() if name != lane.name}
        trusted = {
            problem.known_name: self._known,
            problem.reference_name: theirs.get(problem.reference_name),
        }
        is_reference = lane.name == problem.reference_name
        sources = {name: each for name, each in trusted.items() if each}
        agreeing = []
        for name, expected in (sources or ({} if is_reference else theirs)).items():
            try:
                if found := check(problem, expected, reading, bool(sources)):
                    return name, found
                agreeing.append(name)
            except UndecidedError as why:
                case.detail = f"It cannot be checked, as {why}."
        case.checked_by += [name for name in agreeing if name not in case.checked_by]
        for name in theirs:
            other = others[name].timed.get(case.size)
            if other and name in agreeing and lane.name not in other.checked_by:
                other.checked_by.append(lane.name)
        return None

    def _blame(self, lane: Lane, climb: Climb, case: Case, source: str, found: Difference) -> str:
        for rival in self.race.climbs:
            other = rival.timed.get(case.size) if rival.solver == source else None
            if other and source != self.problem.reference_name and not other.checked_by:
                other.stop("wrong", f"It disagrees with {lane.name}.")  # neither can be trusted
                self._readings.pop(source)
        sizes = dict(zip(self.race.sizes, self._sizes, strict=True))
        cause = lane.runner.explain(
            {sizes[each.size]: each.answer or 0 for each in (*climb.cases, case)}
        )
        it = f"At {found.where} it" if found.where else "It"
        return f"{it} gave {found.got}, but {source} gives {found.expected}. {cause}".strip()

    def _note_for_the_gate(
        self, case: Case, given: Input, reading: Reading, first: Reading
    ) -> None:
        """Answers that may rightly vary cannot be compared with another run's."""
        try:
            if reading is first and self.problem.tolerance is None and not self.problem.agree:
                case.float_sum = float_sum(answer_in(reading))
                case.inputs = hashlib.sha256(given.sent).hexdigest()[:16]
            elif case.inputs and answer_in(first) is not None:
                case.inputs = "" if check(self.problem, first, reading, True) else case.inputs
        except UndecidedError:
            case.inputs = ""

    def _time_again(self, lane: Lane, climb: Climb) -> None:
        """It has turned out to remember, so its times so far may be those of its stores."""
        climb.set_up, latest = None, climb.cases[-1]
        del latest.wall[:-1], latest.cpu[:-1]
        for place, case in enumerate(climb.cases[:-1]):
            case.wall, case.cpu, case.call_bytes = [], [], None
            given = self._input(self._sizes[self.race.sizes.index(case.size)])
            try:
                if done := lane.runner.run(given, self._allowed(lane)):
                    _add(done, case, climb)
            except StoppedError as stop:
                case.stop(stop.status, stop.detail)
                del climb.cases[place + 1 :]
                return


def _new_climb(lane: Lane) -> Climb:
    is_absent = lane.solver is not None and not is_installed(lane.solver)
    climb = Climb(lane.name, lane.about, is_absent, None, False, [], lane.is_users, lane.brief)
    if lane.solver and lane.solver.max_size is not None:
        climb.max_size = min(float(lane.solver.max_size), 1e300)
    return climb


def _asked(name: str, function: Callable[[Any], T], size: Any) -> T:
    try:
        return function(size)
    except Exception as error:
        raise RecurlabError(f"the problem's {name}({shown(size)}) raised {error!r}") from error


def _add(done: Round, case: Case, climb: Climb) -> None:
    lap = done.lap
    case.wall.append(max(lap.usage.wall, _TICK))
    case.cpu.append(max(lap.usage.cpu, _TICK))
    case.crowded = lap.usage.crowded and (case.crowded or len(case.wall) == 1)
    case.peak_bytes = max(case.peak_bytes or 0, done.peak_bytes or 0) or None
    case.call_bytes = lap.call_bytes if case.call_bytes is None else case.call_bytes
    climb.method, climb.times_include_start_up = lap.method, lap.method == "process"
    climb.set_up = lap.set_up or climb.set_up
    if done.start_up:
        climb.start_up = min(climb.start_up or done.start_up, done.start_up)


def _is_hopeless(climb: Climb, allowed: float) -> bool:
    times = [case.seconds for case in climb.timed.values()][-3:]
    growth = min((after / before for before, after in pairwise(times)), default=0)
    return len(times) == 3 and times[0] > 1e-3 and times[-1] * growth > 1.5 * allowed


def _waits_as_it_works(climb: Climb, allowed: float) -> bool:
    """Such as one that sleeps, or has another machine do the work. It is slow, and not stuck."""
    last = list(climb.timed.values())[-1:]
    return any(allowed / 30 < c.seconds > 2 * statistics.median(c.cpu) for c in last)
