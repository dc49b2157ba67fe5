"""What is said of two runs that are compared."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from recurlab.bench.decide import gate
from recurlab.bench.decide.gate import Change, Fault, Limits, Pair
from recurlab.bench.record import Record
from recurlab.bench.report.tables import Table, memory_text
from recurlab.text.durations import duration_text
from recurlab.text.phrases import cut, in_words

_HARDWARE = "cpu", "cores", "instruction_set", "system"


def fault_text(fault: Fault) -> str:
    at = f" at {fault.problem}" if fault.problem else ""
    size = f", size {fault.size}," if fault.size else ""
    return f"{fault.solver}{at}{size} {fault.words}"


def summaries(old: Record, new: Record, limits: Limits) -> list[dict[str, Any]]:
    """For each solver: its worst case, and what has become of it."""
    changes = gate.changes(old, new)
    faults = gate.faults(old, new, limits)
    return [_summary(pair, changes, faults) for pair in gate.pairs(old, new)]


def _summary(pair: Pair, changes: Sequence[Change], faults: Sequence[Fault]) -> dict[str, Any]:
    race, before, after = pair
    who = race.heading, before.solver
    its_changes = [each for each in changes if (each.problem, each.solver) == who]
    its_faults = [each.words for each in faults if (each.problem, each.solver) == who]
    left_out = after.left_out if after else []
    lost = [s for s in before.timed if s not in left_out and not (after and s in after.timed)]
    return {
        "problem": race.heading,
        "solver": before.solver,
        "ratio": max((each.ratio for each in its_changes if each.ratio), default=None),
        "lost": lost,
        "failed": bool(its_faults),
        "verdict": _verdict(pair, its_changes, its_faults, lost),
    }


def _verdict(
    pair: Pair, changes: Sequence[Change], faults: Sequence[str], lost: Sequence[str]
) -> str:
    verdicts = {each.verdict for each in changes}
    if faults:
        return cut(faults[0].partition(". ")[0], 40)
    if pair.before.failed and pair.after and pair.after.failed:
        return "fails in both runs"
    if lost or "slower" in verdicts:
        return "slower"
    if not changes:
        return "left out"
    if "faster" not in verdicts:
        return "no clear difference"
    return "faster at some sizes" if "no clear difference" in verdicts else "faster"


def tables(old: Record, new: Record, limits: Limits) -> Iterator[Table]:
    for problem, changes in groupby(gate.changes(old, new), lambda change: change.problem):
        yield Table.of(problem, list(map(_row, changes)), words=["solver", "verdict"])
    rows = [
        {
            "problem": each["problem"],
            "solver": each["solver"],
            "worst new/old": f"{each['ratio']:.2f}" if each["ratio"] else "",
            "no longer reaches": cut(", ".join(each["lost"]), 40),
            "verdict": each["verdict"],
        }
        for each in summaries(old, new, limits)
    ]
    if rows:
        yield Table.of("Each solver", rows, ["problem", "solver", "verdict"])


def _row(change: Change) -> dict[str, str]:
    return {
        "solver": change.solver,
        "size": change.size,
        "old": duration_text(change.old_seconds),
        "new": duration_text(change.new_seconds),
        "new/old": f"{change.ratio:.2f}" if change.ratio else "",
        "range": "{:.2f} to {:.2f}".format(*change.interval) if change.interval else "",
        "old memory": memory_text(change.old_call_bytes),
        "new memory": memory_text(change.new_call_bytes),
        "verdict": change.verdict,
    }


def warnings(old: Record, new: Record) -> Iterator[str]:
    yield from _of_the_machines(old, new)
    if not new.complete:
        yield "The new run was cut short, so its larger sizes are not compared."
    uncompared = set()
    for race, before, after in gate.pairs(old, new):
        if not after:
            continue
        who = f"{after.solver} at {race.heading}"
        if left_out := [size for size in before.timed if size in after.left_out]:
            yield f"Skipped, as -k left it out: {who}, {cut(in_words(left_out), 60)}."
        if after.method and before.method != after.method:
            said = f"{who} was timed {before.method}, and is now timed {after.method}"
            yield f"{said}, so its times are not alike."
        if before.flags != after.flags and before.flags and after.flags:
            yield f"{who} was compiled with {before.flags}, and is now with {after.flags}."
        shared = {case.inputs for case in before.cases} & {case.inputs for case in after.cases}
        if after.timed and not shared - {""} and not new.turns_with:
            uncompared.add(race.heading)
    if uncompared:
        yield (
            f"The two runs' answers at {in_words(sorted(uncompared))} cannot be compared. That "
            "needs the same arguments in both, and plain answers that may not vary."
        )


def _of_the_machines(old: Record, new: Record) -> Iterator[str]:
    for name, value in old.machine.items():
        if (now := new.machine.get(name)) != value:
            what = "machines" if name in _HARDWARE else "versions"
            yield f"The {what} differ: {name.replace('_', ' ')} was {value}, and is {now}."
    for name in sorted(old.packages.keys() & new.packages.keys() - old.machine.keys()):
        if old.packages[name] != new.packages[name]:
            then = old.packages[name]
            now = new.packages[name]
            yield f"The versions differ: {name} was {then}, and is {now}."
    if old.threads != new.threads:
        yield f"Our solvers had {old.threads} threads, and have {new.threads}."
