"""Run one entry at several N, and read what it claims."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from recurlab.isolate.outcome import Outcome, StoppedError, Usage
from recurlab.programs.queens.claims import Claims, Reader
from recurlab.programs.queens.entries import Entry
from recurlab.programs.trouble import uncrashed
from recurlab.programs.workspace import Workspace

Pattern = re.Pattern[str] | None
SIZES = range(4, 9)
_TWICE = 6, 8
REFUSAL = re.compile(
    r"(ValueError|AssertionError|Exception)\b.*\b(must|most|large|big|only|between|max|limit)", re.I
)
"""A program's own error, such as "ValueError: N must be at most 10"."""


class Trial:
    """The runs of one entry at some sizes. Making it makes those runs."""

    def __init__(
        self, entry: Entry, workspace: Workspace, pattern: Pattern, sizes: Iterable[int] = SIZES
    ) -> None:
        self.entry = entry
        self.workspace = workspace
        self.pattern = pattern
        self.is_table = False
        self.outcomes: dict[int, Outcome] = {}
        self.again: dict[int, Outcome] = {}
        """Second runs, which show the numbers that change by themselves, such as times."""
        self.stops: dict[int, StoppedError] = {}
        for n in sizes:
            has_hung = any(stop.status != "crashed" for stop in self.stops.values())
            if workspace.seconds_left <= 0 or has_hung or self._is_slow_and_ignores_n():
                break
            try:
                outcome = self.run(n)
                is_quick = outcome.usage.wall < workspace.seconds_left / 4
                if n in _TWICE and sizes is SIZES and is_quick:
                    self.again[n] = self.run(n)
                self.outcomes[n] = outcome
            except StoppedError as stop:
                self.stops[n] = stop

    def as_table(self, rows: Mapping[int, str]) -> "Trial":
        table = Trial(self.entry, self.workspace, self.pattern, ())
        whole = next(iter(self.outcomes.values()), Outcome(None, Usage(0, 0)))
        table.outcomes = {n: whole._replace(stdout=text) for n, text in rows.items()}
        table.is_table = True
        return table

    def run(self, n: int, seconds: float | None = None) -> Outcome:
        """Raises StoppedError. With no `seconds`, it uses up some of the time limit."""
        if seconds is None:
            with self.workspace.timed() as allowed:
                return self.run(n, allowed)
        try:
            return uncrashed(self.entry.run(n, seconds))
        except StoppedError as stop:
            if n not in SIZES and REFUSAL.search(stop.detail):
                stop.status = "declined"
            raise

    @property
    def outputs(self) -> dict[int, str]:
        return {n: outcome.stdout for n, outcome in self.outcomes.items()}

    @cached_property
    def reader(self) -> Reader:
        outputs = {n: text for n, text in self.outputs.items() if n >= SIZES[0]}
        again = {n: outcome.stdout for n, outcome in self.again.items()}
        return Reader(outputs or {SIZES[0]: ""}, again, self.pattern)

    @cached_property
    def claims(self) -> list[tuple[int, Claims]]:
        """Those of every run, with its N."""
        runs = *self.outcomes.items(), *self.again.items()
        return [(n, self.reader.claims(outcome.stdout, n)) for n, outcome in runs]

    @cached_property
    def is_fixed(self) -> bool:
        """Whether it prints the same, but for numbers such as a time, whatever it is given."""
        shapes = {re.sub(r"[\d.,]+", "0", output) for output in self.outputs.values()}
        return len(shapes) == 1 and not self.stops and not self.follows_n

    @cached_property
    def follows_n(self) -> bool:
        """Whether its claims change with N."""
        if len(self.outcomes) < 3 or len(set(self.outputs.values())) == 1:
            return False
        answers = {n: claims for n, claims in self.claims if not claims.is_empty}
        with_boards = sum(bool(claims.listings) for claims in answers.values())
        are_boards_of_one_size = with_boards and len({*map(len, self.outputs.values())}) == 1
        if are_boards_of_one_size:
            return False
        said = {(*(count.value for count in c.counts), c.says_none) for c in answers.values()}
        is_ever_silent = any(claims.is_empty and claims.is_brief for _, claims in self.claims)
        return len(said) > 1 or with_boards > 1 or (with_boards == 1 and is_ever_silent)

    @property
    def start_up(self) -> float:
        """The seconds that a run takes before it does any work."""
        return min((each.start_up or each.usage.wall for each in self.outcomes.values()), default=0)

    def declines(self, outcome: Outcome, claims: Claims, n: int) -> bool:
        """Whether it refuses that N in words, or by its status, or takes a size of its own."""
        usual = self.outcomes[max(self.outcomes)]
        reports_a_failure = outcome.status and not usual.status and not claims.total
        if reports_a_failure or claims.total == -1:
            return True
        is_same_as_another = n > 1 and outcome.stdout in self.outputs.values()
        names_that_size = self.reader.numbers.echoes_n and is_same_as_another
        says_more = claims.says_more or len(outcome.stderr) > len(usual.stderr)
        return (says_more and not claims.says_none) or names_that_size

    def _is_slow_and_ignores_n(self) -> bool:
        is_slow = all(outcome.usage.cpu > 0.5 for outcome in self.outcomes.values())
        return len(self.outcomes) == 3 and is_slow and len(set(self.outputs.values())) == 1
