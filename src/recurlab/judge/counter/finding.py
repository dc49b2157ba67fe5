"""From a program's outputs to a verdict. A doubtful reading is never called wrong."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from recurlab import queens
from recurlab._notation import labelled, square_name
from recurlab._text import in_words
from recurlab.judge.counter import slots
from recurlab.judge.counter.boards import Board, BoardReader, is_valid
from recurlab.judge.counter.bugs import fitting, likely_cause, right
from recurlab.judge.counter.function_calls import RETURNED
from recurlab.judge.counter.slots import Column, Counts
from recurlab.judge.verdict import Verdict, excerpt
from recurlab.queens.clashes import first_clash

Reader: TypeAlias = Callable[[str, int], int | None]
"""Finds the count in an output, given N. None if it is not there."""

_MAX_BOARD_TEXT = 10**6
TAKE_N = "To have it judged in full, make it take N: as argv[1], or on standard input."
SETTLE = "Say where the count is with --count-pattern, as in --count-pattern 'total: (\\d+)'."


class Finding(NamedTuple):
    verdict: Verdict
    read: Reader | None = None
    firm: bool = True
    """False for wrong counts that might be no counts at all."""
    right_so_far: bool = False
    """True for a program that is right for the one N that it knows."""


def by_pattern(outputs: Mapping[int, str], pattern: re.Pattern[str]) -> Finding:
    def read(output: str, n: int) -> int | None:
        return slots.matched(output, pattern)

    counts = {n: got for n, output in outputs.items() if (got := read(output, n)) is not None}
    if len(counts) < min(3, len(outputs)):
        return _unclear("--count-pattern finds no number in its output.", outputs)
    return Finding(of_counts(counts), read)


def of_counts(counts: Counts) -> Verdict:
    wrong = [n for n in counts if counts[n] != right(n)]
    if not wrong:
        return Verdict("right", f"Right for N = {span(counts)}.")
    n = min(wrong)
    rows = [("N", *counts), ("expected", *map(right, counts)), ("got", *counts.values())]
    width = 2 + max(len(str(cell)) for row in rows for cell in row[1:])
    shown = "\n".join(f"{name:<8}" + "".join(f"{c:>{width}}" for c in row) for name, *row in rows)
    message = f"For N = {n} it gives {counts[n]:,}, but the count is {right(n):,}."
    return Verdict("wrong", message, likely_cause(counts), shown)


def span(sizes: Mapping[int, object]) -> str:
    first, last = min(sizes), max(sizes)
    return f"{first} to {last}" if 2 < len(sizes) == last - first + 1 else in_words(sorted(sizes))


def by_experiment(outputs: Mapping[int, str], again: Mapping[int, str], has_key: bool) -> Finding:
    """`again` holds second runs. `has_key` says that the source holds the published counts."""
    truth, printed = {n: right(n) for n in outputs}, _Printed(outputs, again)
    filled = [column for column in slots.columns(outputs, again) if not column.echoes_n]
    if printed.valid:  # the numbers within boards are no counts
        filled = [c for c in filled if c.is_constant or any(v > n for n, v in c.counts.items())]
    moving = [column for column in filled if not column.is_constant]
    agreeing = [column for column in moving if column.counts == truth]
    rivals = [c for c in moving if c.counts != truth and not c.in_a_list and _is_close(c.counts)]
    if agreeing or printed.is_complete:  # a function that gives more things than solutions
        rivals += [c for c in moving if c.counts != truth and c.slot.before == RETURNED]
    if has_key and len(agreeing) == 1 and not printed.is_complete:
        rivals = [c for c in filled if c.counts != truth and not c.in_a_list]

    if agreeing or (printed.is_complete and printed.is_clean):
        if rivals:
            n = max(outputs)
            both = f"both {truth[n]} and {rivals[0].counts[n]}"
            return _unclear(f"For N = {n} its count could be {both}. {SETTLE}", outputs)
        read = _slot_reader(agreeing) if agreeing else printed.reader()
        if printed.is_clean or (not printed.valid and printed.counts != truth):
            return Finding(of_counts(truth), read)
        if printed.counts == truth and printed.valid:
            return Finding(printed.verdict("Its counts are right, but not all its boards."), read)
        if printed.is_complete:  # it shows its working too
            return Finding(of_counts(truth), read)
        return _unclear(f"Its boards do not bear its count out. {SETTLE}", outputs)
    return _without_the_truth(outputs, printed, filled, rivals)


def _without_the_truth(
    outputs: Mapping[int, str], printed: "_Printed", filled: list[Column], rivals: list[Column]
) -> Finding:
    moving = [column for column in filled if not column.is_constant]
    told = [column for column in moving if column.counts == printed.counts]
    if printed.are_wrong(corroborated=bool(told)):
        read = _slot_reader(told) if told else printed.reader()
        return Finding(printed.verdict(), read)

    suspects = rivals or [c for c in moving if max(c.counts.values()) > 1 and fitting(c.counts)]
    if printed.valid and not rivals:
        if not printed.is_clean:
            return _unclear(f"Some boards are no solutions, and may be steps. {SETTLE}", outputs)
        some = "one for each N" if max(printed.counts.values()) == 1 else "only some of them"
        message = f"Its boards are valid, but it prints {some}, and gives no count."
        return _unclear(f"{message} Have it count or list them all.", outputs)
    if len({tuple(column.counts.values()) for column in suspects}) == 1:
        return Finding(of_counts(suspects[0].counts), _slot_reader(suspects))
    brief = all(len(output.strip().splitlines()) <= 3 for output in outputs.values())
    if len(moving) == len(filled) == 1 and brief and not moving[0].in_a_list:
        return Finding(of_counts(moving[0].counts), _slot_reader(moving), firm=False)
    if moving:
        return _unclear(f"None of the numbers that it prints is clearly a count. {SETTLE}", outputs)
    if len(set(outputs.values())) == 1:
        same = "It prints the same whatever N it is given, and we see no right count in that."
        return _unclear(f"{same} {TAKE_N}", outputs)
    return _unclear(f"No number that it prints follows N. {SETTLE}", outputs)


def constant(outputs: Mapping[int, str], again: Mapping[int, str]) -> Finding | None:
    """For a program that is known to take N, and yet gives 0 or 1 whatever N is."""
    filled = [column for column in slots.columns(outputs, again) if not column.echoes_n]
    if len(filled) == 1 and set(filled[0].counts.values()) in ({0}, {1}):
        return Finding(of_counts(filled[0].counts), _slot_reader(filled), firm=False)
    return None


def _is_close(counts: Counts) -> bool:
    """Whether these could be someone's attempt at the count."""
    near = all(abs(counts[n] - right(n)) <= 0.3 * right(n) + 1 for n in sorted(counts)[-2:])
    bugs = fitting(counts) if max(counts.values()) > 1 else []
    equal = sum(counts[n] == right(n) for n in counts)
    return near or equal >= 3 or any(not bug.may_be_meant for bug in bugs)


