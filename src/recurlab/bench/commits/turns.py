"""Run one solver's old code and its new code side by side, on the same inputs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from recurlab.answers.in_place import Habit
from recurlab.bench.decide import figures, ratios
from recurlab.bench.decide.comparing import comparisons
from recurlab.bench.decide.verdicts import habit_after, verdicts
from recurlab.bench.facts import ROUND_SECONDS, Facts, PassedOver
from recurlab.bench.plan.inputs import Inputs
from recurlab.bench.record import Case, without_home
from recurlab.bench.runner import Runner
from recurlab.isolate.outcome import StoppedError, Usage

_OLD = "the old code"
_NEW = "the new code"
_ROUNDS_IN_A_TURN = 3


@dataclass
class _Side:
    """One size of the old code, or of the new."""

    runner: Runner
    case: Case
    facts: Facts = field(default_factory=Facts)
    turns: list[Usage] = field(default_factory=list)

    @property
    def times(self) -> list[float]:
        return [max(usage.wall, figures.TICK) for usage in self.turns]


def take_turns(old: Runner, new: Runner) -> None:
    """Give the cases of two finished races new times, and note any changed answer.

    Every turn has new processes, since a process may be a little quick or slow for all its life.
    """
    labels = [label for label in new.climb.timed if label in old.climb.timed]
    inputs = {label: new.plan.inputs(new.plan.sizes[label]) for label in labels}
    _compare_answers(old, new, inputs)
    sides = {
        label: [_Side(each, each.climb.timed[label]) for each in (old, new)] for label in labels
    }
    while unsettled := [label for label in labels if _wants_a_turn(*sides[label])]:
        for label in unsettled:
            _take_a_turn(sides[label], inputs[label])
        old.observer.rest()
        new.observer.rest()
    for pair in sides.values():
        for side in pair:
            _give_its_case_the_turns(side)
    _end_at_the_first_stop(old)
    _end_at_the_first_stop(new)


def _give_its_case_the_turns(side: _Side) -> None:
    if side.facts.stop:
        side.case.stop(side.facts.stop.status, side.facts.stop.detail)
    elif side.turns:
        side.case.wall = side.times
        side.case.cpu = [max(usage.cpu, figures.TICK) for usage in side.turns]


def _end_at_the_first_stop(runner: Runner) -> None:
    cases = runner.climb.cases
    stops = [at for at, case in enumerate(cases) if case.status != "ok"]
    if stops and runner.plan.race.is_ordered:
        del cases[stops[0] + 1 :]


def _wants_a_turn(old: _Side, new: _Side) -> bool:
    if old.facts.stop or new.facts.stop:
        return False
    return ratios.wants_a_turn(old.times, new.times, new.runner.allowed)


def _take_a_turn(pair: Sequence[_Side], inputs: Inputs) -> None:
    """The side that went first goes second the next time."""
    slower = max(side.case.seconds for side in pair)
    is_quick = slower < ROUND_SECONDS and all(side.runner.way != "cold" for side in pair)
    rounds = _ROUNDS_IN_A_TURN if is_quick else 1
    for _ in range(rounds):
        for side in pair[::-1] if len(pair[0].facts.rounds) % 2 else pair:
            guess = slower if slower < 2 * side.case.seconds else side.case.seconds
            side.runner.take_a_round(inputs, side.facts, guess)
            if side.facts.stop:
                return
    for side in pair:
        taken = side.facts.rounds[-rounds:]
        side.turns.append(sorted(taken)[len(taken) // 2])
        side.facts.calls.clear()
        side.facts.alone.clear()


def _compare_answers(old: Runner, new: Runner, inputs: Mapping[str, Inputs]) -> None:
    """The old code stands as the reference."""
    problem = replace(new.plan.problem, reference=None, solvers={}, known=None, reference_name=_OLD)
    habits = {_OLD: Habit(), _NEW: Habit()}
    found = {}
    for label, its_inputs in inputs.items():
        with suppress(StoppedError, PassedOver):  # the turns will show that
            calls = {_OLD: old.checked_calls(its_inputs), _NEW: new.checked_calls(its_inputs)}
            found[label] = list(comparisons(problem, calls, {}))
            for name, its_calls in calls.items():
                habits[name] = habit_after(habits[name], its_calls)
    for label, its_comparisons in found.items():
        verdict = verdicts(its_comparisons, habits).get(_NEW)
        case = new.climb.timed[label]
        if verdict and verdict.status == "wrong":
            case.change = without_home(verdict.words)
        elif verdict and verdict.status == "right" and verdict.checked_by and not case.is_unchecked:
            case.checked_by.append(_OLD)
        elif verdict and not case.checked_by:
            case.detail = verdict.words or "Its answers vary from call to call. Give an `agree`."
