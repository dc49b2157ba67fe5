"""`recurlab queens forecast`, `status`, `merge` and `audit`."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recurlab.cli.options import FILE, TIME, json_flag, threads_option
from recurlab.cli.output import print_result, progress_bar
from recurlab.cli.queens.counts import print_checked
from recurlab.errors import CheckError
from recurlab.text.durations import duration_text, three_figures
from recurlab.text.phrases import plural, printable

if TYPE_CHECKING:
    from recurlab.queens import Backend

backend_option = click.option(
    "--backend", default="auto", help="auto, colours, join, gpu or bitboard."
)
budget_option = click.option("--budget", type=TIME, default="1m", help="How long to spend.")
files_argument = click.argument("files", nargs=-1, required=True, type=FILE)


def _time_of(device: str, hours: float) -> str:
    if hours < 1:
        return f"{duration_text(hours * 3600)} of one {device}"
    return f"{three_figures(hours)} {device}-hours"


@click.command()
@click.argument("n", type=int)
@backend_option
@budget_option
@threads_option
@json_flag
def forecast(n: int, backend: Backend, budget: float, threads: int | None, as_json: bool) -> None:
    """Say what counting N will cost, in hours and memory."""
    from recurlab.queens import longrun

    with progress_bar("Sampling") as progress:
        cost = longrun.forecast(
            n, backend=backend, seconds=budget, threads=threads, progress=progress
        )
    device, hours = ("GPU", cost.gpu_hours) if cost.gpu_hours else ("core", cost.core_hours)
    text = (
        f"N = {n} takes {_time_of(device, hours)} ± {cost.high / hours - 1:.0%}, "
        f"and up to {cost.bytes_per_thread / 1e6:,.0f} MB a thread "
        f"({cost.isa}, {plural(cost.units_timed, 'unit')} timed)."
    )
    print_result(as_json, dataclasses.asdict(cost), text)


@click.command()
@files_argument
@json_flag
def status(files: Sequence[Path], as_json: bool) -> None:
    """Say how much of a count is done. Its checkpoints may be in use."""
    from recurlab.queens import longrun
    from recurlab.queens.longrun.totals import MAX_NAMED

    found = longrun.status(files)
    ranges = found.done + found.left
    share = found.done * 10_000 // ranges / 100 if ranges else 100  # never rounded up to 100
    lines = [f"N = {found.n}: {share:.2f}% done, {found.done:,} of {ranges:,} ranges."]
    for device, spent, left in [
        ("core", found.core_hours_spent, found.core_hours_left),
        ("GPU", found.gpu_hours_spent, found.gpu_hours_left),
    ]:
        if spent:
            lines.append(f"On {device}s it has taken {_time_of(device, spent)}.")
            if left:
                lines[-1] += f" On them alone it needs about {_time_of(device, left)} more."
    for kernel, count in found.counted_by.items():
        lines.append(f"  {plural(count, 'range')} by recurlab {printable(kernel)}")
    lines += [f"  {gap}" for gap in found.gaps[:MAX_NAMED]]
    if len(found.gaps) > MAX_NAMED:
        lines.append(f"  --json lists all {len(found.gaps):,} gaps.")
    if found.left:
        lines.append(f"To finish the count, give --backend {found.backend}.")
    if found.array and found.shards > 1:
        lines.append(f"The unfinished shards of {found.shards:,}, for Slurm: --array={found.array}")
    print_result(as_json, dataclasses.asdict(found), "\n".join(lines))


@click.command()
@files_argument
@json_flag
def merge(files: Sequence[Path], as_json: bool) -> None:
    """Add up the checkpoints of a count's shards."""
    from recurlab.queens.longrun.totals import merged

    puzzle, total = merged(files)
    print_checked(as_json, puzzle, total, {}, f"{plural(total, 'solution')}.")


@click.command()
@files_argument
@backend_option
@budget_option
@threads_option
@click.option("--seed", type=int, help="Repeat an earlier audit's sample.  [default: random]")
@json_flag
def audit(
    files: Sequence[Path],
    backend: Backend,
    budget: float,
    threads: int | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Recount a random sample of the work in some checkpoints."""
    from recurlab.queens import longrun

    with progress_bar("Recounted", time_left=False) as progress:
        found = longrun.audit(
            files, backend=backend, seconds=budget, threads=threads, seed=seed, progress=progress
        )
    method = f"the {found.method} backend on {found.isa}" if found.isa else "the backtracker"
    if found.checks_parts:
        method += "; the backtracker checked a random part of each unit"
    lines = [
        f"N = {found.n}: recounted {found.checked_ranges:,} of {found.stored_ranges:,} stored "
        f"ranges ({found.checked_ranges / found.stored_ranges:.2%}), with {method}. "
        f"Seed {found.seed}."
    ]
    for wrong in found.wrong:
        by = " It was counted by recurlab {release} {isa}." if wrong["release"] else ""
        said = "Range {range} is WRONG: stored {stored}, recounted {recounted}." + by
        said += " It is in {file}." if "file" in wrong else ""
        lines.append(printable(said.format(**wrong)))
    if found.damaged:
        lines.append(f"Checksums show {plural(len(found.damaged), 'DAMAGED row')}.")
    text = "\n".join([*lines, "All of them agree."] if found.ok else lines)
    print_result(as_json, dataclasses.asdict(found), text)
    if not found.ok:
        faulty = {*found.damaged, *(wrong["range"] for wrong in found.wrong)}
        whose = f"{files[0]} has" if len(files) == 1 else "the files have"
        raise CheckError(f"{whose} {plural(len(faulty), 'wrong range')}")
