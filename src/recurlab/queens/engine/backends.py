"""The three ways to count, and which of them `auto` stands for."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from recurlab._arguments import one_of, size_within
from recurlab._cores import checked_threads
from recurlab.errors import RecurlabError
from recurlab.queens import reference
from recurlab.queens.engine import jobs
from recurlab.queens.engine.choice import join_is_quicker
from recurlab.queens.engine.workers import Progress, count_on_threads
from recurlab.queens.puzzle import Puzzle, open_rows

Backend: TypeAlias = Literal["auto", "reference", "bitboard", "join"]
Backend.__doc__ = "The names of the ways to count."

MAX_N = jobs.MAX_N
_JOIN_WINS_FROM = 12
_THREADS_PAY_FROM = {"bitboard": 12, "join": 14}


class Counted(NamedTuple):
    total: int
    backend: str


def checked_backend(backend: object) -> str:
    return one_of("backend", backend, get_args(Backend))


def check_long_run(puzzle: Puzzle, backend: str) -> None:
    if backend not in ("auto", "join") or not puzzle.is_plain:
        raise RecurlabError(
            "only the join, with no placed or blocked squares, can be checkpointed or shared out"
        )


def count(
    puzzle: Puzzle, backend: str, threads: object, progress: Progress, isa: str | None = None
) -> Counted:
    workers = checked_threads(threads)
    if backend == "reference":
        total = reference.count(puzzle.n, puzzle.closed_squares())
    elif backend not in ("auto", *_THREADS_PAY_FROM):
        raise NotImplementedError(f"{backend} has no branch in count")
    else:
        backend, job = (_plain_job if puzzle.is_plain else _puzzle_job)(puzzle, backend, isa)
        if backend == "join":
            rows = puzzle.n if puzzle.is_plain else len(open_rows(puzzle.allowed())) + 2
            workers = checked_threads(threads, jobs.thread_bytes(rows))
        if puzzle.n >= _THREADS_PAY_FROM[backend]:
            return Counted(count_on_threads(job, workers, progress), backend)
        total = job.new_counter(jobs.new_stop())(0, job.units)
    progress(1, 1)
    return Counted(total, backend)


def _plain_job(puzzle: Puzzle, backend: str, isa: str | None) -> tuple[str, jobs.Job[int]]:
    if backend == "join" or (backend == "auto" and puzzle.n >= _JOIN_WINS_FROM):
        return "join", jobs.join_job(puzzle.n, isa)
    return "bitboard", jobs.bitboard_job(puzzle.n)


def _puzzle_job(puzzle: Puzzle, backend: str, isa: str | None) -> tuple[str, jobs.Job[int]]:
    allowed = puzzle.allowed()
    if backend == "join":
        size_within("for the join, n", puzzle.n, 0, MAX_N)
        return "join", jobs.join_puzzle_job(allowed, isa)
    boards = jobs.puzzle_boards(allowed)
    if backend == "auto" and puzzle.n <= MAX_N and join_is_quicker(allowed, boards, isa):
        return "join", jobs.join_puzzle_job(allowed, isa)
    return "bitboard", jobs.bitboard_puzzle_job(boards)
