"""Compare two records: case by case, and each solver over all its sizes."""

import math
import statistics
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from recurlab.bench.record import Case, Climb, Race, Record
from recurlab.bench.report.tables import Table, memory_text
from recurlab.text.durations import duration_text
from recurlab.text.phrases import in_words

_DRIFT = 1.1  # a machine changes between runs in ways that the rounds of one run do not show
_LONG_ENOUGH = 0.05  # seconds: a time this long has a full say
_HARDWARE = "cpu", "cores", "instruction_set", "system"


class Change(NamedTuple):
    """The times are the quickest rounds', since noise only ever adds time."""

    problem: str
    solver: str
    size: str
    old_seconds: float
    new_seconds: float
    """For a size that is no longer reached, the budget."""
    ratio: float
    interval: tuple[float, float] | None
    verdict: str
    old_call_bytes: int | None
    new_call_bytes: int | None


class Overall(NamedTuple):
    problem: str
    solver: str
    ratio: float | None
    """The new time over the old. None if no size tells."""
    lost: list[str]
    """The sizes that it reached, and now runs out of time before."""
    failed: bool
    """Whether it now fails, has gone, or gives other answers. The verdict says which."""
    verdict: str

    def is_slower_by(self, share: float) -> bool:
        return self.failed or (self.ratio or 0) > 1 + share


def _pairs(old: Record, new: Record) -> Iterator[tuple[Race, Climb, Climb | None]]:
    later = {(race.name, c.solver): c for race in new.races for c in race.climbs if c.cases}
    for race in old.races:
        yield from ((race, c, later.get((race.name, c.solver))) for c in race.climbs if c.timed)


def compared(old: Record, new: Record) -> tuple[list[Change], list[Overall]]:
    cases, solvers = [], []
    for race, before, after in _pairs(old, new):
        if after is None:
            solvers.append(Overall(race.title, before.solver, None, [], True, "has gone"))
        else:
            found = list(_changes(race, before, after, new.budget))
            cases += found
            solvers.append(_overall(race, before, after, found))
    return cases, solvers


def _changes(race: Race, before: Climb, after: Climb, budget: float) -> Iterator[Change]:
    for size, then in before.timed.items():
        what = race.title, before.solver, size
        if now := after.timed.get(size):
            old, new = then.wall, now.wall
            if (then.crowded or now.crowded) and (then.is_parallel or now.is_parallel):
                old, new = then.cpu, now.cpu  # on several cores, waiting for one swells a time
            low = min(new) / statistics.median(old) / _DRIFT
            high = statistics.median(new) / min(old) * _DRIFT
            interval = (low, high) if min(len(old), len(new)) > 1 else None
            verdict = _verdict(*interval) if interval else "too few rounds to tell"
            verdict = "other answer" if _answers_differ(then, now) else verdict
            times = min(old), min(new), min(new) / min(old)
            yield Change(*what, *times, interval, verdict, then.call_bytes, now.call_bytes)
        elif after.ending and after.ending.size == size and after.ending.is_out_of_time:
            times = min(then.wall), budget, budget / min(then.wall)
            yield Change(*what, *times, None, "now over the budget", then.call_bytes, None)


def _answers_differ(then: Case, now: Case) -> bool:
    if not then.inputs or then.inputs != now.inputs:
        return False
    if then.fingerprint is None or now.fingerprint is None:
        return then.answer != now.answer
    (old, old_rounding), (new, new_rounding) = then.fingerprint, now.fingerprint
    return abs(new - old) > max(old_rounding, new_rounding)


def _overall(race: Race, before: Climb, after: Climb, changes: Sequence[Change]) -> Overall:
    """A weighted mean. Sizes that are over in a moment, or are mostly start-up, have little say."""
    reached = [each for each in changes if each.size in after.timed]
    least, ratio = min(min(case.wall) for case in before.timed.values()), None
    if reached:
        typical = [math.sqrt(each.old_seconds * each.new_seconds) for each in reached]
        weights = [min(each, _LONG_ENOUGH) * max(1e-3, 1 - least / each) ** 4 for each in typical]
        ratio = math.exp(statistics.fmean([math.log(each.ratio) for each in reached], weights))
    lost = []
    for bound in changes[len(reached) :]:  # it took at least the budget
        ratio = bound.ratio if ratio is None else max(ratio, bound.ratio / _DRIFT)
        lost = list(before.timed)[list(before.timed).index(bound.size) :]
    stop, shared = after.ending, before.timed.keys() & after.timed.keys()
    fails_as_before = before.failed and after.failed and shared == before.timed.keys()
    has_lost_times = stop and (stop.size in before.timed or not after.timed)
    is_cut_off = after.failed or (stop and has_lost_times and not stop.is_out_of_time)
    failure = "fails now" if is_cut_off and not fails_as_before else ""
    if any(_answers_differ(before.timed[size], after.timed[size]) for size in shared):
        failure = failure or "gives other answers"
    verdict = _verdict((ratio or 1) / _DRIFT, (ratio or 1) * _DRIFT)
    verdict = failure or ("fails in both runs" if fails_as_before else verdict)
    return Overall(race.title, after.solver, ratio, lost, bool(failure), verdict)


def _verdict(low: float, high: float) -> str:
    return "slower" if low > 1 else "faster" if high < 1 else "no clear difference"


def warnings(old: Record, new: Record) -> Iterator[str]:
    for name, value in old.machine.items():
        if (now := new.machine.get(name)) != value:
            what = "machines" if name in _HARDWARE else "versions"
            yield f"The {what} differ: {name.replace('_', ' ')} was {value}, and is {now}."
    if old.threads != new.threads:
        yield f"Our solvers had {old.threads} threads, and have {new.threads}."
    if not new.complete:
        yield "The new run was cut short, so its larger sizes are not compared."
    pairs, uncompared = [(race, a, b) for race, a, b in _pairs(old, new) if b], set[str]()
    for race, before, after in pairs:
        if after.method and before.method != after.method:
            said = f"{after.solver} was timed {before.method} at {race.title}"
            yield f"{said}, and is now timed {after.method}, so its times are not alike."
        if not {c.inputs for c in before.cases if c.inputs} & {c.inputs for c in after.cases}:
            uncompared.add(race.title)
    if uncompared:
        yield (
            f"The two runs' answers at {in_words(sorted(uncompared))} cannot be compared. That "
            "needs the same arguments in both, and plain answers that may not vary."
        )


def tables(cases: Sequence[Change], solvers: Sequence[Overall]) -> Iterator[Table]:
    for problem, changes in groupby(cases, lambda change: change.problem):
        yield Table.of(problem, list(map(_row, changes)), words=["solver", "verdict"])
    rows = [
        {"problem": each.problem, "solver": each.solver}
        | {"new/old": f"{each.ratio:.2f}" if each.ratio else ""}
        | {"no longer reaches": ", ".join(each.lost), "verdict": each.verdict}
        for each in solvers
    ]
    yield Table.of("Each solver, over all its sizes", rows, ["problem", "solver", "verdict"])


def _row(change: Change) -> dict[str, str]:
    return {
        "solver": change.solver,
        "size": change.size,
        "old": duration_text(change.old_seconds),
        "new": duration_text(change.new_seconds),
        "new/old": f"{change.ratio:.2f}",
        "range": "{:.2f} to {:.2f}".format(*change.interval) if change.interval else "",
        "old memory": memory_text(change.old_call_bytes, change.old_seconds),
        "new memory": memory_text(change.new_call_bytes, change.new_seconds),
        "verdict": change.verdict,
    }
