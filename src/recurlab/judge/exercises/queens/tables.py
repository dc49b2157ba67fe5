"""The output of a program that takes no N. It prints a table of several, or has one size."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from recurlab.judge.exercises.queens import slots
from recurlab.judge.exercises.queens.boards import MAX_TEXT, BoardReader, is_valid
from recurlab.judge.exercises.queens.bugs import known_count
from recurlab.judge.exercises.queens.finding import TAKE_N, Finding, Outputs, of_counts
from recurlab.judge.exercises.queens.listing import board_fault, listing_fault
from recurlab.judge.verdict import Verdict
from recurlab.text.phrases import excerpt


def as_table(
    output: str, find: Callable[[Outputs], Finding], *, unfinished: bool
) -> Finding | None:
    """Cut where a line names the next N, a table is so many runs."""
    findings = [find(runs)._replace(read=None) for runs in _cuttings(output[:MAX_TEXT], unfinished)]
    decided = [each for each in findings if each.verdict.status != "unclear" and each.firm]
    return min(decided, key=lambda each: each.verdict.status != "right", default=None)


def as_bare_counts(output: str) -> Finding | None:
    """A row of right counts, with no N beside them."""
    numbers = re.findall(r"\d{1,30}", output[:1000])
    for first in range(5):
        counts = {n: int(got) for n, got in enumerate(numbers, first) if n >= 4}
        if 8 <= max(counts, default=0) <= 27 and (verdict := of_counts(counts)).status == "right":
            return Finding(verdict)
    return None


def _cuttings(output: str, unfinished: bool) -> Iterator[dict[int, str]]:
    lines = output.splitlines(keepends=True)
    places = defaultdict(list)
    for index, line in enumerate(lines):
        parts = re.split(r"([0-9]{1,9})", line[:200])
        for place in range(1, min(len(parts), 7), 2):
            places[place, parts[place - 1].strip()].append((int(parts[place]), index))
    for named in places.values():
        sizes = [n for n, _ in named]
        if sizes != sorted(set(sizes)) or sizes[-1] > 32:
            continue
        starts = [index for _, index in named]
        heading = zip(starts, [*starts[1:], len(lines)], strict=True)
        footing = zip([0, *(i + 1 for i in starts)], (i + 1 for i in starts), strict=False)
        for spans in ((i, i + 1) for i in starts), heading, footing:
            runs = {n: "".join(lines[a:b]) for n, (a, b) in zip(sizes, spans, strict=True)}
            runs = {n: text for n, text in runs.items() if 4 <= n <= 27}
            if len(runs) >= 3:
                yield runs
            if len(runs) > 3 and unfinished:
                yield {n: runs[n] for n in sorted(runs)[:-1]}


def as_one_size(output: str, written: Collection[int], one: bool) -> Finding | None:
    """What holds for its own N, which is among the numbers `written` in its source, if it has one.

    None if nothing shows which N that is.
    """
    output = output[:MAX_TEXT]
    values = {number.value for number in slots.numbers(output).values()}
    sizes = [n for n in range(4, 33) if n in written or n - 1 in written or n == 8 or not written]
    full = {
        n: [b for b in BoardReader({n: output}).boards(output, n) if len(b) >= n] for n in sizes
    }
    valid = {n: {board for board in full[n] if is_valid(board, n)} for n in sizes}
    n = max(sizes, key=lambda n: (len(valid[n]), bool(full[n]), n))
    boards, count = full[n], known_count(n)

    def said(message: str, right_so_far: bool = False) -> Finding:
        verdict = Verdict("unclear", message, shown=f"It printed:\n{excerpt(output)}")
        return Finding(verdict, right_so_far=right_so_far)

    if len(boards) == 1 and not valid[n] and n in written and not values & {count}:
        fault, shown = board_fault(boards[0], n, f"its board for N = {n}") or ("", "")
        return Finding(Verdict("wrong", fault, shown=shown))
    if len(boards) in values and len(boards) > count == len(valid[n]) > 2:
        fault, shown = listing_fault(boards, n) or ("", "")
        message = f"For N = {n} it gives {len(boards):,} boards, but the count is {count}. {fault}"
        return Finding(Verdict("wrong", message, shown=shown))
    is_complete = len(valid[n]) == count == len(boards) > 0
    if (
        counted := [n]
        if is_complete
        else [size for size in range(7, 28) if known_count(size) in values]
    ):
        return said(
            f"It is right for N = {counted[-1]}, but no other N could be set. {TAKE_N}", True
        )
    if valid[n] and len(valid[n]) == len(boards):
        message = f"Its boards are valid for N = {n}, but no other N could be set. {TAKE_N}"
        then = f"It prints {len(boards):,} of them, so add --one if the task is to find one."
        return said(message if one else f"{message} {then}", one)
    return None
