"""A run's charts: time, speed beside the baseline, memory and calls, each against size."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

from matplotlib.axes import Axes

from recurlab.bench.decide.forecast import Forecast, NoForecastError
from recurlab.bench.decide.outlook import Outlook
from recurlab.bench.decide.timing import LARGE_BYTES
from recurlab.bench.record import Climb, Race, number_in
from recurlab.bench.report import drawing, tables
from recurlab.bench.report.drawing import Chart
from recurlab.bench.report.names import chart_name
from recurlab.bench.report.tables import Report
from recurlab.draw.palette import MUTED
from recurlab.text.durations import duration_text, three_figures
from recurlab.text.phrases import bytes_text, cut, in_words, printable

Figures: TypeAlias = Callable[[Report, Race, Climb], Mapping[str, float]]
"""What one line shows, by size."""

_PAST_THE_BUDGET = 30  # times: a forecast is drawn this far
_STEPS = 24


def charts(report: Report) -> dict[str, bytes]:
    """By file name. A chart is drawn only if it has a line to show."""
    groups = defaultdict(list)
    for race in report.record.races:
        if len(race.sizes) > 1 and any(climb.timed for climb in race.climbs):
            groups[chart_name(race)].append(race)
    found = {}
    with drawing.in_our_style():
        for name, group in groups.items():
            races = group[: drawing.MAX_PANELS]
            found[name] = _time_chart(report, races)
            for kind, (figures, label, tick) in _OTHER_CHARTS.items():
                if png := _other_chart(report, races, figures, label.format(report=report), tick):
                    found[chart_name(races[0], kind)] = png
    return found


def _speeds(report: Report, race: Race, climb: Climb) -> Mapping[str, float]:
    bases = [each for each in race.climbs if each.solver == report.baseline]
    return tables.speeds(bases[0], climb) if bases and not climb.failed else {}


def _memory(_report: Report, _race: Race, climb: Climb) -> Mapping[str, float]:
    found = {size: case.call_bytes or 0 for size, case in climb.timed.items()}
    return {size: count for size, count in found.items() if count >= LARGE_BYTES}


def _calls(_report: Report, race: Race, climb: Climb) -> Mapping[str, float]:
    cases = climb.timed.items() if climb in tables.with_calls(race) else ()
    return {size: case.calls for size, case in cases if case.calls}


_OTHER_CHARTS: dict[str, tuple[Figures, str, Callable[[float], str]]] = {
    "-speed": (_speeds, "times as fast as {report.baseline}", lambda x: f"{three_figures(x)}×"),
    "-memory": (_memory, "memory of one call, from 1 MB", bytes_text),
    "-calls": (_calls, "calls of Python functions", three_figures),
}


def _legend(races: Sequence[Race]) -> dict[str, str]:
    """The same in all of a problem's charts, so that each solver keeps its colour."""
    climbs = [c for race in races for c in tables.in_order(race) if c.timed or c.failed]
    legend = {climb.solver: drawing.short_name(climb.solver) for climb in climbs}
    for climb in climbs:
        if climb.failed:
            legend[climb.solver] = f"{drawing.short_name(climb.solver)} ({tables.standing(climb)})"
    return legend


def _other_chart(
    report: Report,
    races: Sequence[Race],
    figures: Figures,
    label: str,
    tick: Callable[[float], str],
) -> bytes | None:
    lines = [
        {climb.solver: figures(report, race, climb) for climb in race.climbs} for race in races
    ]
    shown = [(race, its) for race, its in zip(races, lines, strict=True) if any(its.values())]
    if not any(len(line) > 1 for its in lines for line in its.values()):
        return None
    chart = Chart(len(shown), _legend(races))
    for axes, (race, its_lines) in zip(chart.panels, shown, strict=True):
        places = _draw_lines(chart, axes, race, its_lines)
        _finish(axes, race, places, tick)
    chart.panels[0].set_ylabel(printable(cut(label, 44)))
    return chart.png(only=[name for its in lines for name, line in its.items() if line])


