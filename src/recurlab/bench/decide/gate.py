"""Compare two records case by case, and say what fails the gate."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recurlab.bench.decide import ratios
from recurlab.bench.decide.digests import answers_differ
from recurlab.bench.decide.figures import UNDER_A_MEGABYTE
from recurlab.bench.decide.timing import LARGE_BYTES
from recurlab.bench.record import Case, Climb, Race, Record
from recurlab.text.notation import parse_share
from recurlab.text.phrases import bytes_text, in_words

_CLEAR_OF_START_UP = 2  # times
_MEMORY_NOISE = 500_000  # bytes
_SMALLEST_PROGRAM = 16 * 10**6  # bytes: one that takes less may have no figure
_DRIFT = 1.2  # times: a case this near the budget may fall on either side of it


class Limits(NamedTuple):
    """Shares, as 0.05 for 5%. With None, that is not held against the new run."""

    slower: float | None = None
    larger: float | None = None

    @classmethod
    def typed(cls, *percentages: str | None) -> "Limits":
        return cls(*(None if text is None else parse_share(text) for text in percentages))


class Change(NamedTuple):
    """One case, in the two runs."""

    problem: str
    solver: str
    size: str
    old_seconds: float
    new_seconds: float
    ratio: float | None
    """None if the times are mostly start-up."""
    interval: tuple[float, float] | None
    verdict: str
    old_call_bytes: int | None
    new_call_bytes: int | None
    """For a program, those of its whole process."""
    memory_at_least: float | None
    """The least that the new memory can be, as a multiple of the old."""


class Fault(NamedTuple):
    """Something that fails the gate. `words` follow the solver's name."""

    problem: str
    solver: str
    size: str
    words: str


class Pair(NamedTuple):
    """A solver that has times in the old run."""

    race: Race
    before: Climb
    after: Climb | None


def pairs(old: Record, new: Record) -> Iterator[Pair]:
    later = {(race.key, climb.solver): climb for race in new.races for climb in race.climbs}
    for race in old.races:
        for climb in race.climbs:
            if climb.timed:
                yield Pair(race, climb, later.get((race.key, climb.solver)))


def changes(old: Record, new: Record) -> list[Change]:
    in_turns = bool(old.id) and new.turns_with == old.id
    return [
        _change(race, before, after, size, in_turns)
        for race, before, after in pairs(old, new)
        for size in before.timed
        if after and size in after.timed
    ]


def faults(old: Record, new: Record, limits: Limits) -> list[Fault]:
    found = [fault for change in changes(old, new) for fault in _beyond_the_limits(change, limits)]
    for pair in pairs(old, new):
        found += _other_answers(pair)
        found += _lost(pair, new, limits) if new.complete else []
    if not new.complete:
        found.append(Fault("", "the new run", "", "was cut short"))
    return found


def _change(race: Race, before: Climb, after: Climb, size: str, in_turns: bool) -> Change:
    then = before.timed[size]
    now = after.timed[size]
    ratio = ratios.of_cases(then, now, in_turns=in_turns)
    has_a_ratio = max(then.seconds, now.seconds) >= _CLEAR_OF_START_UP * before.overhead
    if now.change or answers_differ(then, now):
        verdict = "other answer"
    elif not has_a_ratio:
        verdict = "mostly start-up"
    elif ratio.low > 1:
        verdict = "slower"
    elif ratio.high < 1:
        verdict = "faster"
    else:
        verdict = "no clear difference"
    old_bytes = _bytes_of(before, then)
    new_bytes = _bytes_of(after, now)
    return Change(
        problem=race.heading,
        solver=before.solver,
        size=size,
        old_seconds=ratio.old_seconds,
        new_seconds=ratio.new_seconds,
        ratio=ratio.middle if has_a_ratio else None,
        interval=(ratio.low, ratio.high) if has_a_ratio else None,
        verdict=verdict,
        old_call_bytes=old_bytes,
        new_call_bytes=new_bytes,
        memory_at_least=_memory_at_least(before, then, new_bytes),
    )


def _bytes_of(climb: Climb, case: Case) -> int | None:
    return case.peak_bytes if climb.method == "process" else case.call_bytes


def _memory_at_least(before: Climb, then: Case, new_bytes: int | None) -> float | None:
    old_at_most = _bytes_of(before, then)
    if old_at_most is None and before.method == "process":
        old_at_most = _SMALLEST_PROGRAM
    if old_at_most is None and then.memory_note == UNDER_A_MEGABYTE:
        old_at_most = LARGE_BYTES
    if old_at_most is None or new_bytes is None:
        return None
    return (new_bytes - _MEMORY_NOISE) / max(old_at_most, LARGE_BYTES)


def _beyond_the_limits(change: Change, limits: Limits) -> Iterator[Fault]:
    where = change.problem, change.solver, change.size
    if limits.slower is not None and change.interval and change.interval[0] > 1 + limits.slower:
        yield Fault(*where, f"takes {change.ratio:.2f} times as long")
    if limits.larger is not None and (change.memory_at_least or 0) > 1 + limits.larger:
        old = bytes_text(change.old_call_bytes) if change.old_call_bytes else "next to none"
        yield Fault(
            *where, f"takes {bytes_text(change.new_call_bytes or 0)} of memory, and took {old}"
        )


def _other_answers(pair: Pair) -> Iterator[Fault]:
    race, before, after = pair
    for size, then in before.timed.items():
        now = after and after.case_at(size)
        if now and (now.change or (now.wall and answers_differ(then, now))):
            words = f"gives other answers. {now.change}".rstrip(". ")
            yield Fault(race.heading, before.solver, size, words)


def _lost(pair: Pair, new: Record, limits: Limits) -> Iterator[Fault]:
    """What it did in the old run, and does not do in the new one."""
    race, before, after = pair
    where = race.heading, before.solver
    wanted = [size for size in before.timed if not after or size not in after.left_out]
    if not wanted:
        return
    if not after or not after.cases:
        yield Fault(*where, "", "has gone")
        return
    lost = [size for size in wanted if size not in after.timed]
    stop = (lost and after.case_at(lost[0])) or after.ending
    if stop and _is_a_new_failure(before, after, stop, lost):
        yield Fault(*where, stop.size, f"fails now: {stop.status}")
    elif after.unchecked and not before.unchecked:
        yield Fault(*where, after.unchecked[0].size, "can no longer be checked")
    elif lost and not stop:
        yield Fault(*where, lost[0], f"no longer runs {in_words(lost)}")
    elif lost and _is_surely_slower(min(before.timed[s].seconds for s in lost), new.budget, limits):
        yield Fault(*where, lost[0], "is now over the budget")


def _is_a_new_failure(before: Climb, after: Climb, stop: Case, lost: Sequence[str]) -> bool:
    if lost:
        return after.failed or not stop.is_out_of_time
    return after.failed and not before.failed


def _is_surely_slower(took: float, budget: float, limits: Limits) -> bool:
    """For a case that is now over the budget. One that was just inside it may be no slower."""
    if limits.slower is None:
        return False
    was_on_the_edge = budget / _DRIFT / (1 + limits.slower) < took <= budget
    return not was_on_the_edge
