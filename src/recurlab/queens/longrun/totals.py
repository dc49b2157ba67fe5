"""What the checkpoints of a count's shards add up to: so far, and in the end."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeAlias

from recurlab.checks.arguments import FileName, file_paths
from recurlab.errors import CheckError, RecurlabError
from recurlab.queens.engine.engines import ENGINES
from recurlab.queens.longrun import checkpoint
from recurlab.queens.longrun.layout import Contents, Row
from recurlab.queens.longrun.plan import Plan, Shard
from recurlab.queens.oeis import check_total
from recurlab.queens.puzzle import Puzzle

MAX_NAMED = 20

Files: TypeAlias = list[tuple[Path, Contents]]


class Merged(NamedTuple):
    """A board's size, and the number of its solutions.

    >>> from recurlab.queens import longrun
    >>> for k in 1, 2:
    ...     _ = longrun.count_shard(8, k, 2, checkpoint=f"{k}.db")
    >>> n, total = longrun.merge(["1.db", "2.db"])
    >>> total
    92
    """

    n: int
    total: int


@dataclass(frozen=True)
class Status:
    """How far a count has come, in ranges.

    `counted_by` has the ranges of each release and instruction set. `gaps` says in words what
    stands between these files and a total.

    Hours are kept apart for CPUs and GPUs. The hours left are what either would need to finish
    alone, and are None until it has counted something. `array` has the unfinished shards, as
    Slurm's --array takes them, out of `shards`. `backend` is the one that finishes them.

    >>> from recurlab.queens import longrun
    >>> _ = longrun.count_shard(8, 1, 2, checkpoint="1.db")
    >>> longrun.status(["1.db"]).array
    '2'
    """

    n: int
    done: int
    left: int
    core_hours_spent: float
    core_hours_left: float | None
    gpu_hours_spent: float
    gpu_hours_left: float | None
    counted_by: dict[str, int]
    gaps: list[str]
    shards: int
    array: str
    backend: str


def merge(checkpoints: Iterable[FileName]) -> Merged:
    """Add up a count's shards. Raises CheckError unless all are there, finished and agreed,
    and their total is the published count, where there is one.

    >>> from recurlab.queens import longrun
    >>> for k in 1, 2:
    ...     _ = longrun.count_shard(8, k, 2, checkpoint=f"{k}.db")
    >>> longrun.merge(["1.db", "2.db"])
    Merged(n=8, total=92)
    """
    puzzle, total = merged(checkpoints)
    if puzzle.is_plain:
        check_total(puzzle.n, total)
    return Merged(puzzle.n, total)


def merged(checkpoints: Iterable[FileName]) -> tuple[Puzzle, int]:
    files, strays = of_one_scheme(
        [(path, checkpoint.read(path)) for path in checked_paths(checkpoints)]
    )
    plan, rows = gathered(files)
    if gaps := strays + _gaps(files, rows):
        more = [f"`status --json` lists all {len(gaps):,} gaps"] if len(gaps) > MAX_NAMED else []
        way = f"to finish the count, give --backend {_finisher(plan, rows)}"
        raise CheckError("\n  ".join([f"no total for {plan}:", *gaps[:MAX_NAMED], *more, way]))
    return plan.puzzle, sum(row.solutions for row in rows.values())


def status(checkpoints: Iterable[FileName]) -> Status:
    """How much of the whole count these checkpoints hold. They may be in use.

    >>> from recurlab.queens import longrun
    >>> _ = longrun.count_shard(8, 1, 2, checkpoint="1.db")
    >>> longrun.status(["1.db"]).gaps
    ['shard 2/2 is missing']
    """
    files = []
    unread = list[RecurlabError]()
    for path in checked_paths(checkpoints):
        try:
            files.append((path, checkpoint.read(path)))
        except checkpoint.NotStartedError:
            pass
        except RecurlabError as error:  # one bad file must not hide the progress of the rest
            unread.append(error)
    if not files:
        raise unread[0] if unread else RecurlabError("the count has not started: all are empty")
    files, strays = of_one_scheme(files)
    plan, rows = gathered(files)
    left = len(plan.ranges()) - len(rows)
    shards = _main_division(files)
    return Status(
        plan.puzzle.n,
        len(rows),
        left,
        *_hours([row for row in rows.values() if not row.is_from_gpu], left),
        *_hours([row for row in rows.values() if row.is_from_gpu], left),
        counted_by=dict(Counter(f"{row.release} {row.isa}" for row in rows.values())),
        gaps=[*map(str, unread), *strays, *_gaps(files, rows)],
        shards=shards,
        array=_as_spans([shard.number for shard in _unfinished(plan, shards, rows)]),
        backend=_finisher(plan, rows),
    )


def _finisher(plan: Plan, rows: Mapping[int, Row]) -> str:
    """The backend to go on with: the GPU, if it has the same units and has done most so far."""
    by_cards = sum(row.is_from_gpu for row in rows.values())
    gpu = ENGINES["gpu"]
    return gpu.name if gpu.scheme == plan.scheme and 2 * by_cards > len(rows) else plan.engine.name


def _as_spans(numbers: list[int]) -> str:
    """Numbers as Slurm takes them, as in 2,5-9."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def _hours(rows: list[Row], ranges_left: int) -> tuple[float, float | None]:
    """The hours that these rows took, and that the ranges left would take at the same speed."""
    hours = [row.microseconds / 3.6e9 for row in rows if row.microseconds]
    if not hours:
        return 0.0, None if ranges_left else 0.0
    return sum(hours), sum(hours) / len(hours) * ranges_left


