"""What a report says about a run."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from recurlab.bench.decide.figures import UNDER_A_MEGABYTE
from recurlab.bench.decide.forecast import NoForecastError
from recurlab.bench.decide.outlook import Outlook
from recurlab.bench.decide.timing import LARGE_BYTES
from recurlab.bench.record import Case, Climb, Race, Record, number_in
from recurlab.text.durations import duration_text, three_figures
from recurlab.text.phrases import bytes_text, cut, in_words, plural

COLUMNS = (
    *("problem", "solver", "size", "status", "answer", "rounds"),
    *("wall_seconds", "spread", "cpu_seconds", "peak_bytes", "detail", "call_bytes"),
    *("memory", "calls", "family"),
)
_METHODS = {
    "warm": "Timed warm, by calling it again and again",
    "fresh": "Timed fresh, by calling it again and again on new copies of the arguments",
    "cold": "Timed cold, once in each new process, so that nothing is remembered",
    "process": "Timed as a whole program, start-up included",
}
_NOTHING_CHECKED = "NOTHING WAS CHECKED. That needs a second solver, or `known` answers."
_NOISY = 0.25
_FEW_CALLS = 3
_WAITS = {1: "a second", 60: "a minute", 3600: "an hour"}
_CLEAR_OF_START_UP = 5  # times

TIMES_NOTE = (
    f"Times are medians, without waits for a core. A ~ marks one whose middle rounds differ by "
    f"over {_NOISY:.0%}, and a * one that had one round."
)


class Report(NamedTuple):
    record: Record
    outlooks: dict[tuple[str, str], Outlook]
    """By the key of a race and the name of a solver."""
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
    number = number_in(case.size)
    return {
        "problem": race.title,
        "solver": climb.solver,
        "size": case.size if number is None else number,
        "status": "unchecked" if case.is_unchecked else case.status,
        "answer": case.answer,
        "rounds": len(case.wall),
        "wall_seconds": case.seconds if case.wall else None,
        "spread": case.spread,
        "cpu_seconds": statistics.median(case.cpu) if case.cpu else None,
        "peak_bytes": case.peak_bytes,
        "detail": case.detail if case.is_unchecked or case.status != "ok" else "",
        "call_bytes": case.call_bytes,
        "memory": memory_text(case.call_bytes) or case.memory_note,
        "calls": case.calls,
        "family": race.family,
    }


def memory_text(count: int | None) -> str:
    if count is None:
        return ""
    return UNDER_A_MEGABYTE if count < LARGE_BYTES else bytes_text(count)


def begun(report: Report) -> list[Race]:
    return [race for race in report.record.races if any(climb.cases for climb in race.climbs)]


def in_order(race: Race) -> list[Climb]:
    """The solvers that ran, with the user's first."""
    return sorted((c for c in race.climbs if c.cases), key=lambda climb: not climb.is_users)


def overview(report: Report) -> list[Table]:
    """Whether each solver is right, how far it gets, and how far it would get in more time."""
    races = [race for race in begun(report) if len(race.sizes) > 1] or begun(report)
    size_name = races[0].size_name if len({race.size_name for race in races}) == 1 else "size"
    fits = []
    reasonable = []
    for race in races:
        for climb in in_order(race):
            who = {"problem": race.heading if races[1:] else "", "solver": climb.solver}
            fits.append(who | {"answers": standing(climb)} | _reach(race, climb, size_name))
            if climb.timed and race.is_ordered and not (climb.failed or climb.brief):
                reasonable.append(who | _waits(report.outlooks[race.key, climb.solver]))
    words = "problem", "solver", "answers", "grows like", "why not"
    start = f"{races[0].heading}: " if len(races) == 1 else ""
    found = {
        f"{start}What fits in {duration_text(report.record.budget)}": fits,
        f"{start}The largest {size_name} that is reasonable, if you wait": reasonable,
    }
    return [Table.of(title, rows, words) for title, rows in found.items() if rows]


def _waits(outlook: Outlook) -> dict[str, str]:
    cells = dict.fromkeys(_WAITS.values(), "?") | {"grows like": "", "why not": ""}
    for seconds, wait in _WAITS.items():
        try:
            size = outlook.largest(seconds)
        except NoForecastError as error:
            cells["why not"] = cells["why not"] or f"It {error.why}."
            continue
        text = f"{size:,}" if isinstance(size, int) else str(size or "none")
        limit = outlook.limit(size)
        cells[wait] = f"{text} ({limit})" if limit else text
    with suppress(NoForecastError):
        cells["grows like"] = outlook.curve.growth
    return cells


def standing(climb: Climb) -> str:
    if climb.failed and climb.ending:
        return "WRONG" if climb.ending.status == "wrong" else f"FAILED: {climb.ending.status}"
    if climb.unchecked:
        return "UNCHECKED"
    checked = [size for size, case in climb.timed.items() if case.checked_by]
    if len(checked) in (0, len(climb.timed)):
        return "right" if checked else "unchecked"
    is_a_start = checked == list(climb.timed)[: len(checked)]
    return f"right to {checked[-1]}, then unchecked" if is_a_start else "right where checked"


