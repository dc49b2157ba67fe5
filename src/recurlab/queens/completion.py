"""Complete a board that has queens placed or squares blocked, or prove that it cannot be done."""

import math
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from itertools import count
from typing import TypeAlias

from recurlab.checks.arguments import Square
from recurlab.errors import LimitError
from recurlab.queens import _complete, _eject
from recurlab.queens.clashes import first_clash
from recurlab.queens.formula import Solution, images, staircase
from recurlab.queens.matching import lacks_lines
from recurlab.queens.puzzle import MAX_N, Puzzle
from recurlab.text.durations import duration_text

Poll: TypeAlias = Callable[[], None]

_LOOKS_BETWEEN_POLLS = 200_000
_MAX_LOOKS = 300_000_000  # with no time given: a few seconds
_POLLS_BEFORE_WEIGHING = 60
_MAX_MATCHED_BITS = 10**8
_USUAL_SECONDS = 60


class _ImpossibleError(Exception):
    pass


def clock(seconds: float | None) -> Poll:
    """A function that raises LimitError once the time is up."""
    allowed = _USUAL_SECONDS if seconds is None else seconds
    deadline = time.monotonic() + allowed

    def poll() -> None:
        if time.monotonic() > deadline:
            said = f"no solution was found in {duration_text(allowed)}, nor ruled out"
            raise LimitError(f"{said}. Give it more seconds")

    return poll


def complete(puzzle: Puzzle, seed: int | None, seconds: float | None) -> Solution | None:
    poll = clock(seconds)
    if first_clash(puzzle.placed) or puzzle.placed & puzzle.blocked:
        return None
    with suppress(_ImpossibleError):
        if puzzle.n <= MAX_N:
            return _complete.first(puzzle.allowed(), seed, _once_stuck(puzzle, poll))
        return _complete_large(puzzle, seed, poll, _MAX_LOOKS if seconds is None else math.inf)
    return None


def _once_stuck(puzzle: Puzzle, poll: Poll) -> Poll:
    """Most searches end before their first poll, and are spared the proofs."""
    polls = count(1)

    def prove_and_poll() -> None:
        if proof := {1: _require_lines, _POLLS_BEFORE_WEIGHING: _require_room}.get(next(polls)):
            proof(puzzle, poll)
        poll()

    return prove_and_poll


def _complete_large(puzzle: Puzzle, seed: int | None, poll: Poll, looks: float) -> Solution | None:
    n, placed, blocked = puzzle
    rows, columns = _left(n, placed, 0), _left(n, placed, 1)
    if not rows:
        return tuple(column for _, column in sorted(placed))
    search = _eject.Search(n, placed, blocked, rows, columns, seed or 0)

    def searched(more: float) -> Solution | None:
        while not (found := search.advance(_LOOKS_BETWEEN_POLLS)) and more > 0:
            more -= _LOOKS_BETWEEN_POLLS
            poll()
        return found

    if found := searched(200 * len(rows) + 5 * _LOOKS_BETWEEN_POLLS):
        return found
    for known in images(staircase(n)):  # a part of one can leave no room for any other
        if placed <= (squares := set(enumerate(known))) and blocked.isdisjoint(squares):
            return known
    _require_lines(puzzle, poll)
    _require_room(puzzle, poll)
    if len(rows) <= MAX_N:
        return _search_the_rest(puzzle, seed, poll)
    if found := searched(looks):
        return found
    raise LimitError(
        f"local search found no solution, and {len(rows):,} empty rows are too many to rule one "
        f"out: the limit for that is {MAX_N}. Give it more seconds, or another seed"
    )


def _search_the_rest(puzzle: Puzzle, seed: int | None, poll: Poll) -> Solution | None:
    n, placed, blocked = puzzle
    squares = _open_squares(n, placed, blocked)
    columns = _left(n, placed, 1)
    allowed = [
        sum((mask >> column & 1) << index for index, column in enumerate(columns))
        for mask in squares.values()
    ]
    found = _complete.first(allowed, seed, poll, list(squares), columns)
    if found is None:
        return None
    queens = dict(placed) | {row: columns[at] for row, at in zip(squares, found, strict=True)}
    return tuple(queens[row] for row in range(n))


def _require_lines(puzzle: Puzzle, poll: Poll) -> None:
    """A board too large to match whole has only its most blocked rows and columns matched."""
    n, placed, blocked = puzzle
    turned = [(c, r) for r, c in placed], [(c, r) for r, c in blocked]
    for queens, closed in (placed, blocked), turned:
        if lacks_lines(n, _open_squares(n, queens, closed), poll):
            raise _ImpossibleError


def _require_room(puzzle: Puzzle, poll: Poll) -> None:
    from recurlab.queens.weights import is_overfull  # NumPy is slow to import

    if is_overfull(puzzle.n, _open_squares(*puzzle), poll):
        raise _ImpossibleError


def _left(n: int, placed: Iterable[Square], axis: int) -> list[int]:
    return sorted(set(range(n)).difference(queen[axis] for queen in placed))


def _open_squares(n: int, placed: Collection[Square], blocked: Iterable[Square]) -> dict[int, int]:
    """For each row that lacks a queen, a mask of the columns where one may go."""
    closed: dict[int, list[int]] = {row: [] for row in _left(n, placed, 0)}
    for row, column in blocked:
        closed.get(row, []).append(column)
    tightest = sorted(closed, key=lambda row: -len(closed[row]))[: _MAX_MATCHED_BITS // n]
    free = _mask(n, _left(n, placed, 1))
    rising = _mask(2 * n, (column + row for row, column in placed))
    falling = _mask(2 * n, (column + n - row for row, column in placed))
    return {
        row: free & ~(rising >> row | falling >> n - row | _mask(n, closed[row]))
        for row in sorted(tightest)
    }


def _mask(size: int, members: Iterable[int]) -> int:
    bits = bytearray(size // 8 + 1)
    for member in members:
        bits[member // 8] |= 1 << member % 8
    return int.from_bytes(bits, "little")
