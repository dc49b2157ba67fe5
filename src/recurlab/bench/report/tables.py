"""What a report says about a run."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from recurlab._durations import duration_text, rough_duration, three_figures
from recurlab._text import cut, plural
from recurlab.bench.forecast import number_in
from recurlab.bench.record import NOISY_SPREAD, Case, Climb, Race
from recurlab.errors import RecurlabError

if TYPE_CHECKING:
    from recurlab.bench.run import Run

_OUT_OF_TIME = "over budget", "not started"
_CLEAR_OF_START_UP = 5  # times

TIMES_NOTE = (
    f"Times are medians of wall time. A ~ marks one whose middle rounds differ by over "
    f"{NOISY_SPREAD:.0%}, and a * one that had one round."
)


class Table(NamedTuple):
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Sequence[int] = ()
    """The columns that hold words. The others hold figures."""


def begun(run: Run) -> list[Race]:
    return [race for race in run.record.races if any(climb.cases for climb in race.climbs)]


def in_order(race: Race) -> list[Climb]:
    """Those that ran, with the user's first."""
    return sorted((c for c in race.climbs if c.cases), key=lambda climb: not climb.is_users)


def overview(run: Run) -> list[Table]:
    """Whether each solver is right, how far it gets, and what comes next."""
    races = [race for race in begun(run) if len(race.sizes) > 1] or begun(run)
    names = {race.size_name for race in races}
    size_name = names.pop() if len(names) == 1 else "size"
    rows = [
        [race.title, climb.solver, _standing(climb), *_reach(race, climb), *_next(run, race, climb)]
        for race in races
        for climb in in_order(race)
    ]
    head = ["problem", "solver", "answers", f"largest {size_name}", "time", "next", "grows like"]
    kept = [i for i in range(len(head)) if (i or len(races) > 1) and any(row[i] for row in rows)]
    title = f"What fits in {duration_text(run.record.budget)}"
    return [
        Table(
            f"{races[0].title}: {title[0].lower()}{title[1:]}" if len(races) == 1 else title,
            [head[i] for i in kept],
            [[row[i] for i in kept] for row in rows],
            words=[place for place, i in enumerate(kept) if i not in (3, 4)],
        )
    ]


def _standing(climb: Climb) -> str:
    if climb.failed and climb.ending:
        return "WRONG" if climb.ending.status == "wrong" else f"FAILED: {climb.ending.status}"
    checked = [size for size, case in climb.timed.items() if case.checked_by]
    if not checked:
        return "unchecked"
    return (
        "right" if len(checked) == len(climb.timed) else f"right to {checked[-1]}, then unchecked"
    )


def _reach(race: Race, climb: Climb) -> tuple[str, str]:
    if not climb.timed:
        return "none", ""
    size, case = list(climb.timed.items())[-1]
    return size + " or more" * (not climb.ending), duration_text(case.seconds)


def _next(run: Run, race: Race, climb: Climb) -> tuple[str, str]:
    sizes = [number_in(label) or 0 for label in race.sizes]
    if climb.failed or not climb.timed or len(sizes) < 2 or not sizes[-1]:
        return "", ""
    steps_evenly = len(sizes) < 3 or sizes[-1] - sizes[-2] == sizes[-2] - sizes[-3]
    beyond = 2 * sizes[-1] - sizes[-2] if steps_evenly else round(sizes[-1] ** 2 / (sizes[-2] or 1))
    last = number_in(list(climb.timed)[-1]) or 0
    size = next((size for size in sizes if size > last), beyond)
    try:
        forecast = run._forecast(race, climb, size)
    except RecurlabError:
        return "", ""
    return f"{size}: {rough_duration(forecast.seconds)}", forecast.growth


def alarms(run: Run) -> list[str]:
    found = []
    for race in begun(run):
        for climb in race.climbs:
            if (stop := climb.ending) and (
                stop.status not in _OUT_OF_TIME or (climb.is_users and not climb.timed)
            ):
                where = f"{climb.solver} at {race.title}, {race.size_name} = {stop.size}"
                skip = " (To skip tiny boards, give --start 4.)" * ("tiny" in stop.detail)
                found.append(f"{stop.status.upper()}: {where}. {stop.detail}{skip}")
    if not run.record.complete:
        found.append("The run was cut short, so the solvers may reach further.")
    return found


def notes(run: Run) -> Iterator[str]:
    races = begun(run)
    climbs = [climb for race in races for climb in race.climbs]
    for race in races:
        yield from _speed_ups(run, race)
    if absent := {climb.solver: None for climb in climbs if climb.absent}:
        yield f"Absent, as the peers extra is not installed: {', '.join(absent)}."
    if any(s.brief for problem in run._problems.values() for s in problem.entrants):
        yield "Ours ran only briefly, for comparison. --only-mine, or ours=False, leaves them out."
    cases = [case for climb in climbs for case in climb.timed.values()]
    unchecked, noisy = sum(not c.checked_by for c in cases), sum(c.noisy for c in cases)
    yield (
        f"Checked, and right: {plural(len(cases) - unchecked, 'timed answer')}."
        + f" {unchecked} had nothing to be checked against." * bool(unchecked)
        + f" {noisy} of the timings, marked ~, were too noisy to trust." * bool(noisy)
    )


