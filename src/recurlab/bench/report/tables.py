"""What a report says about a run."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from recurlab.bench.outlook import Outlook
from recurlab.bench.record import Case, Climb, Race, Record, number_in
from recurlab.bench.stopwatch import LONGEST_TRACED
from recurlab.errors import RecurlabError
from recurlab.text.durations import duration_text, three_figures
from recurlab.text.phrases import bytes_text, cut, in_words, plural

COLUMNS = (
    *("problem", "solver", "size", "status", "answer", "rounds"),
    *("wall_seconds", "spread", "cpu_seconds", "peak_bytes", "detail", "call_bytes"),
)
_METHODS = {
    "warm": "Timed warm, by calling it again and again",
    "fresh": "Timed fresh, by calling it again and again on new copies of the arguments",
    "cold": "Timed cold, once in each new process, so that nothing is remembered",
    "process": "Timed as a whole program, start-up included",
}
_NOTHING_CHECKED = (
    "NOTHING WAS CHECKED. That needs a second solver or `known` answers, and answers that can be "
    "compared. A problem's `answer` or `agree` can say how."
)
_NOISY = 0.25
_WAITS = {1: "a second", 60: "a minute", 3600: "an hour"}
_CLEAR_OF_START_UP = 5  # times

TIMES_NOTE = (
    f"Times are medians, without waits for a core. A ~ marks one whose middle rounds differ by "
    f"over {_NOISY:.0%}, and a * one that had one round."
)


class Report(NamedTuple):
    record: Record
    outlooks: dict[tuple[str, str], Outlook]
    """By the names of a race and of a solver."""
    baseline: str | None = None


class Table(NamedTuple):
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Sequence[int] = ()
    """The columns that hold words. The others hold figures."""

    @classmethod
    def of(cls, title: str, rows: Sequence[Mapping[str, str]], words: Sequence[str]) -> "Table":
        """A column that is empty throughout is left out."""
        head = [name for row in rows[:1] for name in row if any(each[name] for each in rows)]
        places = [place for place, name in enumerate(head) if name in words]
        return cls(title, head, [[row[name] for name in head] for row in rows], places)


def rows(record: Record) -> list[dict[str, Any]]:
    climbs = ((race, climb) for race in record.races for climb in race.climbs)
    return [_row(race, climb, case) for race, climb in climbs for case in climb.cases]


def _row(race: Race, climb: Climb, case: Case) -> dict[str, Any]:
    wall, cpu = (statistics.median(t) if t else None for t in (case.wall, case.cpu))
    size = case.size if (number := number_in(case.size)) is None else number
    what = race.title, climb.solver, size, "unchecked" if _doubt_in(case) else case.status
    measured = case.answer, len(case.wall), wall, case.spread, cpu, case.peak_bytes
    detail = _doubt_in(case) if case.status == "ok" else case.detail
    return dict(zip(COLUMNS, (*what, *measured, detail, case.call_bytes), strict=True))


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
    size_name = races[0].size_name if len({race.size_name for race in races}) == 1 else "size"
    fits, reasonable = [], []
    for race, climb in [(each, climb) for each in races for climb in in_order(each)]:
        who = {"problem": race.title if races[1:] else "", "solver": climb.solver}
        size, seconds, memory = _reach(climb)
        reach = {f"largest {size_name}": size, "time": seconds, "memory": memory}
        fits.append(who | {"answers": standing(climb)} | reach)
        if climb.timed and not (climb.failed or climb.brief) and race.sizes[1:]:
            reasonable.append(who | _waits(report.outlooks[race.name, climb.solver]))
    words = "problem", "solver", "answers", "grows like"
    start = f"{races[0].title}: " if len(races) == 1 else ""
    found = {
        f"{start}What fits in {duration_text(report.record.budget)}": fits,
        f"{start}The largest {size_name} that is reasonable, if you wait": reasonable,
    }
    return [Table.of(title, rows, words) for title, rows in found.items() if rows]


def _waits(outlook: Outlook) -> dict[str, str]:
    cells = dict.fromkeys(_WAITS.values(), "?") | {"grows like": ""}
    for seconds, wait in _WAITS.items():
        with suppress(RecurlabError):
            size = outlook.largest(seconds) or "none"
            cells[wait] = f"{size:,}" if isinstance(size, int) else str(size)
    with suppress(RecurlabError):
        cells["grows like"] = outlook.curve.growth
    return cells


def standing(climb: Climb) -> str:
    if climb.failed and climb.ending:
        return "WRONG" if climb.ending.status == "wrong" else f"FAILED: {climb.ending.status}"
    checked = [size for size, case in climb.timed.items() if case.checked_by]
    if len(checked) in (0, len(climb.timed)):
        return "right" if checked else "unchecked"
    is_a_start = checked == list(climb.timed)[: len(checked)]
    return f"right to {checked[-1]}, then unchecked" if is_a_start else "right where checked"


def _reach(climb: Climb) -> tuple[str, str, str]:
    if not climb.timed:
        return "none", "", ""
    size, case = list(climb.timed.items())[-1]
    memory = memory_text(case.call_bytes, case.seconds)
    return size if climb.ending else f"{size}+", duration_text(case.seconds), memory


def alarms(report: Report) -> Iterator[str]:
    for race, climb in [(each, climb) for each in begun(report) for climb in each.climbs]:
        stop = climb.ending
        if stop and stop.status == "declined":
            yield f"{climb.solver}: {stop.detail}"
        elif stop and (not stop.is_out_of_time or (climb.is_users and not climb.timed)):
            where = f"{climb.solver} at {race.title}, {race.size_name} = {stop.size}"
            said = f"{stop.status.upper()}: {where}. {stop.detail}"
            if stop.status == "out of memory":
                said += " --max-memory, or max_memory, raises the limit."
            yield said
        if doubt := next(filter(None, map(_doubt_in, climb.cases)), ""):
            yield f"UNCHECKED: {climb.solver} at {race.title}. {doubt}"
    if not report.record.complete:
        yield "The run was cut short, so the solvers may reach further."


def notes(report: Report) -> Iterator[str]:
    """How the solvers compare, how the times were taken, and how much was checked."""
    yield from filter(None, (_speed_ups(report, race) for race in begun(report)))
    climbs = [climb for race in begun(report) for climb in race.climbs]
    timed = [climb for climb in climbs if climb.timed]
    groups = {said: [c for c in timed if c.method == way] for way, said in _METHODS.items()}
    groups["On several cores at once"] = [c for c in climbs if c.is_parallel]
    groups["Run only briefly, for comparison"] = [c for c in timed if c.brief]
    groups["Absent, as what they need is not installed"] = [c for c in climbs if c.absent]
    for what, members in groups.items():
        if members:
            yield f"{what}: {in_words(dict.fromkeys(climb.solver for climb in members))}."
    for climb in climbs:
        if climb.set_up and climb.is_users:
            said = f"The first call of {climb.solver} took {duration_text(climb.set_up)} more"
            yield f"{said}, as in compiling or importing. That is not in its times."
    checks = [bool(case.checked_by) for climb in climbs for case in climb.timed.values()]
    if checks and not any(checks) and not report.record.failed:
        yield _NOTHING_CHECKED
    else:
        yield f"Checked, and right: {sum(checks):,} of {plural(len(checks), 'timed answer')}."


def _speed_ups(report: Report, race: Race) -> str:
    """Against the baseline, or else the first solver, at the largest size that is fair to both."""
    climbs = [climb for climb in in_order(race) if climb.timed and not climb.failed]
    climbs.sort(key=lambda climb: climb.solver != report.baseline)
    said = []
    for climb in climbs[1:]:
        for size, ratio in list(_ratios(climbs[0], climb).items())[-1:]:
            factor, how = three_figures(max(ratio, 1 / ratio)), "slow" if ratio < 1 else "fast"
            said.append(f"{climb.solver} is {factor} times as {how} at {race.size_name} = {size}")
    return f"{race.title}, beside {climbs[0].solver}: {'; '.join(said)}." if said else ""


def _ratios(base: Climb, climb: Climb) -> dict[str, float]:
    theirs, its = _past_start_up(base), _past_start_up(climb)
    return {size: theirs[size] / its[size] for size in theirs if size in its}


def _past_start_up(climb: Climb) -> dict[str, float]:
    """Where its first sizes take the same time, that is start-up too."""
    times = [case.seconds for case in climb.timed.values()]
    flat = len(times) > 3 and times[2] < 1.5 * min(times) and times[-1] > 10 * min(times)
    least = _CLEAR_OF_START_UP * max(climb.overhead, min(times) if flat else 0)
    return {size: case.seconds for size, case in climb.timed.items() if case.seconds >= least}


def times(report: Report) -> Iterator[Table]:
    for race in begun(report):
        climbs = in_order(race)
        names = [climb.solver for climb in climbs]
        answers = {size: case.answer for c in reversed(climbs) for size, case in c.timed.items()}
        sizes = [size for size in race.sizes if size in answers]
        if rows := [[s, _short(answers[s]), *(_cell(c, s) for c in climbs)] for s in sizes]:
            yield Table(race.title, [race.size_name, race.answer_name, *names], rows)
        if report.baseline in names:
            ratios = [_ratios(climbs[names.index(report.baseline)], climb) for climb in climbs]
            texts = [{size: f"{three_figures(each[size])}×" for size in each} for each in ratios]
            rows = [[size, *(each.get(size, "") for each in texts)] for size in sizes]
            title = f"{race.title}: speed, as a multiple of {report.baseline}, once past start-up"
            yield Table(title, [race.size_name, *names], [row for row in rows if any(row[1:])])


def _short(answer: object) -> str:
    return cut(f"{answer:,}" if isinstance(answer, int) else str(answer).partition(", CRC")[0], 26)


def _cell(climb: Climb, size: str) -> str:
    if case := climb.timed.get(size):
        mark = "~" if (case.spread or 0) > _NOISY else "*" if len(case.wall) == 1 else ""
        return mark + duration_text(case.seconds)
    if (stop := climb.ending) and stop.size == size:
        return stop.status.upper() if climb.failed else stop.status.removesuffix(" budget")
    return ""


def checks(report: Report) -> Table:
    rows = [_how_checked(race, climb) for race in begun(report) for climb in race.climbs]
    return Table.of("Checks", rows, [name for row in rows[:1] for name in row])


def _how_checked(race: Race, climb: Climb) -> dict[str, str]:
    failed = {other.solver for other in race.climbs if other.failed}
    reach = {source: size for size, case in climb.timed.items() for source in case.checked_by}
    sources = [f"{source} to {size}" for source, size in reach.items() if source not in failed]
    start_up = (climb.start_up or 0) + (climb.set_up or 0)
    return {
        "problem": race.title,
        "solver": climb.solver,
        "what it is": climb.about,
        "timed": climb.method or "",
        "start-up": duration_text(start_up) if start_up else "",
        "checked against": "absent" if climb.absent else cut(", ".join(sources), 120) or "nothing",
    }


def details(race: Race) -> Table:
    rows = [
        {
            "solver": climb.solver,
            "size": size,
            "rounds": str(len(case.wall)),
            "wall": duration_text(case.seconds),
            "spread": "" if case.spread is None else f"{case.spread:.0%}",
            "CPU": duration_text(statistics.median(case.cpu)) if case.cpu else "",
            "call's memory": memory_text(case.call_bytes, case.seconds),
            "process's memory": memory_text(case.peak_bytes),
        }
        for climb in race.climbs
        for size, case in climb.timed.items()
    ]
    return Table.of(f"{race.title}: every measurement", rows, ["solver"])