def _slot_reader(columns: Sequence[Column]) -> Reader:
    def read(output: str, n: int) -> int | None:
        found = slots.numbers(output)
        ordered = sorted(columns, key=lambda column: column.in_a_list)
        return next((found[c.slot].value for c in ordered if c.slot in found), None)

    return read


def _unclear(message: str, outputs: Mapping[int, str]) -> Finding:
    n = min(outputs, key=lambda n: abs(n - 6))
    shown = f"For N = {n} it printed:\n{excerpt(outputs[n])}" if outputs[n].strip() else ""
    return Finding(Verdict("unclear", message if shown else "It prints nothing.", shown=shown))


class _Printed:
    """The boards in the outputs, checked."""

    def __init__(self, outputs: Mapping[int, str], again: Mapping[int, str]) -> None:
        self._reader = reader = BoardReader(outputs)
        self._cut = any(len(output) > _MAX_BOARD_TEXT for output in outputs.values())
        self.boards = {n: reader.boards(text[:_MAX_BOARD_TEXT], n) for n, text in outputs.items()}
        self.counts = {n: len(boards) for n, boards in self.boards.items()}
        self._steady = all(
            len(reader.boards(text[:_MAX_BOARD_TEXT], n)) == self.counts[n]
            and (self.counts[n] > 2 or text == outputs[n])
            for n, text in again.items()
        )
        self._good = {n: {b for b in self.boards[n] if is_valid(b, n)} for n in outputs}
        self.valid = any(self._good.values())
        self.is_complete = all(len(good) == right(n) for n, good in self._good.items())
        self.is_clean = all(len(good) == self.counts[n] for n, good in self._good.items())

    def reader(self) -> Reader:
        return lru_cache(1)(lambda output, n: len(self._reader.boards(output, n)) or None)

    def are_wrong(self, corroborated: bool) -> bool:
        """A printed number that matches the number of boards shows that they were read aright."""
        most = max(self.counts.values())
        if not most or not self._steady:
            return False
        cap = max(map(len, self._good.values()))
        first_few = all(len(good) == min(cap, right(n)) for n, good in self._good.items())
        if first_few and 0 < cap <= 10 and (self.is_clean or not corroborated):
            return False
        if corroborated or (fitting(self.counts) and set(self.counts.values()) != {1}):
            return True
        if self.is_clean:
            return any(len(good) < right(n) - 1 for n, good in self._good.items()) and cap > 1
        full = all(len(board) >= n for n, boards in self.boards.items() for board in boards)
        return full and (self.valid or set(self.counts.values()) == {1})

    def verdict(self, opening: str = "") -> Verdict:
        said = Verdict("right", "") if self._cut else of_counts(self.counts)
        opening = opening or said.message * (said.status == "wrong")
        fault, shown = next(filter(None, (self._fault(n) for n in sorted(self.boards))))
        return Verdict("wrong", f"{opening} {fault}".strip(), said.cause, shown)

    def _fault(self, n: int) -> tuple[str, str] | None:
        seen: dict[Board, int] = {}
        for number, board in enumerate(self.boards[n], 1):
            which = f"board {number} of N = {n}"
            if fault := board_fault(board, n, which):
                return fault
            if seen.setdefault(board, number) != number:
                return f"Board {seen[board]} comes again as {which}.", drawn(board, n)
        for solution in queens.solutions(n):
            if (board := frozenset(enumerate(solution))) not in seen:
                return f"This solution of N = {n} is missing.", drawn(board, n)
        return None


def board_fault(board: Board, n: int, which: str) -> tuple[str, str] | None:
    """What is wrong with it, and a drawing in which the queens that clash stand out."""
    if clash := first_clash(sorted(board)):
        names = " and ".join(square_name(square, n) for square in clash[:2])
        return f"In {which}, the queens on {names} share a {clash[2]}.", drawn(board, n, clash[:2])
    if len(board) != n:
        return f"There are {len(board)} queens in {which}.", drawn(board, n)
    return None


def drawn(board: Board, n: int, marked: Sequence[object] = ()) -> str:
    def cell(square: tuple[int, int]) -> str:
        return "[Q]" if square in marked else "Q" if square in board else "."

    return labelled([[cell((row, column)) for column in range(n)] for row in range(n)])
