"""The one loop that times: it takes solvers up through a problem's sizes, checking every answer."""

import statistics
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from recurlab.answers.plain import plain, summary
from recurlab.bench.checking import answer_in, check
from recurlab.bench.problem import Problem, is_installed
from recurlab.bench.record import Case, Climb, Race
from recurlab.bench.runners import Lane, Round
from recurlab.checks.arguments import T, shown
from recurlab.errors import RecurlabError
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.stopwatch import Reading

MAX_ROUNDS = 7
_FEW_ROUNDS = 3
_WARM_UP_SHARE = 1 / 5  # of the budget: a longer first run has warmed itself up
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
            and not (
                lane.solver
                and lane.solver.max_size is not None
                and self._sizes[index] > lane.solver.max_size
            )
        ]
        return [] if index in self._measured or all(lane.brief for lane, _ in going) else going

    def measure(self, index: int) -> None:
        """Run one size. The rounds are interleaved, so that every solver meets the same noise."""
        if not (going := self.going(index)):
            return
        self._measured.add(index)
        arguments, problem = self._arguments(index), self.problem
        known = _asked("known", problem.known, self._sizes[index]) if problem.known else None
        self._known = None if known is None else Reading(plain(known))
        self._readings = {}
        for number in range(MAX_ROUNDS + 1):
            for lane, climb in going:
                if not number or self._wants_more(lane, climb, index, number):
                    self._round(lane, climb, index, arguments, number)
                    self._changed()

    def close(self) -> None:
        self._readings = {}
        for lane in self.lanes:
            lane.runner.close()
            lane.runner.finish()

    def _arguments(self, index: int) -> Sequence[Any]:
        """Always a new list, by which a runner knows that the size is new."""
        arguments = _asked("arguments", self.problem.arguments, self._sizes[index])
        return list(arguments) if isinstance(arguments, tuple | list) else [arguments]

    def _allowed(self, lane: Lane) -> float:
        brief = min(self._budget, max(_BRIEF_AT_LEAST, _BRIEF_SHARE * self._budget))
        return brief if lane.brief else self._budget

    def _wants_more(self, lane: Lane, climb: Climb, index: int, number: int) -> bool:
        """Rounds go on while they fit the budget between them, and are not mostly start-up."""
        if not (case := climb.timed.get(self.race.sizes[index])):
            return False
        start_up = (climb.start_up or 0) if climb.method in ("cold", "process") else 0
        if case.seconds < start_up * (2 if climb.method == "process" else 0.1):
            enough = min(_FEW_ROUNDS, MAX_ROUNDS)
        else:
            enough = MAX_ROUNDS
        return len(case.wall) < enough and case.seconds * (number + 1) <= self._allowed(lane)

    def _round(
        self, lane: Lane, climb: Climb, index: int, arguments: Sequence[Any], number: int
    ) -> None:
        is_first, allowed = number == 0, self._allowed(lane)
        new_case = Case(self.race.sizes[index], "ok", "", None, [], [], [], None)
        case = new_case if is_first else climb.cases[-1]
        try:
            if is_first and self.problem.steady and _is_hopeless(climb, allowed):
                raise StoppedError("not started", "It would take far longer than the budget.")
            # A solver that has fitted once gets slack, so that its slow rounds are kept too.
            done = self._checked(lane, climb, case, arguments, allowed if is_first else 3 * allowed)
            if done is None:
                return
            if done.wall > allowed and is_first:
                raise StoppedError("over budget", "It finished just too late.")
        except StoppedError as stop:
            lane.runner.close()
            self._readings.pop(lane.name, None)
            if stop.status == "idle" and _waits_as_it_works(climb, allowed):
                stop = StoppedError("over budget", "It was stopped.")
            if lane.brief and stop.status in ("over budget", "not started"):
                self._retired.add(lane.name)
                return
            case.status, case.detail, case.wall, case.cpu = stop.status, stop.detail, [], []
        else:
            if done.method == "cold" and climb.method in ("warm", "fresh"):
                self._time_again(lane, climb)
            elif number == 1 and case.wall[0] < _WARM_UP_SHARE * allowed:
                case.wall, case.cpu = [], []
            _add(done, case, climb)
        if is_first:
            climb.cases.append(case)

    def _checked(
        self, lane: Lane, climb: Climb, case: Case, arguments: Sequence[Any], seconds: float
    ) -> Round | None:
        """A function that is spoilt by its own earlier calls may be right in a new process."""
        try:
            done = lane.runner.run(arguments, seconds)
            climb.about = "; ".join(filter(None, (lane.about, lane.runner.note())))
            if done and not self._is_right(lane, climb, case, done.reading, give_up=False):
                done = lane.runner.run(arguments, seconds) if lane.runner.go_cold() else done
                if done:
                    self._is_right(lane, climb, case, done.reading, give_up=True)
        except StoppedError as stop:
            if stop.status == "crashed" and lane.runner.go_cold():
                return self._checked(lane, climb, case, arguments, seconds)
            raise
        return done

    def _is_right(
        self, lane: Lane, climb: Climb, case: Case, reading: Reading, *, give_up: bool
    ) -> bool:
        """Compare with the known answer and every other solver's. To give up is to raise."""
        problem = self.problem
        others = {
            other.solver: other.timed[case.size]
            for other in self.race.climbs
            if other is not climb and case.size in other.timed
        }
        expected = {problem.known_name: self._known} if self._known else {}
        expected |= {name: self._readings[name] for name in others}
        checks = {source: check(problem, theirs, reading) for source, theirs in expected.items()}
        wrong = [(source, each.difference) for source, each in checks.items() if each.difference]
        if wrong and not give_up:
            return False
        if wrong or case.answer is None:
            case.answer = summary(answer_in(reading))
        for source, (where, theirs, its) in wrong[:1]:
            has_authority = self._known or source == problem.reference_name
            if not has_authority and not others[source].checked_by:
                other = others[source]  # with no authority, neither can be trusted
                other.status, other.wall, other.cpu = "wrong", [], []
                other.detail = f"It disagrees with {lane.name}."
            sizes = dict(zip(self.race.sizes, self._sizes, strict=True))
            given = {sizes[each.size]: each.answer or 0 for each in (*climb.cases, case)}
            detail = (
                f"{f'At {where} it' if where else 'It'} gave {its}, but {source} gives {theirs}."
            )
            raise StoppedError("wrong", f"{detail} {lane.runner.explain(given)}".strip())
        self._readings.setdefault(lane.name, reading)
        case.checked_by += [s for s in checks if checks[s].was_made and s not in case.checked_by]
        for name, other in others.items():
            if checks[name].was_made and lane.name not in other.checked_by:
                other.checked_by.append(lane.name)
        return True

    def _time_again(self, lane: Lane, climb: Climb) -> None:
        """It has turned out to remember, so its times so far may be those of its cache."""
        for case in climb.timed.values():
            case.wall, case.cpu = [], []
            arguments = self._arguments(self.race.sizes.index(case.size))
            with suppress(StoppedError):
                if done := lane.runner.run(arguments, self._allowed(lane)):
                    _add(done, case, climb)
        climb.set_up = None


