"""What a report says about a run."""

import statistics
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from recurlab.bench.record import NOISY_SPREAD, Case, Climb, Race, Record, number_in
from recurlab.bench.report import Report
from recurlab.text.durations import duration_text, rough_duration, three_figures
from recurlab.text.phrases import cut, in_words, plural

COLUMNS = (
    *("problem", "solver", "size", "status", "answer", "rounds"),
    *("wall_seconds", "spread", "cpu_seconds", "peak_bytes", "detail"),
)
_METHODS = {
    "warm": "warmed up, and called again and again",
    "fresh": "warmed up, and called again and again on new copies of the arguments",
    "cold": "called once in each new process, so that nothing is remembered",
    "process": "each run is a whole process, start-up included",
}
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


def rows(record: Record) -> list[dict[str, Any]]:
    found = []
    for race in record.races:
        for climb in race.climbs:
            for case in climb.cases:
                wall, cpu = (statistics.median(t) if t else None for t in (case.wall, case.cpu))
                size = case.size if (number := number_in(case.size)) is None else number
                what = race.title, climb.solver, size, case.status, case.answer
                measured = len(case.wall), wall, case.spread, cpu, case.peak_bytes
                found.append(dict(zip(COLUMNS, (*what, *measured, case.detail), strict=True)))
    return found


def begun(report: Report) -> list[Race]:
    return [race for race in report.record.races if any(climb.cases for climb in race.climbs)]


def in_order(race: Race) -> list[Climb]:
    """Those that ran, with the user's first."""
    return sorted((c for c in race.climbs if c.cases), key=lambda climb: not climb.is_users)


def overview(report: Report) -> list[Table]:
    """Whether each solver is right, how far it gets, and what comes next."""
    races = [race for race in begun(report) if len(race.sizes) > 1] or begun(report)
    names = {race.size_name for race in races}
    size_name = names.pop() if len(names) == 1 else "size"
    rows = [
        [
            race.title,
            climb.solver,
            _standing(climb),
            *_reach(race, climb),
            *_next(report, race, climb),
        ]
        for race in races
        for climb in in_order(race)
    ]
    head = ["problem", "solver", "answers", f"largest {size_name}", "time", "next", "grows like"]
    kept = [i for i in range(len(head)) if (i or len(races) > 1) and any(row[i] for row in rows)]
    title = f"What fits in {duration_text(report.record.budget)}"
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
    sizes = list(climb.timed)
    if checked == sizes:
        return "right"
    if checked == sizes[: len(checked)]:
        return f"right to {checked[-1]}, then unchecked"
    return "right where checked"


def _reach(race: Race, climb: Climb) -> tuple[str, str]:
    if not climb.timed:
        return "none", ""
    size, case = list(climb.timed.items())[-1]
    return size if climb.ending else f"{size} or more", duration_text(case.seconds)


def _next(report: Report, race: Race, climb: Climb) -> tuple[str, str]:
    if climb.ending and climb.ending.status == "declined":
        return f"{climb.ending.size}: declined", ""
    if (race.name, climb.solver) not in report.following:
        return "", ""
    if not (following := report.following[race.name, climb.solver]):
        return "its times support no forecast", ""
    size, seconds, low, high, growth = following
    low_text, high_text = (duration_text(float(f"{end:.2g}")) for end in (low, high))
    return f"{size}: {rough_duration(seconds)} ({low_text} to {high_text})", growth


def alarms(report: Report) -> list[str]:
    found = []
    for race in begun(report):
        for climb in race.climbs:
            if (stop := climb.ending) and (
                stop.status not in _OUT_OF_TIME or (climb.is_users and not climb.timed)
            ):
                where = f"{climb.solver} at {race.title}, {race.size_name} = {stop.size}"
                said = f"{stop.status.upper()}: {where}. {stop.detail}"
                found.append(
                    f"{climb.solver}: {stop.detail}" if stop.status == "declined" else said
                )
    if not report.record.complete:
        found.append("The run was cut short, so the solvers may reach further.")
    return found


