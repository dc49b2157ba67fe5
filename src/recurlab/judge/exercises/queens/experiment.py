"""Run one entry at several N, and see what it does."""

import re
from collections.abc import Iterable, Mapping

from recurlab.isolate.outcome import Outcome, StoppedError
from recurlab.judge.cases import of_stop
from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens import finding, one, slots
from recurlab.judge.exercises.queens.bugs import known_count
from recurlab.judge.exercises.queens.entries import Entry, is_list_of_boards
from recurlab.judge.exercises.queens.finding import TAKE_N, Finding
from recurlab.judge.verdict import Verdict
from recurlab.programs.trouble import crash_in
from recurlab.programs.workspace import Workspace

SIZES = range(4, 9)
_TWICE = 6, 8
_WORD = re.compile(r"[^\W\d]{3,}")
_REFUSING = re.compile(
    r"(ValueError|AssertionError|Exception)\b.*\b(must|most|large|big|only|between|max|limit)", re.I
)


def is_refusal(error: str) -> bool:
    """Such as "ValueError: N must be at most 10"."""
    return bool(_REFUSING.search(error))


class Experiment:
    def __init__(
        self, entry: Entry, workspace: Workspace, options: Options, is_given_n: bool = True
    ) -> None:
        """One that is not given N is run only once."""
        self.entry, self.workspace, self.options = entry, workspace, options
        self.outcomes: dict[int, Outcome] = {}
        self.stops: dict[int, StoppedError] = {}
        self.declined: list[int] = []
        self._again: dict[int, str] = {}
        self._is_given_n = is_given_n
        self._run_all(SIZES if is_given_n else SIZES[-1:])
        self._set_refusals_aside()
        rules = (
            self._returns_one_board_twice,
            self._gives_wrong_answers,
            self._fails,
            self._has_too_few_outputs,
            self._gives_always_0_or_1,
        )
        self._read = self.find(self.outputs, self._again) if len(self.outcomes) >= 3 else None
        self.finding = next(filter(None, (rule() for rule in rules)), None) or self._as_read()

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    @property
    def outputs(self) -> dict[int, str]:
        return {n: outcome.stdout for n, outcome in self.outcomes.items()}

    @property
    def start_up(self) -> float:
        """The seconds that a run takes before it does any work."""
        times = (
            o.usage.wall if o.is_whole_process else o.start_up or 0 for o in self.outcomes.values()
        )
        return min(times, default=0)

    def find(self, outputs: Mapping[int, str], again: Mapping[int, str] = {}) -> Finding:
        if self.options.one:
            return one.by_last_board(outputs)
        if self.options.count_pattern:
            return finding.by_pattern(outputs, self.options.count_pattern)
        return finding.by_rules(outputs, again)

    def expected(self, n: int) -> int:
        return min(1, known_count(n)) if self.options.one else known_count(n)

    def read(self, output: str, n: int) -> int | None:
        return self.finding.read(output, n) if self.finding.read else None

    def run(self, n: int, seconds: float | None = None) -> Outcome:
        """Raises StoppedError. With no `seconds`, it uses up some of the time limit."""
        if seconds is None:
            with self.workspace.timed() as allowed:
                return self.run(n, allowed)
        try:
            outcome = self.entry.run(n, seconds)
            if crash := crash_in(outcome):
                raise StoppedError("crashed", crash, outcome.stderr)
        except StoppedError as stop:
            if n > SIZES[-1] and is_refusal(stop.detail):
                stop.status = "declined"
            raise
        return outcome

    def verdict_with(self, n: int, output: str) -> Verdict:
        """For one that was right so far, and has now answered another N."""
        if self.options.one:
            return self.find({**self.outputs, n: output}).verdict
        counts = {size: known_count(size) for size in self.outcomes}
        return finding.of_counts(counts | {n: self.read(output, n) or 0})

    def declines(self, outcome: Outcome, n: int) -> bool:
        """Whether it refuses that N in words, or by its status, or takes a size of its own."""
        got = self.read(outcome.stdout, n)
        usual = set(_WORD.findall(" ".join(o.stdout + o.stderr for o in self.outcomes.values())))
        says_more = not usual.issuperset(_WORD.findall(outcome.stdout + outcome.stderr))
        has_failing_status = outcome.status != 0 and not any(
            o.status for o in self.outcomes.values()
        )
        if got is None or got == 0:
            return says_more or has_failing_status
        if instead := {size for size in range(7, n) if known_count(size) == got}:
            named = {each.value for each in slots.numbers(outcome.stdout).values()}
            return says_more or (bool(instead & named) and n not in named)
        return got == -1

    def follows_n(self) -> bool:
        """Whether its outputs differ by more than a time would."""
        if len(self.outcomes) < 3:
            return False
        shapes = {re.sub(r"[\d.,]+|\s+", "", output) for output in self.outputs.values()}
        lengths = [len(output) for output in self.outputs.values()]
        if max(lengths) > 1.3 * min(lengths) and (
            len(shapes) > 1 or lengths == sorted(set(lengths))
        ):
            return True
        columns, published = (
            slots.columns(self.outputs, self._again),
            set(map(known_count, range(7, 28))),
        )
        has_fixed_count = any(c.is_constant and published & {*c.counts.values()} for c in columns)
        return any(c.echoes_n or not has_fixed_count for c in columns if not c.is_constant)

    def _run_all(self, sizes: Iterable[int]) -> None:
        for n in sizes:
            has_hung = any(stop.status != "crashed" for stop in self.stops.values())
            if self.workspace.seconds_left <= 0 or has_hung or self._is_slow_and_ignores_n():
                return
            try:
                outcome = self.run(n)
                if n in _TWICE and outcome.usage.wall < self.workspace.seconds_left / 4:
                    self._again[n] = self.run(n).stdout
                self.outcomes[n] = outcome
            except StoppedError as stop:
                self.stops[n] = stop

    def _is_slow_and_ignores_n(self) -> bool:
        """Whether to stop after two sizes. Some programs decline both, so we try the last too."""
        seconds = [outcome.usage.wall for outcome in self.outcomes.values()]
        outputs = set(self.outputs.values())
        if len(seconds) != 2 or min(seconds) <= 0.5 or len(outputs) != 1:
            return False
        if max(seconds) > self.workspace.seconds_left / 4:
            return True
        try:
            return self.run(SIZES[-1]).stdout in outputs
        except StoppedError as stop:
            return stop.status != "crashed"

    def _set_refusals_aside(self) -> None:
        """The first sizes are declined if they get one and the same answer, unlike the rest."""
        if len(self.outcomes) < len(SIZES):
            return
        numbers = {n: slots.numbers(output) for n, output in self.outputs.items()}
        has_count = {
            n: known_count(n) in (each.value for each in numbers[n].values()) for n in SIZES
        }
        first, last = SIZES[0], SIZES[-1]
        alike = [
            n
            for n in SIZES
            if numbers[n].keys() == numbers[first].keys() and len(self.outputs[n]) < 500
        ]
        if (
            alike == [*SIZES[: len(alike)]]
            and last not in alike
            and has_count[last]
            and not has_count[first]
        ):
            self.declined = alike
            for n in alike:
                del self.outcomes[n]
                self._again.pop(n, None)
            self._run_all(range(last + 1, last + 1 + min(3, len(alike))))

    def _returns_one_board_twice(self) -> Finding | None:
        for n, outcome in self.outcomes.items():
            boards = outcome.value if is_list_of_boards(outcome.value, n) else []
            if len(boards) == known_count(n) and len(set(map(repr, boards))) == 1:
                message = f"For N = {n} it returns the same board more than once."
                cause = "it stores one list again and again, where it should store a copy"
                return Finding(Verdict("wrong", message, cause), self._read and self._read.read)
        return None

    def _gives_wrong_answers(self) -> Finding | None:
        is_wrong = self._read and self._read.verdict.status == "wrong"
        return self._read if is_wrong and self.follows_n() else None

    def _fails(self) -> Finding | None:
        """One that has answered a few sizes, and then runs out of time, is only slow."""
        stops = {
            n: stop
            for n, stop in self.stops.items()
            if stop.status != "over budget" or not self._read
        }
        if not stops:
            return None
        when = f"For N = {min(stops)}" if self._is_given_n else "As it is written"
        return Finding(of_stop(stops[min(stops)], when))

    def _has_too_few_outputs(self) -> Finding | None:
        if self._read:
            return None
        if len(set(self.outputs.values())) == 1:
            return self._ignores_n()
        return Finding(Verdict("unclear", "It is too slow to judge. Raise --time-limit."))

    def _gives_always_0_or_1(self) -> Finding | None:
        """It must show that it takes N: it echoes N, or gives something else for N = 1 or 2."""
        if self.options.one or not (found := finding.always_0_or_1(self.outputs, self._again)):
            return None
        usual = self.outputs[max(self.outputs)]
        try:
            takes_n = self.follows_n() or usual.split() == ["0"] or self.run(2).stdout != usual
        except StoppedError:
            return None
        return found if takes_n or self.entry.function else None

    def _as_read(self) -> Finding:
        assert self._read
        return (
            self._read
            if self._read.verdict.status == "right" or self.follows_n()
            else self._ignores_n()
        )

    def _ignores_n(self) -> Finding:
        said = (
            f"It prints the same whatever N it is given, and no answer that we can check. {TAKE_N}"
        )
        if self.options.one and self._read and self.entry.function:
            return self._read
        return finding.unclear(said, self.outputs)
