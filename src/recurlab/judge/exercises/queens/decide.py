"""From what a program claims to a status. A doubtful claim is never right, and never wrong."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from recurlab import queens
from recurlab.judge.verdict import Status
from recurlab.programs.queens.boards import Board
from recurlab.programs.queens.claims import Claims
from recurlab.queens.bugs import fitting, known_count
from recurlab.queens.clashes import first_clash

Runs: TypeAlias = Sequence[tuple[int, Claims]]
Why: TypeAlias = Literal["", "count", "boards", "some boards", "says none", "no answer"]

_MOST_EXAMPLES = 10  # a program may show only its first few solutions


class Finding(NamedTuple):
    status: Status
    why: Why = ""
    n: int = 0
    boards: Sequence[Board] = ()
    counts: dict[int, int] = {}  # noqa: RUF012  # a named tuple never changes it
    """What it gives for each N. Where it gives several, this is one that is wrong."""


def decided(runs: Runs, *, one: bool) -> Finding:
    """With `one`, the task is to find one solution."""
    counts = {} if one else _given(runs)
    faults = _in_one_board(runs) if one else _in_counts(runs, is_an_attempt(counts))

    def telling(fault: Finding) -> tuple[bool, ...]:
        """A board that is no solution says more than one that is missing, or a count."""
        are_valid = all(is_valid(board, fault.n) for board in fault.boards)
        return fault.status != "wrong", fault.why != "boards", are_valid

    first = min(faults, key=telling, default=Finding("right"))
    return first._replace(counts=counts)


@lru_cache(2**12)  # each new N has all the earlier runs decided again
def is_valid(board: Board, n: int) -> bool:
    return len(board) == n and not first_clash(board)


def _in_one_board(runs: Runs) -> Iterator[Finding]:
    """Boards with too few queens may be its working, but then a full one must follow."""
    shows_boards = any(claims.listings for _, claims in runs)
    for n, claims in runs:
        for boards in claims.listings:
            full = [board for board in boards if len(board) >= n]
            bad = [board for board in (*full, boards[-1]) if not is_valid(board, n)]
            has_solved = any(is_valid(board, n) for board in full)
            if bad and (known_count(n) or full):
                is_a_listing = len(full) in (each.value for each in claims.counts)
                status: Status = "unclear" if has_solved and not is_a_listing else "wrong"
                yield Finding(status, "boards", n, bad[-1:])
        if known_count(n) and claims.says_none:
            yield Finding("unclear" if claims.listings else "wrong", "says none", n)
        elif n > 3 and not claims.listings:
            yield _without_an_answer(n, claims, shows_boards)


def _without_an_answer(n: int, claims: Claims, shows_boards: bool) -> Finding:
    """If it shows boards for other N, then by its silence it says that there is none."""
    if shows_boards and claims.is_brief:
        return Finding("wrong", "says none", n)
    return Finding("unclear", "no answer", n)


def _stated(n: int, claims: Claims) -> list[int]:
    """Its own counts, the named ones first. Numbering that fits its boards says nothing more."""
    lengths = {len(boards) for boards in claims.listings}
    return [
        value
        for value, kind in sorted(claims.counts, key=lambda count: count.kind != "named")
        if kind != "expected"
        and not (kind == "numbering" and {value, value + 1} & lengths)
        and not (kind == "unique" and value == queens.known_count(n, unique=True) != known_count(n))
    ]


def _given(runs: Runs) -> dict[int, int]:
    found: dict[int, int] = {}
    for n, claims in runs:
        shown = [sum(len(board) >= n for board in boards) for boards in claims.listings]
        for value in _stated(n, claims) or shown or [0] * claims.says_none:
            if found.get(n, known_count(n)) == known_count(n):
                found[n] = value
    return dict(sorted(found.items()))


def _in_counts(runs: Runs, is_near: bool) -> Iterator[Finding]:
    solved = [(n, len(_solutions(n, b))) for n, claims in runs for b in claims.listings if n > 3]
    most = max((count for _, count in solved), default=0)
    shows_examples = 0 < most <= _MOST_EXAMPLES and all(
        count == min(most, known_count(n)) for n, count in solved
    )
    for n, claims in runs:
        truth, stated = known_count(n), _stated(n, claims)
        if shows_examples and set(stated) == {1} and n > 3:  # it has found the one that it shows
            stated = []
        is_complete = any(len(_solutions(n, boards)) == truth for boards in claims.listings)
        if any(value != truth for value in stated):
            is_plain = claims.is_brief and len(stated) == 1
            is_sure = is_plain or any(count.kind == "named" for count in claims.counts)
            may_be_a_bool = is_complete and claims.counts in ([(0, "bare")], [(1, "bare")])
            is_sure = is_near or (is_sure and not is_complete)
            is_sure = is_sure and truth not in stated and not may_be_a_bool
            yield Finding("wrong" if is_sure else "unclear", "count", n)
        for boards in claims.listings:
            yield from _in_boards(n, boards, stated, shows_examples)
        for blanks in {*stated} & {*claims.blanks}:
            yield Finding("wrong", "boards", n, [frozenset()] * blanks)
        if claims.says_none and truth:
            yield Finding("unclear" if stated or claims.listings else "wrong", "says none", n)
        elif not stated and not claims.listings and n > 3:
            yield _without_an_answer(n, claims, bool(solved))
        if any(kind == "expected" and value != truth for value, kind in claims.counts):
            yield Finding("unclear", "count", n)


def _in_boards(
    n: int, boards: Sequence[Board], stated: Sequence[int], shows_examples: bool
) -> Iterator[Finding]:
    """Beside a count, it may show some of its boards. It may show its working, but no full board
    that is no solution."""
    full, solutions = [board for board in boards if len(board) >= n], _solutions(n, boards)
    is_complete, are_valid = len(solutions) == known_count(n), solutions >= set(full)
    if len(solutions) == len(boards) and (is_complete or {*stated} - {len(boards)}):
        return
    if is_complete and are_valid and (stated or len(full) == len(solutions)):
        return
    if len(boards) in stated or len(full) in stated:
        yield Finding("wrong", "boards", n, boards if len(boards) in stated else full)
    elif stated or (is_complete and are_valid and len(full) == 2 * len(solutions)):
        yield Finding("unclear", "boards", n, full or boards)
    elif shows_examples:
        yield Finding("unclear", "some boards" if are_valid else "boards", n, full)
    else:
        yield Finding("wrong", "boards", n, full or boards[-1:])


def _solutions(n: int, boards: Sequence[Board]) -> set[Board]:
    return {board for board in boards if is_valid(board, n)}


def is_an_attempt(counts: dict[int, int]) -> bool:
    """Whether these are near enough to the counts to be someone's attempt at them."""
    errors = {n: abs(counts[n] - known_count(n)) for n in counts if n > 3}
    is_near = all(errors[n] <= 0.3 * known_count(n) + 1 for n in sorted(errors)[-2:])
    is_a_bug = any(not bug.may_be_meant for bug in fitting(counts))
    return len(errors) >= 3 and (is_near or is_a_bug or [*errors.values()].count(0) >= 3)
