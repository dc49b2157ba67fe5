"""Judge one program, by the first of these rules that applies to it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens import fixed_n, tables
from recurlab.judge.exercises.queens.bugs import known_count
from recurlab.judge.exercises.queens.entries import (
    OTHER_WAYS,
    USUAL_WAY,
    WITHOUT_N,
    Change,
    Entry,
    Way,
    fed,
    without_colour,
)
from recurlab.judge.exercises.queens.experiment import Experiment
from recurlab.judge.exercises.queens.finding import TAKE_N, Finding
from recurlab.judge.verdict import Verdict
from recurlab.programs.errors import BuildError
from recurlab.programs.language import Build, Caller, Source
from recurlab.programs.once import once
from recurlab.programs.trouble import waits_for_input
from recurlab.programs.workspace import Workspace
from recurlab.text.phrases import excerpt

_UNBUFFERED = {"PYTHONUNBUFFERED": "1", "RECURLAB_UNBUFFERED": "1"}
_WINDOWS = {"tkinter", "pygame", "turtle", "swing", "awt", "javafx", "PyQt5", "PyQt6", "graphics"}
_SECOND_ARGUMENT = re.compile(rb"\b(argv\s*\[\s*[2-9]|args\s*\[\s*[1-9])")
_ALWAYS_QUICK = 10  # no program should take seconds for a size up to this


class Main:
    """`sources` starts with the file that holds its main. A bare command has none."""

    def __init__(
        self,
        command: Callable[[Build], Sequence[str]],
        sources: Sequence[Source],
        workspace: Workspace,
        options: Options,
        is_plain: bool = False,
    ) -> None:
        self.command, self.sources, self.workspace, self.options = (
            command,
            sources,
            workspace,
            options,
        )
        self.reads_input = not sources or sources[0].outline.reads_input
        self.is_plain = is_plain
        """Whether it is built with no optimising."""
        self.written = {number.value for each in sources for number in each.outline.numbers}

    def entry(self, way: Way) -> Entry:
        setting = self.workspace.setting
        if not self.reads_input:  # so that we see a table that is never finished
            setting = setting._replace(variables={**setting.variables, **_UNBUFFERED})

        def runner(build: Build) -> Caller:
            return fed(self.command(build), way, setting)

        return Entry(
            runner,
            build=Build(optimised=not self.is_plain),
            is_native=bool(self.sources) and self.sources[0].language.is_native,
        )

    def experiment(self, entry: Entry) -> Experiment:
        return Experiment(entry, self.workspace, self.options)

    @once
    def first(self) -> Experiment:
        """It is run as it was written. If it reads nothing, one run shows all that it does."""
        if self.reads_input:
            return self.experiment(self.entry(USUAL_WAY))
        return Experiment(self.entry(WITHOUT_N), self.workspace, self.options, is_given_n=False)

    @once
    def stop(self) -> StoppedError | None:
        """What stopped its first run, if none gave an output."""
        return None if self.first.outcomes else next(iter(self.first.stops.values()), None)

    @once
    def fixed_output(self) -> str | None:
        """What it prints, or has printed when it is stopped, if that does not depend on N."""
        if self.stop and self.stop.status != "crashed" and not self.reads_input:
            return without_colour(self.stop.output).rpartition("\n")[0]
        if self.first.stops or self.first.follows_n():
            return None
        return next(iter(self.first.outputs.values()), None)

    def prints_something_new(self, entry: Entry) -> bool:
        """One quick run, to see whether a whole experiment is worth its time."""
        n = 5 if entry.change and entry.change.own_n != 5 else 6
        with suppress(StoppedError, BuildError), self.workspace.timed(share=0.1) as seconds:
            outputs = (
                entry.run(n, seconds).stdout,
                self.first.outputs.get(n, self.fixed_output or ""),
            )
            new, old = (re.sub(r"\d*\.\d+", "", each) for each in outputs)
            return bool(new.strip()) and new != old
        return False

    def concluded(self, found: Finding) -> Experiment:
        self.first.finding = found
        return self.first


def takes_n_in_the_usual_way(main: Main) -> Experiment | None:
    return main.first if main.first.verdict.status in ("right", "wrong") else None


def works_without_optimising(main: Main) -> Experiment | None:
    """Students seldom optimise, and a missing `return` may do no harm until they do."""
    if main.first.verdict.status != "failed" or not main.first.entry.is_native or main.is_plain:
        return None
    if all(stop.status == "over budget" for stop in main.first.stops.values()):
        return None
    plain = Main(main.command, main.sources, main.workspace, main.options, is_plain=True)
    if (found := judged(plain)).verdict.status == "failed":
        return None
    found.verdict.warnings.append(
        "It fails when it is built with -O2, and so was built with -O0. Look for a missing "
        "return, or a variable that is never set: -Wall finds most."
    )
    return found


def takes_n_in_another_way(main: Main) -> Experiment | None:
    """We make these ways up. Fed in a way that it was not written for, it may print anything."""
    for way in OTHER_WAYS if main.reads_input else ():
        if main.workspace.seconds_left > 0 and main.prints_something_new(entry := main.entry(way)):
            found = main.experiment(entry)
            verdict, has_failed = found.verdict, main.first.verdict.status == "failed"
            if verdict.status == "right" and has_failed and len(way.arguments) > 1 and way.stdin:
                given = " ".join(way.arguments).replace("{n}", "N")
                verdict.warnings.append(f"It was given the arguments {given}, as N alone fails.")
            is_surely_wrong = verdict.status == "wrong" and verdict.cause and found.finding.firm
            if verdict.status == "right" or (is_surely_wrong and main.fixed_output is not None):
                return found
    return None


def prints_a_table(main: Main) -> Experiment | None:
    if not (output := main.fixed_output):
        return None
    found = tables.as_table(output, main.first.find, unfinished=bool(main.stop))
    if not (found := found or (None if main.options.one else tables.as_bare_counts(output))):
        return None
    if found.verdict.status == "right":
        found.verdict.message += " It takes no N, and prints a table."
    return main.concluded(found)


def has_a_constant_for_n(main: Main) -> Experiment | None:
    """A change is kept only if the output then follows N."""
    if main.fixed_output is None:
        return None
    kept = []
    for change, note in fixed_n.changes(main.sources):
        entry = replace(main.entry(WITHOUT_N), change=change, note=note)
        if main.workspace.seconds_left > 0 and main.prints_something_new(entry):
            with suppress(BuildError):
                found = main.experiment(entry)
                if found.verdict.status == "right":
                    return _with_its_own_size(main, found, change)
                if found.follows_n() and _is_its_own_doing(found, change):
                    kept.append(found)
    return min(kept, key=lambda each: each.verdict.status != "wrong", default=None)


def _with_its_own_size(main: Main, found: Experiment, change: Change) -> Experiment:
    """It must be right as it was written, too."""
    n, output = change.own_n, main.fixed_output or ""
    is_new = not main.stop and n not in found.outcomes and known_count(n)
    if is_new and found.read(output, n) not in (None, found.expected(n)):
        found.finding = found.finding._replace(verdict=found.verdict_with(n, output))
    return found


def _is_its_own_doing(found: Experiment, change: Change) -> bool:
    """Half a change can make a right program wrong, or crash it."""
    if found.verdict.status != "wrong":
        return found.verdict.status == "unclear" and found.finding.right_so_far
    n = change.own_n
    may_be_meant = found.expected(n), 1  # all the solutions, or one
    is_wrong_as_written = n in found.outputs and found.read(found.outputs[n], n) not in may_be_meant
    return found.finding.firm and (is_wrong_as_written or change.is_complete)


def has_only_its_own_size(main: Main) -> Experiment | None:
    if not main.fixed_output or main.stop:
        return None
    found = tables.as_one_size(main.fixed_output, main.written, main.options.one)
    return main.concluded(found) if found else None


def needs_what_we_did_not_give(main: Main) -> Experiment | None:
    """A call that we made up is never held against the student."""
    if main.first.verdict.status != "failed":
        return None
    stop = next(iter(main.first.stops.values()))
    is_busy = stop.status == "over budget"
    own_n = next((change.own_n for change, _ in fixed_n.changes(main.sources)), 0)
    if (is_busy or stop.status == "idle") and any(
        each.outline.imports & _WINDOWS for each in main.sources
    ):
        said = "It seems to wait in a window, which the judge cannot see."
    elif is_busy and not main.reads_input and own_n > _ALWAYS_QUICK:
        said = "It did not finish in time. Its own size may be large, and no other could be set."
    elif any(_SECOND_ARGUMENT.search(each.path.read_bytes()) for each in main.sources):
        said = "It needs more arguments than N, and we could not find out which."
    elif main.reads_input and waits_for_input([*main.command(Build()), "6"], "6\n", main.workspace):
        said = "It waits for more input than N, and we could not find out what."
    else:
        return None
    return main.concluded(
        Finding(Verdict("unclear", f"{said} {TAKE_N}", shown=excerpt(stop.output)))
    )


RULES = (
    takes_n_in_the_usual_way,
    works_without_optimising,
    takes_n_in_another_way,
    prints_a_table,
    has_a_constant_for_n,
    has_only_its_own_size,
    needs_what_we_did_not_give,
)


def judged(main: Main) -> Experiment:
    return next(filter(None, (rule(main) for rule in RULES)), None) or main.first
