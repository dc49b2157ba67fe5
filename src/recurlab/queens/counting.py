"""How many solutions there are."""

from collections.abc import Iterable
from concurrent.futures import Executor

from recurlab._arguments import FileName, Square, one_of, shown, size_within
from recurlab.errors import RecurlabError, WrongTypeError
from recurlab.queens import _join, _symmetric, jobs, reference
from recurlab.queens.plan import Plan
from recurlab.queens.puzzle import Puzzle, checked_puzzle
from recurlab.queens.workers import Progress, checked_threads, count_on_threads

BACKENDS = ("reference", "bitboard", "join")
MAX_N = _join.MAX_N

_JOIN_WINS_FROM = 12
_THREADS_PAY_FROM = {"bitboard": 12, "join": 14}


def count(
    n: int,
    *,
    backend: str = "auto",
    threads: int | None = None,
    placed: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    progress: Progress | None = None,
    checkpoint: FileName | None = None,
    executor: Executor | None = None,
) -> int:
    """Count the ways to put n queens on an n×n board so that none attacks another.

    n is from 0 to 28, or to 64 with queens already `placed` or squares `blocked`. The native
    backends use every core unless `threads` says otherwise, and call `progress(done, total)`
    as they go. The join can keep its work in a `checkpoint` file, carry on from one, and run
    on a concurrent.futures `executor`; `threads` is then how many workers to keep busy.
    """
    puzzle = checked_puzzle(n, placed, blocked, plain_limit=MAX_N)
    long_run = checkpoint is not None or executor is not None
    backend = chosen_backend(puzzle, backend, long_run=long_run)
    threads = checked_threads(threads)
    if progress is not None and not callable(progress):
        raise WrongTypeError(f"progress must be a function, got {shown(progress)}")
    report = progress or (lambda done, total: None)

    if long_run:
        from recurlab.queens.longrun import count_shard  # SQLite is slow to import

        return count_shard(
            Plan(puzzle.n),
            checkpoint=checkpoint,
            executor=executor,
            workers=lambda: threads,
            progress=report,
        )
    if backend == "reference":
        total = reference.count(puzzle.n, puzzle.closed_squares())
        report(1, 1)
        return total
    if not puzzle.is_plain:
        job = jobs.puzzle_job(puzzle.allowed())
    else:
        job = jobs.join_job(puzzle.n) if backend == "join" else jobs.bitboard_job(puzzle.n)
    if puzzle.n >= _THREADS_PAY_FROM[backend]:
        return count_on_threads(job, threads, report)
    total = job.new_counter(jobs.new_stop())(0, job.units)
    report(1, 1)
    return total


def chosen_backend(puzzle: Puzzle, backend: object, *, long_run: bool = False) -> str:
    """What `auto` stands for. A backend named outright is kept or refused."""
    name = one_of("backend", backend, ("auto", *BACKENDS))
    if long_run and (name not in ("auto", "join") or not puzzle.is_plain):
        raise RecurlabError(
            "only the join, with no placed or blocked squares, can be checkpointed or shared out"
        )
    if name == "join" and not puzzle.is_plain:
        raise RecurlabError("the join cannot take placed or blocked squares: use bitboard or auto")
    if name != "auto":
        return name
    return "join" if long_run or (puzzle.is_plain and puzzle.n >= _JOIN_WINS_FROM) else "bitboard"


def count_unique(
    n: int, *, backend: str = "auto", threads: int | None = None, progress: Progress | None = None
) -> int:
    """Count the solutions, taking those that a rotation or reflection makes equal as one."""
    n = size_within("n", n, 0, MAX_N)
    return unique_among(n, count(n, backend=backend, threads=threads, progress=progress))


def unique_among(n: int, total: int) -> int:
    """Burnside's lemma: the classes are the mean number of solutions that a symmetry fixes.

    From two queens on, no reflection fixes a solution: a queen would attack its own image.
    """
    reflections = 4 * total if n < 2 else 0
    return (total + _symmetric.count(n, 2) + 2 * _symmetric.count(n, 4) + reflections) // 8
