"""Time against size, on a log scale, with the budget as a line."""

import logging
import math
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from io import BytesIO

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from recurlab._durations import duration_text, three_figures
from recurlab._text import printable
from recurlab.bench.forecast import number_in
from recurlab.bench.record import Race
from recurlab.bench.report.fonts import families_for
from recurlab.bench.report.tables import in_order
from recurlab.bench.run import Run
from recurlab.draw.palette import INK, MUTED, PAPER, RULE, SERIES

# 7 colours, 8 markers and 5 dashes share no factor, so 280 lines all differ.
_MARKERS = "osD^vPX<"
_DASHES = "-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2)), (0, (2.5, 2.5))
_MAX_PANELS, _MAX_TICKS, _MAX_NAME = 6, 24, 40
_STYLE = {
    "text.parse_math": False,  # a solver's name may hold dollars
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


def charts(run: Run) -> dict[str, bytes]:
    """By file name. Races whose names differ only after a hyphen, as mines-5 does, share one."""
    groups = defaultdict(list)
    for race in run.record.races:
        if len(race.sizes) > 1 and any(climb.timed for climb in race.climbs):
            name = re.sub(r"\W", "_", re.sub(r"-\d+$", "", race.name))[:60] or "chart"
            groups[f"{name}.png"].append(race)
    races = [race for group in groups.values() for race in group]
    words = [
        text
        for r in races
        for text in (r.title, r.size_name, *r.sizes, *(c.solver for c in r.climbs))
    ]
    style = {**_STYLE, "font.family": families_for("".join(words))}
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # a font may lack a bold
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a name's letters may be in no font
        return {name: _png(group[:_MAX_PANELS], run) for name, group in groups.items()}


def _png(races: Sequence[Race], run: Run) -> bytes:
    solvers = list({c.solver: None for race in races for c in in_order(race) if c.timed})
    crowded = len(solvers) > len(SERIES)
    names = [f"{number}. " * crowded + _short(name) for number, name in enumerate(solvers, 1)]
    legend_columns = max(1, min(4, len(names), 84 // (7 + max(map(len, names)))))
    across = min(2, len(races))
    down, legend_rows = -(-len(races) // across), -(-len(names) // legend_columns)
    height = 2.35 + 2.4 * down + 0.25 * legend_rows + 2 * crowded
    figure = Figure(figsize=(8.5, height), dpi=130, layout="constrained")
    panels = figure.subplots(down, across, squeeze=False, sharey=True).flatten()
    for axes, race in zip(panels, races, strict=False):
        _plot(axes, race, run.record.budget, solvers)
        problem = run._problem(race)
        if problem and problem.note and any(not c.is_users and c.timed for c in race.climbs):
            axes.set_title(problem.note, loc="right", color=MUTED, fontsize=11, fontweight="normal")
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
    forms_a_curve = number_in(sizes[0]) is not None  # boards of different shapes do not
    crowded, ends = len(solvers) > len(SERIES), []
    for climb in race.climbs:
        cases = {
            place: climb.timed[size] for place, size in enumerate(sizes) if size in climb.timed
        }
        if not cases:
            continue
        index = solvers.index(climb.solver)
        colour, medians = SERIES[index % len(SERIES)], [case.seconds for case in cases.values()]
        axes.plot(
            list(cases),
            medians,
            color=colour,
            marker=_MARKERS[index % len(_MARKERS)],
            linestyle=_DASHES[index % len(_DASHES) * crowded] if forms_a_curve else "",
            linewidth=1.1 if crowded else 1.5,
            markersize=4.5 if crowded else 6,
            gid=f"solver {climb.solver}",
        )
        lows, highs = ([end(case.wall) for case in cases.values()] for end in (min, max))
        axes.vlines(list(cases), lows, highs, colour, linewidth=0.6 if crowded else 1.5)
        ends.append((medians[-1], max(cases), index + 1, colour))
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
    step = 1 + sum(len(size.split(" ")[0]) + 1.5 for size in sizes[:1000]) // 85
    ticks = range(0, len(sizes), max(int(step), -(-len(sizes) // _MAX_TICKS)))
    axes.set_xticks(ticks, [printable(sizes[tick])[:20].replace(" ", "\n") for tick in ticks])
    axes.yaxis.set_major_locator(LogLocator(numticks=15))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(FuncFormatter(_tick))
    axes.grid(axis="y")
    if crowded:
        _number_the_lines(axes, ends)


def _number_the_lines(axes: Axes, ends: list[tuple[float, int, int, str]]) -> None:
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
            (place + axes.get_xlim()[1] / 40, height),
            textcoords=axes.get_xaxis_transform(),
            color=colour,
            fontsize=9,
            fontweight="bold",
            va="center",
            bbox={"color": PAPER, "pad": 0},
            arrowprops={"arrowstyle": "-", "color": colour, "lw": 0.5, "relpos": (0, 0.5)},
        )


def _tick(seconds: float, _position: int) -> str:
    return duration_text(seconds) if seconds < 1 else f"{three_figures(seconds)} s"
