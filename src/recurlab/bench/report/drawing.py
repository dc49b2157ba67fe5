"""How every chart looks: its panels, its legend, and the labels of its sizes."""

import logging
import math
import statistics
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from recurlab.draw.palette import INK, MUTED, PAPER, RULE, SERIES
from recurlab.text.durations import duration_text, three_figures
from recurlab.text.phrases import printable

MAX_PANELS = 12

# 7 colours, 8 markers and 5 dashes share no factor, so 280 lines all differ.
_MARKERS = "osD^vPX<"
_DASHES = "-", (0, (8, 1)), (0, (1, 1.5)), (0, (6, 2, 1, 2)), (0, (2.5, 2.5))
_MAX_NAME = 40
_LETTERS_ACROSS_A_LEGEND = 84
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


@contextmanager
def in_our_style() -> Iterator[None]:
    logging.getLogger("matplotlib.font_manager").setLevel("ERROR")  # most machines lack a font
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a name's letters may be in no font
        yield


class Chart:
    """Some panels over one legend. `legend` has what to say of each solver, by its name."""

    def __init__(self, panels: int, legend: Mapping[str, str], *, share_y: bool = True) -> None:
        self._solvers = list(legend)
        # The space keeps matplotlib from hiding a name that starts with an underscore.
        self._labels = [f" {label}" for label in legend.values()]
        widest = max(map(len, self._labels))
        self._columns = max(1, min(4, _LETTERS_ACROSS_A_LEGEND // (6 + widest)))
        across = min(2, panels)
        down = math.ceil(panels / across)
        height = 2.35 + 2.4 * down + 0.25 * math.ceil(len(legend) / self._columns)
        self._figure = Figure(figsize=(8.5, height), dpi=130, layout="constrained")
        grid = self._figure.subplots(down, across, squeeze=False, sharey=share_y).flatten()
        self.panels: list[Axes] = list(grid[:panels])
        for spare in grid[panels:]:
            spare.set_axis_off()

    def style(self, solver: str) -> dict[str, Any]:
        place = self._solvers.index(solver)
        dashes = _DASHES[place % len(_DASHES)] if len(self._solvers) > len(SERIES) else "-"
        colour = SERIES[place % len(SERIES)]
        return {"c": colour, "marker": _MARKERS[place % len(_MARKERS)], "ls": dashes}

    def png(self, *, only: Collection[str] = (), has_forecasts: bool = False) -> bytes:
        """The legend has every solver, or `only` those."""
        shown = [solver for solver in self._solvers if not only or solver in only]
        lines = [Line2D([], [], **self.style(solver)) for solver in shown]
        labels = [self._labels[self._solvers.index(solver)] for solver in shown]
        if has_forecasts:
            lines.append(Line2D([], [], c=MUTED, ls="--"))
            labels.append(" forecast, in its range")
        self._figure.legend(
            lines, labels, loc="outside lower center", ncols=self._columns, handlelength=3
        )
        self._figure.savefig(file := BytesIO(), format="png", metadata={"Software": None})
        return file.getvalue()


def short_name(name: str) -> str:
    name = printable(name)
    return name if len(name) <= _MAX_NAME else f"{name[:19]}…{name[-20:]}"


def time_tick(seconds: float) -> str:
    return duration_text(seconds) if seconds < 1 else f"{three_figures(seconds)} s"


def set_log_axis(axes: Axes, tick: Callable[[float], str]) -> None:
    """The vertical one. The less it spans, the more of each tenfold step is labelled."""
    axes.set_yscale("log")
    axes.set_ymargin(0.09)
    low, high = axes.get_ylim()
    if high < 2 * low:
        low, high = axes.set_ylim(low / 1.3, high * 1.3)
    steps: Sequence[float] = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
    if high > 8 * low:
        steps = (1,) if high > 300 * low else (1, 2, 5)
    axes.yaxis.set_major_locator(LogLocator(subs=steps, numticks=15))
    axes.yaxis.set_major_formatter(lambda value, _place: tick(value))
    axes.minorticks_off()
    axes.grid(axis="y")


def suits_a_log_scale(sizes: Sequence[float]) -> bool:
    """Whether the middle size lies nearer the middle of a log scale than of an even one."""
    low = min(sizes)
    middle = statistics.median_low(sizes)
    high = max(sizes)
    return 0 < 8 * low <= high and middle < ((low * high) ** 0.5 + (low + high) / 2) / 2


def label_sizes(axes: Axes, places: Mapping[str, float]) -> None:
    """Each size is labelled, unless it would run into the label before it."""
    is_log = axes.get_xscale() == "log"
    along = {size: math.log(place) if is_log else place for size, place in places.items()}
    letters_across = 150 / (1 + axes.get_gridspec().ncols)  # type: ignore[union-attr]
    letter = (max(along.values()) - min(along.values())) / letters_across
    ticks = {}
    free_from = -math.inf
    for size in sorted(places, key=places.__getitem__):
        label = printable(f"{int(size):,}" if size.isdecimal() and len(size) > 4 else size)[:20]
        reach = (len(label.split(" ")[0]) + 1) * letter / 2
        if along[size] - reach >= free_from:
            ticks[places[size]] = label.replace(" ", "\n")
            free_from = along[size] + reach
    axes.set_xticks(list(ticks), list(ticks.values()))
