"""One solution: by formula, by local search, or by completing a board."""

from collections.abc import Iterable

from recurlab._arguments import Square, seed_or_random
from recurlab.queens import _complete, _repair
from recurlab.queens.puzzle import checked_puzzle

MAX_N = 10_000_000


def solve(
    n: int,
    *,
    placed: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    seed: int | None = None,
) -> tuple[int, ...] | None:
    """One solution, as the column of each row's queen, or None if there is none.

    n is from 0 to 10,000,000, or to 64 with queens already `placed` or squares `blocked`.
    A `seed` picks a random solution: the same one, for that seed, on every machine.
    """
    puzzle = checked_puzzle(n, placed, blocked, plain_limit=MAX_N)
    if seed is not None:
        seed = seed_or_random(seed)
    if not puzzle.is_plain or puzzle.n < 4:
        return _complete.first(puzzle.allowed(), seed)
    return _staircase(puzzle.n) if seed is None else _repair.random_solution(puzzle.n, seed)


def _staircase(n: int) -> tuple[int, ...]:
    """Two flights of knight's moves: the odd columns, then the even ones.

    . Q . . . .     Where n leaves 2 or 3 on division by 6, the flights would share
    . . . Q . .     diagonals, and a few queens move to the ends to shift them apart.
    . . . . . Q
    Q . . . . .
    . . Q . . .
    . . . . Q .
    """
    if n % 6 == 2:
        return (*range(1, n, 2), 2, 0, *range(6, n, 2), 4)
    if n % 6 == 3:
        return (*range(3, n, 2), 1, *range(4, n, 2), 0, 2)
    return (*range(1, n, 2), *range(0, n, 2))
