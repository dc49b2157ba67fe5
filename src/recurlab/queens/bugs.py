"""Common bugs in N-queens counters. Each is a small program with that bug, which is run."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial
from itertools import combinations
from math import factorial
from typing import NamedTuple, TypeAlias

from recurlab import queens

Counts: TypeAlias = Mapping[int, int]
Model: TypeAlias = Callable[[int], int | None]
Attack: TypeAlias = Callable[[int, int, int, int], bool]
"""Whether a queen at the first row and column rules out the second."""

_MAX_MODELLED_N = 8


class Bug(NamedTuple):
    cause: str
    models: Collection[Model]
    may_be_meant: bool = False
    """Whether a right program might print these numbers beside its count."""


def known_count(n: int) -> int:
    return queens.known_count(n) or 0


def _attacks(r: int, c: int, row: int, column: int) -> bool:
    return c == column or abs(c - column) == row - r


def _search(
    n: int,
    attacks: Attack = _attacks,
    total: Callable[[Iterable[int]], int] = sum,
    extra_rows: int = 0,
    extra_columns: int = 0,
) -> int:
    """The usual recursion, with each part open to a slip."""

    def count(placed: tuple[int, ...]) -> int:
        row = len(placed)
        if row == n + extra_rows:
            return 1
        return total(
            count((*placed, column))
            for column in range(n + extra_columns)
            if not any(attacks(r, c, row, column) for r, c in enumerate(placed))
        )

    return count(())


def _marks_kept(kinds: Collection[int], n: int) -> int:
    """The count of a program that forgets to unmark.

    It marks a queen's column and two diagonals, and never unmarks those kinds of line.
    """
    marked: set[tuple[int, int]] = set()

    def count(row: int) -> int:
        if row == n:
            return 1
        total = 0
        for column in range(n):
            lines = set(enumerate((column, row + column, row - column)))
            if not lines & marked:
                marked.update(lines)
                total += count(row + 1)
                marked.difference_update(line for line in lines if line[0] not in kinds)
        return total

    return count(0)


def _queens_kept(n: int) -> int:
    """The count of a program that forgets to lift its queens.

    It puts queens on a grid, looks at the rows above, and never takes one off.
    """
    grid: set[tuple[int, int]] = set()

    def count(row: int) -> int:
        if row == n:
            return 1
        total = 0
        for column in range(n):
            if not any(r < row and _attacks(r, c, row, column) for r, c in grid):
                grid.add((row, column))
                total += count(row + 1)
        return total

    return count(0)


def _with_middle_column(times: int, n: int) -> int:
    in_the_middle = queens.count(n, placed=[(0, n // 2)]) if n % 2 else 0
    return known_count(n) + (times - 1) * in_the_middle


def _checking(attacks: Attack) -> Model:
    return partial(_search, attacks=attacks)


def _one_at_most(n: int) -> int:
    return min(1, known_count(n))


def _only_first_column(n: int) -> int:
    return _search(n, lambda r, c, row, column: column > 0 or _attacks(r, c, row, column))


def _running_total(first: int, n: int) -> int:
    return sum(map(known_count, range(first, n + 1)))


BUGS = [
    Bug(
        "it counts solutions up to symmetry, taking rotations and reflections as one",
        [partial(queens.known_count, unique=True)],
        may_be_meant=True,
    ),
    Bug(
        "it doubles the middle column of odd boards, which is its own mirror image",
        [partial(_with_middle_column, 2)],
    ),
    Bug("it leaves out the middle column of odd boards", [partial(_with_middle_column, 0)]),
    Bug(
        "it misses a diagonal: only one of the two directions is checked",
        [_checking(lambda r, c, row, column: column in (c, c + row - r))],
    ),
    Bug(
        "it checks diagonals only against the row just above",
        [_checking(lambda r, c, row, column: c == column or abs(c - column) == row - r == 1)],
    ),
    Bug(
        "there is no check of the column, so two queens may share one",
        [_checking(lambda r, c, row, column: abs(c - column) == row - r)],
    ),
    Bug("it misses both diagonals: only rows and columns are checked", [factorial], True),
    Bug(
        "its base case comes a row early, before the last queen is placed",
        [partial(_search, extra_rows=-1)],
    ),
    Bug("its base case gives 0, where a full board should count as 1", [lambda n: 0]),
    Bug(
        "there is no undo after the recursive call, so a queen's marks stay behind",
        [
            _queens_kept,
            *(partial(_marks_kept, k) for size in (1, 2, 3) for k in combinations(range(3), size)),
        ],
    ),
    Bug(
        "= stands for +=, so only the last branch is counted",
        [partial(_search, total=lambda counts: [0, *counts][-1]), _one_at_most],
    ),
    Bug(
        "a return stands inside the loop, so it stops before all columns are tried",
        [partial(_search, total=lambda counts: next(iter(counts), 0)), _only_first_column],
    ),
    Bug("it stops at the first solution", [_one_at_most]),
    Bug(
        "the range of columns is off by one",
        [partial(_search, extra_columns=extra) for extra in (-1, 1)],
    ),
    Bug(
        "a range in the safety check is off by one, so a row or an edge is not looked at",
        [
            _checking(lambda r, c, row, column: r > 0 and _attacks(r, c, row, column)),
            _checking(lambda r, c, row, column: r < row - 1 and _attacks(r, c, row, column)),
            _checking(lambda r, c, row, column: c == column or 0 < r == row - abs(c - column)),
            _checking(
                lambda r, c, row, column: (c > 0 or not column) and _attacks(r, c, row, column)
            ),
        ],
    ),
    Bug("N is off by one: these are the counts for N - 1", [lambda n: known_count(n - 1)]),
    Bug("N is off by one: these are the counts for N + 1", [lambda n: known_count(n + 1)]),
    Bug("it counts every solution twice", [lambda n: 2 * known_count(n)]),
    Bug(
        "it searches half the board and does not double the count", [lambda n: known_count(n) // 2]
    ),
    Bug(
        "its total is never reset from one N to the next",
        [partial(_running_total, first) for first in range(5)],
    ),
]


@cache
def _given_by(model: Model, n: int) -> int | None:
    return model(n)


def fitting(counts: Counts) -> list[Bug]:
    """The bugs that give these counts. Tiny boards are left out: they are often special cases."""
    telling = sorted((n, got) for n, got in counts.items() if 4 <= n <= _MAX_MODELLED_N)
    if len(telling) < 3 or all(got == known_count(n) for n, got in telling):
        return []
    return [
        bug
        for bug in BUGS
        if any(all(_given_by(model, n) == got for n, got in telling) for model in bug.models)
    ]


def counts_up_to_symmetry(counts: Counts) -> bool:
    return BUGS[0] in fitting(counts)


def likely_cause(counts: Counts) -> str:
    """Where several bugs give the same counts, all are named."""
    errors = {n: got - known_count(n) for n, got in counts.items() if got != known_count(n)}
    if errors and max(errors) < 4 <= max(counts):
        return "it is right from N = 4 on, so look at how it treats tiny boards"
    for bits in 32, 16, 8:
        if errors and all(error % 2**bits == 0 for error in errors.values()):
            return f"{bits}-bit overflow: count in a 64-bit integer"
    return "; or ".join(bug.cause for bug in fitting(counts))
