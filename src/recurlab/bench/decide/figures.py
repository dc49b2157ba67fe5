"""From the facts of one case to its figures: time, memory and calls."""

import statistics
from collections.abc import Sequence
from itertools import pairwise

from recurlab.bench.decide import timing
from recurlab.bench.decide.timing import FEW_ROUNDS, LARGE_BYTES, USUAL_ROUNDS
from recurlab.bench.facts import Call, Facts
from recurlab.bench.record import Case, Climb, Method
from recurlab.isolate.outcome import StoppedError, Usage

UNDER_A_MEGABYTE = "<1 MB"
_MOST_SPARE_BYTES = 300_000
TICK = 1e-10  # seconds: no time is less


def case_from(size: str, facts: Facts) -> Case:
    case = Case(size)
    calls = facts.alone or facts.calls
    case.peak_bytes = max((call.peak_bytes or 0 for call in calls), default=0) or None
    if facts.stop:
        case.stop(facts.stop.status, facts.stop.detail)
        return case
    rounds = merged(facts.rounds)
    case.wall = [max(usage.wall, TICK) for usage in rounds]
    case.cpu = [max(usage.cpu, TICK) for usage in rounds]
    case.crowded = all(usage.crowded for usage in rounds)
    if not calls[0].is_whole_process:
        case.call_bytes, case.memory_note = _memory(facts)
    case.calls = _calls(facts)
    return case


def merged(rounds: Sequence[Usage]) -> Sequence[Usage]:
    """Only times that vary widely get many rounds, and the middle one of those is not their mean.

    So many rounds are merged into a few long ones.
    """
    if len(rounds) <= USUAL_ROUNDS:
        return rounds
    edges = [len(rounds) * part // FEW_ROUNDS for part in range(FEW_ROUNDS + 1)]
    return [_mean(rounds[first:end]) for first, end in pairwise(edges)]


def _mean(rounds: Sequence[Usage]) -> Usage:
    wall = statistics.fmean(usage.wall for usage in rounds)
    cpu = statistics.fmean(usage.cpu for usage in rounds)
    return Usage(wall, cpu, all(usage.crowded for usage in rounds))


def _memory(facts: Facts) -> tuple[int | None, str]:
    """A figure, or else why there is none."""
    call = (facts.alone or facts.calls)[0]
    was_setting_up = call.is_first and (call.has_imported or set_up(facts.calls))
    if was_setting_up and not facts.alone and len(facts.calls) > 1:
        call = facts.calls[1]
    if call.has_children:
        return None, "in other processes"
    if call.grown_bytes is None:
        return None, ""
    return (call.grown_bytes, "") if call.grown_bytes >= LARGE_BYTES else (None, UNDER_A_MEGABYTE)


def _calls(facts: Facts) -> int | None:
    """A count that differs from one call to the next is not given."""
    if not timing.is_steady(facts.traces):
        return None
    trace = facts.traces[0] if facts.alone else facts.traces[-1]
    return trace.calls if trace.is_whole else None


def set_up(calls: Sequence[Call]) -> float | None:
    """What the first call of a process took beyond the second, if that stands out."""
    if len(calls) < 2 or not calls[0].is_first:
        return None
    first = calls[0].usage.wall
    second = calls[1].usage.wall
    return first - second if first > 2 * second + 0.005 else None


def needs_a_new_process(facts: Facts, spare_bytes: int) -> bool:
    """Whether its process may now hold free memory, which would hide what the next call takes."""
    growths = [call.grown_bytes or 0 for call in facts.calls if not call.has_imported]
    return max(growths, default=0) >= LARGE_BYTES or spare_bytes >= _MOST_SPARE_BYTES


def describe(climb: Climb, facts: Facts, way: Method) -> None:
    """Note how it was timed, and what it takes before it begins to work."""
    calls = facts.alone or facts.calls
    if facts.stop or not calls:
        return
    climb.times_include_start_up = calls[0].is_whole_process
    climb.method = "process" if calls[0].is_whole_process else way
    climb.set_up = None if way == "cold" else climb.set_up or set_up(calls)
    start_ups = climb.start_up, *(call.start_up for call in calls)
    climb.start_up = min(filter(None, start_ups), default=None)


def least_worth_settling(calls: Sequence[Call]) -> float:
    """Where each round starts a process, a time far below the start-up is not worth many rounds."""
    start_up = calls[0].start_up or 0 if calls else 0
    return start_up * (2 if calls and calls[0].is_whole_process else 0.1)


def is_hopeless(climb: Climb, allowed: float) -> bool:
    """Whether the next size would plainly overrun, if time grows as it has grown."""
    times = [case.seconds for case in climb.timed.values()][-3:]
    if len(times) < 3 or times[0] < 1e-3:
        return False
    growth = min(after / before for before, after in pairwise(times))
    return times[-1] * growth > 1.5 * allowed


def stop_for(stop: StoppedError, climb: Climb, allowed: float) -> StoppedError:
    """One that sleeps, or has another machine do the work, is slow and not stuck."""
    if stop.status != "idle" or not climb.timed:
        return stop
    last = list(climb.timed.values())[-1]
    was_slow = last.seconds > allowed / 30
    was_waiting = last.seconds > 2 * statistics.median(last.cpu)
    return StoppedError("over budget", "It was stopped.") if was_slow and was_waiting else stop
