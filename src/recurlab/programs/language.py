"""What each language fills in, and what it tells us about a file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from recurlab.isolate.outcome import Outcome
from recurlab.programs.errors import CannotTellError
from recurlab.programs.workspace import Workspace

SUPPORT = Path(__file__).with_name("support")

Caller: TypeAlias = Callable[[Sequence[int], float], Outcome]
"""Calls a function with each number in turn, within some seconds. The last call is the answer."""


class Function(NamedTuple):
    name: str
    owner: str
    """Its class, if it has one."""
    parameters: Sequence[str]
    """Those that have no default."""
    takes_number: bool
    """Whether it can be called with one whole number."""
    mentions: frozenset[str]
    is_void: bool = False

    @property
    def title(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


class Number(NamedTuple):
    """A whole number that is written in a file, from byte `start` up to `end`."""

    value: int
    start: int
    end: int
    line: int
    given_to: str
    """The constant, variable or function that is given just this number, if there is one."""


class Outline(NamedTuple):
    """What is in a file, found without running it."""

    has_main: bool
    reads_stdin: bool
    reads_arguments: bool
    functions: Sequence[Function] = ()
    numbers: Sequence[Number] = ()
    words: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    """The modules, headers and packages that it names, with no suffix."""
    offers: frozenset[str] = frozenset()
    """The names by which other files would use it."""
    wants: frozenset[str] = frozenset()
    """The names that it might need from other files."""

    @property
    def reads_input(self) -> bool:
        return self.reads_stdin or self.reads_arguments


class Source(NamedTuple):
    path: Path
    language: "Language"
    outline: Outline


class Build(NamedTuple):
    """How to build a program. A language passes over what means nothing to it."""

    optimised: bool = True
    sanitized: bool = False
    flags: tuple[str, ...] = ()
    extra_files: tuple[Path, ...] = ()
    edits: tuple[tuple[Path, bytes], ...] = ()
    """Files to be given new contents, in a copy."""
    users_flags: tuple[str, ...] = ()
    """These come after all of ours, and so win."""


class Language:
    """In each list of sources, the first is the one to run or call, and it needs the others."""

    name: str
    suffixes: Sequence[str]
    is_native = False
    """Whether it is compiled to machine code, so that `optimised` and `sanitized` matter."""

    def outline(self, file: Path) -> Outline:
        raise NotImplementedError

    def command(self, sources: Sequence[Source], build: Build, workspace: Workspace) -> list[str]:
        """Build it, if need be. Raises ProgramError."""
        raise NotImplementedError

    def caller(
        self, function: Function, sources: Sequence[Source], build: Build, workspace: Workspace
    ) -> Caller:
        """If the function takes nothing, the number goes to its class."""
        raise CannotTellError(f"A function cannot be called in {self.name}.")

    def check(self, sources: Sequence[Source], build: Build, workspace: Workspace) -> None:
        """Raise BuildError if there is a mistake in files that have no main."""
