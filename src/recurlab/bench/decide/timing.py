"""Which call to make next, which way to time a function, and when its time is settled."""

import math
import statistics
from collections.abc import Sequence
from typing import get_args

from recurlab.bench.facts import ROUND_SECONDS, Call, Facts, Timing, Trace
from recurlab.isolate.outcome import Usage

FEW_ROUNDS = 3
USUAL_ROUNDS = 7
MOST_ROUNDS = 60
LARGE_BYTES = 10**6
LONGEST_TRACED = 0.05  # seconds

_FEW_CHECKS = 3
_MOST_CHECKS = 32
_CHECKING_SECONDS = 0.002
_SETTLED = 0.02  # the standard error of the rounds, as a share of their mean
_ROUGHLY_SETTLED = 0.1
_LAST_BASE_CASE = 2
_SAY_HOW = 'Or say how to time it: "cold" if it remembers, and "warm" if it does not.'


def next_input(calls: Sequence[Call], allowed: float) -> int | None:
    """The input of the next checked call: 0, 0 again, and then 1, 2 and so on. None ends them.

    A slow function stops after two, because each of its rounds is a checked call too.
    """
    if not calls:
        return 0
    if len(calls) == 1:
        may_have_compiled = calls[0].is_first
        return 0 if may_have_compiled or calls[0].usage.wall < allowed / 2 else None
    if calls[-1].usage.wall >= ROUND_SECONDS:
        return None
    number = len(calls) - 1
    has_had_them_all = calls[-1].input < number - 1
    has_had_its_time = sum(call.usage.wall for call in calls[1:]) > _CHECKING_SECONDS
    if number >= _FEW_CHECKS and (has_had_them_all or has_had_its_time or number >= _MOST_CHECKS):
        return None
    return number


def usual_seconds(calls: Sequence[Call]) -> float:
    """A first idea of what one call takes. The first call is left out, if there is another."""
    return statistics.median(call.usage.wall for call in calls[1:] or calls)


def wants_a_trace(traces: Sequence[Trace]) -> bool:
    """Two are enough if they are alike. If not, a third shows whether that was chance."""
    return len(traces) < 2 or (len(traces) == 2 and not _are_alike(*traces))


def _are_alike(one: Trace, other: Trace) -> bool:
    return (one.lines, one.calls) == (other.lines, other.calls)


def is_steady(traces: Sequence[Trace]) -> bool:
    """Whether the last two calls ran just the same."""
    return len(traces) >= 2 and traces[-1].is_whole and _are_alike(traces[-2], traces[-1])


def runs_less_again(traces: Sequence[Trace]) -> bool:
    """Whether it runs a tenth less Python when it is given the same input again.

    In the first call of a process a library may be setting itself up, so there only the user's own
    lines count.
    """
    if not is_steady(traces):
        return False
    first = traces[0]
    again = traces[-1]
    runs_fewer_lines = again.lines < 0.9 * first.lines
    makes_fewer_calls = again.calls < 0.9 * first.calls
    return runs_fewer_lines or (makes_fewer_calls and not first.is_first)


def _is_far_slower(one: Usage, other: Usage) -> bool:
    return one.wall > 20 * other.wall + 300e-6


def wants_a_trial(calls: Sequence[Call]) -> bool:
    """Whether each input is slow only the first time. In native code, only the clock shows it."""
    if len(calls) < 2:
        return False
    news = [calls[0], *(call for call in calls[2:3] if call.input)]
    if all(call.has_imported for call in news):
        return False
    return all(_is_far_slower(call.usage, calls[1].usage) for call in news)


def _is_slow_only_at_first(trial: Sequence[Call]) -> bool:
    return bool(trial) and _is_far_slower(trial[0].usage, trial[1].usage)


def _keeps_something_in_its_arguments(facts: Facts) -> bool:
    """Whether it is far quicker on arguments that it has had before.

    As pandas keeps an index. Each checked call had a new copy, and the rounds did not.
    """
    if len(facts.calls) < 3 or not facts.rounds:
        return False
    on_a_new_copy = min(call.usage.wall for call in facts.calls)
    return on_a_new_copy > 5 * min(usage.wall for usage in facts.rounds) + 200e-6


def way_to_time(facts: Facts, so_far: Timing) -> Timing:
    """The way that the facts call for. It never goes back to a less wary way."""
    way: Timing = "warm"
    if any(call.changed for call in facts.calls) or _keeps_something_in_its_arguments(facts):
        way = "fresh"
    remembers_in_native_code = _is_slow_only_at_first(facts.trial) and not facts.trial[0].is_first
    if runs_less_again(facts.traces) or remembers_in_native_code:
        way = "cold"
    return max(way, so_far, key=get_args(Timing).index)


def why_untimed(facts: Facts, *, is_last: bool) -> str:
    """What a trial has shown, if no way to time it can be trusted."""
    if not facts.trial:
        return ""
    if not _is_slow_only_at_first(facts.trial):
        new = facts.calls[2] if facts.calls[2:] and facts.calls[2].input else facts.calls[0]
        is_sure = not new.is_first and new.usage.cpu > 100 * facts.trial[0].usage.cpu + 0.005
        said = "It remembers its answers outside its process, as in a file."
        return f"{said} Race the function that works them out." if is_sure else ""
    if facts.trial[0].is_first and is_last:
        said = "Its first call is far slower than its second, so it compiles or remembers."
        return f"{said} Add a smaller size, which tells them apart. {_SAY_HOW}"
    return ""


def why_too_soon(traces: Sequence[Trace], size: object) -> str:
    """For a function that is known to remember, from the traces in a new process."""
    is_a_base_case = isinstance(size, int) and size <= _LAST_BASE_CASE
    if is_a_base_case or not is_steady(traces) or not _are_alike(traces[0], traces[-1]):
        return ""
    said = "It remembers its answers, and had some of them before the race."
    return f"{said} Empty its memo, or race it before you call it. {_SAY_HOW}"


def wants_a_round(rounds: Sequence[Usage], allowed: float, least_worth_settling: float = 0) -> bool:
    """Rounds go on until their mean is settled, while they fit the budget between them."""
    times = [usage.wall for usage in rounds]
    if not times:
        return True
    mean = statistics.fmean(times)
    if sum(times) + mean > allowed:
        return False
    if len(times) < FEW_ROUNDS:
        return True
    if mean < least_worth_settling or len(times) >= MOST_ROUNDS:
        return False
    error = statistics.stdev(times) / mean / math.sqrt(len(times))
    return error > (_SETTLED if len(times) < USUAL_ROUNDS else _ROUGHLY_SETTLED)
