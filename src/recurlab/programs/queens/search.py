"""The trials to make of a hand-in: of each program as it is, of guesses, and of its functions."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile

from recurlab.isolate.outcome import StoppedError
from recurlab.programs.errors import BuildError, ProgramError
from recurlab.programs.language import Build, Function, Source
from recurlab.programs.program import Program
from recurlab.programs.python import PYTHON
from recurlab.programs.queens import constants, tables
from recurlab.programs.queens.entries import OTHER_WAYS, USUAL_WAY, WITHOUT_N, Entry, Way, fed
from recurlab.programs.queens.trial import SIZES, Pattern, Trial
from recurlab.programs.workspace import Workspace

Command = Callable[[Build], Sequence[str]]

_MAX_MAINS = 4
_MAX_FUNCTIONS = 8
_NAMED_AS_A_SOLVER = re.compile("count|total|solve|queen", re.IGNORECASE)
_NAMED_AS_N = re.compile(r"\b(n|\w*size|\w*queens|side|num\w*|dim\w*)$", re.IGNORECASE)
_UNOPTIMISED = (
    "It fails when it is built with -O2, and so was built with -O0. Look for a missing return, or "
    "a variable that is never set: -Wall finds most."
)


class Main:
    """A program. `sources` starts with the file that holds its main. A bare command has none.

    `typed` is what the teacher says to type. A program that does not follow it is run as usual.
    """

    def __init__(
        self,
        command: Command,
        sources: Sequence[Source],
        workspace: Workspace,
        pattern: Pattern,
        typed: str = "",
    ) -> None:
        self.command = command
        self.sources = sources
        self.workspace = workspace
        self.reads_input = not sources or sources[0].outline.reads_input
        self._trial = partial(Trial, workspace=workspace, pattern=pattern)
        self._way = USUAL_WAY
        if typed and self.reads_input:
            way = Way([], typed.removesuffix("\n") + "\n")
            if self._trial(self._entry(way, Build()), sizes=SIZES[:3]).follows_n:
                self._way = way
        self.first = first = self._as_written(Build())
        # Students seldom optimise, and some faults show only if one does.
        fails = any(stop.status != "over budget" for stop in first.stops.values())
        if fails and first.entry.is_native:
            plain = self._as_written(Build(optimised=False))
            if not plain.stops:
                workspace.warn(_UNOPTIMISED)
                self.first = plain

    @property
    def fixed_output(self) -> str | None:
        """What it prints, or has printed when it is stopped, if that does not depend on N."""
        for stop in self.first.stops.values():
            is_unfinished = stop.status != "crashed" and not self.reads_input
            return stop.output.rpartition("\n")[0] if is_unfinished else None
        return self.first.outputs[max(self.first.outputs)] if self.first.is_fixed else None

    def guesses(self) -> Iterator[Trial]:
        """If its claims do not change with N as it is: the other trials in which they do."""
        if not self.first.follows_n:
            yield from (trial for trial in self._other_trials() if trial.follows_n)

    def _other_trials(self) -> Iterator[Trial]:
        build = self.first.entry.build
        yield from self._tried(self._entry(way, build) for way in OTHER_WAYS if self.reads_input)
        if (output := self.fixed_output) is not None:
            yield from map(self.first.as_table, tables.cuttings(output, bool(self.first.stops)))
            entry = self._entry(WITHOUT_N, build)
            changes = constants.changes(self.sources)
            yield from self._tried(replace(entry, change=each, note=note) for each, note in changes)

    def _as_written(self, build: Build) -> Trial:
        """If it reads nothing, one run shows all that it does."""
        if self.reads_input:
            return self._trial(self._entry(self._way, build))
        return self._trial(self._entry(WITHOUT_N, build, takes_n=False), sizes=SIZES[-1:])

    def _entry(self, way: Way, build: Build, takes_n: bool = True) -> Entry:
        """Unbuffered, a program shows a table that it never finishes."""
        setting = self.workspace.setting if takes_n else self.workspace.unbuffered
        entry = Entry(lambda build: fed(self.command(build), way, setting), build=build)
        is_native = any(each.language.is_native for each in self.sources[:1])
        return replace(entry, is_native=is_native, takes_n=takes_n, way=way)

    def _tried(self, entries: Iterator[Entry]) -> Iterator[Trial]:
        """One quick run shows whether a whole trial is worth its time."""
        for entry in takewhile(lambda _: self.workspace.seconds_left > 0, entries):
            n = 5 if entry.change and entry.change.own_n != 5 else 6
            with suppress(StoppedError, BuildError):
                with self.workspace.timed(share=0.1) as seconds:
                    new = entry.run(n, seconds).stdout
                old = self.first.outputs.get(n, self.fixed_output or "")
                if new.strip() and _without_times(new) != _without_times(old):
                    yield self._trial(entry)


def _without_times(output: str) -> str:
    return re.sub(r"\d*\.\d+", "", output)


def mains(program: Program) -> list[Source]:
    found = sorted(program.mains, key=lambda s: not re.search("main|queen", s.path.stem, re.I))
    return found[:_MAX_MAINS]


def main_of(program: Program, main: Source, pattern: Pattern, typed: str) -> Main:
    sources = [*program.needed_by(main), *program.headers]
    return Main(partial(program.command, main), sources, program.workspace, pattern, typed)


def named_function(program: Program, name: str, pattern: Pattern) -> Trial:
    found = [pair for pair in _taking_n(program) if name in (pair[1].name, pair[1].title)]
    if program.own[0].language is PYTHON:  # it may be made in a way that its outline does not show
        found.append((program.own[0], Function(name, "", ["n"], True, frozenset())))
    if not found:
        raise BuildError(f"It has no function {name} that takes N alone.")
    return _called(program, *found[0], pattern)


def functions(program: Program, pattern: Pattern, *, helpers: bool) -> Iterator[tuple[Trial, bool]]:
    """The functions to try as counters.

    Those that no other calls, or else the `helpers`. With each, whether it is plainly meant to
    answer.
    """
    everything = [each for source in program.own for each in source.outline.functions]
    called = {name for f in everything if f.name != "main" for name in f.mentions - {f.name}}
    found = [pair for pair in _taking_n(program) if (pair[1].name in called) == helpers]
    found.sort(key=lambda pair: not _NAMED_AS_A_SOLVER.search(pair[1].name))
    for source, function in found[:_MAX_FUNCTIONS]:
        takes_n = all(map(_NAMED_AS_N.search, function.parameters[:1]))
        is_meant = takes_n and not helpers and bool(_NAMED_AS_A_SOLVER.search(function.name))
        if program.workspace.seconds_left > 0:
            with suppress(ProgramError):  # our call does not fit it
                yield _called(program, source, function, pattern), is_meant


def _taking_n(program: Program) -> Iterator[tuple[Source, Function]]:
    """N goes to the function, or to its class."""
    for source in program.own:
        everything = source.outline.functions
        makers = [f for f in everything if f.name in ("__init__", f.owner.rpartition(".")[2])]
        made_from_n = {each.owner for each in makers if each.takes_number}
        for each in everything:
            is_special = each in makers or each.name.startswith(("__", "~", "toString"))
            takes_n = each.takes_number or (each.owner in made_from_n and not each.parameters)
            if takes_n and not is_special and (each.name != "main" or source.language is PYTHON):
                yield source, each


def _called(program: Program, source: Source, function: Function, pattern: Pattern) -> Trial:
    entry = Entry(
        runner=partial(program.caller, source, function),
        function=function.title,
        note=f"The function {function.title} was called.",
        is_native=source.language.is_native,
    )
    return Trial(entry, program.workspace, pattern)
