"""Time against size, on a log scale, with the budget as a line."""

import logging
import math
import statistics
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from io import BytesIO

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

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
    "figure.facecolor": PAPER,
    "axes.facecolor": PAPER,
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "grid.color": RULE,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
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
    solvers = list(
        {c.solver: None for race in races for c in in_order(race) if c.timed or c.failed}
    )
    crowded = len(solvers) > len(SERIES)
    failed = {c.solver: f" ({standing(c)})" for race in races for c in race.climbs if c.failed}
    names = [_short(name) + failed.get(name, "") for name in solvers]
    if crowded:
        names = [f"{number}. {name}" for number, name in enumerate(names, 1)]
    legend_columns = max(1, min(4, len(names), 84 // (7 + max(map(len, names)))))
    across = min(2, len(races))
    down, legend_rows = -(-len(races) // across), -(-len(names) // legend_columns)
    height = 2.35 + 2.4 * down + 0.25 * legend_rows + (2 if crowded else 0)
    figure = Figure(figsize=(8.5, height), dpi=130, layout="constrained")
    panels = figure.subplots(down, across, squeeze=False, sharey=True).flatten()
    for axes, race in zip(panels, races, strict=False):
        _plot(axes, race, record.budget, solvers)
        lasts = {c.solver: case for c in race.climbs for case in c.timed.values()}
        if threaded := [solver for solver, case in lasts.items() if case.is_parallel]:
            note = cut(printable(in_words(threaded)), 40) + " on several cores"
            axes.set_title(note, loc="right", color=MUTED, fontsize=11, fontweight="normal")
    lines = {line.get_gid(): line for axes in panels for line in axes.get_lines()}
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    handles, labels = [lines[f"solver {name}"] for name in solvers], [f" {name}" for name in names]
    figure.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=legend_columns,
        handlelength=3.2 if crowded else 2,
    )
    file = BytesIO()
    figure.savefig(file, format="png", metadata={"Software": None})
    return file.getvalue()


def _short(name: str) -> str:
    name = printable(name)
    return name if len(name) <= _MAX_NAME else f"{name[:19]}…{name[-20:]}"


def _plot(axes: Axes, race: Race, budget: float, solvers: list[str]) -> None:
    sizes = [size for size in race.sizes if any(size in climb.timed for climb in race.climbs)]
    numbers = [number for size in sizes if (number := number_in(size)) is not None]
    forms_a_curve = len(numbers) == len(sizes)  # boards of different shapes do not
    places = dict(zip(sizes, numbers if forms_a_curve else range(len(sizes)), strict=True))
    crowded, ends = len(solvers) > len(SERIES), []
    for climb in race.climbs:
        cases = {places[size]: case for size, case in climb.timed.items()}
        if climb.solver not in solvers:
            continue
        index = solvers.index(climb.solver)
        colour, medians = SERIES[index % len(SERIES)], [case.seconds for case in cases.values()]
        dashes = _DASHES[index % len(_DASHES)] if crowded else "-"
        axes.plot(
            list(cases),
            medians,
            color=colour,
            marker=_MARKERS[index % len(_MARKERS)],
            linestyle=dashes if forms_a_curve else "",
            linewidth=1.1 if crowded else 1.5,
            markersize=4.5 if crowded else 6,
            gid=f"solver {climb.solver}",
        )
        lows, highs = ([end(case.wall) for case in cases.values()] for end in (min, max))
        axes.vlines(list(cases), lows, highs, colour, linewidth=0.6 if crowded else 1.5)
        ends += [(medians[-1], max(cases), index + 1, colour)] if cases else []
    axes.axhline(budget, color=MUTED, linestyle="--", linewidth=1.2)
    axes.annotate(
        f"budget: {duration_text(budget)}",
        (0.01, budget),
        xycoords=axes.get_yaxis_transform(),
        xytext=(0, 4),
        textcoords="offset points",
        color=MUTED,
    )
    axes.set(yscale="log", title=printable(race.title), xlabel=printable(race.size_name))
    axes.set_ymargin(0.09)
    _label_sizes(axes, places, forms_a_curve and _suits_a_log_scale(numbers))
    axes.yaxis.set_major_locator(LogLocator(numticks=15))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(FuncFormatter(_tick))
    axes.grid(axis="y")
    if crowded:
        _number_the_lines(axes, ends)


def _suits_a_log_scale(sizes: Sequence[float]) -> bool:
    """Whether the middle size lies nearer the middle of a log scale than of an even one."""
    low, middle, high = min(sizes), statistics.median(sizes), max(sizes)
    if low <= 0 or high < 8 * low:
        return False
    on_log_scale = math.log(middle / low) / math.log(high / low)
    return len(sizes) == 2 or abs(on_log_scale - 0.5) < abs((middle - low) / (high - low) - 0.5)


def _label_sizes(axes: Axes, places: dict[str, float], is_log: bool) -> None:
    """Each size is labelled, unless it would run into the label before it."""
    if is_log:
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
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


def _number_the_lines(axes: Axes, ends: list[tuple[float, float, int, str]]) -> None:
    """Each line's number stands by its end. Those that would overlap move down, on a thread."""
    bottom, top = map(math.log, axes.get_ylim())
    gap = min(0.032, 1 / len(ends))
    left = Counter(place for _, place, _, _ in ends)
    highest_free = dict.fromkeys(left, 1.0)
    for seconds, place, number, colour in sorted(ends, reverse=True):
        height = (math.log(seconds) - bottom) / (top - bottom)
        height = min(max(height, gap * (left[place] - 0.5)), highest_free[place])
        highest_free[place], left[place] = height - gap, left[place] - 1
        axes.annotate(
            str(number),
            (place, seconds),
            (12, height),
            textcoords=("offset points", "axes fraction"),
            color=colour,
            fontsize=9,
            fontweight="bold",
            va="center",
            bbox={"color": PAPER, "pad": 0},
            arrowprops={"arrowstyle": "-", "color": colour, "lw": 0.5, "relpos": (0, 0.5)},
        )


def _tick(seconds: float, _position: int) -> str:
    return duration_text(seconds) if seconds < 1 else f"{three_figures(seconds)} s"
