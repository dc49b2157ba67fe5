"""Put cases to a student's functions, in C or Python. A case is a line of numbers, and so is its
answer. At the far end, a driver in drivers/ makes the call."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from recurlab.isolate.child import Child
from recurlab.isolate.outcome import StoppedError
from recurlab.judge.cases import Case, check
from recurlab.judge.exercises import graphics
from recurlab.judge.starter import STARTERS
from recurlab.judge.verdict import VerdictError, of_stop
from recurlab.programs.errors import BuildError, CannotTellError
from recurlab.programs.language import Build, Source
from recurlab.programs.native import C, including
from recurlab.programs.program import Program, the_one
from recurlab.programs.python import PYTHON
from recurlab.text.phrases import in_words

Numbers: TypeAlias = Sequence[float]
_DRIVERS = Path(__file__).with_name("drivers")
_STRICT = '#pragma GCC diagnostic error "-Wincompatible-pointer-types"\n'
_LOADING_SECONDS = 2


class Bridge:
    def __init__(
        self, name: str, functions: Sequence[str], program: Program, flags: Sequence[str] = ()
    ) -> None:
        self._name = name
        self._workspace = program.workspace
        self._seed = 1
        self._child: Child | None = None
        source = _the_source(program, functions)
        if source.language is PYTHON:
            driver = str(_DRIVERS / "bridge.py")
            self._command = [sys.executable, "-P", driver, str(source.path), *functions, name]
            self._missing = set[str]()  # it may make them in a way that its outline does not show
            try:
                self._started(0.4 * self._workspace.time_limit)
            except StoppedError as stop:
                self.close()
                raise VerdictError(of_stop(stop, f"As {source.path.name} loads")) from None
            return
        sources = program.needed_by(source, functions, [graphics.DRAW_CELL])
        is_void = {f.name: f.is_void for each in sources for f in each.outline.functions}
        self._missing = set(functions) - set(is_void)
        has = [f"-DRECURLAB_HAS_{name}" for name in functions if name in is_void]
        has += [f"-DRECURLAB_VOID_{name}" for name in functions if is_void.get(name)]
        drawing = graphics.for_c([*sources, *program.headers], program.workspace)
        self._command = self._built(sources, drawing, [*flags, *has])

    def check(self, cases: Iterable[Case], *needed: str) -> int:
        """How many cases passed. `needed` are the functions that they call."""
        if missing := [name for name in needed if name in self._missing]:
            raise BuildError(f"It does not define {in_words(missing)}.")
        return check(cases, self.ask, self._workspace)

    def ask(self, case: Any) -> Numbers:
        """Raises StoppedError. The next case then gets a new process."""
        with self._workspace.timed() as seconds:
            try:
                child = self._child or self._started(seconds)
                child.send(" ".join(map(str, case.numbers())).encode() + b"\n")
                return _reply(child, seconds)
            except StoppedError:
                self.close(self._seed)
                raise

    def close(self, seed: int = 1) -> None:
        """End the process. The next has that seed for its random numbers."""
        if self._child:
            self._child.close()
        self._child = None
        self._seed = seed

    def _started(self, seconds: float) -> Child:
        setting = self._workspace.setting_with(PYTHONPATH=os.pathsep.join(map(str, sys.path)))
        self._child = Child([*self._command, str(self._seed)], setting)
        _reply(self._child, seconds + _LOADING_SECONDS)  # it says when it is ready
        return self._child

    def _built(self, sources: Sequence[Source], drawing: Build, given: Sequence[str]) -> list[str]:
        """The driver includes their file, so that it calls the functions as they declared them."""
        driver = self._workspace.new_folder() / "driver.c"
        calls = _DRIVERS / f"{self._name}.h"
        driver.write_text(including(sources[0].path) + _STRICT + including(calls), "utf-8")
        with_driver = [sources[0]._replace(path=driver), *sources[1:]]
        # A function may return an int where the starter's header says bool.
        for more in [], ["-DRECURLAB_NO_PROTOTYPES"]:
            flags = *drawing.flags, *given, *more, f"-I{STARTERS / self._name}"
            ours = *flags, "-include", str(_DRIVERS / "bridge.h"), "-fno-sanitize-recover=all"
            whole = Build(False, True, ours, (*drawing.extra_files, _DRIVERS / "bridge.c"))
            try:
                return C.command(with_driver, whole, self._workspace)
            except BuildError as error:
                shown = error.shown
        for source in sources:
            C.check([source], Build(flags=flags), self._workspace)
        said = "It builds alone, but not with our cases. Are its types the exercise's?"
        raise CannotTellError(said, shown)


def _reply(child: Child, seconds: float) -> Numbers:
    if (reply := child.reply(seconds)).startswith(b"!"):
        raise StoppedError("crashed", reply[1:].decode(errors="replace"))
    child.stderr.clear()
    return list(map(float, reply.split()))


def _the_source(program: Program, functions: Sequence[str]) -> Source:
    def defined(source: Source) -> int:
        return len({each.name for each in source.outline.functions}.intersection(functions))

    if not (sources := [each for each in program.own if each.language in (C, PYTHON)]):
        raise CannotTellError("This exercise takes C or Python.")
    best = max(sources, key=defined)
    if best.outline.functions and not defined(best) and best.outline.words.isdisjoint(functions):
        said = f"It has functions of its own, but no {in_words(functions, 'or')}."
        raise CannotTellError(f"{said} `recurlab starter` shows what is asked for.")
    return the_one([each for each in sources if defined(each) == len(functions)] or [best])
