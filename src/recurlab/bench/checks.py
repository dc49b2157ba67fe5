"""Keeps a problem's comparisons, and marks its cases with what Decide makes of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from recurlab.answers.in_place import Habit
from recurlab.answers.sealing import Classes, opened, sealed
from recurlab.bench.decide.comparing import Comparison, comparisons, findings
from recurlab.bench.decide.verdicts import Verdict, finding_in, habit_after, verdicts
from recurlab.bench.facts import Call, PassedOver
from recurlab.bench.plan.inputs import Inputs
from recurlab.bench.plan.races import Plan
from recurlab.bench.record import Climb, Race
from recurlab.bench.runner import Runner
from recurlab.isolate.outcome import StoppedError, Usage

_ONLY_AT_FIRST = (
    "It is right as the first call in a process, so it keeps something from earlier calls, such as "
    'a stale memo or a total that is never reset. If that is meant, time it "cold".'
)


class Checks:
    """Only all its inputs show whether a solver works in place, so call `finish` at the end."""

    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._habits: dict[str, Habit] = defaultdict(Habit)
        self._sizes: list[tuple[Race, str, list[Comparison]]] = []

    def check(self, plan: Plan, inputs: Inputs, calls: Mapping[Runner, Sequence[Call]]) -> None:
        """One size. Each of those solvers has its case already."""
        by_name = {runner.climb.solver: its_calls for runner, its_calls in calls.items()}
        for name, its_calls in by_name.items():
            self._habits[name] = habit_after(self._habits[name], its_calls)
        known = self._known(plan, inputs, {call.input for its in calls.values() for call in its})
        found = list(comparisons(plan.problem, by_name, known))
        runners = {runner.climb.solver: runner for runner in calls}
        judged = verdicts(found, self._habits)
        if stale := self._stale_reference(plan, inputs, judged, runners, by_name):
            _stop(runners[plan.problem.reference_name].climb, inputs.label, stale)
            del by_name[plan.problem.reference_name]
            found = list(comparisons(plan.problem, by_name, known))
            judged = verdicts(found, self._habits)
        for name, verdict in judged.items():
            if verdict.fault and verdict.is_sure:
                source = verdict.fault.source
                expected = by_name[source] if source in by_name else list(known.values())
                cause = self._cause(runners[name], inputs, verdict.fault, by_name[name], expected)
                _stop(runners[name].climb, inputs.label, f"{verdict.words} {cause}".strip())
        self._sizes.append((plan.race, inputs.label, found))
        _mark(plan.race, inputs.label, judged)

    def finish(self) -> None:
        for race, size, found in self._sizes:
            judged = verdicts(found, self._habits)
            for climb in race.climbs:
                verdict = judged.get(climb.solver)
                case = climb.case_at(size)
                if verdict and verdict.status == "wrong" and case and case.status != "wrong":
                    _stop(climb, size, verdict.words)
            _mark(race, size, judged)

    def _known(self, plan: Plan, inputs: Inputs, numbers: set[int]) -> dict[int, Call]:
        answers = {number: plan.known(inputs, number) for number in sorted(numbers)}
        return {
            number: Call(opened(sealed(answer), self._classes), Usage(0, 0), number)
            for number, answer in answers.items()
            if answer is not None
        }

    def _cause(
        self,
        runner: Runner,
        inputs: Inputs,
        fault: Comparison,
        its_calls: Sequence[Call],
        expected: Sequence[Call],
    ) -> str:
        """The answer stays wrong. A call in a new process only shows the cause."""
        call = its_calls[fault.call_number]
        right = next(each for each in expected if each.input == fault.input)
        alone = None if call.is_first else _again_alone(runner, inputs, call)
        if alone and self._agree(runner.plan, fault, right, alone):
            return _ONLY_AT_FIRST
        return runner.observer.likely_cause()

    def _stale_reference(
        self,
        plan: Plan,
        inputs: Inputs,
        judged: Mapping[str, Verdict],
        runners: Mapping[str, Runner],
        calls: Mapping[str, Sequence[Call]],
    ) -> str:
        """Before a solver is blamed on its word: does the reference say so in a new process too?"""
        name = plan.problem.reference_name
        faults = [each.fault for each in judged.values() if each.fault and each.is_sure]
        for fault in [each for each in faults if each.source == name != each.solver][:1]:
            given = next(call for call in calls[name] if call.input == fault.input)
            if given.is_first or not (alone := _again_alone(runners[name], inputs, given)):
                continue
            if self._agree(plan, fault, alone, calls[fault.solver][fault.call_number]):
                return f"It disagrees with {fault.solver}. {_ONLY_AT_FIRST}"
        return ""

    def _agree(self, plan: Plan, like: Comparison, expected: Call, got: Call) -> bool:
        found = findings(plan.problem, expected, got, like.source, like.is_trusted)
        return finding_in(like._replace(findings=found), self._habits).status == "agree"


def _again_alone(runner: Runner, inputs: Inputs, call: Call) -> Call | None:
    with suppress(StoppedError, PassedOver):
        return runner.call_alone(inputs.numbered(call.input), call.seed)
    return None


def _stop(climb: Climb, size: str, words: str) -> None:
    """A wrong answer gets no time, and nor do the sizes after it."""
    if case := climb.case_at(size):
        case.stop("wrong", words)
        del climb.cases[climb.cases.index(case) + 1 :]
        climb.further = []


def _mark(race: Race, size: str, judged: Mapping[str, Verdict]) -> None:
    for climb in race.climbs:
        if (case := climb.timed.get(size)) and (verdict := judged.get(climb.solver)):
            case.checked_by = list(verdict.checked_by)
            case.detail = verdict.words
