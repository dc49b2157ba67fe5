"""How many solutions there are."""

from concurrent.futures import Executor

from recurlab.checks.arguments import FileName, Squares, Whole, size_within
from recurlab.host.cores import checked_threads
from recurlab.queens import _symmetric
from recurlab.queens.engine.base import Backend
from recurlab.queens.engine.choice import engine_for
from recurlab.queens.engine.engines import MAX_N, named
from recurlab.queens.engine.workers import Progress, checked_progress, count_whole
from recurlab.queens.oeis import check_total
from recurlab.queens.puzzle import checked_puzzle


def count(
    n: Whole,
    *,
    backend: Backend = "auto",
    threads: Whole | None = None,
    placed: Squares = (),
    blocked: Squares = (),
    progress: Progress | None = None,
    checkpoint: FileName | None = None,
    executor: Executor | None = None,
) -> int:
    """Count the ways to put n queens on an n×n board so that none attacks another.

    n is from 0 to 30, or to 64 with queens already `placed` or squares `blocked`. The native
    backends use every core unless `threads` says otherwise, and call `progress(done, total)`
    as they go. They can keep their work in a `checkpoint` file, carry on from one, and run
    on a concurrent.futures `executor`; `threads` is then how many workers to keep busy.
    The backend "gpu" is the colour split on every NVIDIA card, whatever `threads` says.
    A total that differs from a published count raises CheckError.

    >>> count(8), count(8, placed=[(0, 0)])
    (92, 4)
    """
    puzzle = checked_puzzle(n, placed, blocked, plain_limit=MAX_N)
    engine = named(backend)
    report = checked_progress(progress)
    checked_threads(threads)
    if checkpoint is None and executor is None:
        total = count_whole(engine_for(puzzle, engine), puzzle, threads, report)
        if puzzle.is_plain:
            check_total(puzzle.n, total)
        return total
    from recurlab.queens.longrun import count_shard  # SQLite is slow to import

    return count_shard(
        n,
        backend=backend,
        placed=puzzle.placed,
        blocked=puzzle.blocked,
        checkpoint=checkpoint,
        executor=executor,
        threads=threads,
        progress=report,
    )


def count_unique(
    n: Whole,
    *,
    backend: Backend = "auto",
    threads: Whole | None = None,
    progress: Progress | None = None,
) -> int:
    """Count the solutions, taking those that a rotation or reflection makes equal as one.

    >>> count_unique(8)
    12
    """
    n = size_within("n", n, 0, MAX_N)
    return unique_among(n, count(n, backend=backend, threads=threads, progress=progress))


def unique_among(n: int, total: int) -> int:
    """Burnside's lemma: the classes are the mean number of solutions that a symmetry fixes.

    From two queens on, no reflection fixes a solution: a queen would attack its own image.
    """
    reflections = 4 * total if n < 2 else 0
    return (total + _symmetric.count(n, 2) + 2 * _symmetric.count(n, 4) + reflections) // 8
