"""From what a program claims to a status. A doubtful claim is never right, and never wrong.

Each rule looks at one run, and yields the faults that it finds there.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, TypeAlias

from recurlab import queens
from recurlab.judge.verdict import Status
from recurlab.programs.queens.boards import Board
from recurlab.programs.queens.claims import Claims
from recurlab.programs.queens.numbers import Count
from recurlab.queens.bugs import fitting, known_count
from recurlab.queens.clashes import first_clash

Runs: TypeAlias = Sequence[tuple[int, Claims]]
Why: TypeAlias = Literal["", "count", "stray", "boards", "some boards", "says none", "no answer"]

_MOST_EXAMPLES = 10  # a program may show only its first few solutions
_FIRST_SOLVABLE = 4  # but for N = 1


class Finding(NamedTuple):
    status: Status
    why: Why = ""
    n: int = 0
    boards: Sequence[Board] = ()
    counts: dict[int, int] = {}  # noqa: RUF012  # a named tuple never changes it
    """What it gives for each N. Where it gives several, this is one that is wrong."""
    number: int = 0
    """The one that is in doubt."""


class Manner(NamedTuple):
    """How a program answers, over all its runs."""

    shows_boards: bool
    shows_examples: bool = False
    """Whether it shows only its first few solutions."""
    is_near: bool = False
    """Whether its numbers are plainly an attempt at the counts."""


@dataclass
class Run:
    n: int
    claims: Claims
    manner: Manner

    @property
    def truth(self) -> int:
        return known_count(self.n)

    @cached_property
    def stated(self) -> list[int]:
        stated = _stated(self.n, self.claims)
        counts_the_one_shown = self.manner.shows_examples and set(stated) == {1}
        return [] if counts_the_one_shown and self.n >= _FIRST_SOLVABLE else stated

    @property
    def shows_them_all(self) -> bool:
        return any(len(_solutions(self.n, boards)) == self.truth for boards in self.claims.listings)


Rule: TypeAlias = Callable[[Run], Iterator[Finding]]


def decided(runs: Runs, *, one: bool) -> Finding:
    """With `one`, the task is to find one solution."""
    counts = {} if one else _given(runs)
    manner = Manner(any(claims.listings for _, claims in runs)) if one else _manner(runs, counts)
    rules = _FOR_ONE_SOLUTION if one else _FOR_COUNTING
    faults = (
        fault for n, claims in runs for rule in rules for fault in rule(Run(n, claims, manner))
    )
    first = min(faults, key=_how_little_it_tells, default=Finding("right"))
    return first._replace(counts=counts)


def _how_little_it_tells(fault: Finding) -> tuple[bool, ...]:
    """A board that is no solution says more than one that is missing, or a count."""
    are_valid = all(is_valid(board, fault.n) for board in fault.boards)
    return fault.status != "wrong", fault.why != "boards", are_valid, fault.why == "stray"


def _its_last_board_is_a_solution(run: Run) -> Iterator[Finding]:
    """Boards with too few queens may be its working, but then a full one must follow."""
    for boards in run.claims.listings:
        full = _full(run.n, boards)
        bad = [board for board in (*full, boards[-1]) if not is_valid(board, run.n)]
        if bad and (run.truth or full):
            has_solved = bool(_solutions(run.n, full))
            calls_them_solutions = len(full) in (each.value for each in run.claims.counts)
            may_be_working = has_solved and not calls_them_solutions
            yield Finding("unclear" if may_be_working else "wrong", "boards", run.n, bad[-1:])


def _it_shows_a_solution(run: Run) -> Iterator[Finding]:
    yield from _no_answer_unless(bool(run.claims.listings), run)


def _its_count_is_right(run: Run) -> Iterator[Finding]:
    claims = run.claims
    wrong = [value for value in run.stated if value != run.truth]
    if not wrong:
        return
    stands_alone = claims.is_brief and len(run.stated) == 1
    is_named = any(count.kind == "named" for count in claims.counts)
    is_its_count = run.manner.is_near or ((stands_alone or is_named) and not run.shows_them_all)
    may_be_a_bool = run.shows_them_all and claims.counts in ([(0, "bare")], [(1, "bare")])
    is_sure = is_its_count and run.truth not in run.stated and not may_be_a_bool
    yield Finding("wrong" if is_sure else "unclear", "count", run.n, number=wrong[0])


def _its_boards_are_right(run: Run) -> Iterator[Finding]:
    for boards in run.claims.listings:
        if fault := _fault_in_a_listing(run, boards):
            yield fault


def _its_boards_have_queens(run: Run) -> Iterator[Finding]:
    for blanks in {*run.stated} & {*run.claims.blanks}:
        yield Finding("wrong", "boards", run.n, [frozenset()] * blanks)


def _it_answers(run: Run) -> Iterator[Finding]:
    yield from _no_answer_unless(bool(run.stated or run.claims.listings), run)


def _what_it_expects_is_right(run: Run) -> Iterator[Finding]:
    for value, kind in run.claims.counts:
        if kind == "expected" and value != run.truth:
            yield Finding("unclear", "count", run.n, number=value)


def _no_stray_number_may_be_a_wrong_total(run: Run) -> Iterator[Finding]:
    """A stray number may be a total, with a label in a language that we do not know."""
    for value in run.claims.strays:
        if value != run.truth:
            yield Finding("unclear", "stray", run.n, number=value)


_FOR_ONE_SOLUTION: Sequence[Rule] = _its_last_board_is_a_solution, _it_shows_a_solution
_FOR_COUNTING: Sequence[Rule] = (
    _its_count_is_right,
    _its_boards_are_right,
    _its_boards_have_queens,
    _it_answers,
    _what_it_expects_is_right,
    _no_stray_number_may_be_a_wrong_total,
)


def _no_answer_unless(has_answered: bool, run: Run) -> Iterator[Finding]:
    """If it shows boards for other N, then by its silence it says that there is none."""
    if run.claims.says_none and run.truth:
        yield Finding("unclear" if has_answered else "wrong", "says none", run.n)
    elif not has_answered and run.n >= _FIRST_SOLVABLE:
        if run.manner.shows_boards and run.claims.is_brief:
            yield Finding("wrong", "says none", run.n)
        else:
            yield Finding("unclear", "no answer", run.n)


def _fault_in_a_listing(run: Run, boards: Sequence[Board]) -> Finding | None:
    """Beside a count, it may show some of its boards. It may show its working too."""
    n = run.n
    stated = run.stated
    full = _full(n, boards)
    solutions = _solutions(n, boards)
    has_them_all = len(solutions) == run.truth
    are_valid = solutions >= set(full)
    has_nothing_else = len(solutions) == len(boards)
    are_only_some = bool({*stated} - {len(boards)})
    if has_nothing_else and (has_them_all or are_only_some):
        return None
    has_no_repeats = len(full) == len(solutions)
    if has_them_all and are_valid and (stated or has_no_repeats):
        return None
    if len(boards) in stated:
        return Finding("wrong", "boards", n, boards)
    if len(full) in stated:
        return Finding("wrong", "boards", n, full)
    shows_each_twice = has_them_all and are_valid and len(full) == 2 * len(solutions)
    if stated or shows_each_twice:
        return Finding("unclear", "boards", n, full or boards)
    if run.manner.shows_examples:
        return Finding("unclear", "some boards" if are_valid else "boards", n, full)
    return Finding("wrong", "boards", n, full or boards[-1:])


def _manner(runs: Runs, counts: dict[int, int]) -> Manner:
    listings = [(n, b) for n, claims in runs for b in claims.listings if n >= _FIRST_SOLVABLE]
    shown = [(n, len(_solutions(n, boards))) for n, boards in listings]
    most = max((count for _, count in shown), default=0)
    stops_at_the_most = all(count == min(most, known_count(n)) for n, count in shown)
    shows_examples = 0 < most <= _MOST_EXAMPLES and stops_at_the_most
    return Manner(bool(shown), shows_examples, is_an_attempt(counts))


def _stated(n: int, claims: Claims) -> list[int]:
    """The counts that a program states as its own, the named ones first."""
    counts = sorted(claims.counts, key=lambda count: count.kind != "named")
    return [count.value for count in counts if _says_how_many(count, n, claims)]


def _says_how_many(count: Count, n: int, claims: Claims) -> bool:
    if count.kind == "numbering":  # if it fits its boards, it says nothing more than they do
        return {count.value, count.value + 1}.isdisjoint(map(len, claims.listings))
    if count.kind == "unique":
        return not count.value == queens.known_count(n, unique=True) != known_count(n)
    return count.kind != "expected"


def _given(runs: Runs) -> dict[int, int]:
    found: dict[int, int] = {}
    for n, claims in runs:
        shown = [len(_full(n, boards)) for boards in claims.listings]
        none = [0] if claims.says_none else []
        for value in _stated(n, claims) or shown or none:
            is_right_so_far = found.get(n, known_count(n)) == known_count(n)
            if is_right_so_far:
                found[n] = value
    return dict(sorted(found.items()))


@lru_cache(2**12)  # each new N has all the earlier runs decided again
def is_valid(board: Board, n: int) -> bool:
    return len(board) == n and is_on_the_board(board, n) and not first_clash(board)


def is_on_the_board(board: Board, n: int) -> bool:
    return all(0 <= line < n for square in board for line in square)


def _full(n: int, boards: Sequence[Board]) -> list[Board]:
    return [board for board in boards if len(board) >= n]


def _solutions(n: int, boards: Sequence[Board]) -> set[Board]:
    return {board for board in boards if is_valid(board, n)}


def is_an_attempt(counts: dict[int, int]) -> bool:
    """Whether these are near enough to the counts to be someone's attempt at them."""
    errors = {n: abs(counts[n] - known_count(n)) for n in counts if n >= _FIRST_SOLVABLE}
    if len(errors) < 3:
        return False
    ends_near = all(errors[n] <= 0.3 * known_count(n) + 1 for n in sorted(errors)[-2:])
    fits_a_bug = any(not bug.may_be_meant for bug in fitting(counts))
    is_often_right = list(errors.values()).count(0) >= 3
    return ends_near or fits_a_bug or is_often_right