def _reach(race: Race, climb: Climb, size_name: str) -> dict[str, str]:
    """The cells for its last case, or for its slowest if the sizes have no order."""
    cells = {f"largest {size_name}": "none", "time": "", "memory": ""}
    if not climb.timed:
        return cells
    case = list(climb.timed.values())[-1]
    size = case.size if climb.ending else f"{case.size}+"
    if not race.is_ordered:
        case = max(climb.timed.values(), key=lambda each: each.seconds)
        size = f"{len(climb.timed)} of {len(race.sizes)}; slowest: {case.size}"
    memory = memory_text(case.call_bytes) or case.memory_note
    return dict(zip(cells, (size, duration_text(case.seconds), memory), strict=True))


def alarms(report: Report) -> Iterator[str]:
    for race, climb in [(each, climb) for each in begun(report) for climb in each.climbs]:
        stop = climb.ending
        if stop and stop.status == "declined":
            yield f"{climb.solver}: {stop.detail}"
        elif stop and (not stop.is_out_of_time or (climb.is_users and not climb.timed)):
            where = f"{climb.solver} at {race.heading}, {race.size_name} = {stop.size}"
            said = f"{stop.status.upper()}: {where}. {stop.detail}"
            if stop.status == "out of memory":
                said += " --max-memory, or max_memory, raises the limit."
            yield said
        for case in climb.unchecked[:1]:
            yield f"UNCHECKED: {climb.solver} at {race.heading}. {case.detail}"
    if not report.record.complete:
        yield "The run was cut short, so the solvers may reach further."


def notes(report: Report) -> Iterator[str]:
    """How the solvers compare, how the times were taken, and how much was checked."""
    yield from filter(None, (_speed_ups(report, race) for race in begun(report)))
    climbs = [climb for race in begun(report) for climb in race.climbs]
    yield from _how_they_ran(climbs)
    yield from _first_calls(climbs)
    yield _how_many_were_checked(report, climbs)


def _how_they_ran(climbs: Sequence[Climb]) -> Iterator[str]:
    names = defaultdict(list)
    for climb in climbs:
        for remark in _remarks_on(climb):
            names[remark].append(climb.solver)
    for remark, solvers in names.items():
        yield f"{remark}: {in_words(dict.fromkeys(solvers))}."


def _remarks_on(climb: Climb) -> Iterator[str]:
    if climb.timed and climb.method:
        yield _METHODS[climb.method]
    if climb.is_parallel:
        yield "On several cores at once"
    if climb.timed and climb.brief:
        yield "Run only briefly, for comparison"
    if climb.timed and climb.flags:
        yield f"Compiled with {climb.flags}"
    if climb.absent:
        yield "Absent, as what they need is not installed"


def _first_calls(climbs: Sequence[Climb]) -> Iterator[str]:
    for climb in {climb.solver: climb for climb in climbs}.values():
        if climb.set_up and climb.is_users:
            said = f"The first call of {climb.solver} took {duration_text(climb.set_up)} more"
            yield f"{said}, as in compiling or importing. That is not in its times."


def _how_many_were_checked(report: Report, climbs: Sequence[Climb]) -> str:
    checks = [bool(case.checked_by) for climb in climbs for case in climb.timed.values()]
    if checks and not any(checks) and not report.record.failed:
        return _NOTHING_CHECKED
    return f"Checked, and right: {sum(checks):,} of {plural(len(checks), 'timed answer')}."


def _speed_ups(report: Report, race: Race) -> str:
    """Against the baseline, or else the first solver, at the largest size that is fair to both."""
    climbs = [climb for climb in in_order(race) if climb.timed and not climb.failed]
    climbs.sort(key=lambda climb: climb.solver != report.baseline)
    said = []
    for climb in climbs[1:]:
        for size, ratio in list(speeds(climbs[0], climb).items())[-1:]:
            factor = three_figures(max(ratio, 1 / ratio))
            how = "slow" if ratio < 1 else "fast"
            said.append(f"{climb.solver} is {factor} times as {how} at {race.size_name} = {size}")
    return f"{race.heading}, beside {climbs[0].solver}: {'; '.join(said)}." if said else ""


def speeds(base: Climb, climb: Climb) -> dict[str, float]:
    """How many times as fast it is as the base, at each size where neither is mostly start-up."""
    theirs = _past_start_up(base)
    its = _past_start_up(climb)
    return {size: theirs[size] / its[size] for size in theirs if size in its}


def _past_start_up(climb: Climb) -> dict[str, float]:
    """Where its first sizes take the same time, that is start-up too."""
    times = [case.seconds for case in climb.timed.values()]
    flat = len(times) > 3 and times[2] < 1.5 * min(times) and times[-1] > 10 * min(times)
    least = _CLEAR_OF_START_UP * max(climb.overhead, min(times) if flat else 0)
    return {size: case.seconds for size, case in climb.timed.items() if case.seconds >= least}


