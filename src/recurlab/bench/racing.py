"""Take a suite's solvers up through its sizes, side by side, checking every answer."""

import re
import time
from collections.abc import Callable, Sequence
from itertools import pairwise

from recurlab.bench.child import StoppedError
from recurlab.bench.diagnosis import TELLING_SIZES, likely_cause
from recurlab.bench.record import Answer, Case, Climb, Race
from recurlab.bench.runners import Run
from recurlab.bench.suites import Size, Solver, Suite
from recurlab.queens import known_count

MOST_ROUNDS = 7
_WARM_UP_SHARE = 1 / 5  # of the budget: a longer first run has warmed itself up
_TICK = 1e-9


class Racer:
    def __init__(self, suite: Suite, budget: float, changed: Callable[[], None]) -> None:
        self.suite, self._budget, self._changed = suite, budget, changed
        climbs = [Climb(solver.name, solver.about, solver.absent) for solver in suite.solvers]
        labels = [size.label for size in suite.sizes]
        self.race = Race(suite.name, suite.title, suite.size_name, labels, climbs)

    def going(self, index: int) -> list[tuple[Solver, Climb]]:
        """The solvers that have yet to try that size, and should."""
        if any(self.race.sizes[index] in climb.timed for climb in self.race.climbs):
            return []
        return [
            (solver, climb)
            for solver, climb in zip(self.suite.solvers, self.race.climbs, strict=True)
            if not climb.absent and not climb.ending and index < (solver.most_sizes or index + 1)
        ]

    def measure(self, index: int) -> None:
        """Run one size. The rounds are interleaved, so that every solver meets the same noise."""
        size, going = self.suite.sizes[index], self.going(index)
        arguments = size.arguments() if going else ()
        spent = dict.fromkeys((solver.name for solver, _ in going), 0.0)
        for number in range(MOST_ROUNDS + 1):
            for solver, climb in going:
                if number and (
                    climb.ending or not self._wants_more(climb, spent[solver.name], number)
                ):
                    continue
                started = time.perf_counter()
                self._round(solver, climb, size, arguments, number)
                spent[solver.name] += time.perf_counter() - started
                self._changed()

    def close(self) -> None:
        for solver in self.suite.solvers:
            solver.runner.close()

    def _wants_more(self, climb: Climb, spent: float, number: int) -> bool:
        """Rounds go on while they fit the budget between them."""
        rounds = len(climb.cases[-1].wall)
        return rounds < MOST_ROUNDS and spent * (number + 1) / number <= self._budget

    def _round(
        self, solver: Solver, climb: Climb, size: Size, arguments: Sequence[object], number: int
    ) -> None:
        case = climb.cases[-1] if number else Case(size.label)
        try:
            if not number and solver.steady and self._hopeless(climb):
                raise StoppedError("not started", "It would take far longer than the budget.")
            # A solver that has fitted once gets slack, so that its slow rounds are kept too.
            run = solver.runner.run(arguments, self._budget * (2 if number else 1))
            self._check(solver, climb, case, size, run)
            if run.wall > self._budget and not number:
                raise StoppedError("over budget", "It finished just too late.")
        except StoppedError as stop:
            case.status, case.detail, case.wall, case.cpu = stop.status, stop.detail, [], []
            solver.runner.close()
        else:
            if number == 1 and case.wall[0] < _WARM_UP_SHARE * self._budget:
                case.wall, case.cpu = [], []
            case.wall.append(max(run.wall, _TICK))
            case.cpu.append(max(run.cpu, _TICK))
            case.peak_bytes = max(case.peak_bytes or 0, run.peak_bytes or 0) or None
            if run.start_up and self.race.problem == "queens":
                climb.start_up = min(climb.start_up or run.start_up, run.start_up)
                climb.times_include_start_up = run.start_up == run.wall
        if not number:
            climb.cases.append(case)

    def _hopeless(self, climb: Climb) -> bool:
        times = [case.seconds for case in climb.cases[-3:]]
        growth = min((after / before for before, after in pairwise(times)), default=0)
        return len(times) == 3 and times[0] > 1e-3 and times[-1] * growth > 1.5 * self._budget

    def _check(self, solver: Solver, climb: Climb, case: Case, size: Size, run: Run) -> None:
        """Against the published answer, and against every solver that has given one."""
        case.answer = run.answer
        others = {
            other.solver: other.timed[size.label]
            for other in self.race.climbs
            if other is not climb and size.label in other.timed
        }
        expected = {self.suite.source: size.published} if size.published is not None else {}
        expected |= {
            name: other.answer for name, other in others.items() if other.answer is not None
        }
        for source, answer in expected.items():
            if answer != run.answer:
                detail = f"It gave {_text(run.answer)}, but {source} gives {_text(answer)}."
                if size.published is None and source != self.suite.solvers[0].name:
                    other = others[source]  # with no authority, neither can be trusted
                    other.status, other.wall, other.cpu = "wrong", [], []
                    other.detail = f"It disagrees with {solver.name}."
                raise StoppedError("wrong", detail + self._explanation(solver, climb, size, run))
        case.checked_by = list(expected)
        for other in others.values():
            other.checked_by += {solver.name}.difference(other.checked_by)

    def _explanation(self, solver: Solver, climb: Climb, size: Size, run: Run) -> str:
        if self.race.problem != "queens":
            return ""
        answers = {int(case.size): case.answer or 0 for case in climb.cases}
        answers[int(size.label)] = run.answer
        try:
            for n in TELLING_SIZES:
                if n not in answers:
                    answers[n] = solver.runner.run([n], self._budget).answer
        except StoppedError:
            pass
        if cause := likely_cause(answers):
            return f" Likely cause: {cause}."
        seen = [n for n in TELLING_SIZES if n in answers]
        given = ", ".join(f"{answers[n]} for {known_count(n)} at N = {n}" for n in seen)
        text = f" No common bug explains it: it gives {given}." if seen else ""
        if len(re.findall(r"\d+", run.output)) > 1:
            text += f" If that is not its count, use --count-pattern. It printed: {run.output}"
        return text


def _text(answer: Answer) -> str:
    return f"{answer:,}" if isinstance(answer, int) else answer
