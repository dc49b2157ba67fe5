"""What an output claims."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from recurlab.answers.words import matched
from recurlab.programs.queens.boards import Board, BoardReader
from recurlab.programs.queens.numbers import Count, NumberReader, Outputs

_NONE = re.compile(
    r"\bno (?!more|other|further)(\w+ )?(solu|way|answer)|(not|n't) (exist|possible)|impossible"
    r"|^none$|pas de solution|keine l.{1,2}sung|no hay soluci|无解",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d]{2,}")


class Claims(NamedTuple):
    counts: Sequence[Count] = ()
    listings: Sequence[Sequence[Board]] = ()
    """The boards that it shows as grids, and those that it shows as lists. None is empty."""
    says_none: bool = False
    says_more: bool = False
    """Whether it has words that its answers do not have, as when it declines this N."""
    is_brief: bool = False
    blanks: Collection[int] = ()
    """If it shows no board with a queen, how many it may show that have none."""

    @property
    def is_empty(self) -> bool:
        return not (self.counts or self.listings or self.says_none)

    @property
    def total(self) -> int | None:
        """The number of solutions that it gives or shows. None if there is none, or several."""
        given = {each.value for each in self.counts if each.kind not in ("unique", "expected")}
        given = given or {max(each.value for each in self.counts) for _ in self.counts[:1]}
        full = ([b for b in boards if len(b) == max(map(len, boards))] for boards in self.listings)
        given = (given or set(map(len, full))) | ({0} if self.says_none else set())
        return given.pop() if len(given) == 1 else None


class Reader:
    """It learns how a program prints from its outputs for some N. `again` holds second runs."""

    def __init__(
        self, outputs: Outputs, again: Outputs, pattern: re.Pattern[str] | None = None
    ) -> None:
        self._pattern, self._boards = pattern, BoardReader(outputs)
        self.numbers = NumberReader(outputs, again, self._boards.has_boards)
        self._words = {*_WORD.findall(outputs[max(outputs)])}

    def claims(self, output: str, n: int) -> Claims:
        new_words = {*_WORD.findall(output[:2000])} - self._words
        says_more = any(len(set(word)) > 1 for word in new_words)  # QQ is only a spoilt board
        if self._pattern:
            found = [] if (count := matched(output, self._pattern)) is None else [count]
            return Claims([Count(each, "named") for each in found], (), False, says_more, True)
        counts, lines = self.numbers.counts(output, n), output.strip().splitlines()
        is_worth_reading = n >= 3 and (n < 10 or all(each.kind == "numbering" for each in counts))
        listings = self._boards.listings(output, n) if is_worth_reading else []
        # "There is no solution for 2 or 3" says nothing of this N.
        says_none = any(
            _NONE.search(line) and {*re.findall(r"\d+", line)} <= {str(n)}
            for line in (*lines[:50], *lines[-50:])
        )
        blanks = self._boards.blanks(output, n) if 4 <= n < 10 and not listings else ()
        return Claims(counts, listings, says_none, says_more, len(lines) <= 3, blanks)
