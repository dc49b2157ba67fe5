"""More checks of a program that is right for N = 4 to 8.

Every hand-in is scored on the same sizes, whatever its speed: N up to 8, and then 9 and 10.
"""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens.decide import decided
from recurlab.judge.exercises.queens.explain import explained, right_for
from recurlab.judge.verdict import Status, Verdict, of_stop
from recurlab.programs.errors import ProgramError
from recurlab.programs.program import Program
from recurlab.programs.queens.trial import SIZES, Trial
from recurlab.programs.trouble import failure_in, memory_error_in, undefined_in
from recurlab.text.phrases import in_words

SMALL, CLIMB = "small boards", "climb"
_LAST_SCORED, _LAST_N = 10, 27
_ALWAYS_SLOW = 14  # a program that works its answer out takes longer for this N than for N = 4
_WORK = 0.03  # seconds: less than this may be noise in starting up


class Further:
    def __init__(self, trial: Trial, program: Program, options: Options) -> None:
        self._trial, self._program, self._options = trial, program, options
        self._runs = [run for run in trial.claims if not run[1].is_empty]
        self._usages = {n: trial.outcomes[n].usage for n, _ in self._runs}
        self._warn, self._parts = program.workspace.warn, dict[str, Status]()
        self._reached: int | None = None

    def verdict(self, verdict: Verdict) -> Verdict:
        """From the verdict so far."""
        trial, self._parts = self._trial, dict.fromkeys((SMALL, CLIMB), verdict.status)
        if key := _answer_key(self._program) if verdict.status == "right" else {}:
            self._warn(f"It holds the answers, in {in_words(file.name for file in key)}.")
        if verdict.status == "right":
            self._call_again()
            fault = self._failing_status() or self._printed_key(key)
            if not trial.is_table:
                fault = fault or self._tiny_boards() or self._climbed() or self._table_of_answers()
            verdict = fault or right_for({n for n, _ in self._runs}, one=self._options.one)
        if verdict.status != "unclear" and (error := self._memory_error()):
            if verdict.status == "wrong":
                self._warn(error[1].message)
            else:
                verdict = self._lose(*error)
        note = " It takes no N, and prints a table." if trial.is_table else f" {trial.entry.note}"
        reached = None if key or verdict.status == "unclear" else self._reached
        message = (verdict.message + note).strip()
        return replace(verdict, message=message, reached=reached, parts=self._parts)

    def _lose(self, n: int, verdict: Verdict) -> Verdict:
        for part in (SMALL, CLIMB) if n <= SIZES[-1] else (CLIMB,):
            self._parts[part] = verdict.status
        return verdict

    def _call_again(self) -> None:
        """Each N has had a new process, which hides a total that is never reset."""
        trial, said = self._trial, "It is right only on its first call. Is a total never reset?"
        if trial.entry.function and 6 in self._usages:
            with suppress(StoppedError), trial.workspace.timed() as seconds:
                claims = trial.reader.claims(trial.entry.run(6, seconds, after=[5]).stdout, 6)
                if decided([*self._runs, (6, claims)], one=self._options.one).status != "right":
                    self._warn(said)

    def _failing_status(self) -> Verdict | None:
        for n, _ in self._runs:
            if failure := failure_in(self._trial.outcomes[n], self._trial.workspace):
                is_sure = self._program.own[0].language.suffixes  # or else its main may be void
                said = f"Its answer for N = {n} is right, but {failure}"
                return self._lose(n, Verdict("failed" if is_sure else "unclear", said))
        return None

    def _printed_key(self, key: dict[Path, bytes]) -> Verdict | None:
        """One that only compares its count with the key still finds 92 when the key is changed."""
        entry = self._trial.entry
        entry = replace(entry, build=entry.build._replace(edits=(*key.items(),)))
        with suppress(StoppedError, ProgramError), self._trial.workspace.timed() as seconds:
            if key and "93" in (words := entry.run(8, seconds).stdout) and "92" not in words:
                return self._lose(0, Verdict("unclear", "It prints answers that it was given."))
        return None

    def _tiny_boards(self) -> Verdict | None:
        """It may decline N = 1 to 3, or fail there, but it must not answer wrongly."""
        entry = self._trial.entry
        declined = {n for n, claims in self._trial.claims if claims.is_empty and n > 3}
        for n in (1, 2, 3) if entry.way.fits_tiny_boards and not entry.change else ():
            if (fault := self._fault_at(n, None)) == "slow":
                self._warn(f"At N = {n} it does not finish.")
                break
            if fault == "declined":
                declined.add(n)
            if isinstance(fault, Verdict) and fault.status == "wrong":
                return self._lose(n, fault)
            if isinstance(fault, Verdict) and fault.status == "failed":
                self._warn(fault.message)
        if declined:
            self._warn(f"It declines N = {in_words(sorted(declined))}.")
        return None

    def _climbed(self) -> Verdict | None:
        """The fault, if it is at a size that is scored."""
        trial, budget, change = self._trial, self._options.budget, self._trial.entry.change
        usages, limit = self._usages, trial.workspace.time_limit
        self._reached, deadline = max(usages), time.monotonic() + limit
        for n in range(self._reached + 1, _LAST_N + 1):
            work = usages[n - 1].wall - usages[min(n for n in usages if n > 3)].wall
            is_late = change and time.monotonic() > deadline  # each N needs a new build
            if not (is_scored := n <= _LAST_SCORED) and (work > max(budget / 3, _WORK) or is_late):
                break
            seconds = limit if is_scored else max(budget, 3 * _WORK) + 2 * trial.start_up
            if (fault := "slow" if n in trial.stops else self._fault_at(n, seconds)) is None:
                if usages[n].wall <= 2 * budget + trial.start_up:
                    self._reached = n
                continue
            is_our_doing = change and n > change.own_n  # its arrays may be made for its own size
            if fault == "slow" and is_scored:
                said = f"For N = {n} it passes the limit on time or output, so it has no score."
                if n in SIZES:
                    return self._lose(n, Verdict("unclear", f"{said} Raise --time-limit."))
                self._warn(self._lose(n, Verdict("unclear", said)).message)
            elif fault == "declined":
                self._warn(f"It declines N = {n}.")
            elif isinstance(fault, Verdict):
                if is_scored and not is_our_doing and fault.status != "unclear":
                    return self._lose(n, fault)
                self._warn(fault.summary)
            break
        return None

    def _fault_at(self, n: int, seconds: float | None) -> Verdict | str | None:
        """ "declined", "slow", a verdict, or None if its answer is right."""
        trial, one = self._trial, self._options.one
        try:
            outcome = trial.run(n, seconds)
        except ProgramError:
            return Verdict("unclear", f"It does not build for N = {n}.")
        except StoppedError as stop:
            if stop.status in ("over budget", "idle", "flooded", "declined"):
                return "declined" if stop.status == "declined" else "slow"
            return of_stop(stop, f"At N = {n} it fails")
        claims = trial.reader.claims(outcome.stdout, n)
        runs = sorted([*self._runs, (n, claims)], key=lambda run: run[0])
        finding = decided(runs, one=one)
        if finding.status == "right" and not (claims.is_empty and n < SIZES[0]):
            self._runs, self._usages[n] = runs, outcome.usage
            return None
        is_unable = n not in (2, 3) or failure_in(outcome, trial.workspace) or claims.counts
        if is_unable and trial.declines(outcome, claims, n):
            return "declined"
        if finding.status == "right":  # for a tiny N it shows no board that we can read
            return None
        verdict = explained(finding, {n: outcome.stdout}, one=one)
        if n >= 10 and finding.why != "count" and len(outcome.stdout) > n and not claims.says_none:
            # Columns of two digits may run together.
            said = f"Its boards for N = {n} are wrong, or we misread them. {verdict.message}"
            return Verdict("unclear", said)
        return verdict

    def _table_of_answers(self) -> Verdict | None:
        last = max(self._usages)
        usual = max(usage.cpu for n, usage in self._usages.items() if n <= _LAST_SCORED)
        work = self._usages[last].cpu - usual
        if last >= _ALWAYS_SLOW and work < _WORK / 2 and not self._options.one:
            said = f"Its time does not grow up to N = {last}, so it seems to look its answers up."
            return self._lose(0, Verdict("unclear", said))
        return None

    def _memory_error(self) -> tuple[int, Verdict] | None:
        """C may read and write past an array's end, and still print the right answer."""
        trial, entry = self._trial, self._trial.entry
        sizes = {n for n, usage in self._usages.items() if n <= _LAST_SCORED and usage.wall < 0.2}
        sizes |= {*[n for n, stop in trial.stops.items() if stop.status == "crashed"][:1]}
        if self._parts[CLIMB] != self._parts[SMALL] and sizes:
            sizes.add(max(sizes) + 1)  # where the climb ended
        if entry.change or not entry.takes_n:
            sizes &= {entry.change.own_n if entry.change else SIZES[-1]}
        entry = replace(entry, build=entry.build._replace(optimised=False, sanitized=True))
        with suppress(StoppedError, ProgramError):
            for n in sorted(sizes) if entry.is_native else ():
                stderr = entry.run(n, 1).stderr
                if (error := memory_error_in(stderr)) and n < SIZES[0]:
                    self._warn(f"At N = {n} it fails: {error}")
                elif error:
                    return n, of_stop(StoppedError("crashed", "", stderr), f"For N = {n}")
                if undefined := undefined_in(stderr):
                    self._warn(undefined)
        return None


def _answer_key(program: Program) -> dict[Path, bytes]:
    """The files that hold the counts for N = 7 and 8, each with that 92 made 93."""
    found = {}
    for source in *(s for main in program.own for s in program.needed_by(main)), *program.headers:
        numbers = source.outline.numbers
        if {40, 92} <= {number.value for number in numbers}:
            code = bytearray(source.path.read_bytes())
            for number in (each for each in numbers if each.value == 92):
                code[number.start : number.end] = b"93"
            found[source.path] = bytes(code)
    return found