def times(report: Report) -> Iterator[Table]:
    """For each race: its times, and where there are any, its speeds and its calls."""
    for race in begun(report):
        if sizes := _sizes_to_show(race):
            yield _table_of_times(race, sizes)
        for base in in_order(race):
            if base.solver == report.baseline and sizes:
                yield _table_of_speeds(race, sizes, base)
        if counted := with_calls(race):
            columns = {
                each.solver: {size: _calls(each, size) for size in sizes} for each in counted
            }
            yield _by_size(race, "calls of Python functions for one answer", sizes, columns)


def _sizes_to_show(race: Race) -> list[str]:
    """The sizes that were timed. If they have no order, also those that were only tried."""
    cases = [case for climb in race.climbs for case in climb.cases]
    shown = {case.size for case in cases if case.wall or not race.is_ordered}
    return [size for size in race.sizes if size in shown]


def _table_of_times(race: Race, sizes: Sequence[str]) -> Table:
    climbs = in_order(race)
    answers = {size: case.answer for each in climbs[::-1] for size, case in each.timed.items()}
    head = [race.size_name, race.answer_name, *(climb.solver for climb in climbs)]
    rows = [
        [size, _short(answers.get(size, "")), *(_cell(climb, size) for climb in climbs)]
        for size in sizes
    ]
    return Table(race.heading, head, rows)


def _table_of_speeds(race: Race, sizes: Sequence[str], base: Climb) -> Table:
    columns = {}
    for climb in in_order(race):
        ratios = speeds(base, climb)
        columns[climb.solver] = {size: f"{three_figures(ratios[size])}×" for size in ratios}
    what = f"speed, as a multiple of {base.solver}, once past start-up"
    return _by_size(race, what, sizes, columns)


def _by_size(
    race: Race, what: str, sizes: Sequence[str], columns: Mapping[str, Mapping[str, str]]
) -> Table:
    """A column for each solver, and a row for each size at which one of them has a figure."""
    rows = [[size, *(column.get(size, "") for column in columns.values())] for size in sizes]
    filled = [row for row in rows if any(row[1:])]
    return Table(f"{race.heading}: {what}", [race.size_name, *columns], filled)


def with_calls(race: Race) -> list[Climb]:
    """The solvers whose calls were counted, unless none makes more than a few."""
    counted = [c for c in in_order(race) if any(case.calls is not None for case in c.cases)]
    most = max((case.calls or 0 for climb in counted for case in climb.cases), default=0)
    return counted if most > _FEW_CALLS else []


def _calls(climb: Climb, size: str) -> str:
    case = climb.timed.get(size)
    return "" if not case or case.calls is None else f"{case.calls:,}"


def _short(answer: object) -> str:
    return cut(f"{answer:,}" if isinstance(answer, int) else str(answer).partition(", CRC")[0], 26)


def _cell(climb: Climb, size: str) -> str:
    if case := climb.timed.get(size):
        return _mark_of_doubt(case) + duration_text(case.seconds)
    if stop := climb.case_at(size):
        is_the_failure = climb.failed and stop is climb.ending
        return stop.status.upper() if is_the_failure else stop.status.removesuffix(" budget")
    return ""


def _mark_of_doubt(case: Case) -> str:
    if (case.spread or 0) > _NOISY:
        return "~"
    return "*" if len(case.wall) == 1 else ""


def checks(report: Report) -> Table:
    rows = [_how_checked(race, climb) for race in begun(report) for climb in race.climbs]
    return Table.of("Checks", rows, [name for row in rows[:1] for name in row])


def _how_checked(race: Race, climb: Climb) -> dict[str, str]:
    failed = {other.solver for other in race.climbs if other.failed}
    reach = {source: size for size, case in climb.timed.items() for source in case.checked_by}
    sources = [f"{source} to {size}" for source, size in reach.items() if source not in failed]
    start_up = (climb.start_up or 0) + (climb.set_up or 0)
    return {
        "problem": race.heading,
        "solver": climb.solver,
        "what it is": climb.about,
        "flags": climb.flags,
        "timed": climb.method or "",
        "start-up": duration_text(start_up) if start_up else "",
        "checked against": "absent" if climb.absent else cut(", ".join(sources), 120) or "nothing",
    }


def details(race: Race) -> Table:
    rows = [
        {
            "solver": climb.solver,
            "size": size if size in climb.timed else f"{size} (for the forecast)",
            "rounds": str(len(case.wall)),
            "wall": duration_text(case.seconds),
            "spread": "" if case.spread is None else f"{case.spread:.0%}",
            "CPU": duration_text(statistics.median(case.cpu)) if case.cpu else "",
            "call's memory": memory_text(case.call_bytes) or case.memory_note,
            "process's memory": memory_text(case.peak_bytes),
        }
        for climb in race.climbs
        for size, case in climb.timed_and_further.items()
    ]
    return Table.of(f"{race.heading}: every measurement", rows, ["solver"])
