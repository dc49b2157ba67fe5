"""What a report says about a run."""

import statistics
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from recurlab.bench.record import NOISY_SPREAD, Case, Climb, Race, Record, number_in
from recurlab.bench.report import WAITS, Outlook, Report
from recurlab.bench.stopwatch import LONGEST_TRACED
from recurlab.text.durations import duration_text, three_figures
from recurlab.text.phrases import bytes_text, cut, in_words, plural

COLUMNS = (
    *("problem", "solver", "size", "status", "answer", "rounds"),
    *("wall_seconds", "spread", "cpu_seconds", "peak_bytes", "detail", "call_bytes"),
)
_METHODS = {
    "warm": "warmed up, and called again and again",
    "fresh": "warmed up, and called again and again on new copies of the arguments",
    "cold": "called once in each new process, so that nothing is remembered",
    "process": "each run is a whole process, start-up included",
}
_CLEAR_OF_START_UP = 5  # times

TIMES_NOTE = (
    f"Times are medians, without waits for a core. A ~ marks one whose middle rounds differ by "
    f"over {NOISY_SPREAD:.0%}, and a * one that had one round."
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
                status = "unchecked" if _doubt_in(case) else case.status
                what = race.title, climb.solver, size, status, case.answer
                measured = len(case.wall), wall, case.spread, cpu, case.peak_bytes
                detail = _doubt_in(case) if case.status == "ok" else case.detail
                cells = *what, *measured, detail, case.call_bytes
                found.append(dict(zip(COLUMNS, cells, strict=True)))
    return found


def _doubt_in(case: Case) -> str:
    """Why its answer could not be compared with another that was there."""
    return case.detail if case.status == "ok" and not case.checked_by else ""


def memory_text(count: int | None, seconds: float = 0) -> str:
    """A slow call's memory is known only roughly."""
    if count is None:
        return ""
    return "<1 MB" if count < 1e6 and seconds >= LONGEST_TRACED else bytes_text(count)


def begun(report: Report) -> list[Race]:
    return [race for race in report.record.races if any(climb.cases for climb in race.climbs)]


def in_order(race: Race) -> list[Climb]:
    """Those that ran, with the user's first."""
    return sorted((c for c in race.climbs if c.cases), key=lambda climb: not climb.is_users)


def overview(report: Report) -> list[Table]:
    """Whether each solver is right, how far it gets, and how far it would get in more time."""
    races = [race for race in begun(report) if len(race.sizes) > 1] or begun(report)
    names = {race.size_name for race in races}
    size_name = names.pop() if len(names) == 1 else "size"
    fits, reasonable = [], []
    for race, climb in [(each, climb) for each in races for climb in in_order(each)]:
        who, outlook = [race.title, climb.solver], report.outlooks.get((race.name, climb.solver))
        fits.append([*who, standing(climb), *_reach(climb), _next(climb, outlook)])
        if outlook and outlook.largest:
            sizes = (outlook.largest.get(seconds, "?") or "none" for seconds in WAITS)
            sizes = (f"{size:,}" if isinstance(size, int) else str(size) for size in sizes)
            reasonable.append([*who, *sizes, outlook.growth])

    def table(title: str, head: list[str], rows: list[list[str]], figures: range) -> Table:
        kept = [i for i in range(len(head)) if (i or races[1:]) and any(row[i] for row in rows)]
        title = title[0].upper() + title[1:] if races[1:] else f"{races[0].title}: {title}"
        words = [place for place, i in enumerate(kept) if i not in figures]
        return Table(
            title, [head[i] for i in kept], [[row[i] for i in kept] for row in rows], words
        )

    if not races:
        return []
    head = ["problem", "solver", "answers", f"largest {size_name}", "time", "memory", "next"]
    found = [table(f"what fits in {duration_text(report.record.budget)}", head, fits, range(3, 6))]
    head = ["problem", "solver", *WAITS.values(), "grows like"]
    title = f"the largest {size_name} that is reasonable, if you wait"
    return [*found, table(title, head, reasonable, range(2, 5))] if reasonable else found


def standing(climb: Climb) -> str:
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


def _reach(climb: Climb) -> tuple[str, str, str]:
    if not climb.timed:
        return "none", "", ""
    size, case = list(climb.timed.items())[-1]
    return (
        size + "+" * (not climb.ending),
        duration_text(case.seconds),
        memory_text(case.call_bytes, case.seconds),
    )


def _next(climb: Climb, outlook: Outlook | None) -> str:
    if climb.ending and not climb.ending.is_out_of_time and not climb.failed:
        return f"{climb.ending.size}: {climb.ending.status}"
    if not outlook or not outlook.following:
        return ""
    size, (_, low, high, *_) = outlook.following
    return f"{size}: " + " to ".join(duration_text(float(f"{end:.2g}")) for end in (low, high))


def alarms(report: Report) -> list[str]:
    found = []
    for race in begun(report):
        for climb in race.climbs:
            if (stop := climb.ending) and (
                not stop.is_out_of_time or (climb.is_users and not climb.timed)
            ):
                where = f"{climb.solver} at {race.title}, {race.size_name} = {stop.size}"
                said = f"{stop.status.upper()}: {where}. {stop.detail}"
                if stop.status == "out of memory":
                    said += " --max-memory, or max_memory, raises the limit."
                found.append(
                    f"{climb.solver}: {stop.detail}" if stop.status == "declined" else said
                )
            if doubt := next(filter(None, map(_doubt_in, climb.cases)), ""):
                found.append(f"UNCHECKED: {climb.solver} at {race.title}. {doubt}")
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
            "NOTHING WAS CHECKED. That needs a second solver or `known` answers, and answers that "
            "can be compared. A problem's `answer` or `agree` can say how."
        )
    else:
        yield f"Checked, and right: {plural(checked, 'timed answer')}."
        if checked < len(cases):
            yield f"With nothing to check them against: {plural(len(cases) - checked, 'answer')}."
    if parallel := {
        c.solver: None for c in climbs for case in c.timed.values() if case.is_parallel
    }:
        yield f"On several cores at once: {in_words(parallel)}."
    if noisy:
        yield f"Too noisy to trust, and marked ~ among the times: {plural(noisy, 'timing')}."


def _speed_ups(report: Report, race: Race) -> Iterator[str]:
    """Against the baseline, or else the first solver, at the largest size that is fair to both."""
    climbs = [climb for climb in in_order(race) if climb.timed and not climb.failed]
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
        return status.upper() if climb.failed else "over" if climb.ending.is_out_of_time else status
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
    head = [
        "solver",
        race.size_name,
        "rounds",
        "wall",
        "spread",
        "CPU",
        "call's memory",
        "process's memory",
    ]
    return Table(f"{race.title}: every measurement", head, rows, words=[0])


def _measured(solver: str, case: Case) -> list[str]:
    return [
        solver,
        case.size,
        str(len(case.wall)),
        duration_text(case.seconds),
        "" if case.spread is None else f"{case.spread:.0%}",
        duration_text(statistics.median(case.cpu)) if case.cpu else "",
        memory_text(case.call_bytes, case.seconds),
        memory_text(case.peak_bytes),
    ]