def notes(report: Report) -> Iterator[str]:
    races = begun(report)
    climbs = [climb for race in races for climb in race.climbs]
    for race in races:
        yield from _speed_ups(report, race)
    if absent := {climb.solver: None for climb in climbs if climb.absent}:
        yield f"Absent, as what they need is not installed: {', '.join(absent)}."
    if any(climb.brief for climb in climbs):
        yield "Ours ran only briefly, for comparison. --only-mine, or ours=False, leaves them out."
    yield from cautions(report)


def cautions(report: Report) -> Iterator[str]:
    """How the times were taken, and how much was checked."""
    climbs = [climb for race in begun(report) for climb in in_order(race) if climb.timed]
    for method, meaning in _METHODS.items():
        if names := {climb.solver: None for climb in climbs if climb.method == method}:
            how = "as a program" if method == "process" else method
            yield f"Timed {how} ({meaning}): {in_words(names)}."
    for climb in climbs:
        if climb.set_up and climb.is_users:
            yield (
                f"The first call of {climb.solver} took {duration_text(climb.set_up)} more, as in "
                "compiling or importing. That is not in its times."
            )
    cases = [case for climb in climbs for case in climb.timed.values()]
    checked, noisy = sum(bool(c.checked_by) for c in cases), sum(c.noisy for c in cases)
    if cases and not checked:
        yield (
            "NOTHING WAS CHECKED. That needs a second solver or `known` answers, and solvers that "
            "return a value or change their arguments."
        )
    else:
        yield f"Checked, and right: {plural(checked, 'timed answer')}."
        if checked < len(cases):
            yield f"With nothing to check them against: {plural(len(cases) - checked, 'answer')}."
    if noisy:
        yield f"Too noisy to trust, and marked ~ among the times: {plural(noisy, 'timing')}."


def _speed_ups(report: Report, race: Race) -> Iterator[str]:
    """Against the baseline, or else the first solver, at the largest size that is fair to both."""
    climbs = [climb for climb in in_order(race) if climb.timed]
    base = next((c for c in climbs if c.solver == report.baseline), climbs[0] if climbs else None)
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
    return max(climb.overhead, min(times) if flat else 0)


def times(report: Report) -> Iterator[Table]:
    for race in begun(report):
        climbs = in_order(race)
        names = [climb.solver for climb in climbs]
        sizes = [size for size in race.sizes if any(size in climb.timed for climb in climbs)]
        rows = [[size, _agreed(climbs, size), *(_cell(c, size) for c in climbs)] for size in sizes]
        if rows:
            yield Table(
                race.title,
                [race.size_name, race.answer_name, *names],
                rows,
            )
        if report.baseline in names:
            base = climbs[names.index(report.baseline)]
            rows = [[size, *(_ratio(size, base, c) for c in climbs)] for size in base.timed]
            title = f"{race.title}: speed, as a multiple of {base.solver}, once past start-up"
            yield Table(title, [race.size_name, *names], [row for row in rows if any(row[1:])])


def _agreed(climbs: Sequence[Climb], size: str) -> str:
    found = next(climb.timed[size].answer for climb in climbs if size in climb.timed)
    text = f"{found:,}" if isinstance(found, int) else str(found).partition(", CRC")[0]
    return cut(text, 26)


def _cell(climb: Climb, size: str) -> str:
    if case := climb.timed.get(size):
        mark = "~" if case.noisy else "*" if len(case.wall) == 1 else ""
        return mark + duration_text(case.seconds)
    if climb.ending and climb.ending.size == size:
        status = climb.ending.status
        return status.upper() if climb.failed else "over" if status in _OUT_OF_TIME else status
    return ""


def _ratio(size: str, base: Climb, climb: Climb) -> str:
    if not _is_fair(size, base, climb):
        return ""
    return f"{three_figures(base.timed[size].seconds / climb.timed[size].seconds)}×"


def checks(report: Report) -> Table:
    head = ["problem", "solver", "what it is", "timed", "start-up", "checked against"]
    rows = [
        [race.title, c.solver, c.about, c.method or "", _start_up(c), _checked_against(race, c)]
        for race in begun(report)
        for c in race.climbs
    ]
    return Table("", head, rows, range(len(head)))


def _start_up(climb: Climb) -> str:
    where = "in" if climb.times_include_start_up else "not in"
    seconds = (climb.start_up or 0) + (climb.set_up or 0)
    return f"{duration_text(seconds)}, {where} its times" if seconds else ""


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
