"""The output of a program that prints several N, cut into one output for each."""

import re
from collections import defaultdict
from collections.abc import Iterator

_MAX_TEXT = 10**6
_LARGEST_N = 27


def cuttings(output: str, unfinished: bool) -> Iterator[dict[int, str]]:
    """A line that names the next N may stand above its answer, or below."""
    lines = output[:_MAX_TEXT].splitlines(keepends=True)
    places = defaultdict(list)
    for index, line in enumerate(lines):
        parts = re.split(r"([0-9]{1,9})", line[:200])
        for place in range(1, min(len(parts), 7), 2):
            places[place, parts[place - 1].strip()].append((int(parts[place]), index))
    for named in places.values():
        sizes, starts = zip(*named, strict=True)
        if list(sizes) != sorted(set(sizes)) or sizes[-1] > 32:
            continue
        above = [*starts, len(lines)]
        for edges in above, [0, *(start + 1 for start in starts)]:
            runs = {n: "".join(lines[edges[i] : edges[i + 1]]) for i, n in enumerate(sizes)}
            if edges is above and (unfinished or len(output) > _MAX_TEXT):
                del runs[sizes[-1]]
            if sum(4 <= n <= _LARGEST_N for n in runs) >= 3:
                yield {n: text for n, text in runs.items() if 1 <= n <= _LARGEST_N}
