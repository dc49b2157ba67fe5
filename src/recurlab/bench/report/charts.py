"""Time against size, on a log scale, with the budget as a line."""

import logging
import math
import statistics
import warnings
from collections import defaultdict
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from recurlab.bench.record import Race, Record, number_in
from recurlab.bench.report.folders import chart_name
from recurlab.bench.report.tables import in_order, standing
from recurlab.draw.palette import INK, MUTED, PAPER, RULE, SERIES
from recurlab.text.durations import duration_text, three_figures
from recurlab.text.phrases import cut, in_words, printable

# 7 colours, 8 markers and 5 dashes share no factor, so 280 lines all differ.
_MARKERS = "osD^vPX<"
_DASHES = "-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2)), (0, (2.5, 2.5))
_MAX_PANELS, _MAX_NAME = 6, 40
_STYLE = {
    "text.parse_math": False,  # a solver's name may hold dollars
    # A letter that the first font lacks is taken from the next that is installed.
    "font.family": ["DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS"],
    "font.size": 11,
    "text.color": INK,
    **dict.fromkeys(["figure.facecolor", "axes.facecolor"], PAPER),
    **dict.fromkeys(["axes.edgecolor", "grid.color"], RULE),
    **dict.fromkeys(["axes.labelcolor", "xtick.color", "ytick.color"], MUTED),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
}


def charts(record: Record) -> dict[str, bytes]:
    """By file name."""
    groups = defaultdict(list)
    for race in record.races:
        if len(race.sizes) > 1 and any(climb.timed for climb in race.climbs):
            groups[chart_name(race)].append(race)
    logging.getLogger("matplotlib.font_manager").setLevel("ERROR")  # most machines lack a font
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a name's letters may be in no font
        return {name: _png(group[:_MAX_PANELS], record) for name, group in groups.items()}


def _png(races: Sequence[Race], record: Record) -> bytes:
    climbs = [climb for race in races for climb in in_order(race) if climb.timed or climb.failed]
    solvers = list(dict.fromkeys(climb.solver for climb in climbs))
    failed = {climb.solver: f" ({standing(climb)})" for climb in climbs if climb.failed}
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    names = [f" {_short(name)}{failed.get(name, '')}" for name in solvers]
    columns, across = max(1, min(4, 84 // (6 + max(map(len, names))))), min(2, len(races))
    down = math.ceil(len(races) / across)
    height = 2.35 + 2.4 * down + 0.25 * math.ceil(len(names) / columns)
    figure = Figure(figsize=(8.5, height), dpi=130, layout="constrained")
    panels = figure.subplots(down, across, squeeze=False, sharey=True).flatten()
    for axes, race in zip(panels, races, strict=False):
        _plot(axes, race, record.budget, solvers)
    lines = [Line2D([], [], **_style(place, solvers)) for place in range(len(solvers))]
    figure.legend(lines, names, loc="outside lower center", ncols=columns, handlelength=3)
    figure.savefig(file := BytesIO(), format="png", metadata={"Software": None})
    return file.getvalue()


def _style(place: int, solvers: Sequence[str]) -> dict[str, Any]:
    dashes = _DASHES[place % len(_DASHES)] if len(solvers) > len(SERIES) else "-"
    colour, marker = SERIES[place % len(SERIES)], _MARKERS[place % len(_MARKERS)]
    return {"c": colour, "marker": marker, "ls": dashes}


def _short(name: str) -> str:
    name = printable(name)
    return name if len(name) <= _MAX_NAME else f"{name[:19]}…{name[-20:]}"


def _plot(axes: Axes, race: Race, budget: float, solvers: list[str]) -> None:
    sizes = [size for size in race.sizes if any(size in climb.timed for climb in race.climbs)]
    places = {s: (number_in(s) or 0) if race.has_numbers else i for i, s in enumerate(sizes)}
    for climb in (each for each in race.climbs if each.timed):
        along, cases = [places[size] for size in climb.timed], climb.timed.values()
        style = _style(solvers.index(climb.solver), solvers)
        style |= {} if race.has_numbers else {"ls": ""}  # boards of several shapes form no curve
        axes.plot(along, [case.seconds for case in cases], **style)
        axes.vlines(along, [min(c.wall) for c in cases], [max(c.wall) for c in cases], style["c"])
    axes.axhline(budget, color=MUTED, linestyle="--", linewidth=1.2)
    said, at_budget = f"budget: {duration_text(budget)}", axes.get_yaxis_transform()
    axes.text(0.01, 1.1 * budget, said, transform=at_budget, color=MUTED, va="bottom")
    axes.set(yscale="log", title=printable(race.title), xlabel=printable(race.size_name))
    if threaded := [climb.solver for climb in race.climbs if climb.is_parallel]:
        note = cut(printable(in_words(threaded)), 40) + " on several cores"
        axes.set_title(note, loc="right", color=MUTED, fontsize=11, fontweight="normal")
    if race.has_numbers and _suits_a_log_scale(list(places.values())):
        axes.set_xscale("log")
    _label_sizes(axes, places)
    axes.yaxis.set_major_locator(LogLocator(numticks=15))
    axes.yaxis.set_major_formatter(_tick)
    axes.minorticks_off()
    axes.set_ymargin(0.09)
    axes.grid(axis="y")


def _suits_a_log_scale(sizes: Sequence[float]) -> bool:
    """Whether the middle size lies nearer the middle of a log scale than of an even one."""
    low, middle, high = min(sizes), statistics.median_low(sizes), max(sizes)
    return 0 < 8 * low <= high and middle < ((low * high) ** 0.5 + (low + high) / 2) / 2


def _label_sizes(axes: Axes, places: dict[str, float]) -> None:
    """Each size is labelled, unless it would run into the label before it."""
    is_log = axes.get_xscale() == "log"
    along = {size: math.log(place) if is_log else place for size, place in places.items()}
    letters_across = 150 / (1 + axes.get_gridspec().ncols)  # type: ignore[union-attr]
    letter = (max(along.values()) - min(along.values())) / letters_across
    ticks, free_from = {}, -math.inf
    for size in sorted(places, key=places.__getitem__):
        label = printable(f"{int(size):,}" if size.isdecimal() and len(size) > 4 else size)[:20]
        reach = (len(label.split(" ")[0]) + 1) * letter / 2
        if along[size] - reach >= free_from:
            ticks[places[size]], free_from = label.replace(" ", "\n"), along[size] + reach
    axes.set_xticks(list(ticks), list(ticks.values()))


def _tick(seconds: float, _position: float) -> str:
    return duration_text(seconds) if seconds < 1 else f"{three_figures(seconds)} s"
