"""What `recurlab bench` and `pytest --benchmark` both do with their options."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from recurlab.bench import problems
from recurlab.bench.commits.against import Against
from recurlab.bench.commits.snapshot import UntestableError
from recurlab.bench.decide import gate
from recurlab.bench.decide.gate import Fault, Limits
from recurlab.bench.facts import Timing
from recurlab.bench.harness import Harness
from recurlab.bench.options import Options
from recurlab.bench.plan import named
from recurlab.bench.problem import Problem
from recurlab.bench.record import Race
from recurlab.bench.report import comparison, history, tables
from recurlab.bench.report.names import HISTORY
from recurlab.bench.report.terminal import print_report, show
from recurlab.checks.arguments import one_of, shown, whole_number
from recurlab.errors import RecurlabError
from recurlab.host.files import write_whole
from recurlab.isolate.system import split_command
from recurlab.programs import handin
from recurlab.programs.handin import HandIn
from recurlab.text.durations import parse_duration
from recurlab.text.notation import parse_bytes, parse_pattern
from recurlab.text.phrases import printable


class Progress:
    """Writes each race's name, and then its sizes as they begin."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write
        self._race: Race | None = None

    def starting(self, race: Race, size: str) -> None:
        if race is not self._race:
            self.close()
            self._write(printable(f"{race.heading}, {race.size_name} ="))
            self._race = race
        self._write(f" {printable(size)}")

    def say(self, line: str) -> None:
        self.close()
        self._write(f"{printable(line)}\n")

    def close(self) -> None:
        if self._race:
            self._write("\n")
        self._race = None


class Command:
    """`typed` has each option as it was typed, by its name in Python, as in typed["max_memory"].

    `found` are more problems, each with the file and the variable that hold it.
    """

    def __init__(
        self,
        typed: Mapping[str, Any],
        home: Path,
        found: Sequence[tuple[Problem, HandIn]] = (),
        *,
        guests: bool = False,
    ) -> None:
        self.limits = Limits.typed(typed["fail_if_slower"], typed["fail_if_larger"])
        self.against: Against | None = None
        options = _options(typed, home)
        origins = {problem.name: origin for problem, origin in found}
        if typed["against"] is not None:
            self.against = Against(typed["against"], origins, home)
            options = options._replace(ours=not options.solvers)
        elif self.limits != Limits():
            raise RecurlabError("a gate needs something to compare with: give --against a commit")
        chosen = [self._problem(text, origins) for text in typed["problem"]]
        chosen += [problem for problem, _ in found]
        if self.against and not options.solvers and len(origins) < max(1, len(chosen)):
            raise RecurlabError(
                "--against races your own code: give a problem or a solver of yours"
            )
        self.harness = Harness(chosen, options, guests=guests and not options.solvers)

    def run(self, progress: Progress) -> None:
        harness = self.harness
        try:
            if not self.against:
                harness.run_all(progress.starting)
                return
            harness.claim_folder()
            try:
                self.against.run(harness, progress.starting, progress.say)
            finally:
                self._publish(self.against)
        finally:
            progress.close()

    @cached_property
    def faults(self) -> list[Fault]:
        """What fails the gate, once it has run. In a range, each names its commit."""
        found = []
        for step in self.against.steps if self.against else ():
            since = f" since {step.new_name}" if self.against and self.against.is_a_range else ""
            for fault in gate.faults(step.old, step.new, self.limits):
                what, stop, rest = fault.words.partition(". ")
                found.append(fault._replace(words=f"{what}{since}{stop}{rest}"))
        return found

    def print_report(self) -> None:
        report = self.harness.run.report
        if not self.against:
            print_report(report)
        elif steps := self.against.steps:
            notes = [f"Passed over: {why}" for why in self.against.passed_over]
            notes += dict.fromkeys(line for step in steps for line in history.skipped(step))
            if self.against.is_a_range:
                show([history.table(steps, self.limits)], tables.alarms(report), notes)
            else:
                [(old_name, _, _, old, new)] = steps
                notes += [f"Warning: {each}" for each in comparison.warnings(old, new)]
                notes.append(f"The old code is that of {old_name}. The two ran in turns.")
                show(comparison.tables(old, new, self.limits), tables.alarms(report), notes)

    def where_it_is(self) -> str:
        folder = self.harness.folder
        assert folder
        if (folder / HISTORY).exists():
            return f"The chart is {folder / HISTORY}"
        report = folder / "report.html"
        return f"The report is {report}" if report.exists() else "There is no report."

    def _problem(self, text: str, origins: dict[str, HandIn]) -> Problem | str:
        try:
            problem = problems.chosen(text)
        except handin.LoadError as error:
            if not self.against:
                raise
            raise UntestableError(str(error)) from None
        if isinstance(problem, Problem):
            origins[problem.name] = handin.named(text)
        return problem

    def _publish(self, against: Against) -> None:
        folder = self.harness.folder
        if against.steps:
            self.harness.publish()
        if against.steps and against.is_a_range and folder:
            write_whole(folder / HISTORY, history.chart(against.steps, self.limits))


def _options(typed: Mapping[str, Any], home: Path) -> Options:
    start = typed["start"]
    out = typed["out"]
    return Options(
        solvers=named.typed(
            typed["command"], typed["solver"], parse_pattern(typed["count_pattern"])
        ),
        budget=parse_duration(typed["budget"]),
        ours=not typed["only_mine"],
        threads=typed["threads"],
        max_memory=parse_bytes(typed["max_memory"]),
        start=None if start is None else whole_number("--start", start, 1),
        baseline=typed["baseline"],
        timings=dict(map(_timing, typed["timing"])),
        flags=typed_flags(typed["flags"]),
        folder=Path(out) if out else None,
        home=home,
    )


def _timing(text: str) -> tuple[str, Any]:
    """From [NAME=]WAY."""
    name, _, way = text.rpartition("=")
    return name.strip(), one_of("--timing", way.strip().lower(), get_args(Timing))


def typed_flags(texts: Sequence[str]) -> dict[str, list[str]]:
    """From each [NAME=]FLAGS. A flag may have an = of its own, as -march=native has."""
    found: dict[str, list[str]] = {}
    for text in texts:
        name, _, flags = ("", "", text) if text.lstrip().startswith("-") else text.partition("=")
        try:
            words = split_command(flags)
        except ValueError as error:
            raise RecurlabError(f"--flags {shown(text)}: {str(error).lower()}") from None
        if not words or not words[0].startswith("-"):
            raise RecurlabError(f'--flags is [NAME=]FLAGS, as in "quick=-O3", got {shown(text)}')
        found.setdefault(name.strip(), []).extend(words)
    return found
