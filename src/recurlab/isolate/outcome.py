"""What comes of one run."""

from typing import Any, Literal, NamedTuple, TypeAlias

Trouble: TypeAlias = Literal[
    "over budget",
    "not started",
    "out of memory",
    "idle",
    "flooded",
    "wrong",
    "crashed",
    "not built",
    "unreadable",
    "declined",
    "untimed",
]


class Usage(NamedTuple):
    wall: float
    """The seconds that passed, but for those in which it waited for a core."""
    cpu: float
    crowded: bool = False
    """Whether other work often pushed it off a core."""


class Memory(NamedTuple):
    """The bytes that a process holds."""

    now: int
    peak: int
    from_files: int = 0
    """Those that are only the code of libraries, and other files that it has mapped."""


class Outcome(NamedTuple):
    value: Any
    """What a function returned."""
    usage: Usage
    peak_bytes: int | None = None
    start_up: float | None = None
    """The seconds that it took to get going."""
    stdout: str = ""
    stderr: str = ""
    status: int = 0
    is_whole_process: bool = False
    """Whether `usage` takes in the start-up."""


class StoppedError(Exception):
    """A run gave no answer."""

    def __init__(self, status: Trouble, detail: str, output: str = "") -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail
        self.output = output