def _speed_ups(run: Run, race: Race) -> Iterator[str]:
    """Against the baseline, or else the first solver, at the largest size that is fair to both."""
    climbs = [climb for climb in in_order(race) if climb.timed]
    base = next((c for c in climbs if c.solver == run._baseline), climbs[0] if climbs else None)
    said = []
    for climb in climbs:
        if (
            base
            and climb is not base
            and (fair := [s for s in base.timed if _is_fair(s, base, climb)])
        ):
            ratio = base.timed[fair[-1]].seconds / climb.timed[fair[-1]].seconds
            how = (
                three_figures(max(ratio, 1 / ratio))
                + f" times as {'fast' if ratio >= 1 else 'slow'}"
            )
            said.append(f"{climb.solver} is {how} at {race.size_name} = {fair[-1]}")
    if base and said:
        yield f"{race.title}, beside {base.solver}: {'; '.join(said)}."


def _is_fair(size: str, *climbs: Climb) -> bool:
    return all(
        size in c.timed and c.timed[size].seconds >= _CLEAR_OF_START_UP * _floor(c) for c in climbs
    )


def _floor(climb: Climb) -> float:
    """Its start-up. Where its first sizes take the same time, so is that."""
    times = [case.seconds for case in climb.timed.values()]
    flat = len(times) > 3 and times[2] < 1.5 * min(times) and times[-1] > 10 * min(times)
    return max(climb.overhead, min(times) * flat)


def times(run: Run) -> Iterator[Table]:
    for race in begun(run):
        climbs, problem = in_order(race), run._problem(race)
        names = [climb.solver for climb in climbs]
        sizes = [size for size in race.sizes if any(size in climb.timed for climb in climbs)]
        rows = [[size, _agreed(climbs, size), *(_cell(c, size) for c in climbs)] for size in sizes]
        if rows:
            yield Table(
                race.title,
                [race.size_name, problem.answer_name if problem else "answer", *names],
                rows,
            )
        if run._baseline in names:
            base = climbs[names.index(run._baseline)]
            rows = [[size, *(_ratio(size, base, c) for c in climbs)] for size in base.timed]
            title = f"{race.title}: speed, as a multiple of {base.solver}, once past start-up"
            yield Table(title, [race.size_name, *names], [row for row in rows if any(row[1:])])


def _agreed(climbs: Sequence[Climb], size: str) -> str:
    found = next(climb.timed[size].answer for climb in climbs if size in climb.timed)
    text = f"{found:,}" if isinstance(found, int) else str(found).partition(", CRC")[0]
    return cut(text, 26)


def _cell(climb: Climb, size: str) -> str:
    if case := climb.timed.get(size):
        return "~" * case.noisy + "*" * (len(case.wall) == 1) + duration_text(case.seconds)
    if climb.ending and climb.ending.size == size:
        status = climb.ending.status
        return status.upper() if climb.failed else "over" if status in _OUT_OF_TIME else status
    return ""


def _ratio(size: str, base: Climb, climb: Climb) -> str:
    if not _is_fair(size, base, climb):
        return ""
    return f"{three_figures(base.timed[size].seconds / climb.timed[size].seconds)}×"


def checks(run: Run) -> Table:
    rows = [
        [race.title, climb.solver, climb.about, _start_up(climb), _checked_against(race, climb)]
        for race in begun(run)
        for climb in race.climbs
    ]
    return Table(
        "", ["problem", "solver", "what it is", "start-up", "checked against"], rows, range(5)
    )


def _start_up(climb: Climb) -> str:
    where = "in" if climb.times_include_start_up else "not in"
    return f"{duration_text(climb.start_up)}, {where} its times" if climb.start_up else ""


def _checked_against(race: Race, climb: Climb) -> str:
    failed = {other.solver for other in race.climbs if other.failed}
    reach = {source: size for size, case in climb.timed.items() for source in case.checked_by}
    sources = [f"{source} to {size}" for source, size in reach.items() if source not in failed]
    sources[4:] = [f"and {len(sources) - 4} more"] if len(sources) > 5 else sources[4:]
    return "absent" if climb.absent else ", ".join(sources) or "nothing"


def details(race: Race) -> Table:
    rows = [_measured(c.solver, case) for c in race.climbs for case in c.timed.values()]
    head = ["solver", race.size_name, "rounds", "wall", "spread", "CPU", "peak memory"]
    return Table(f"{race.title}: every measurement", head, rows, words=[0])


def _measured(solver: str, case: Case) -> list[str]:
    return [
        solver,
        case.size,
        str(len(case.wall)),
        duration_text(case.seconds),
        "" if case.spread is None else f"{case.spread:.0%}",
        duration_text(statistics.median(case.cpu)) if case.cpu else "",
        f"{three_figures(case.peak_bytes / 1e6)} MB" if case.peak_bytes else "",
    ]
