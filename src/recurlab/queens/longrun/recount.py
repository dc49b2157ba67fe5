"""Recount a random sample of a checkpoint's ranges."""

import random
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from recurlab.checks.arguments import FileName, Real, Whole, positive_number, seed_or_random
from recurlab.errors import CheckError, LimitError, RecurlabError
from recurlab.queens.engine.base import Backend, Engine
from recurlab.queens.engine.workers import Progress, Team, checked_progress, in_batches, team_of
from recurlab.queens.longrun.checkpoint import read
from recurlab.queens.longrun.layout import Contents
from recurlab.queens.longrun.plan import Plan, long_engine
from recurlab.queens.longrun.totals import Files, checked_paths, gathered, of_one_scheme


@dataclass
class Audit:
    """What an audit covered, and what it found.

    Each of `wrong` has a `range`, its `stored` and `recounted` counts, and the `release` and `isa`
    that counted it. If many files were given, it has its `file` too. `damaged`
    has the ranges whose rows fail their checksums.

    >>> from recurlab.queens import longrun
    >>> _ = longrun.count_shard(12, 1, 2, checkpoint="1.db")
    >>> found = longrun.audit("1.db")
    >>> found.method, found.wrong
    ('backtracker', [])
    """

    n: int
    method: str
    """Either "backtracker", or the engine that began the count."""
    seed: int
    isa: str | None
    stored_ranges: int
    stored_solutions: int
    damaged: list[int]
    checks_parts: bool = False
    """Whether the backtracker checked a part of each unit that the engine recounted."""
    checked_ranges: int = 0
    checked_solutions: int = 0
    wrong: list[dict[str, object]] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether nothing was found wrong or damaged."""
        return not self.wrong and not self.damaged


def audit(
    checkpoint: FileName | Iterable[FileName],
    *,
    backend: Backend = "auto",
    seconds: Real = 60,
    threads: Whole | None = None,
    seed: Whole | None = None,
    isa: str | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Recount random ranges of a checkpoint, or of many, for about so many `seconds`.

    It uses the backtracker if a few ranges fit the time. Otherwise it uses the count's own engine,
    on another instruction set if it can, and has the backtracker check a random part of each unit.
    All of that runs on the CPU, whatever counted the ranges, unless a `backend` is named.

    >>> from recurlab.queens import longrun
    >>> _ = longrun.count_shard(12, 1, 2, checkpoint="1.db")
    >>> longrun.audit("1.db").ok
    True
    """
    named = long_engine(backend)
    seconds = positive_number("seconds", seconds)
    seed = seed_or_random(seed)
    report = checked_progress(progress)
    files, strays = of_one_scheme([(path, read(path)) for path in checked_paths(checkpoint)])
    if strays:
        raise RecurlabError(strays[0])
    plan, rows = gathered(files)
    engine = plan.engine_to_go_on(named, files[0][0])
    damaged = {number: count for _, each in files for number, count in each.damaged.items()}
    found = files[0][1]._replace(plan=plan, rows=rows, damaged=damaged)
    counts = {number: row.solutions for number, row in rows.items()}
    if not counts:
        raise RecurlabError(f"{files[0][0]} holds no finished work to audit")
    workers = engine.workers(
        plan.puzzle, threads, _least_used(found, engine) if isa is None else isa
    )
    result = Audit(
        plan.puzzle.n, "backtracker", seed, None, len(counts), sum(counts.values()), [*damaged]
    )
    each = engine.backtracking_seconds(plan.puzzle)
    if named or each is None or plan.range_size * each > seconds / 2:
        result.method = plan.engine.name
        result.isa = workers[0].isa
        result.checks_parts = each is not None
    order = [number for number in found.damaged if number in plan.ranges()]
    order += random.Random(seed).sample(sorted(counts), len(counts))

    deadline = time.monotonic() + seconds
    with team_of(workers) as team:
        recount = partial(_recounted, plan=plan, engine=engine, team=team, how=result)
        with closing(_in_order(order, recount, team)) as batches:
            for recounts in batches:
                for number, recounted in recounts.items():
                    _compare(result, found, number, recounted)
                report(result.checked_ranges, len(counts))
                if time.monotonic() > deadline:
                    break
    if not result.checked_solutions and result.stored_solutions and result.ok:
        raise LimitError(f"no work of {plan} could be recounted in time: raise the budget")
    if len(files) > 1:
        _name_the_files(result, files)
    return result


def _in_order(
    numbers: Sequence[int], recount: Callable[[int], int], team: Team[Any]
) -> Generator[dict[int, int], None, None]:
    """The new counts of those ranges, by their numbers, a few at a time."""
    batches = in_batches(
        team.pool,
        lambda batch: [recount(numbers[place]) for place in batch],
        [range(len(numbers))],
        in_flight=lambda: 2 * team.size,
        batch_seconds=0.05,
    )
    with closing(batches):
        for finished in batches:
            pairs = (pair for done in finished for pair in zip(*done, strict=True))
            yield {numbers[place]: count for place, count in pairs}


def _name_the_files(result: Audit, files: Files) -> None:
    for wrong in result.wrong:
        holders = (path for path, each in files if wrong["range"] in (*each.rows, *each.damaged))
        wrong["file"] = str(next(holders))


def _least_used(found: Contents, engine: Engine[Any]) -> str | None:
    """Of its instruction sets, the fastest of those that counted the fewest ranges."""
    uses = Counter(row.isa for row in found.rows.values())
    return min(reversed(engine.instruction_sets()), key=uses.__getitem__, default=None)


def _compare(result: Audit, found: Contents, number: int, recounted: int) -> None:
    if row := found.rows.get(number):
        result.checked_ranges += 1
        result.checked_solutions += row.solutions
    stored = row.solutions if row else found.damaged[number]
    if stored != recounted and isinstance(stored, int):
        kernel = {"release": row and row.release, "isa": row and row.isa}
        result.wrong.append({"range": number, "stored": stored, "recounted": recounted, **kernel})


def _recounted(number: int, plan: Plan, engine: Engine[Any], team: Team[Any], how: Audit) -> int:
    units = plan.units(range(number, number + 1))
    if how.method == "backtracker":
        return sum(engine.backtrack(plan.puzzle, unit, team.stop) for unit in units)
    _, counter = team.mine()
    for unit in units if how.checks_parts else ():
        chance = random.Random(how.seed + unit)
        if not engine.part_agrees(counter, plan.puzzle, unit, chance, team.stop):
            raise CheckError(
                f"the {engine.name} backend and the backtracker disagree on unit {unit}"
            )
    total: int = counter.count(units.start, units.stop)
    return total
