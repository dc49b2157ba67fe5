"""More checks of a program that is right for N = 4 to 8.

Every hand-in is scored on the same sizes, whatever its speed: N up to 8, and then 9 and 10.
"""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens.answer_key import Key, answer_key, prints_its_key
from recurlab.judge.exercises.queens.decide import decided
from recurlab.judge.exercises.queens.explain import explained, right_for
from recurlab.judge.verdict import Status, Verdict, of_stop
from recurlab.programs.errors import ProgramError
from recurlab.programs.program import Program
from recurlab.programs.queens.trial import SIZES, Trial
from recurlab.programs.trouble import failure_in, memory_error_in, undefined_in
from recurlab.text.phrases import in_words

SMALL = "small boards"
CLIMB = "climb"

_TINY = 1, 2, 3
_LAST_SCORED = 10
_LAST_N = 27
_FIRST_OF_TWO_DIGITS = 10
_ALWAYS_SLOW = 14  # a program that works its answer out takes longer for this N than for N = 4
_WORK = 0.03  # seconds: less than this may be noise in starting up
_QUICK_ENOUGH_TO_SANITIZE = 0.2  # seconds


class Reply(NamedTuple):
    """What came of one more N. Only a fault has a verdict."""

    kind: Literal["right", "declined", "slow", "fault"]
    verdict: Verdict = Verdict("right", "")


