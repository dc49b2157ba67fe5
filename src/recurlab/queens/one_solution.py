"""One solution: by formula, by local search, or by completing a board."""

from recurlab.checks.arguments import Real, Squares, Whole, positive_number, seed_or_random
from recurlab.queens import _repair
from recurlab.queens.completion import clock, complete
from recurlab.queens.formula import Solution, staircase
from recurlab.queens.puzzle import checked_puzzle

MAX_N = 10_000_000
MAX_COMPLETED_N = 100_000


def solve(
    n: Whole,
    *,
    placed: Squares = (),
    blocked: Squares = (),
    seed: Whole | None = None,
    seconds: Real | None = None,
) -> Solution | None:
    """One solution, as the column of each row's queen, or None if there is proved to be none.

    n is from 0 to 10,000,000, or to 100,000 with queens already `placed` or squares `blocked`.
    A `seed` picks a solution: the same one on every machine, though not all are equally likely.
    Raises LimitError when the `seconds` are up, which by default are 60, or when a large board can
    be settled neither way.

    >>> solve(4, blocked=[(0, 1)])
    (2, 0, 3, 1)
    """
    puzzle = checked_puzzle(n, placed, blocked, plain_limit=MAX_N, limit=MAX_COMPLETED_N)
    drawn = None if seed is None else seed_or_random(seed)
    allowed = None if seconds is None else positive_number("seconds", seconds)
    if not puzzle.is_plain or puzzle.n < 4:
        return complete(puzzle, drawn, allowed)
    if drawn is None:
        return staircase(puzzle.n)
    return _repair.random_solution(puzzle.n, drawn, clock(allowed))
