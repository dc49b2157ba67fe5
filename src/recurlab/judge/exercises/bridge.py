"""Put cases to a student's functions, in C or Python. A case and its answer are numbers."""

import numbers
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

from recurlab.isolate.child import Child
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.worker import timed
from recurlab.judge.cases import Case, check, of_stop
from recurlab.judge.exercises import graphics
from recurlab.judge.starter import STARTERS
from recurlab.judge.verdict import VerdictError
from recurlab.programs.errors import BuildError, CannotTellError, ProgramError
from recurlab.programs.language import Build, Source
from recurlab.programs.modules import loaded
from recurlab.programs.native import C, including
from recurlab.programs.once import once
from recurlab.programs.program import Program
from recurlab.programs.python import PYTHON
from recurlab.text.phrases import in_words

Numbers: TypeAlias = Sequence[float]
Perform: TypeAlias = Callable[[ModuleType, Iterator[int]], Numbers]

_DRIVERS = Path(__file__).with_name("drivers")
_STRICT = '#pragma GCC diagnostic error "-Wincompatible-pointer-types"\n'


class Numbered(Case, Protocol):
    def numbers(self) -> Numbers: ...


class Contract(NamedTuple):
    """What a hand-in defines. For C, drivers/NAME.h calls that. For Python, `perform` does."""

    name: str
    functions: Sequence[str]
    perform: Perform | None = None
    flags: Sequence[str] = ()


class Bridge:
    def __init__(self, contract: Contract, program: Program) -> None:
        self._contract, self._program, self._seed = contract, program, 1
        self._child: Child | None = None
        self._worker: Worker | None = None
        self.source = self._the_source()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.restart()

    def check(self, cases: Iterable[Numbered], *needed: str) -> int:
        """How many cases passed. `needed` are the functions that they call."""
        if isinstance(self._command, Exception):
            raise self._command
        if self.source.language is C and (missing := [n for n in needed if n not in self._defined]):
            raise BuildError(f"It does not define {in_words(missing)}.")
        return check(cases, self.ask, self._program.workspace)

    def ask(self, case: Numbered) -> Numbers:
        """Raises StoppedError. The next case then gets a new process."""
        ask = self._ask_c if self.source.language is C else self._ask_python
        with self._program.workspace.timed() as seconds:
            try:
                return ask(case.numbers(), seconds)
            except StoppedError:
                self.restart(self._seed)
                raise

    def restart(self, seed: int = 1) -> None:
        """End the process. The next has its random numbers seeded anew."""
        if self._child:
            self._child.close()
        if self._worker:
            self._worker.close()
        self._child, self._worker, self._seed = None, None, seed

    def _the_source(self) -> Source:
        wanted = {*self._contract.functions}
        sources = [each for each in self._program.own if each.language in (C, PYTHON)]
        if not sources:
            raise VerdictError("unclear", "This exercise takes C or Python.")
        has = {s.path: wanted & {each.name for each in s.outline.functions} for s in sources}
        if len(full := [path.name for path in has if has[path] == wanted]) > 1:
            raise VerdictError("unclear", f"{in_words(full)} each hold a solution: give one file.")
        best = max(sources, key=lambda each: len(has[each.path]))
        if not has[best.path] and best.outline.functions and wanted.isdisjoint(best.outline.words):
            said = (
                f"It has functions of its own, but no {in_words(self._contract.functions, 'or')}."
            )
            raise VerdictError("unclear", f"{said} `recurlab starter` shows what is asked for.")
        return best

    @once
    def _sources(self) -> list[Source]:
        return self._program.needed_by(self.source, self._contract.functions, [graphics.DRAW_CELL])

    @once
    def _defined(self) -> dict[str, bool]:
        """Each function, and whether it is void."""
        return {f.name: f.is_void for source in self._sources for f in source.outline.functions}

    @once
    def _command(self) -> list[str] | Exception:
        """Build or load it, once. A failure is kept, as it holds for every part."""
        try:
            if self.source.language is C:
                return self._built()
            self._ask_python([], 0.4 * self._program.workspace.time_limit)
        except ProgramError as error:
            return error
        except StoppedError as stop:
            return VerdictError(of_stop(stop, self.source.path.name))
        return []

    def _ask_python(self, case: Numbers, seconds: float) -> Numbers:
        task = partial(_performed, self.source.path, self._seed, self._contract)
        setting = self._program.workspace.setting
        self._worker = self._worker or Worker(task, patience=seconds + 2, setting=setting)
        return list(self._worker.run([case], seconds).value)

    def _ask_c(self, case: Numbers, seconds: float) -> Numbers:
        assert isinstance(self._command, list)
        setting = self._program.workspace.setting
        child = self._child = self._child or Child([*self._command, str(self._seed)], setting)
        child.send(" ".join(map(str, case)).encode() + b"\n")
        answer = [float(word) for word in child.reply(seconds).split()]
        child.stderr.clear()
        return answer

    def _built(self) -> list[str]:
        """The driver includes their file, so that it calls the functions as they declared them."""
        name, workspace = self._contract.name, self._program.workspace
        driver = workspace.new_folder() / "driver.c"
        driver.write_text(
            including(self.source.path) + _STRICT + including(_DRIVERS / f"{name}.h"), "utf-8"
        )
        drawing = graphics.for_c([*self._sources, *self._program.headers], workspace)
        flags = [*drawing.flags, *self._contract.flags, f"-I{STARTERS / name}"]
        for function in self._defined.keys() & self._contract.functions:
            flags += [f"-DRECURLAB_HAS_{function}"]
            flags += [f"-DRECURLAB_VOID_{function}"] if self._defined[function] else []
        ours = "-include", str(_DRIVERS / "bridge.h"), "-fno-sanitize-recover=all"
        sources, extra = (
            [self.source._replace(path=driver), *self._sources[1:]],
            (*drawing.extra_files, _DRIVERS / "bridge.c"),
        )
        # A function may return an int where the starter's header says bool.
        for more in [], ["-DRECURLAB_NO_PROTOTYPES"]:
            try:
                return C.command(
                    sources, Build(False, True, (*flags, *ours, *more), extra), workspace
                )
            except BuildError as error:
                ours_failed = error
        for source in self._sources:
            C.check([source], Build(flags=(*flags, "-DRECURLAB_NO_PROTOTYPES")), workspace)
        said = (
            "It builds alone, but not with our cases. Are its types and functions the exercise's?"
        )
        raise CannotTellError(said, ours_failed.shown)


def whole(value: Any) -> int:
    """For a driver in Python: -1 stands for anything that is no number."""
    is_number = isinstance(value, numbers.Real) or type(value).__name__ == "bool"
    return int(value) if is_number and abs(value) < 10**9 else -1


@cache
def _module(file: Path, seed: int, *functions: str) -> ModuleType:
    random.seed(seed)
    return loaded(file, *functions)


def _performed(file: Path, seed: int, contract: Contract, case: Sequence[int]) -> Numbers:
    """In the worker. With an empty case, it only loads the file."""
    module, perform = _module(file, seed, *contract.functions), contract.perform
    return list(timed(lambda: perform(module, iter(case))).value) if perform and case else []
