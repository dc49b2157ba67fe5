"""Time against size, on a log scale, with the budget as a line."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from itertools import cycle

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from recurlab._durations import duration_text, three_figures
from recurlab.bench.document import Chart, printable
from recurlab.bench.record import Race, Record
from recurlab.draw.palette import INK, MUTED, PAPER, RULE, SERIES

_NAMES = "queens", "mines", "inarow"
_MARKERS = "osD^vPX<"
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


def charts(record: Record) -> list[Chart]:
    timed = [
        race
        for race in record.races
        if len(race.sizes) > 1 and any(climb.timed for climb in race.climbs)
    ]
    groups = {name: [race for race in timed if race.problem == name][:6] for name in _NAMES}
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a name's letters may not be in the font
        return [
            Chart(f"{name}.png", _png(races, record)) for name, races in groups.items() if races
        ]


def _png(races: Sequence[Race], record: Record) -> bytes:
    across = min(2, len(races))
    down = -(-len(races) // across)
    figure = Figure(figsize=(8.5, 2.6 + 2.4 * down), dpi=130, layout="constrained")
    panels = figure.subplots(down, across, squeeze=False, sharey=True).flatten()
    for axes, race in zip(panels, races, strict=False):
        _plot(axes, race, record.budget)
        if race.problem == "queens" and record.threads > 1:
            note = f"bitboard and join on {record.threads} threads"
            axes.set_title(note, loc="right", color=MUTED, fontsize=11, fontweight="normal")
    lines = {line.get_gid(): line for axes in panels for line in axes.get_lines() if line.get_gid()}
    # The space keeps matplotlib from hiding a name that starts with an underscore.
    names = [f" {printable(str(name))[:28]}" for name in lines]
    figure.legend(lines.values(), names, loc="outside lower center", ncols=min(4, len(lines)))
    file = BytesIO()
    figure.savefig(file, format="png", metadata={"Software": None})
    return file.getvalue()


def _plot(axes: Axes, race: Race, budget: float) -> None:
    sizes = [size for size in race.sizes if any(size in climb.timed for climb in race.climbs)]
    for climb, colour, marker in zip(race.climbs, cycle(SERIES), cycle(_MARKERS)):
        cases = {
            place: climb.timed[size] for place, size in enumerate(sizes) if size in climb.timed
        }
        if not cases:
            continue
        medians, rounds = (
            [case.seconds for case in cases.values()],
            [c.wall for c in cases.values()],
        )
        line = "-" if sizes[0].isdigit() else ""  # boards of different shapes form no curve
        axes.plot(list(cases), medians, line + marker, color=colour, gid=climb.solver, markersize=6)
        axes.vlines(list(cases), list(map(min, rounds)), list(map(max, rounds)), colour)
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
    axes.set_xticks(range(len(sizes)), [printable(size).replace(" ", "\n") for size in sizes])
    axes.yaxis.set_major_locator(LogLocator(numticks=15))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(FuncFormatter(_tick))
    axes.grid(axis="y")


def _tick(seconds: float, _position: int) -> str:
    return duration_text(seconds) if seconds < 1 else f"{three_figures(seconds)} s"