class Further:
    """Each check returns the verdict that it costs, or None."""

    def __init__(self, trial: Trial, program: Program, options: Options) -> None:
        self._trial = trial
        self._program = program
        self._options = options
        self._runs = [(n, claims) for n, claims in trial.claims if not claims.is_empty]
        self._usages = {n: trial.outcomes[n].usage for n, _ in self._runs}
        self._warn = program.workspace.warn
        self._parts: dict[str, Status] = {}
        self._key: Key = {}
        self._reached: int | None = None

    def verdict(self, verdict: Verdict) -> Verdict:
        """From the verdict so far."""
        self._parts = dict.fromkeys((SMALL, CLIMB), verdict.status)
        if verdict.status == "right":
            verdict = self._first_fault() or self._right()
        if verdict.status != "unclear":
            verdict = self._with_the_sanitizers(verdict)
        note = (
            "It takes no N, and prints a table." if self._trial.is_table else self._trial.entry.note
        )
        reached = None if self._key or verdict.status == "unclear" else self._reached
        message = f"{verdict.message} {note}".strip()
        return replace(verdict, message=message, reached=reached, parts=self._parts)

    def _first_fault(self) -> Verdict | None:
        self._key = answer_key(self._program)
        if self._key:
            self._warn(f"It holds the answers, in {in_words(file.name for file in self._key)}.")
        self._warn_if_right_only_once()
        checks = [self._exits_well, self._does_not_print_its_key]
        if not self._trial.is_table:
            checks += [self._tiny_boards, self._climb, self._takes_longer_for_large_boards]
        return next(filter(None, (check() for check in checks)), None)

    def _right(self) -> Verdict:
        """A part earns its marks only if it has answered each of the part's sizes."""
        answered = {n for n, _ in self._runs}
        from_its_first = range(max(SIZES[0], min(answered)), SIZES[-1] + 1)
        small = SIZES if self._trial.is_table else from_its_first
        climb = range(SIZES[-1] + 1, min(_LAST_SCORED, _LAST_N) + 1)
        for part, sizes in (SMALL, small), (CLIMB, climb):
            missing = [n for n in sizes if n not in answered]
            if missing and self._parts[part] == "right":
                self._parts[part] = "unclear"
                self._warn(
                    f'It gave no count for N = {in_words(missing)}, so "{part}" has no score.'
                )
        return right_for(answered, one=self._options.one)

    def _lose(self, n: int, verdict: Verdict) -> Verdict:
        """A fault on a small board costs the climb too."""
        for part in (SMALL, CLIMB) if n <= SIZES[-1] else (CLIMB,):
            self._parts[part] = verdict.status
        return verdict

    def _warn_if_right_only_once(self) -> None:
        """Each N has had a new process, which hides a total that is never reset."""
        trial = self._trial
        if not trial.entry.function or 6 not in self._usages:
            return
        with suppress(StoppedError), trial.workspace.timed() as seconds:
            claims = trial.reader.claims(trial.entry.run(6, seconds, after=[5]).stdout, 6)
            if decided([*self._runs, (6, claims)], one=self._options.one).status != "right":
                self._warn("It is right only on its first call. Is a total never reset?")

    def _exits_well(self) -> Verdict | None:
        has_source = self._program.own[0].language.suffixes  # or else its main may be void
        for n, _ in self._runs:
            if failure := failure_in(self._trial.outcomes[n], self._trial.workspace):
                said = f"Its answer for N = {n} is right, but {failure}"
                return self._lose(n, Verdict("failed" if has_source else "unclear", said))
        return None

    def _does_not_print_its_key(self) -> Verdict | None:
        if self._key and prints_its_key(self._trial, self._key):
            return self._lose(0, Verdict("unclear", "It prints answers that it was given."))
        return None

    def _tiny_boards(self) -> Verdict | None:
        """Try N = 1 to 3. A program may decline them, or fail there, but not answer wrongly."""
        entry = self._trial.entry
        declined = {n for n, claims in self._trial.claims if claims.is_empty and n not in _TINY}
        for n in _TINY if entry.way.fits_tiny_boards and not entry.change else ():
            kind, verdict = self._reply_to(n, None)
            if kind == "slow":
                self._warn(f"At N = {n} it does not finish.")
                break
            if kind == "declined":
                declined.add(n)
            elif verdict.status == "wrong":
                return self._lose(n, verdict)
            elif verdict.status == "failed":
                self._warn(verdict.message)
        if declined:
            self._warn(f"It declines N = {in_words(sorted(declined))}.")
        return None

    def _climb(self) -> Verdict | None:
        """Larger and larger N: those that are scored, and then as far as the budget goes."""
        trial = self._trial
        budget = self._options.budget
        limit = trial.workspace.time_limit
        deadline = time.monotonic() + limit
        self._reached = max(self._usages)
        for n in range(self._reached + 1, _LAST_N + 1):
            is_scored = n <= _LAST_SCORED
            if not is_scored and self._would_overrun(n, deadline):
                break
            seconds = limit if is_scored else max(budget, 3 * _WORK) + 2 * trial.start_up
            reply = Reply("slow") if n in trial.stops else self._reply_to(n, seconds)
            if reply.kind != "right":
                return self._end_of_the_climb(n, reply)
            if self._usages[n].wall <= 2 * budget + trial.start_up:
                self._reached = n
        return None

    def _would_overrun(self, n: int, deadline: float) -> bool:
        smallest = min(size for size in self._usages if size not in _TINY)
        work = self._usages[n - 1].wall - self._usages[smallest].wall
        is_late = bool(self._trial.entry.change) and time.monotonic() > deadline  # each N is built
        return work > max(self._options.budget / 3, _WORK) or is_late

    def _end_of_the_climb(self, n: int, reply: Reply) -> Verdict | None:
        is_scored = n <= _LAST_SCORED
        if reply.kind == "slow" and is_scored:
            said = f"For N = {n} it passes the limit on time or output, so it has no score."
            slow = self._lose(n, Verdict("unclear", said, advice="Raise --time-limit."))
            if n in SIZES:
                return slow
            self._warn(said)
        elif reply.kind == "declined":
            self._warn(f"It declines N = {n}.")
        elif reply.kind == "fault":
            change = self._trial.entry.change
            is_our_doing = change and n > change.own_n  # its arrays may be made for its own size
            if is_scored and not is_our_doing and reply.verdict.status != "unclear":
                return self._lose(n, reply.verdict)
            self._warn(f"Our copy: {reply.verdict.summary}" if change else reply.verdict.summary)
        return None

    def _reply_to(self, n: int, seconds: float | None) -> Reply:
        trial = self._trial
        one = self._options.one
        try:
            outcome = trial.run(n, seconds)
        except ProgramError:
            return Reply("fault", Verdict("unclear", f"It does not build for N = {n}."))
        except StoppedError as stop:
            return _reply_for(stop, n)
        claims = trial.reader.claims(outcome.stdout, n)
        runs = sorted([*self._runs, (n, claims)], key=lambda run: run[0])
        finding = decided(runs, one=one)
        is_silent_on_a_tiny_board = claims.is_empty and n in _TINY
        if finding.status == "right" and not is_silent_on_a_tiny_board:
            self._runs = runs
            self._usages[n] = outcome.usage
            return Reply("right")
        has_failed = failure_in(outcome, trial.workspace)
        may_mean_none = n in (2, 3) and not has_failed and not claims.counts
        if not may_mean_none and trial.declines(outcome, claims, n):
            return Reply("declined")
        if finding.status == "right":
            return Reply("right")
        verdict = explained(finding, {n: outcome.stdout}, one=one)
        shows_boards = finding.why != "count" and len(outcome.stdout) > n and not claims.says_none
        if shows_boards and n >= _FIRST_OF_TWO_DIGITS:  # its columns may run together
            said = f"Its boards for N = {n} are wrong, or we misread them. {verdict.message}"
            verdict = Verdict("unclear", said)
        return Reply("fault", verdict)

    def _takes_longer_for_large_boards(self) -> Verdict | None:
        last = max(self._usages)
        usual = max(usage.cpu for n, usage in self._usages.items() if n <= _LAST_SCORED)
        work = self._usages[last].cpu - usual
        if last >= _ALWAYS_SLOW and work < _WORK / 2 and not self._options.one:
            said = f"Its time does not grow up to N = {last}, so it seems to look its answers up."
            return self._lose(0, Verdict("unclear", said))
        return None

    def _with_the_sanitizers(self, verdict: Verdict) -> Verdict:
        """C may read and write past an array's end, and still print the right answer."""
        entry = self._trial.entry
        entry = replace(entry, build=entry.build._replace(optimised=False, sanitized=True))
        with suppress(StoppedError, ProgramError):
            for n in self._sizes_to_sanitize() if entry.is_native else ():
                stderr = entry.run(n, 1).stderr
                error = memory_error_in(stderr)
                if error and n not in _TINY:
                    return self._after_a_memory_error(verdict, n, stderr)
                if error:
                    self._warn(f"At N = {n} it fails: {error}")
                if undefined := undefined_in(stderr):
                    self._warn(undefined)
        return verdict

    def _after_a_memory_error(self, verdict: Verdict, n: int, stderr: str) -> Verdict:
        when = f"For N = {n}" if self._trial.entry.takes_n else "As it is written"
        crash = of_stop(StoppedError("crashed", "", stderr), when)
        if verdict.status != "wrong":
            return self._lose(n, crash)
        self._warn(crash.message)
        return verdict

    def _sizes_to_sanitize(self) -> list[int]:
        trial = self._trial
        entry = self._trial.entry
        scored = {n: usage for n, usage in self._usages.items() if n <= _LAST_SCORED}
        sizes = {n for n, usage in scored.items() if usage.wall < _QUICK_ENOUGH_TO_SANITIZE}
        crashes = [n for n, stop in trial.stops.items() if stop.status == "crashed"]
        sizes.update(crashes[:1])
        has_lost_the_climb = self._parts[CLIMB] != self._parts[SMALL]
        if has_lost_the_climb and sizes:
            sizes.add(max(sizes) + 1)
        if entry.change:
            sizes &= {entry.change.own_n}
        elif not entry.takes_n:
            sizes &= {SIZES[-1]}
        return sorted(sizes)


def _reply_for(stop: StoppedError, n: int) -> Reply:
    if stop.status == "declined":
        return Reply("declined")
    if stop.status in ("over budget", "idle", "flooded"):
        return Reply("slow")
    return Reply("fault", of_stop(stop, f"At N = {n} it fails"))