def _time_chart(report: Report, races: Sequence[Race]) -> bytes:
    chart = Chart(len(races), _legend(races))
    has_forecasts = False
    for axes, race in zip(chart.panels, races, strict=True):
        lines = {
            c.solver: {size: case.seconds for size, case in c.timed.items()} for c in race.climbs
        }
        places = _draw_lines(chart, axes, race, lines)
        places |= _one_size_more(axes, race, places)
        for climb in (each for each in race.climbs if each.timed):
            colour = chart.style(climb.solver)["c"]
            _draw_spreads(axes, climb, places, colour)
            outlook = report.outlooks[race.key, climb.solver]
            has_forecasts |= _draw_forecast(axes, outlook, max(places.values()), colour)
        _draw_budget(axes, report.record.budget)
        if threaded := [climb.solver for climb in race.climbs if climb.is_parallel]:
            note = cut(printable(in_words(threaded)), 40) + " on several cores"
            axes.set_title(note, loc="right", color=MUTED, fontsize=11, fontweight="normal")
        _finish(axes, race, places, drawing.time_tick)
    return chart.png(has_forecasts=has_forecasts)


def _draw_lines(
    chart: Chart, axes: Axes, race: Race, lines: Mapping[str, Mapping[str, float]]
) -> dict[str, float]:
    """Returns where each size lies across the panel."""
    sizes = [size for size in race.sizes if any(size in line for line in lines.values())]
    places = {size: float(place) for place, size in enumerate(sizes)}
    if race.has_numbers:
        places = {size: number_in(size) or 0 for size in sizes}
        if drawing.suits_a_log_scale(list(places.values())):
            axes.set_xscale("log")
    for solver, line in lines.items():
        if line:
            style = chart.style(solver)
            if not race.has_numbers:  # boards of many shapes form no curve
                style["ls"] = ""
            axes.plot([places[size] for size in line], list(line.values()), **style)
    return places


def _one_size_more(axes: Axes, race: Race, places: Mapping[str, float]) -> dict[str, float]:
    """Room on the right for the forecasts."""
    if not race.has_numbers or len(places) < 2:
        return {}
    first = min(places.values())
    last = max(places.values())
    beyond = 10 * last if axes.get_xscale() == "log" else last + math.ceil((last - first) / 7)
    return {str(beyond): beyond}


def _draw_spreads(axes: Axes, climb: Climb, places: Mapping[str, float], colour: str) -> None:
    cases = climb.timed.values()
    quickest = [min(case.wall) for case in cases]
    slowest = [max(case.wall) for case in cases]
    axes.vlines([places[size] for size in climb.timed], quickest, slowest, colour)


def _draw_forecast(axes: Axes, outlook: Outlook, end: float, colour: str) -> bool:
    """From its last time, for as far as there is a forecast. Returns whether there was one."""
    climb = outlook.climb
    stop = climb.ending
    if climb.brief or not outlook.race.has_numbers or (stop and not stop.is_out_of_time):
        return False
    start = number_in(list(climb.timed)[-1]) or 0
    end = min(end, climb.max_size or end)
    found: dict[float, Forecast] = {}
    with suppress(NoForecastError):
        for step in range(_STEPS + 1 if 0 < start < end else 0):
            size = start * (end / start) ** (step / _STEPS)
            size = round(size) if isinstance(start, int) else size
            found[size] = outlook.at(size)
            if found[size].seconds > _PAST_THE_BUDGET * outlook.budget:
                break
    if len(found) < 2:
        return False
    seconds, low, high, *_ = zip(*found.values(), strict=True)
    axes.plot(list(found), seconds, c=colour, ls="--", linewidth=1.3)
    axes.fill_between(list(found), low, high, color=colour, alpha=0.15, linewidth=0)
    return True


def _draw_budget(axes: Axes, budget: float) -> None:
    axes.axhline(budget, color=MUTED, linestyle=":", linewidth=1.2)
    said = f"budget: {duration_text(budget)}"
    at_budget = axes.get_yaxis_transform()
    axes.text(0.01, 1.1 * budget, said, transform=at_budget, color=MUTED, va="bottom")


def _finish(
    axes: Axes, race: Race, places: Mapping[str, float], tick: Callable[[float], str]
) -> None:
    axes.set(title=printable(race.heading), xlabel=printable(race.size_name))
    drawing.label_sizes(axes, places)
    drawing.set_log_axis(axes, tick)
