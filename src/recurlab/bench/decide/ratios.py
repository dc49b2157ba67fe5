"""How many times as long the new code takes as the old, and how sure that is."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from recurlab.bench.record import Case

FEW_TURNS = 4
MOST_TURNS = 16

_DRIFT = 1.1  # a machine changes between runs in ways that the rounds of one run do not show
_DRIFT_OF_ONE_ROUND = 1.2
_JITTER = 20e-9  # seconds: a call may gain or lose this by where it happens to lie in memory
_SETTLED = 1.025  # times: the ends of a range, beside its middle
# Student's t for a range that holds 19 times in 20, by the number of turns.
_STUDENTS_T = {2: 12.71, 3: 4.3, 4: 3.18, 5: 2.78, 6: 2.57, 7: 2.45, 8: 2.36, 10: 2.26, 13: 2.18}


class Ratio(NamedTuple):
    old_seconds: float
    new_seconds: float
    low: float
    high: float
    """The true ratio lies between these two."""

    @property
    def middle(self) -> float:
        return self.new_seconds / self.old_seconds


def of_separate_runs(then: Case, now: Case) -> Ratio:
    """The times are the quickest rounds', since noise only ever adds time."""
    old, new = _times(then, now)
    drift = _DRIFT if min(len(old), len(new)) > 1 else _DRIFT_OF_ONE_ROUND
    low = min(new) / (statistics.median(old) + _JITTER) / drift
    high = (statistics.median(new) + _JITTER) / min(old) * drift
    return Ratio(min(old), min(new), low, high)


def of_turns(old: Sequence[float], new: Sequence[float]) -> Ratio:
    """Each pair of times was taken side by side, so the machine's drift cancels in its ratio."""
    logs = [math.log(now / then) for then, now in zip(old, new, strict=True)]
    t = _STUDENTS_T[max(turns for turns in _STUDENTS_T if turns <= len(logs))]
    reach = math.exp(t * statistics.stdev(logs) / math.sqrt(len(logs)))
    old_seconds = statistics.geometric_mean(old)
    new_seconds = statistics.geometric_mean(new)
    low = new_seconds / (old_seconds + _JITTER / 4) / reach
    high = (new_seconds + _JITTER / 4) / old_seconds * reach
    return Ratio(old_seconds, new_seconds, low, high)


def of_cases(then: Case, now: Case, *, in_turns: bool) -> Ratio:
    """Very few turns may say less than the times would by themselves."""
    apart = of_separate_runs(then, now)
    if not in_turns or len(then.wall) != len(now.wall) or len(now.wall) < 2:
        return apart
    paired = of_turns(*_times(then, now))
    return paired._replace(low=min(paired.middle, max(paired.low, apart.low)))


def wants_a_turn(old: Sequence[float], new: Sequence[float], budget: float) -> bool:
    """Until the range is narrow, or lies far from 1 for its width, or the budget is spent."""
    if len(old) >= 2 and max(sum(old), sum(new)) > budget:
        return False
    if len(old) < FEW_TURNS:
        return True
    ratio = of_turns(old, new)
    reach = math.log(ratio.high / ratio.low) / 2
    is_plain = abs(math.log(ratio.middle)) > 10 * reach
    return len(old) < MOST_TURNS and reach > math.log(_SETTLED) and not is_plain


def _times(then: Case, now: Case) -> tuple[list[float], list[float]]:
    """On several cores, waiting for one swells a time, and that cannot be taken off."""
    is_swollen = (then.crowded or now.crowded) and (then.is_parallel or now.is_parallel)
    return (then.cpu, now.cpu) if is_swollen else (then.wall, now.wall)
