"""Run one entry at several N, and see what it does."""

import re
from collections.abc import Iterable

from recurlab._durations import duration_text
from recurlab._text import in_words
from recurlab.isolate.child import crashed, death
from recurlab.isolate.outcome import Outcome, StoppedError
from recurlab.judge.counter import finding, fixed, slots
from recurlab.judge.counter.bugs import NEVER_RESET, right
from recurlab.judge.counter.entries import Entry
from recurlab.judge.counter.finding import Finding
from recurlab.judge.desk import Desk
from recurlab.judge.verdict import Verdict, excerpt

SIZES, TINY_SIZES = range(4, 9), range(1, 4)
_TWICE = 6, 8
_WORD = re.compile(r"[^\W\d]{3,}")
_UNCAUGHT = re.compile(r"^Traceback|^Exception in thread|^\w*(Syntax|Indentation|Tab)Error", re.M)
_EXCEPTION = re.compile(r"\b\w{1,60}(?:Error|Exception)(?::.{0,200}|$)", re.M)
_OUT_OF_INPUT = re.compile(r"^EOFError|NoSuchElementException", re.M)


def _failure_in(outcome: Outcome) -> str:
    """How it died, if it did. Asking for more input, as in "Press Enter", is no failure."""
    only_asked = outcome.printed and _OUT_OF_INPUT.search(outcome.complaints)
    if not crashed(outcome) and (only_asked or not _UNCAUGHT.search(outcome.complaints)):
        return ""
    last = _EXCEPTION.findall(outcome.complaints)[-1:]
    return " ".join([death(outcome._replace(complaints="", printed="")), *last])


