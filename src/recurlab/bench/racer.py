"""The one loop that times: it takes solvers up through a problem's sizes, checking every answer."""

import statistics
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from recurlab._arguments import T, shown
from recurlab.bench.problem import REFERENCE, OurProblem, Solver
from recurlab.bench.record import Answer, Case, Climb, Race
from recurlab.errors import RecurlabError
from recurlab.isolate.answers import as_answer
from recurlab.isolate.outcome import Outcome, StoppedError

MAX_ROUNDS = 7
_FEW_ROUNDS = 3
_WARM_UP_SHARE = 1 / 5  # of the budget: a longer first run has warmed itself up
_BRIEF_SHARE, _BRIEF_AT_LEAST = 1 / 20, 0.1
_TICK = 1e-9


class Racer:
    def __init__(self, problem: OurProblem, budget: float, changed: Callable[[], None]) -> None:
        self.problem, self._budget, self._changed = problem, budget, changed
        self._sizes = list(problem.sizes)
        climbs = [Climb(s.name, s.about, s.absent, None, False, []) for s in problem.entrants]
        labels = list(map(problem.label, self._sizes))
        self.race = Race(problem.name, problem.title, problem.size_name, labels, climbs)
        self._measured: set[int] = set()
        self._retired: set[str] = set()

    def going(self, index: int) -> list[tuple[Solver, Climb]]:
        """The solvers that have yet to try that size, and should."""
        going = [
            (solver, climb)
            for solver, climb in zip(self.problem.entrants, self.race.climbs, strict=True)
            if not (climb.absent or climb.ending or solver.name in self._retired)
            and index < (solver.max_sizes or index + 1)
        ]
        return [] if index in self._measured or all(s.brief for s, _ in going) else going

    def measure(self, index: int) -> None:
        """Run one size. The rounds are interleaved, so that every solver meets the same noise."""
        size, going = self._sizes[index], self.going(index)
        arguments = _asked("arguments", self.problem.arguments, size) if going else ()
        arguments = arguments if isinstance(arguments, tuple | list) else (arguments,)
        self._measured.add(index)
        spent = dict.fromkeys((solver.name for solver, _ in going), 0.0)
        for number in range(MAX_ROUNDS + 1):
            for solver, climb in going:
                if number and not self._wants_more(
                    solver, climb, index, spent[solver.name], number
                ):
                    continue
                started = time.perf_counter()
                self._round(solver, climb, index, arguments, number)
                spent[solver.name] += time.perf_counter() - started
                if not number and (timed := climb.timed.get(self.race.sizes[index])):
                    # Building and loading took time too, but will not again.
                    spent[solver.name] = timed.seconds + (climb.start_up or 0) - climb.overhead
                self._changed()

    def close(self) -> None:
        for solver in self.problem.entrants:
            solver.runner.close()

    def _allowed(self, solver: Solver) -> float:
        brief = min(self._budget, max(_BRIEF_AT_LEAST, _BRIEF_SHARE * self._budget))
        return brief if solver.brief else self._budget

    def _wants_more(
        self, solver: Solver, climb: Climb, index: int, spent: float, number: int
    ) -> bool:
        """Rounds go on while they fit the budget between them, and are not mostly start-up."""
        if not (case := climb.timed.get(self.race.sizes[index])):
            return False
        mostly_start_up = case.seconds < (climb.start_up or 0) * (
            2 if climb.times_include_start_up else 0.1
        )
        enough = min(_FEW_ROUNDS, MAX_ROUNDS) if mostly_start_up else MAX_ROUNDS
        return len(case.wall) < enough and spent * (number + 1) / number <= self._allowed(solver)

    def _round(
        self, solver: Solver, climb: Climb, index: int, arguments: Sequence[Any], number: int
    ) -> None:
        case = (
            climb.cases[-1]
            if number
            else Case(self.race.sizes[index], "ok", "", None, [], [], [], None)
        )
        allowed = self._allowed(solver)
        try:
            if not number and solver.steady and _is_hopeless(climb, allowed):
                raise StoppedError("not started", "It would take far longer than the budget.")
            # A solver that has fitted once gets slack, so that its slow rounds are kept too.
            outcome = solver.runner.run(arguments, allowed * (3 if number else 1))
            climb.about = "; ".join(filter(None, (solver.about, solver.note())))
            if outcome.value is None:
                return
            self._check(solver, climb, case, self._sizes[index], outcome.value)
            if outcome.wall > allowed and not number:
                raise StoppedError("over budget", "It finished just too late.")
        except StoppedError as stop:
            solver.runner.close()
            if stop.status == "idle" and _waits_as_it_works(climb, allowed):
                stop = StoppedError("over budget", "It was stopped.")
            if solver.brief and stop.status in ("over budget", "not started"):
                self._retired.add(solver.name)
                return
            case.status, case.detail, case.wall, case.cpu = stop.status, stop.detail, [], []
        else:
            if number == 1 and case.wall[0] < _WARM_UP_SHARE * allowed:
                case.wall, case.cpu = [], []
            _add(outcome, case, climb)
        if not number:
            climb.cases.append(case)

    def _check(self, solver: Solver, climb: Climb, case: Case, size: Any, answer: Answer) -> None:
        """Against the known answer, and against every solver that has given one."""
        case.answer, problem = answer, self.problem
        others = {
            other.solver: other.timed[case.size]
            for other in self.race.climbs
            if other is not climb and case.size in other.timed
        }
        known = _asked("known", problem.known, size) if problem.known else None
        expected = {} if known is None else {problem.source: as_answer(known)}
        expected |= {name: o.answer for name, o in others.items() if o.answer is not None}
        for source, theirs in expected.items():
            if not problem.agree(theirs, answer):
                detail = f"It gave {_text(answer)}, but {source} gives {_text(theirs)}."
                if known is None and source != REFERENCE and not others[source].checked_by:
                    other = others[source]  # with no authority, neither can be trusted
                    other.status, other.wall, other.cpu = "wrong", [], []
                    other.detail = f"It disagrees with {solver.name}."
                sizes = dict(zip(self.race.sizes, self._sizes, strict=True))
                given = {sizes[each.size]: each.answer or 0 for each in (*climb.cases, case)}
                raise StoppedError("wrong", f"{detail} {solver.explain(given)}".strip())
        case.checked_by = list(expected)
        for other in others.values():
            other.checked_by += {solver.name}.difference(other.checked_by)


def _asked(name: str, function: Callable[[Any], T], size: Any) -> T:
    try:
        return function(size)
    except Exception as error:
        raise RecurlabError(f"the problem's {name}({shown(size)}) raised {error!r}") from error


def _add(outcome: Outcome, case: Case, climb: Climb) -> None:
    case.wall.append(max(outcome.wall, _TICK))
    case.cpu.append(max(outcome.cpu, _TICK))
    case.peak_bytes = max(case.peak_bytes or 0, outcome.peak_bytes or 0) or None
    if outcome.start_up:
        climb.start_up = min(climb.start_up or outcome.start_up, outcome.start_up)
        climb.times_include_start_up = outcome.is_whole_process


def _is_hopeless(climb: Climb, allowed: float) -> bool:
    times = [case.seconds for case in climb.cases[-3:]]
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


def _text(answer: Answer) -> str:
    return f"{answer:,}" if isinstance(answer, int) else answer
