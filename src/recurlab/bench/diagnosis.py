"""Guess the bug in an N-queens counter, by working out what each common bug would count."""

from collections.abc import Callable, Mapping
from itertools import pairwise, permutations
from math import factorial

from recurlab import queens
from recurlab.bench.record import Answer

TELLING_SIZES = range(4, 9)


def _right(n: int) -> int:
    return queens.known_count(n) or 0


def _with_middle_column(n: int, times: int) -> int | None:
    """The count if the solutions whose first queen is in the middle are taken that many times."""
    if n % 2 == 0 or n > 15:
        return None if n % 2 else _right(n)
    return _right(n) + (times - 1) * queens.count(n, placed=[(0, n // 2)])


def _boards_where(n: int, passes: Callable[[tuple[int, ...]], bool]) -> int | None:
    return sum(map(passes, permutations(range(n)))) if n <= 8 else None


def _with_one_diagonal(n: int) -> int | None:
    return _boards_where(n, lambda board: len({r + c for r, c in enumerate(board)}) == n)


def _with_near_diagonals(n: int) -> int | None:
    return _boards_where(n, lambda board: all(abs(a - b) > 1 for a, b in pairwise(board)))


def _a_row_short(n: int) -> int | None:
    return sum(len(call.placed) == n - 1 for call in queens.trace(n)) if n <= 8 else None


_BUGS: dict[str, Callable[[int], int | None]] = {
    "it counts solutions up to symmetry, taking rotations and reflections as one": (
        lambda n: queens.known_count(n, unique=True)
    ),
    "it doubles the middle column of odd boards, which is its own mirror image": (
        lambda n: _with_middle_column(n, 2)
    ),
    "it leaves out the middle column of odd boards": lambda n: _with_middle_column(n, 0),
    "it misses a diagonal: only one of the two directions is checked": _with_one_diagonal,
    "it checks diagonals only against the row just above": _with_near_diagonals,
    "its base case comes a row early, before the last queen is placed": _a_row_short,
    "it misses both diagonals: only rows and columns are checked": factorial,
    "N is off by one: these are the counts for N - 1": lambda n: _right(n - 1),
    "N is off by one: these are the counts for N + 1": lambda n: _right(n + 1),
    "it stops at the first solution": lambda n: min(1, _right(n)),
    "it counts every solution twice": lambda n: 2 * _right(n),
    "it searches half the board and does not double the count": lambda n: _right(n) // 2,
}


def likely_cause(answers: Mapping[int, Answer]) -> str | None:
    """The one bug that explains all the answers. Tiny boards are often special cases in code."""
    telling = {n: answer for n, answer in answers.items() if n >= TELLING_SIZES.start}
    if all(answer == _right(n) for n, answer in telling.items()):
        return (
            "it is right from N = 4 on, so look at how it treats tiny boards" if telling else None
        )
    if all(isinstance(got, int) and (got - _right(n)) % 2**32 == 0 for n, got in telling.items()):
        return "a 32-bit overflow: count in a 64-bit integer"
    fitting = [cause for cause, bug in _BUGS.items() if all(bug(n) == telling[n] for n in telling)]
    return fitting[0] if len(fitting) == 1 else None