class Experiment:
    def __init__(self, entry: Entry, desk: Desk, has_key: bool = False) -> None:
        self.entry, self._desk, self._has_key = entry, desk, has_key
        self.outputs: dict[int, str] = {}
        self.stops: dict[int, StoppedError] = {}
        self.declined: list[int] = []
        self.start_up: float | None = None
        self.takes_n = True
        self._again: dict[int, str] = {}
        self._statuses: dict[int, int] = {}
        self._complaints = ""
        self._repeats: list[int] = []
        self.finding = self._conclude()

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    def count(self, output: str, n: int) -> int | None:
        return self.finding.read(output, n) if self.finding.read else None

    def climb(self, budget: float) -> None:
        """Go on to larger N, for as long as each fits the budget."""
        counts, last = {n: right(n) for n in self.outputs}, 0.0
        for n in range(max(counts) + 1, 28):
            if last > budget / 3:
                break
            try:
                outcome = self.entry.run(n, budget if n > 10 else 2 * budget)
            except StoppedError as stop:
                if stop.status == "crashed":
                    self.verdict.warnings.append(f"At N = {n} it fails. {stop.detail}")
                break
            got = self.count(outcome.printed, n)
            if failure := _failure_in(outcome):
                self.verdict.warnings.append(f"At N = {n} it fails. {failure}")
                break
            if got is None or (got != right(n) and self._is_refusal(got, n, outcome)):
                self.verdict.warnings.append(f"It declines N = {n}.")
                break
            counts[n], last = got, outcome.wall - (self.start_up or 0) * outcome.is_whole_process
            if got != right(n):
                break
        verdict = finding.of_counts(counts)
        verdict.warnings = self.verdict.warnings
        verdict.reached = max(n for n in counts if counts[n] == right(n))
        self.finding = self.finding._replace(verdict=verdict)

    def _is_refusal(self, got: int, n: int, outcome: Outcome) -> bool:
        """Some programs put a size of their own in place of one that they do not take.

        They show it, by naming that size or by saying more than usual. A full buffer does neither.
        """
        if instead := {size for size in range(7, n) if right(size) == got}:
            named = {each.value for each in slots.numbers(outcome.printed).values()}
            usual = set(_WORD.findall(" ".join(self.outputs.values())))
            said = _WORD.findall(outcome.printed + outcome.complaints * (not self._complaints))
            return bool(instead & named and n not in named) or not usual.issuperset(said)
        stray = len(set(self._statuses.values())) > 1
        return got == -1 or (outcome.status != 0 and not stray and got == 0)

    def _conclude(self) -> Finding:
        self._run(SIZES)
        if self.declined:  # it starts higher
            self._run(range(SIZES.stop, SIZES.stop + min(3, len(self.declined))))
        if len(self.outputs) < 3:
            return self._without_n() or self._failure()
        found = self._read()
        if found.verdict.status != "right" and not self._follows_n():
            found = self._without_n() or (
                found if found.verdict.status == "unclear" else self._read_constant() or found
            )
        if found.verdict.status == "unclear" and self.takes_n:
            found = self._read_constant() or found
        crashes = [n for n, stop in self.stops.items() if stop.status == "crashed"]
        if found.verdict.status != "wrong" and crashes:
            return self._failure()
        if found.verdict.status != "wrong" and self._repeats:
            message = f"For N = {self._repeats[0]} it returns the same board more than once."
            cause = "it stores one list again and again, where it should store a copy"
            return found._replace(verdict=Verdict("wrong", message, cause))
        if found.verdict.status == "right" and found.read:
            self.finding = found
            found.verdict.warnings += self._warnings()
        return found

    def _run(self, sizes: Iterable[int]) -> None:
        for n in sizes:
            if self._desk.left <= 0 or any(s.status != "crashed" for s in self.stops.values()):
                return
            try:
                output, seconds = self._output(n)
                if n in _TWICE and seconds < self._desk.left / 4:
                    self._again[n] = self._output(n)[0]
            except StoppedError as stop:
                self.stops[n] = stop
                continue
            self.outputs[n] = output
            if n == 5 and seconds > 0.5 and output == self.outputs.get(4) and self._without_n():
                return  # a slow program that takes no N
        self._set_refusals_aside()

    def _output(self, n: int) -> tuple[str, float]:
        with self._desk.timed() as seconds:
            outcome = self.entry.run(n, seconds)
        if failure := _failure_in(outcome):
            raise StoppedError("crashed", failure, outcome.complaints)
        self._statuses[n], self._complaints = outcome.status, outcome.complaints
        self._repeats += [n] * bool(outcome.value)
        if n <= 5:
            start_up = outcome.wall if outcome.is_whole_process else outcome.start_up or 0
            self.start_up = min(self.start_up or start_up, start_up)
        return outcome.printed, outcome.wall

    def _set_refusals_aside(self) -> None:
        """The first sizes are declined if they get one and the same answer, unlike the rest."""
        sizes = sorted(self.outputs)
        if len(sizes) < len(SIZES) or self.declined:
            return
        shape = {n: frozenset(slots.numbers(self.outputs[n])) for n in sizes}
        first, last = sizes[0], sizes[-1]
        alike = [n for n in sizes if shape[n] == shape[first] and len(self.outputs[n]) < 500]
        right_at_last = right(last) in (
            each.value for each in slots.numbers(self.outputs[last]).values()
        )
        told = any(
            each.value == right(first) for each in slots.numbers(self.outputs[first]).values()
        )
        if alike == sizes[: len(alike)] and last not in alike and right_at_last and not told:
            self.declined = alike
            for n in alike:
                del self.outputs[n]
                self._again.pop(n, None)

    def _read(self) -> Finding:
        if pattern := self._desk.rules.count_pattern:
            return finding.by_pattern(self.outputs, pattern)
        found = finding.by_experiment(self.outputs, self._again, self._has_key)
        if found.verdict.status == "unclear" and any(self._statuses.values()):
            silent = not any(map(str.strip, self.outputs.values()))
            if silent or (all(self._statuses.values()) and not self._follows_n()):
                n, status = max(self._statuses.items(), key=lambda item: bool(item[1]))
                shown = excerpt(self.outputs.get(n, "") + self._complaints)
                found = Finding(Verdict("failed", f"It exited with status {status}.", shown=shown))
        return found

    def _follows_n(self) -> bool:
        """Whether its outputs differ by more than a time would."""
        shapes = {re.sub(r"[\d.,]+|\s+", "", output) for output in self.outputs.values()}
        lengths = [len(output) for output in self.outputs.values()]
        moving = [c for c in slots.columns(self.outputs, self._again) if not c.is_constant]
        if len(shapes) > 1 and max(lengths) > 1.3 * min(lengths):
            return True
        constants = [c for c in slots.columns(self.outputs, self._again) if c.is_constant]
        counted = any(c.counts[min(c.counts)] in map(right, range(7, 28)) for c in constants)
        return any(c.echoes_n or not counted for c in moving)

    def _without_n(self) -> Finding | None:
        if not self.entry.is_program:
            return None
        stopped = next((s for s in self.stops.values() if s.status == "over budget"), None)
        if self.outputs:
            output = self.outputs[min(self.outputs)]
            if len(self.outputs) < 3 and len(set(self.outputs.values())) != len(self.outputs) - 1:
                return None
        elif stopped:  # a table that runs on to large N
            output = stopped.printed or self.entry.so_far(min(1.5, max(0.2, self._desk.left)))
        else:
            return None
        table = fixed.as_table(
            output, self._has_key, self._desk.rules.count_pattern, unfinished=not self.outputs
        )
        if table and table.verdict.status == "right":
            table.verdict.message += " It takes no N, and prints a table."
        found = table or (fixed.as_one_size(output) if self.outputs else None)
        self.takes_n = not found
        return found

    def _read_constant(self) -> Finding | None:
        found = finding.constant(self.outputs, self._again)
        if not found or not found.read:
            return None
        echoes = any(column.echoes_n for column in slots.columns(self.outputs, self._again))
        try:
            varies = found.read(self._output(2)[0], 2) != found.read(
                self.outputs[max(self.outputs)], 0
            )
        except StoppedError:
            varies = False
        bare = all(len(output.strip().splitlines()) <= 2 for output in self.outputs.values())
        zero = found.read(self.outputs[max(self.outputs)], 0) == 0
        return found if bare and (varies or echoes or (zero and self.entry.is_fed)) else None

    def _failure(self) -> Finding:
        if not self.stops:
            return Finding(Verdict("unclear", "It is too slow to judge within the time limit."))
        n, stop = min(self.stops.items(), key=lambda item: (item[1].status != "crashed", item[0]))
        detail = stop.detail
        if stop.status == "over budget":
            limit = duration_text(0.4 * self._desk.rules.time_limit)
            detail = f"It did not finish, and was stopped within {limit}."
        return Finding(Verdict("failed", f"For N = {n}: {detail}", shown=excerpt(stop.printed)))

    def _warnings(self) -> list[str]:
        warnings = []
        for n in TINY_SIZES:
            try:
                output, _ = self._output(n)
            except StoppedError as stop:
                self.declined += TINY_SIZES[n - 1 :] if stop.status != "crashed" else [n]
                if stop.status == "over budget" and self._desk.left <= 0:
                    return [f"The time limit was reached before N = {n} could be checked."]
                warnings.append(f"At N = {n} it fails. {stop.detail}")
                if stop.status != "crashed":
                    break
                continue
            got = self.count(output, n)
            if got is None and right(n) == 0 and not self._statuses[n] and 1 not in self.declined:
                continue  # it has no solutions to show, or says so in words
            if got is None and n == 1 and self._shows_one_board(output):
                continue
            if got is None or got < 0:
                self.declined.append(n)
            elif got != right(n):
                warnings.append(f"For N = {n} it gives {got}, but the count is {right(n)}.")
        if self.declined:
            warnings.insert(0, f"It declines N = {in_words(sorted(self.declined))}.")
        return warnings + self._second_call()

    def _shows_one_board(self, output: str) -> bool:
        """A board of one square has no style to know it by."""
        lines = output.strip().splitlines()
        usual = set(self.outputs[max(self.outputs)])
        return bool(lines) and not self._statuses[1] and usual.union("01") >= set(output)

    def _second_call(self) -> list[str]:
        if not self.entry.after:
            return []
        try:
            with self._desk.timed() as seconds:
                got = self.count(self.entry.after(5, 6, seconds).printed, 6)
        except StoppedError as stop:
            return [f"A second call fails. {stop.detail}"]
        if got in (None, right(6)):
            return []
        cause = NEVER_RESET if got == right(5) + right(6) else "something kept from the first call"
        return [
            f"A second call gives another answer: after N = 5, N = 6 gives {got}, not {right(6)}. "
            f"Likely cause: {cause}, such as a global variable."
        ]
