"""A program that takes no N. It prints a table of several, or has one built in."""

import re
from collections import defaultdict
from collections.abc import Iterator

from recurlab.judge.counter import slots
from recurlab.judge.counter.boards import BoardReader, is_valid
from recurlab.judge.counter.bugs import right
from recurlab.judge.counter.finding import (
    TAKE_N,
    Finding,
    board_fault,
    by_experiment,
    by_pattern,
    of_counts,
)
from recurlab.judge.verdict import Verdict, excerpt

_MAX_TEXT = 10**6


def as_table(
    output: str, has_key: bool, pattern: re.Pattern[str] | None, *, unfinished: bool
) -> Finding | None:
    """Cut where a line names the next N, a table is so many runs."""
    best = None
    for runs in _cuttings(output[:_MAX_TEXT], unfinished):
        found = by_pattern(runs, pattern) if pattern else by_experiment(runs, {}, has_key)
        if found.verdict.status == "right":
            return found._replace(read=None)
        if found.verdict.status == "wrong" and found.firm:
            best = best or found._replace(read=None)
    listed = " ".join(re.findall(r"\d+", output)) if len(output) < 1000 else ""
    for first in range(5):
        counts = dict(enumerate(map(int, listed.split()), first))
        if max(counts, default=0) >= 8 and len(listed) < 200 and not best:
            verdict = of_counts({n: got for n, got in counts.items() if n >= 4})
            if verdict.status == "right":
                return Finding(verdict)
    return best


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


def as_one_size(output: str) -> Finding | None:
    """None if nothing shows which N it is for."""
    output = output[:_MAX_TEXT]
    values = {number.value for number in slots.numbers(output).values()}
    read = {n: BoardReader({n: output}).boards(output, n) for n in range(4, 17)}
    valid = {n: {board for board in read[n] if is_valid(board, n)} for n in read}
    n = max(read, key=lambda n: (len(valid[n]), n))
    shown = f"It printed:\n{excerpt(output)}"
    if len(valid[n]) == right(n) == len(read[n]):
        counted = n
    elif len(read[n]) in values and len(read[n]) > right(n) == len(valid[n]) > 2:
        faults = (board_fault(b, n, f"board {i}") for i, b in enumerate(read[n], 1))
        fault, drawing = next(filter(None, faults), ("Some of them repeat.", ""))
        message = f"For N = {n} it gives {len(read[n]):,} boards, but the count is {right(n)}."
        return Finding(Verdict("wrong", f"{message} {fault}", shown=drawing))
    elif published := [size for size in range(7, 28) if right(size) in values]:
        counted = published[-1]
    elif valid[n]:
        message = f"It prints {len(valid[n]):,} of the {right(n):,} solutions for N = {n}"
        return Finding(
            Verdict("unclear", f"{message}, whatever N it is given. {TAKE_N}", shown=shown)
        )
    else:
        return None
    message = f"It is right for N = {counted}, but gives that whatever N it is given. {TAKE_N}"
    return Finding(Verdict("unclear", message, shown=shown), right_so_far=True)
