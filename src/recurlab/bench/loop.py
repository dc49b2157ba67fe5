"""The one loop. It takes a problem's solvers up through the sizes, and checks every answer."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from recurlab.answers.sealing import Classes
from recurlab.bench.checks import Checks
from recurlab.bench.decide import digests, figures, further, timing
from recurlab.bench.facts import ROUND_SECONDS, Facts, PassedOver
from recurlab.bench.observe.making import MakerApart
from recurlab.bench.plan.inputs import Inputs
from recurlab.bench.plan.races import Plan
from recurlab.bench.record import Case, Race
from recurlab.bench.runner import Runner
from recurlab.isolate.outcome import StoppedError

_NOT_STARTED = StoppedError("not started", "It would take far longer than the budget.")
_LONGEST_TRACED_FURTHER = 0.002  # seconds: counts are not kept there, so a hint will do


class Pace(NamedTuple):
    """How much to measure, and whom to tell."""

    most_rounds: int
    goes_further: bool
    starting: Callable[[Race, str], None]
    measured: Callable[[], None]


def race_all(plans: Sequence[tuple[Plan, Sequence[Runner]]], classes: Classes, pace: Pace) -> None:
    """The races of one problem."""
    checks = Checks(classes)
    for plan, runners in plans:
        _climb(plan, runners, checks, pace)
        for runner in runners:
            if pace.goes_further:
                _go_further(runner, pace)
            runner.observer.rest()
    checks.finish()
    pace.measured()


def _climb(plan: Plan, runners: Sequence[Runner], checks: Checks, pace: Pace) -> None:
    going = list(runners)
    for label, size in plan.sizes.items():
        going = [runner for runner in going if _goes_on(runner, size)]
        chosen = [runner for runner in going if label not in runner.climb.left_out]
        if all(runner.climb.brief for runner in chosen):
            continue
        pace.starting(plan.race, label)
        inputs = plan.inputs(size)
        ways = {runner: runner.way for runner in chosen}
        hopeless = [runner for runner in chosen if _is_hopeless(runner)]
        seen = observed([each for each in chosen if each not in hopeless], inputs, pace.most_rounds)
        seen |= {runner: Facts(stop=_NOT_STARTED) for runner in hopeless}
        for runner, facts in seen.items():
            case = runner.case_from(inputs, facts)
            if runner.climb.brief and case.is_out_of_time:
                going.remove(runner)
            else:
                runner.climb.cases.append(case)
            if calls := facts.calls + facts.alone:
                digests.note_answer(case, plan.problem, calls, inputs.numbered(0).sent)
        checks.check(plan, inputs, {runner: f.calls + f.alone for runner, f in seen.items()})
        for runner in seen:
            _mend(runner, ways[runner], pace)
        pace.measured()


def observed(
    runners: Sequence[Runner], inputs: Inputs, most_rounds: int, **options: Any
) -> dict[Runner, Facts]:
    """One size. The solvers take their rounds in turns, so that each meets the same noise."""
    seen = {}
    for runner in runners:
        with suppress(PassedOver):
            seen[runner] = runner.first_look(inputs, **options)
    for _ in range(most_rounds):
        for runner, facts in seen.items():
            if len(facts.rounds) < most_rounds and runner.wants_a_round(facts):
                runner.take_a_round(inputs, facts)
    return seen


def _is_hopeless(runner: Runner) -> bool:
    return runner.plan.problem.steady and figures.is_hopeless(runner.climb, runner.allowed)


def _goes_on(runner: Runner, size: Any) -> bool:
    climb = runner.climb
    stop = climb.ending
    if climb.absent or climb.failed:
        return False
    if stop and (runner.plan.race.is_ordered or stop.status == "untimed"):
        return False
    return climb.max_size is None or size <= climb.max_size


def _mend(runner: Runner, way: str, pace: Pace) -> None:
    """If it now needs another way of timing, or none will do, its times so far may be false."""
    climb = runner.climb
    if runner.way != way and not climb.failed:
        climb.further = []
        for case in climb.timed.values():
            if not climb.ending or climb.ending.status != "untimed":
                _time_again(runner, case, pace)
    if climb.ending and climb.ending.status == "untimed":
        climb.cases = [climb.ending]
        climb.further = []


def _time_again(runner: Runner, case: Case, pace: Pace) -> None:
    climb = runner.climb
    if case not in climb.cases:
        return
    inputs = runner.plan.inputs(runner.plan.sizes[case.size])
    for facts in observed([runner], inputs, pace.most_rounds).values():
        new = runner.case_from(inputs, facts)
        for name in "wall", "cpu", "crowded", "call_bytes", "memory_note", "calls", "peak_bytes":
            setattr(case, name, getattr(new, name))
        if facts.stop:
            case.stop(facts.stop.status, facts.stop.detail)
            if runner.plan.race.is_ordered or facts.stop.status == "untimed":
                del climb.cases[climb.cases.index(case) + 1 :]


def _go_further(runner: Runner, pace: Pace) -> None:
    """Run larger sizes, until a call is long enough to forecast from. A stop there is no fault."""
    plan = runner.plan
    climb = runner.climb
    budget = runner.allowed
    with closing(MakerApart(plan.maker)) as maker:
        deadline = time.monotonic() + further.MOST_SECONDS
        while time.monotonic() < deadline and (size := further.next_size(plan.race, climb, budget)):
            way = runner.way
            runner.allowed = min(budget, further.LONGEST_CALL)
            climb.further.append(case := _larger_case(runner, maker.inputs(size)))
            runner.allowed = budget
            if case.status == "untimed":
                list(climb.timed.values())[-1].stop("untimed", case.detail)
                climb.cases = [each for each in climb.cases if each.status == "untimed"]
            _mend(runner, way, pace)


def _larger_case(runner: Runner, inputs: Inputs) -> Case:
    last = list(runner.climb.timed_and_further.values())[-1]
    rounds = 1 if last.seconds < ROUND_SECONDS / 10 else timing.FEW_ROUNDS
    seen = observed([runner], inputs, rounds, longest_traced=_LONGEST_TRACED_FURTHER)
    return runner.case_from(inputs, seen.get(runner) or Facts(stop=StoppedError("declined", "")))
