"""What a report says about a record."""

import statistics
from collections.abc import Iterator, Sequence

from recurlab._durations import duration_text, three_figures
from recurlab.bench.document import Block, Chart, Heading, Paragraph, Table
from recurlab.bench.record import NOISY_SPREAD, Case, Climb, Race, Record

_OUT_OF_TIME = "over budget", "not started"


def full_report(record: Record, charts: Sequence[Chart], baseline: str | None) -> list[Block]:
    races = _begun(record)
    return [
        *answer(record),
        Heading("Charts"),
        *charts,
        Heading("Times"),
        *times(record, baseline),
        Heading("Checks"),
        Table("", ["problem", "solver", "what it is", "checked against"], [
            [race.title, climb.solver, climb.about, _checks(race, climb)]
            for race in races
            for climb in race.climbs
        ], words=range(4)),
        *map(_details, races),
        Heading("Machine"),
        Table("", ["", ""], [
            ["date", record.date],
            *([name.replace("_", " "), value] for name, value in record.machine.items()),
        ], words=range(2)),
    ]  # fmt: skip


def answer(record: Record) -> Iterator[Block]:
    """How far each solver gets, and whether all were right."""
    races, budget = _begun(record), duration_text(record.budget)
    yield Heading(f"What fits in {budget}")
    for race in races:
        if race.problem == "queens":
            for climb in _yours_first(race):
                yield Paragraph(
                    f"{race.title}: {climb.solver} {_reach(race, climb)}.{_start_up(climb)}"
                )
        elif len(race.sizes) > 1:
            present = (climb for climb in race.climbs if not climb.absent)
            reached = "; ".join(f"{climb.solver} {_reach(race, climb)}" for climb in present)
            yield Paragraph(f"{race.title}: {reached}.")
        yield from filter(None, (_trouble(race, climb) for climb in race.climbs))
    if absent := {climb.solver: None for race in races for climb in race.climbs if climb.absent}:
        yield Paragraph(f"Absent, as the peers extra is not installed: {', '.join(absent)}.")
    if any(race.problem == "queens" for race in races) and record.threads > 1:
        yield Paragraph(f"The bitboard and the join count queens on {record.threads} threads.")
    cases = [case for race in races for climb in race.climbs for case in climb.timed.values()]
    unchecked = sum(not case.checked_by for case in cases)
    noisy = sum(case.noisy for case in cases)
    text = f"{len(cases) - unchecked} timed answers were checked, and right."
    if unchecked:
        text += f" {unchecked} had nothing to be checked against."
    if noisy:
        text += f" {noisy} of the timings, marked ~, were too noisy to trust."
    yield Paragraph(text)
    if not record.complete:
        yield Paragraph("The run was cut short, so the solvers may reach further.", alarming=True)


def times(record: Record, baseline: str | None) -> Iterator[Block]:
    for race in _begun(record):
        climbs = [climb for climb in _yours_first(race) if climb.cases]
        names = [climb.solver for climb in climbs]
        sizes = [size for size in race.sizes if any(size in climb.timed for climb in climbs)]
        rows = [
            [
                size,
                _agreed(climbs, size),
                *(_cell(climb, size) for climb in climbs),
                _speed_up(climbs, size),
            ]
            for size in sizes
        ]
        what = {"queens": "count", "inarow": "outcome"}.get(race.problem, "cells")
        head = [race.size_name, what, *names, "speed-up"]
        yield Table(race.title, head, rows)
        if baseline in names:
            base = climbs[names.index(baseline)].timed
            rows = [
                [size, *(_ratio(base[size], climb.timed.get(size)) for climb in climbs)]
                for size in base
            ]
            yield Table(
                f"{race.title}: speed, as a multiple of {baseline}", [race.size_name, *names], rows
            )
    yield Paragraph(
        "Times are medians of wall time. The speed-up is that of a row's fastest over its slowest. "
        f"A ~ marks a time whose middle rounds differ by over {NOISY_SPREAD:.0%}, and a * one that "
        "had one round."
    )


def _begun(record: Record) -> list[Race]:
    return [race for race in record.races if any(climb.cases for climb in race.climbs)]


def _yours_first(race: Race) -> list[Climb]:
    return sorted(race.climbs, key=lambda climb: not climb.about.startswith("your"))


def _reach(race: Race, climb: Climb) -> str:
    if not climb.timed:
        return "FAILED" if climb.failed else "finished nothing"
    size, case = list(climb.timed.items())[-1]
    where = f"{race.size_name} = {size} ({duration_text(case.seconds)})"
    if climb.failed:
        return f"is right up to {where}, and then FAILED"
    if len(climb.timed) == len(race.sizes):
        return f"does all of them, to {where}"
    reaches = "is right, and reaches" if climb.about.startswith("your") else "reaches"
    return f"{reaches} {where}{'' if climb.ending else ', and is not tried further'}"


def _start_up(climb: Climb) -> str:
    if not climb.start_up or climb.failed:
        return ""
    share = "are in" if climb.times_include_start_up else "are not in"
    return f" The {duration_text(climb.start_up)} that it takes to start {share} its times."


def _trouble(race: Race, climb: Climb) -> Paragraph | None:
    stop = climb.ending
    if not stop or (stop.status in _OUT_OF_TIME and (climb.timed or race.problem != "queens")):
        return None
    text = f"{stop.status.upper()}: {climb.solver} at {race.title}, {race.size_name} = {stop.size}."
    if stop.status in ("crashed", "unreadable", "wrong") and stop.size in ("1", "2", "3"):
        text += " (To skip tiny boards, give --start 4.)"
    return Paragraph(f"{text} {stop.detail}", alarming=True)


def _agreed(climbs: Sequence[Climb], size: str) -> str:
    found = next(climb.timed[size].answer for climb in climbs if size in climb.timed)
    return f"{found:,}" if isinstance(found, int) else str(found).split(" cells")[0]


def _cell(climb: Climb, size: str) -> str:
    if case := climb.timed.get(size):
        return "~" * case.noisy + "*" * (len(case.wall) == 1) + duration_text(case.seconds)
    if climb.ending and climb.ending.size == size:
        status = climb.ending.status
        return status.upper() if climb.failed else "over" if status in _OUT_OF_TIME else status
    return ""


def _speed_up(climbs: Sequence[Climb], size: str) -> str:
    cases = sorted(
        (c.timed[size] for c in climbs if size in c.timed), key=lambda case: case.seconds
    )
    return _ratio(cases[-1], cases[0]) if len(cases) > 1 else ""


def _ratio(base: Case, case: Case | None) -> str:
    return f"{three_figures(base.seconds / case.seconds)}×" if case else ""


def _checks(race: Race, climb: Climb) -> str:
    failed = {other.solver for other in race.climbs if other.failed}
    reach = {source: size for size, case in climb.timed.items() for source in case.checked_by}
    checks = ", ".join(
        f"{source} to {size}" for source, size in reach.items() if source not in failed
    )
    return "absent" if climb.absent else checks or "nothing"


def _details(race: Race) -> Table:
    rows = [
        [
            climb.solver,
            size,
            str(len(case.wall)),
            duration_text(case.seconds),
            "" if case.spread is None else f"{case.spread:.0%}",
            duration_text(statistics.median(case.cpu)) if case.cpu else "",
            f"{three_figures(case.peak_bytes / 1e6)} MB" if case.peak_bytes else "",
        ]
        for climb in race.climbs
        for size, case in climb.timed.items()
    ]
    head = ["solver", race.size_name, "rounds", "wall", "spread", "CPU", "peak memory"]
    return Table(f"{race.title}: every measurement", head, rows, words=[0], folded=True)
