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
    strays: Sequence[int] = ()
    """Numbers that do not move as a count does, but stand where a total might."""

    @property
    def is_empty(self) -> bool:
        return not (self.counts or self.listings or self.says_none)

    @property
    def total(self) -> int | None:
        """The number of solutions that it gives or shows. None if there is none, or several."""
        given = {each.value for each in self.counts if each.kind not in ("unique", "expected")}
        if not given and self.counts:
            given = {max(each.value for each in self.counts)}
        if not given:
            given = set(map(_count_of_the_fullest, self.listings))
        if self.says_none:
            given.add(0)
        return given.pop() if len(given) == 1 else None


def _count_of_the_fullest(boards: Sequence[Board]) -> int:
    most_queens = max(map(len, boards))
    return sum(len(board) == most_queens for board in boards)


class Reader:
    """Finds what a program claims.

    It learns how a program prints from its outputs for some N. `again` holds second runs.
    """

    def __init__(
        self, outputs: Outputs, again: Outputs, pattern: re.Pattern[str] | None = None
    ) -> None:
        self._pattern = pattern
        self._boards = BoardReader(outputs)
        self.numbers = NumberReader(outputs, again, self._boards.has_boards)
        self._words = {*_WORD.findall(outputs[max(outputs)])}

    def claims(self, output: str, n: int) -> Claims:
        new_words = {*_WORD.findall(output[:2000])} - self._words
        says_more = any(len(set(word)) > 1 for word in new_words)  # QQ is only a spoilt board
        if self._pattern:
            count = matched(output, self._pattern)
            counts = [] if count is None else [Count(count, "named")]
            return Claims(counts, says_more=says_more, is_brief=True)
        lines = output.strip().splitlines()
        counts = self.numbers.counts(output, n)
        listings = self._boards.listings(output, n) if _are_boards_wanted(n, counts) else []
        return Claims(
            counts=counts,
            listings=listings,
            says_none=any(_says_none(line, n) for line in (*lines[:50], *lines[-50:])),
            says_more=says_more,
            is_brief=len(lines) <= 3,
            blanks=self._boards.blanks(output, n) if 4 <= n < 10 and not listings else (),
            strays=self.numbers.strays(output, n),
        )


def _are_boards_wanted(n: int, counts: Sequence[Count]) -> bool:
    """Anything looks like a tiny board, and a large one's columns may run together."""
    has_no_other_answer = all(each.kind == "numbering" for each in counts)
    return n >= 3 and (n < 10 or has_no_other_answer)


def _says_none(line: str, n: int) -> bool:
    """ "There is no solution for 2 or 3" says nothing of this N."""
    return bool(_NONE.search(line)) and {*re.findall(r"\d+", line)} <= {str(n)}
