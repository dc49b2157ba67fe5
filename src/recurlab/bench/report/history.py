"""What is said and drawn of the commits that `--against` raced."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from recurlab.bench.decide import gate
from recurlab.bench.decide.gate import Fault, Limits
from recurlab.bench.record import Record
from recurlab.bench.report.comparison import fault_text
from recurlab.bench.report.tables import Table
from recurlab.text.phrases import cut, printable

WORTH_NAMING = 0.05
"""With no gate, a commit is named if it is surely this much slower or faster."""

_Line: TypeAlias = tuple[str, str, str]
"""A problem, a solver and a size."""


class Step(NamedTuple):
    """Two commits that raced in turns."""

    old_name: str
    new_name: str
    subject: str
    old: Record
    new: Record


def skipped(step: Step) -> Iterator[str]:
    """The solvers that the old code could not run."""
    for race in step.old.races:
        for climb in race.climbs:
            if climb.ending and not climb.timed:
                who = f"{climb.solver} at {race.heading}"
                said = f"Skipped, as the code of {step.old_name} gave no time: {who}."
                yield f"{said} {climb.ending.detail}"


def findings(step: Step, limits: Limits) -> list[Fault]:
    """For each solver that changed in this step, its plainest change."""
    limit = WORTH_NAMING if limits.slower is None else limits.slower
    found = gate.faults(step.old, step.new, limits._replace(slower=limit))
    for change in gate.changes(step.old, step.new):
        if change.ratio and change.interval and change.interval[1] < 1 / (1 + limit):
            words = f"is {1 / change.ratio:.2f} times as fast"
            found.insert(0, Fault(change.problem, change.solver, change.size, words))
    return list({(fault.problem, fault.solver): fault for fault in found}.values())


def table(steps: Sequence[Step], limits: Limits) -> Table:
    rows = []
    for step in steps:
        said = [cut(fault_text(fault), 120) for fault in findings(step, limits)] or [
            "nothing clear"
        ]
        rows.append([step.new_name, cut(step.subject, 40), said[0]])
        rows += [["", "", more] for more in said[1:]]
    head = "commit", "subject", "what changed"
    return Table(f"Each commit since {steps[0].old_name}", head, rows, words=(0, 1, 2))


def chart(steps: Sequence[Step], limits: Limits) -> bytes:
    """Each solver's time at one size, against the commits. A ring marks a change."""
    from recurlab.bench.report import drawing

    runs = [steps[0].old, *(step.new for step in steps)]
    names = [steps[0].old_name, *(step.new_name for step in steps)]
    found = [findings(step, limits) for step in steps]
    changed = [{(each.problem, each.solver) for each in faults} for faults in found]
    lines = _lines(runs, {(f.problem, f.solver, f.size) for faults in found for f in faults})
    headings = list(dict.fromkeys(heading for heading, _, _ in lines))[: drawing.MAX_PANELS]
    with drawing.in_our_style():
        legend = {solver: drawing.short_name(solver) for _, solver, _ in lines}
        figure = drawing.Chart(len(headings), legend, share_y=False)
        for axes, heading in zip(figure.panels, headings, strict=True):
            for (its_heading, solver, size), times in lines.items():
                if its_heading == heading:
                    style = figure.style(solver)
                    axes.plot(list(times), list(times.values()), **style)
                    rings = [at for at in times if at and (heading, solver) in changed[at - 1]]
                    ring = {"s": 220, "facecolors": "none", "edgecolors": style["c"]}
                    axes.scatter(rings, [times[at] for at in rings], **ring)
                    at = max(times)
                    axes.annotate(
                        printable(f"  at {size}"), (at, times[at]), va="center", color=style["c"]
                    )
            every = 1 + len(names) * len(figure.panels[:2]) // 32
            axes.set_xticks(range(len(names))[::every], names[::every], rotation=60, ha="right")
            axes.set(title=printable(heading), xlabel="commit (a ring marks a change)")
            axes.set_xlim(-0.5, len(names) * 1.12)
            drawing.set_log_axis(axes, drawing.time_tick)
        return figure.png()


def _lines(runs: Sequence[Record], changed: Collection[_Line]) -> dict[_Line, dict[int, float]]:
    """Each solver's time in each run, at one size.

    That is the size which most runs have. Among those, it is the last that changed, or the last.
    """
    found: dict[tuple[str, str], dict[str, dict[int, float]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for place, record in enumerate(runs):
        for race in record.races:
            for climb in race.climbs:
                for size, case in climb.timed.items():
                    found[race.heading, climb.solver][size][place] = case.seconds
    lines = {}
    for (heading, solver), by_size in found.items():
        rank = {size: (len(by_size[size]), (heading, solver, size) in changed) for size in by_size}
        size = max(reversed(rank), key=rank.__getitem__)
        lines[heading, solver, size] = by_size[size]
    return lines
