"""Compare the times in two records: case by case, and each solver over all its sizes."""

import math
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recurlab.bench.record import Climb, Race, Record
from recurlab.bench.report.tables import Table
from recurlab.text.durations import duration_text

# Student's t for a 95% interval, from 1 degree of freedom up.
_T = 12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18
_DRIFT = 1.35  # a machine changes between runs in ways that the rounds of one run do not show
_LONG_ENOUGH = 0.05  # seconds: a time this long has a full say
_HARDWARE = "cpu", "cores", "instruction_set", "system"


class Change(NamedTuple):
    problem: str
    solver: str
    size: str
    old_seconds: float
    new_seconds: float
    ratio: float
    """The new time over the old."""
    interval: tuple[float, float] | None
    verdict: str


class Overall(NamedTuple):
    problem: str
    solver: str
    ratio: float | None
    """The new time over the old. None if no size tells."""
    lost: list[str]
    """The sizes that it reached, and now runs out of time before."""
    failed: bool
    verdict: str

    def is_slower_by(self, share: float) -> bool:
        return self.failed or (self.ratio or 0) > 1 + share


def _pairs(old: Record, new: Record) -> Iterator[tuple[Race, Climb, Climb]]:
    earlier = {(race.name, climb.solver): climb for race in old.races for climb in race.climbs}
    for race in new.races:
        for climb in race.climbs:
            if (before := earlier.get((race.name, climb.solver))) and before.timed and climb.cases:
                yield race, before, climb


def changes(old: Record, new: Record) -> list[Change]:
    return [
        _change(race.title, after.solver, size, case.wall, after.timed[size].wall)
        for race, before, after in _pairs(old, new)
        for size, case in before.timed.items()
        if size in after.timed
    ]


def overall(old: Record, new: Record) -> list[Overall]:
    return [_overall(race, before, after, new.budget) for race, before, after in _pairs(old, new)]


def _overall(race: Race, before: Climb, after: Climb, budget: float) -> Overall:
    """A weighted mean over the sizes, of each one's quickest round: noise only ever adds time.

    Sizes that are over in a moment, or are mostly start-up, have little say. A size that is no
    longer reached took at least the budget.
    """
    least = min(min(case.wall) for case in before.timed.values())
    ratios, weights = [], []
    for size in before.timed.keys() & after.timed.keys():
        then, now = min(before.timed[size].wall), min(after.timed[size].wall)
        typical = math.sqrt(then * now)
        ratios.append(math.log(now / then))
        weights.append(min(typical, _LONG_ENOUGH) * max(1e-3, 1 - least / typical) ** 4)
    stop = after.ending.size if after.ending and not after.failed else None
    lost = list(before.timed)[list(before.timed).index(stop) :] if stop in before.timed else []
    mean = statistics.fmean(ratios, weights) if ratios else None
    if lost:
        bound = math.log(budget / before.timed[lost[0]].seconds)
        if mean is not None and bound > mean:
            mean = statistics.fmean([*ratios, bound], [*weights, _LONG_ENOUGH])
        mean = bound if mean is None else max(mean, bound - math.log(_DRIFT))
    ratio = None if mean is None else math.exp(mean)
    verdict = (
        "fails now" if after.failed else _verdict((ratio or 1) / _DRIFT, (ratio or 1) * _DRIFT)
    )
    return Overall(race.title, after.solver, ratio, lost, after.failed, verdict)


def _verdict(low: float, high: float) -> str:
    return "slower" if low > 1 else "faster" if high < 1 else "no clear difference"


def _change(problem: str, solver: str, size: str, old: list[float], new: list[float]) -> Change:
    before, after = statistics.geometric_mean(old), statistics.geometric_mean(new)
    ratio, interval, verdict = after / before, None, "too few rounds to tell"
    if min(len(old), len(new)) > 1:
        reach = _DRIFT * _welch_factor(old, new)
        interval = ratio / reach, ratio * reach
        verdict = _verdict(*interval)
    return Change(problem, solver, size, before, after, ratio, interval, verdict)


def _welch_factor(old: list[float], new: list[float]) -> float:
    """Half the width of Welch's interval on the logarithms of the times, as a factor."""
    shares = [(statistics.variance(map(math.log, t)) / len(t) + 1e-12, len(t)) for t in (old, new)]
    variance = sum(share for share, _ in shares)
    freedom = variance**2 / sum(share**2 / (rounds - 1) for share, rounds in shares)
    return math.exp(_T[max(1, min(int(freedom), len(_T))) - 1] * math.sqrt(variance))


def warnings(old: Record, new: Record) -> list[str]:
    found = [
        f"The {'machines' if name in _HARDWARE else 'versions'} differ: "
        f"{name.replace('_', ' ')} was {value}, and is {new.machine.get(name)}."
        for name, value in old.machine.items()
        if new.machine.get(name) != value
    ]
    if old.threads != new.threads:
        found.append(f"Our solvers had {old.threads} threads, and have {new.threads}.")
    if not new.complete:
        found.append("The new run was cut short, so its larger sizes are not compared.")
    found += [
        f"{after.solver} was timed {before.method} at {race.title}, and is now timed "
        f"{after.method}, so its times are not alike."
        for race, before, after in _pairs(old, new)
        if after.method and before.method != after.method
    ]
    compared = {(race.name, climb.solver) for race, _, climb in _pairs(old, new)}
    found += [
        f"{climb.solver} is not in the new run of {race.title}."
        for race in old.races
        for climb in race.climbs
        if climb.timed and (race.name, climb.solver) not in compared
    ]
    failed = ((race, climb) for race in new.races for climb in race.climbs if climb.failed)
    return found + [
        f"{climb.solver} failed in the new run of {race.title}." for race, climb in failed
    ]


def tables(cases: Sequence[Change], solvers: Sequence[Overall]) -> Iterator[Table]:
    head = ["solver", "size", "old", "new", "new/old", "95% interval", "verdict"]
    for problem in dict.fromkeys(change.problem for change in cases):
        rows = [
            [
                change.solver,
                change.size,
                duration_text(change.old_seconds),
                duration_text(change.new_seconds),
                f"{change.ratio:.2f}",
                "{:.2f} to {:.2f}".format(*change.interval) if change.interval else "",
                change.verdict,
            ]
            for change in cases
            if change.problem == problem
        ]
        yield Table(problem, head, rows, words=[0, 6])
    rows = [
        [
            each.problem,
            each.solver,
            f"{each.ratio:.2f}" if each.ratio else "",
            ", ".join(each.lost),
            each.verdict,
        ]
        for each in solvers
    ]
    head = ["problem", "solver", "new/old", "no longer reaches", "verdict"]
    yield Table("Each solver, over all its sizes", head, rows, words=[0, 1, 4])