def _new_climb(lane: Lane) -> Climb:
    is_absent = lane.solver is not None and not is_installed(lane.solver)
    return Climb(lane.name, lane.about, is_absent, None, False, [], lane.is_users, lane.brief)


def _asked(name: str, function: Callable[[Any], T], size: Any) -> T:
    try:
        return function(size)
    except Exception as error:
        raise RecurlabError(f"the problem's {name}({shown(size)}) raised {error!r}") from error


def _add(done: Round, case: Case, climb: Climb) -> None:
    case.wall.append(max(done.wall, _TICK))
    case.cpu.append(max(done.cpu, _TICK))
    case.peak_bytes = max(case.peak_bytes or 0, done.peak_bytes or 0) or None
    climb.method, climb.times_include_start_up = done.method, done.method == "process"
    climb.set_up = done.set_up or climb.set_up
    if done.start_up:
        climb.start_up = min(climb.start_up or done.start_up, done.start_up)


def _is_hopeless(climb: Climb, allowed: float) -> bool:
    times = [case.seconds for case in climb.timed.values()][-3:]
    growth = min((after / before for before, after in pairwise(times)), default=0)
    return len(times) == 3 and times[0] > 1e-3 and times[-1] * growth > 1.5 * allowed


def _waits_as_it_works(climb: Climb, allowed: float) -> bool:
    """Such as one that sleeps, or has another machine do the work. It is slow, and not stuck."""
    timed = list(climb.timed.values())
    if not timed:
        return False
    return (
        timed[-1].seconds > allowed / 30
        and statistics.median(timed[-1].cpu) < timed[-1].seconds / 2
    )
