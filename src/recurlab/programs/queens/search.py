"""The trials to make of a hand-in: of each program as it is, of guesses, and of its functions."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from recurlab.isolate.outcome import StoppedError
from recurlab.programs.errors import BuildError, ProgramError
from recurlab.programs.language import Build, Function, Source
from recurlab.programs.once import once
from recurlab.programs.program import Program
from recurlab.programs.python import PYTHON
from recurlab.programs.queens import constants, tables
from recurlab.programs.queens.entries import OTHER_WAYS, USUAL_WAY, WITHOUT_N, Entry, Way, fed
from recurlab.programs.queens.trial import SIZES, Trial
from recurlab.programs.workspace import Workspace

Pattern = re.Pattern[str] | None

_MAX_MAINS, _MAX_FUNCTIONS = 4, 8
_NAMED_AS_A_SOLVER = re.compile("count|total|solve|queen", re.IGNORECASE)
_NAMED_AS_N = re.compile(r"\b(n|\w*size|\w*queens|side|num\w*|dim\w*)$", re.IGNORECASE)
_UNOPTIMISED = (
    "It fails when it is built with -O2, and so was built with -O0. Look for a missing return, or "
    "a variable that is never set: -Wall finds most."
)


class Main:
    """A program. `sources` starts with the file that holds its main. A bare command has none."""

    def __init__(
        self,
        command: Callable[[Build], Sequence[str]],
        sources: Sequence[Source],
        workspace: Workspace,
        pattern: Pattern,
    ) -> None:
        self.command, self.sources, self.workspace = command, sources, workspace
        self.reads_input = not sources or sources[0].outline.reads_input
        self._pattern, self._build = pattern, Build()

    @once
    def first(self) -> Trial:
        """As it was written. Students seldom optimise, and some faults show only if one does."""
        trial = self._as_written()
        if trial.entry.is_native and any(s.status != "over budget" for s in trial.stops.values()):
            self._build = Build(optimised=False)
            if not (plain := self._as_written()).stops:
                self.workspace.warn(_UNOPTIMISED)
                return plain
        return trial

    @once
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
        yield from self._tried(self._entry(way) for way in OTHER_WAYS if self.reads_input)
        if self.fixed_output is not None:
            cuttings = tables.cuttings(self.fixed_output, unfinished=bool(self.first.stops))
            yield from map(self.first.as_table, cuttings)
            entry, changes = self._entry(WITHOUT_N), constants.changes(self.sources)
            yield from self._tried(replace(entry, change=each, note=note) for each, note in changes)

    def _as_written(self) -> Trial:
        """If it reads nothing, one run shows all that it does."""
        way, sizes = (USUAL_WAY, SIZES) if self.reads_input else (WITHOUT_N, SIZES[-1:])
        return Trial(
            self._entry(way, unbuffered=not self.reads_input), self.workspace, self._pattern, sizes
        )

    def _entry(self, way: Way, unbuffered: bool = False) -> Entry:
        """Unbuffered, it shows a table that is never finished."""
        setting = self.workspace.unbuffered if unbuffered else self.workspace.setting
        is_native = bool(self.sources) and self.sources[0].language.is_native
        return Entry(
            lambda build: fed(self.command(build), way, setting),
            build=self._build,
            is_native=is_native,
            takes_n=not unbuffered,
            fits_tiny_boards=way.fits_tiny_boards,
        )

    def _tried(self, entries: Iterator[Entry]) -> Iterator[Trial]:
        """One quick run shows whether a whole trial is worth its time."""
        for entry in entries:
            n = 5 if entry.change and entry.change.own_n != 5 else 6
            with suppress(StoppedError, BuildError):
                if self.workspace.seconds_left <= 0:
                    return
                with self.workspace.timed(share=0.1) as seconds:
                    new = entry.run(n, seconds).stdout
                old = self.first.outputs.get(n, self.fixed_output or "")
                if new.strip() and len({re.sub(r"\d*\.\d+", "", each) for each in (new, old)}) == 2:
                    yield Trial(entry, self.workspace, self._pattern)


def mains(program: Program, pattern: Pattern) -> dict[str, Main]:
    found = sorted(
        program.mains, key=lambda main: not re.search("main|queen", main.path.stem.lower())
    )
    return {
        main.path.name: Main(
            partial(program.command, main),
            [*program.needed_by(main), *program.headers],
            program.workspace,
            pattern,
        )
        for main in found[:_MAX_MAINS]
    }


def named_function(program: Program, name: str, pattern: Pattern) -> Trial:
    found = [pair for pair in _taking_n(program) if name in (pair[1].name, pair[1].title)]
    if program.own[0].language is PYTHON:  # it may be made in a way that its outline does not show
        found.append((program.own[0], Function(name, "", ["n"], True, frozenset())))
    if not found:
        raise BuildError(f"It has no function {name} that takes N alone.")
    return _called(program, *found[0], pattern)


def functions(program: Program, pattern: Pattern, *, helpers: bool) -> Iterator[tuple[Trial, bool]]:
    """Those that nothing else calls, or else the `helpers`. With each, whether it is plainly meant
    to answer."""
    everything = [each for source in program.own for each in source.outline.functions]

    def is_helper(one: Function) -> bool:
        return any(one.name in f.mentions for f in everything if f.name not in (one.name, "main"))

    found = [pair for pair in _taking_n(program) if is_helper(pair[1]) == helpers]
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
    runner, title = partial(program.caller, source, function), function.title
    note, is_native = f"The function {title} was called.", source.language.is_native
    return Trial(Entry(runner, title, note, is_native=is_native), program.workspace, pattern)
