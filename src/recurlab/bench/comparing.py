"""Compare the times in two records."""

import math
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recurlab._durations import duration_text
from recurlab.bench.document import Block, Paragraph, Table
from recurlab.bench.record import Record

# Student's t for a 95% interval, from 1 degree of freedom up.
_T = 12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18
_DRIFT = 1.1  # a machine changes between runs in ways that the rounds of one run do not show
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


def changes(old: Record, new: Record) -> list[Change]:
    before, after = _rounds(old), _rounds(new)
    titles = {race.name: race.title for race in new.races}
    return [
        _change(titles[name], solver, size, rounds, after[name, solver, size])
        for (name, solver, size), rounds in before.items()
        if (name, solver, size) in after
    ]


def _rounds(record: Record) -> dict[tuple[str, str, str], list[float]]:
    return {
        (race.name, climb.solver, size): case.wall
        for race in record.races
        for climb in race.climbs
        for size, case in climb.timed.items()
    }


def _change(problem: str, solver: str, size: str, old: list[float], new: list[float]) -> Change:
    before, after = statistics.geometric_mean(old), statistics.geometric_mean(new)
    ratio, interval, verdict = after / before, None, "too few rounds to tell"
    if min(len(old), len(new)) > 1:
        reach = _DRIFT * _welch_factor(old, new)
        interval = low, high = ratio / reach, ratio * reach
        verdict = "slower" if low > 1 else "faster" if high < 1 else "no clear difference"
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
        found.append(f"The queens counters had {old.threads} threads, and have {new.threads}.")
    failed = ((race, climb) for race in new.races for climb in race.climbs if climb.failed)
    return found + [
        f"{climb.solver} failed in the new run of {race.title}." for race, climb in failed
    ]


def comparison(found: Sequence[Change], warned: Sequence[str]) -> Iterator[Block]:
    head = ["solver", "size", "old", "new", "new/old", "95% interval", "verdict"]
    for problem in dict.fromkeys(change.problem for change in found):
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
            for change in found
            if change.problem == problem
        ]
        yield Table(problem, head, rows, words=[0, 6])
    yield Paragraph(
        f"Times are geometric means. Intervals are widened by {_DRIFT - 1:.0%}, for drift."
    )
    yield from (Paragraph(f"Warning: {warning}", alarming=True) for warning in warned)
