"""From a program's outputs to a verdict. A doubtful reading is never called wrong."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from recurlab.judge.exercises.queens import slots
from recurlab.judge.exercises.queens.bugs import fitting, known_count, likely_cause
from recurlab.judge.exercises.queens.entries import RETURNED
from recurlab.judge.exercises.queens.listing import Listing
from recurlab.judge.exercises.queens.slots import Column, Counts
from recurlab.judge.verdict import Verdict
from recurlab.text.phrases import excerpt, in_words

Outputs: TypeAlias = Mapping[int, str]
Reader: TypeAlias = Callable[[str, int], int | None]
"""Finds the count in an output, given N. None if it is not there."""

TAKE_N = "To have it judged in full, make it take N: as argv[1], or on standard input."
SETTLE = "Say where the count is with --count-pattern, as in --count-pattern 'total: (\\d+)'."
USE_ONE = "If the task is to find one solution, --one settles it."
_SAID_TO_BE_EXPECTED = re.compile(r"expect|published|should be|oeis", re.IGNORECASE)


class Finding(NamedTuple):
    verdict: Verdict
    read: Reader | None = None
    firm: bool = True
    """False for wrong counts that might be no counts at all."""
    right_so_far: bool = False
    """True if it is unclear, but all that it shows is right."""


class Evidence:
    """All that can be read in the outputs. `again` holds second runs."""

    def __init__(self, outputs: Outputs, again: Outputs) -> None:
        self.outputs, self.truth = outputs, {n: known_count(n) for n in outputs}
        self.boards = Listing(outputs, again)
        self.numbers = [each for each in slots.columns(outputs, again) if not each.echoes_n]
        if self.boards.has_valid:  # the numbers within boards are no counts
            self.numbers = [
                each
                for each in self.numbers
                if each.is_constant or any(value > n for n, value in each.counts.items())
            ]
        self.moving = [each for each in self.numbers if not each.is_constant]
        true = [each for each in self.moving if each.counts == self.truth]
        self.agreeing = [c for c in true if not _SAID_TO_BE_EXPECTED.search(c.slot.before)]
        self.has_truth = bool(self.agreeing) or (self.boards.is_complete and self.boards.is_clean)
        self.rivals = [
            each
            for each in self.moving
            if each.counts != self.truth
            and (
                (not each.in_a_list and _is_close(each.counts))
                or (each.slot.before == RETURNED and (self.agreeing or self.boards.is_complete))
            )
        ]

    def is_in_a_prompt(self, column: Column) -> bool:
        """Like the 1 in "Which row (1 to 8)?". A prompt ends in a colon, ? or >."""
        n = max(self.outputs)
        answers = re.sub(r"(?m)^.*[:?>]", "", self.outputs[n])
        return all(each.value != column.counts[n] for each in slots.numbers(answers).values())

    def reader(self, columns: Sequence[Column]) -> Reader:
        """With no column, the boards are counted."""

        def read(output: str, n: int) -> int | None:
            found = slots.numbers(output)
            ordered = sorted(columns, key=lambda column: column.in_a_list)
            return next((found[c.slot].value for c in ordered if c.slot in found), None)

        return read if columns else self.boards.count


def two_numbers_could_be_the_count(seen: Evidence) -> Finding | None:
    if not seen.has_truth or not seen.rivals:
        return None
    n = max(seen.outputs)
    both = f"both {seen.truth[n]} and {seen.rivals[0].counts[n]}"
    return unclear(f"For N = {n} its count could be {both}. {SETTLE}", seen.outputs)


def a_right_count_of_bad_boards(seen: Evidence) -> Finding | None:
    boards = seen.boards
    if seen.has_truth and boards.has_valid and not boards.is_clean and boards.counts == seen.truth:
        opening = "Its counts are right, but not all its boards."
        return Finding(_of_boards(boards, opening), seen.reader(seen.agreeing))
    return None


def a_right_count(seen: Evidence) -> Finding | None:
    """It may show some of its boards, or none, or all of them with its working."""
    if not seen.has_truth:
        return None
    boards = seen.boards
    if (
        boards.is_clean
        or boards.is_complete
        or (not boards.has_valid and boards.counts != seen.truth)
    ):
        return Finding(of_counts(seen.truth), seen.reader(seen.agreeing))
    return unclear(f"Its boards do not fit its count. {SETTLE}", seen.outputs)


def wrong_boards(seen: Evidence) -> Finding | None:
    told = [each for each in seen.moving if each.counts == seen.boards.counts]
    if seen.boards.are_wrong(is_counted=bool(told)):
        return Finding(_of_boards(seen.boards), seen.reader(told))
    return None


def only_some_boards(seen: Evidence) -> Finding | None:
    if not seen.boards.has_valid or seen.rivals:
        return None
    if not seen.boards.are_valid:
        return unclear(f"Some boards are no solutions, and may be steps. {USE_ONE}", seen.outputs)
    some = "one for each N" if seen.boards.most_valid == 1 else "only some of them"
    message = f"Its boards are valid, but it prints {some}, and gives no count. {USE_ONE}"
    return unclear(message, seen.outputs)._replace(right_so_far=True)


def a_count_that_is_close_or_fits_a_bug(seen: Evidence) -> Finding | None:
    fit = [each for each in seen.moving if max(each.counts.values()) > 1 and fitting(each.counts)]
    suspects = seen.rivals or fit
    if len({tuple(each.counts.values()) for each in suspects}) == 1:
        return Finding(of_counts(suspects[0].counts), seen.reader(suspects))
    return None


def the_only_number(seen: Evidence) -> Finding | None:
    is_brief = all(len(output.strip().splitlines()) <= 3 for output in seen.outputs.values())
    if len(seen.moving) == len(seen.numbers) == 1 and is_brief:
        [only] = seen.moving
        if not only.in_a_list and only.counts != seen.truth and not seen.is_in_a_prompt(only):
            return Finding(of_counts(only.counts), seen.reader([only]), firm=False)
    return None


RULES = (
    two_numbers_could_be_the_count,
    a_right_count_of_bad_boards,
    a_right_count,
    wrong_boards,
    only_some_boards,
    a_count_that_is_close_or_fits_a_bug,
    the_only_number,
)


def by_rules(outputs: Outputs, again: Outputs) -> Finding:
    seen = Evidence(outputs, again)
    if found := next(filter(None, (rule(seen) for rule in RULES)), None):
        return found
    if seen.moving:
        return unclear(
            f"None of the numbers that it prints is clearly its count. {SETTLE}", outputs
        )
    return unclear(f"No number that it prints follows N. {SETTLE}", outputs)


def by_pattern(outputs: Outputs, pattern: re.Pattern[str]) -> Finding:
    def read(output: str, n: int) -> int | None:
        return slots.matched(output, pattern)

    counts = {n: got for n, output in outputs.items() if (got := read(output, n)) is not None}
    if len(counts) < min(3, len(outputs)):
        return unclear("--count-pattern finds no number in its output.", outputs)
    return Finding(of_counts(counts), read)


def always_0_or_1(outputs: Outputs, again: Outputs) -> Finding | None:
    """Only for a program that is known to take N."""
    seen = Evidence(outputs, again)
    is_brief = all(len(output.strip().splitlines()) <= 2 for output in outputs.values())
    if is_brief and len(seen.numbers) == 1:
        [only] = seen.numbers
        if set(only.counts.values()) in ({0}, {1}) and not seen.is_in_a_prompt(only):
            return Finding(of_counts(only.counts), seen.reader([only]), firm=False)
    return None


def of_counts(counts: Counts) -> Verdict:
    wrong = [n for n in counts if counts[n] != known_count(n)]
    if not wrong:
        return Verdict("right", f"Right for N = {span(counts)}.")
    n = min(wrong)
    rows = [("N", *counts), ("expected", *map(known_count, counts)), ("got", *counts.values())]
    width = 2 + max(len(str(cell)) for row in rows for cell in row[1:])
    shown = "\n".join(f"{name:<8}" + "".join(f"{c:>{width}}" for c in row) for name, *row in rows)
    message = f"For N = {n} it gives {counts[n]:,}, but the count is {known_count(n):,}."
    return Verdict("wrong", message, likely_cause(counts), shown)


def _of_boards(boards: Listing, opening: str = "") -> Verdict:
    counted = of_counts(boards.counts)
    if boards.is_cut or counted.status == "right" or max(boards.counts.values()) == 1:
        counted = Verdict("wrong", opening)
    fault, shown = boards.first_fault()
    return Verdict("wrong", f"{counted.message} {fault}".strip(), counted.cause, shown)


def span(sizes: Mapping[int, object]) -> str:
    first, last = min(sizes), max(sizes)
    return f"{first} to {last}" if 2 < len(sizes) == last - first + 1 else in_words(sorted(sizes))


def unclear(message: str, outputs: Outputs) -> Finding:
    n = min(outputs, key=lambda n: abs(n - 6))
    if not outputs[n].strip():
        advice = "Have it read N, as its one argument or from standard input, and print the count."
        return Finding(Verdict("unclear", f"It prints nothing when it is given N. {advice}"))
    return Finding(
        Verdict("unclear", message, shown=f"For N = {n} it printed:\n{excerpt(outputs[n])}")
    )


def _is_close(counts: Counts) -> bool:
    """Whether these could be someone's attempt at the count."""
    errors = {n: abs(counts[n] - known_count(n)) for n in counts}
    is_near = all(errors[n] <= 0.3 * known_count(n) + 1 for n in sorted(counts)[-2:])
    bugs = fitting(counts) if max(counts.values()) > 1 else []
    return is_near or [*errors.values()].count(0) >= 3 or any(not bug.may_be_meant for bug in bugs)
