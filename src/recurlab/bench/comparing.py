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
    before, after = (
        {
            (race.title, climb.solver, size): case
            for race in record.races
            for climb in race.climbs
            for size, case in climb.timed.items()
        }
        for record in (old, new)
    )
    return [
        Change(*key, case.seconds, after[key].seconds, *_judge(case.wall, after[key].wall))
        for key, case in before.items()
        if key in after
    ]


def _judge(
    old: Sequence[float], new: Sequence[float]
) -> tuple[float, tuple[float, float] | None, str]:
    """Welch's interval on the logarithms of the times."""
    ratio = statistics.geometric_mean(new) / statistics.geometric_mean(old)
    if min(len(old), len(new)) < 2:
        return ratio, None, "too few rounds to tell"
    shares = [(statistics.variance(map(math.log, t)) / len(t) + 1e-12, len(t)) for t in (old, new)]
    variance = sum(share for share, _ in shares)
    freedom = variance**2 / sum(share**2 / (rounds - 1) for share, rounds in shares)
    reach = _DRIFT * math.exp(_T[max(1, min(int(freedom), len(_T))) - 1] * math.sqrt(variance))
    low, high = ratio / reach, ratio * reach
    return (
        ratio,
        (low, high),
        "slower" if low > 1 else "faster" if high < 1 else "no clear difference",
    )


def warnings(old: Record, new: Record) -> list[str]:
    found = [
        f"The {'machines' if name in _HARDWARE else 'versions'} differ: "
        f"{name.replace('_', ' ')} was {value}, and is {new.machine.get(name)}."
        for name, value in old.machine.items()
        if new.machine.get(name) != value
    ]
    abouts = {
        (race.title, climb.solver): climb.about for race in old.races for climb in race.climbs
    }
    for race in new.races:
        for climb in race.climbs:
            if (about := abouts.get((race.title, climb.solver), climb.about)) != climb.about:
                found.append(f"{climb.solver} was {about}, and is {climb.about}.")
            if climb.failed:
                found.append(f"{climb.solver} failed in the new run of {race.title}.")
    return found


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
    yield Paragraph(f"Intervals are widened by {_DRIFT - 1:.0%}, for drift between the runs.")
    yield from (Paragraph(f"Warning: {warning}", alarming=True) for warning in warned)