def checked_paths(checkpoints: object) -> list[Path]:
    if not (paths := file_paths("checkpoints", checkpoints)):
        raise RecurlabError("no checkpoints were given")
    return paths


def of_one_scheme(files: Files) -> tuple[Files, list[str]]:
    """The files of the scheme that has come furthest, and a sentence for each of the others."""
    first_path, first = files[0]
    shares = Counter[int]()
    for path, (plan, rows, *_) in files:
        if plan.puzzle != first.plan.puzzle:
            raise RecurlabError(
                f"the parts disagree: {first_path} holds {first.plan}, but {path} holds {plan}"
                + (", on other squares" if str(plan.puzzle) == str(first.plan.puzzle) else "")
            )
        shares[plan.scheme] += (
            10**9 * len(rows) // (len(plan._replace(shard=Shard()).ranges()) or 1)
        )
    [(scheme, _)] = shares.most_common(1)
    kept = [(path, found) for path, found in files if found.plan.scheme == scheme]
    return kept, [
        f"{path} has the units of the {found.plan.engine.name} backend, which cannot be added to "
        f"those of {kept[0][1].plan.engine.name}: leave it out"
        for path, found in files
        if found.plan.scheme != scheme
    ]


def gathered(files: Files) -> tuple[Plan, dict[int, Row]]:
    """The whole plan, and every range that is held. The shards may be of different divisions."""
    rows: dict[int, Row] = {}
    for path, (_, stored, *_) in files:
        for number, row in stored.items():
            if rows.setdefault(number, row).solutions != row.solutions:
                other = next(other for other, held in files if number in held.rows)
                raise CheckError(
                    f"the parts disagree: range {number} has {rows[number].solutions} solutions "
                    f"in {other}, but {row.solutions} in {path}"
                )
    return files[0][1].plan._replace(shard=Shard()), rows


def _main_division(files: Files) -> int:
    """The number of shards that most of the files were planned with."""
    divisions = Counter(shard.of for shard in {found.plan.shard for _, found in files})
    return min(divisions, key=lambda shards: (-divisions[shards], shards))


def _unfinished(plan: Plan, shards: int, rows: dict[int, Row]) -> list[Shard]:
    every = (Shard(number, shards) for number in range(1, shards + 1))
    return [
        shard
        for shard in every
        if not all(map(rows.__contains__, plan._replace(shard=shard).ranges()))
    ]


def _gaps(files: Files, rows: dict[int, Row]) -> list[str]:
    troubles = (checkpoint.damage(path, found) for path, found in files)
    gaps = [f"{trouble}. Run its count again to mend it" for trouble in troubles if trouble]
    plan = files[0][1].plan
    given = {found.plan.shard: path for path, found in files}
    for shard in _unfinished(plan, _main_division(files), rows):
        ranges = plan._replace(shard=shard).ranges()
        done = sum(number in rows for number in ranges)
        holder = given.get(shard, "the files")
        if shard in given or done:
            verb = "has" if shard in given else "have"
            gaps.append(
                f"shard {shard} is unfinished: {holder} {verb} {done} of {len(ranges)} ranges"
            )
        else:
            gaps.append(f"shard {shard} is missing")
    return gaps
