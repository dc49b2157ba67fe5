"""What a benchmark run found, and the JSON file that keeps it. See docs/formats.md."""

import json
import os
import re
import statistics
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from recurlab.host.files import write_whole
from recurlab.host.stored import read_stored
from recurlab.isolate.outcome import Trouble

FORMAT = "recurlab-bench"
VERSION = 4
FILE_NAME = "record.json"

Answer: TypeAlias = int | str
Method: TypeAlias = Literal["warm", "fresh", "cold", "process"]
"""How a solver was timed: in one of the ways for a function, or as a whole program."""
Seconds: TypeAlias = Annotated[float, Meta(ge=1e-12, le=1e12)]
Whole: TypeAlias = Annotated[int, Meta(ge=0, le=2**62)]


class Case(Struct):
    """One solver at one size. Only an "ok" case has times."""

    size: str
    status: Literal["ok"] | Trouble = "ok"
    detail: str = ""
    """Why it stopped. For an "ok" case, why its answer could not be compared."""
    answer: Answer | None = None
    checked_by: list[str] = []
    wall: list[Seconds] = []
    cpu: list[Seconds] = []
    peak_bytes: Whole | None = None
    call_bytes: Whole | None = None
    memory_note: str = ""
    """Why a function has no `call_bytes`."""
    calls: Whole | None = None
    crowded: bool = False
    """Whether other work shared its cores in every round."""
    inputs: str = ""
    """A digest of its first input, if the answer can be compared with another run's."""
    fingerprint: tuple[float, float] | None = None
    outline: str = ""
    whole_numbers: tuple[str, str] | None = None
    """These three stand for an answer with floats. decide/digests.py makes them."""
    change: str = ""
    """How its answer differs from that of the older code which it raced in turns."""

    def stop(self, status: Trouble, detail: str) -> None:
        self.status = status
        self.detail = without_home(detail)
        self.checked_by = []
        self.wall = []
        self.cpu = []
        self.call_bytes = None
        self.memory_note = ""
        self.calls = None

    @property
    def is_unchecked(self) -> bool:
        """Whether there was an answer to compare its own with, and that could not be done."""
        return self.status == "ok" and bool(self.detail) and not self.checked_by

    @property
    def is_out_of_time(self) -> bool:
        return self.status in ("over budget", "not started")

    @property
    def is_parallel(self) -> bool:
        return min(self.cpu, default=0) > 1.3 * min(self.wall) > 0.002

    @property
    def seconds(self) -> float:
        return statistics.median(self.wall)

    @property
    def spread(self) -> float | None:
        """The range of the middle half of the rounds, as a share of their median."""
        if len(self.wall) < 2:
            return None
        low, _, high = statistics.quantiles(self.wall, method="inclusive")
        return (high - low) / self.seconds


class Climb(Struct):
    """One solver's cases. If the sizes have an order, only the last can be other than "ok"."""

    solver: str
    about: str
    absent: bool = False
    start_up: Seconds | None = None
    times_include_start_up: bool = False
    cases: list[Case] = []
    is_users: bool = False
    brief: bool = False
    method: Method | None = None
    set_up: Seconds | None = None
    """What its very first call took beyond the second, as in compiling. It is not in its times."""
    max_size: float | None = None
    flags: str = ""
    """Those that it was compiled with."""
    left_out: list[str] = []
    """The sizes that the user chose not to run."""
    further: list[Case] = []
    """Larger sizes, which were run only for the forecast. Their answers are not checked."""

    @property
    def timed(self) -> dict[str, Case]:
        return {case.size: case for case in self.cases if case.status == "ok" and case.wall}

    @property
    def timed_and_further(self) -> dict[str, Case]:
        return self.timed | {case.size: case for case in self.further if case.wall}

    def case_at(self, size: str) -> Case | None:
        return next((case for case in self.cases if case.size == size), None)

    @property
    def unchecked(self) -> list[Case]:
        return [case for case in self.cases if case.is_unchecked]

    @property
    def ending(self) -> Case | None:
        return self.cases[-1] if self.cases and self.cases[-1].status != "ok" else None

    @property
    def is_parallel(self) -> bool:
        return any(case.is_parallel for case in self.timed.values())

    @property
    def overhead(self) -> float:
        """The start-up that is in each of its times."""
        return (self.start_up or 0) if self.times_include_start_up else 0

    @property
    def failed(self) -> bool:
        """A solver that prints or keeps all its boards passes a limit in the end, with no fault."""
        status = self.ending.status if self.ending else "ok"
        return status in ("wrong", "crashed", "not built", "unreadable", "idle") or (
            status in ("flooded", "out of memory") and not self.timed
        )


class Race(Struct):
    name: str
    """Never changes, so that runs can be compared."""
    title: str
    size_name: str
    sizes: list[str]
    climbs: list[Climb]
    answer_name: str = "answer"
    family: str = ""
    is_ordered: bool = True
    """Whether its sizes run from small to large."""

    @property
    def key(self) -> str:
        """No other race in its record has the same."""
        return f"{self.name} ({self.family})" if self.family else self.name

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.family})" if self.family else self.title

    @property
    def has_numbers(self) -> bool:
        return self.is_ordered and all(number_in(size) is not None for size in self.sizes)


class Record(Struct):
    date: str
    budget: Seconds
    threads: Whole
    machine: dict[str, str]
    races: list[Race]
    complete: bool
    commit: str = ""
    """That of the project in which it was run, if git knows one."""
    id: str = ""
    """A random one, which tells this run from every other."""
    turns_with: str = ""
    """The `id` of an older run. Each round of this one was taken in turn with that one's."""
    packages: dict[str, str] = {}
    """The versions of those that the solvers imported."""
    version: int = VERSION

    @property
    def failed(self) -> bool:
        climbs = [climb for race in self.races for climb in race.climbs]
        return any(climb.failed or climb.unchecked for climb in climbs)

    @property
    def solvers(self) -> list[str]:
        return list({climb.solver: None for race in self.races for climb in race.climbs})

    def as_json(self) -> str:
        return json.dumps({"format": FORMAT, **_without_homes(msgspec.to_builtins(self))})

    def save(self, folder: Path) -> None:
        write_whole(folder / FILE_NAME, self.as_json() + "\n")


def without_home(text: str) -> str:
    """A record is often shared, and the path of a home folder holds its user's name."""
    home = os.path.expanduser("~").rstrip("/\\")  # noqa: PTH111  # Path.home() may raise
    for spelling in {home, repr(home)[1:-1]} if len(home) > 2 else ():
        if spelling in text:
            text = re.sub(rf"{re.escape(spelling)}(?![\w-])", "~", text)
    return text


def _without_homes(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _without_homes(value) for name, value in data.items()}
    if isinstance(data, list):
        return list(map(_without_homes, data))
    return without_home(data) if isinstance(data, str) and "/" in data.replace("\\", "/") else data


def load(path: Path) -> Record:
    """From the file, or from the folder that holds it."""
    path = path / FILE_NAME if path.is_dir() else path
    record = read_stored(path, FORMAT, VERSION, Record, "a record of recurlab bench", 2**24)
    if record.version == 1:
        _from_version_1(record)
    record.version = VERSION
    return record


def _from_version_1(record: Record) -> None:
    """Fill in what version 1 lacks.

    It did not say how a solver was timed, or whose it was, but both follow from what it says.
    """
    for race in record.races:
        for climb in race.climbs:
            climb.is_users = climb.about.startswith("your")
            if climb.times_include_start_up:
                climb.method = "process"
            elif climb.start_up:  # it had a new process for each call
                climb.method = "cold"
            elif climb.timed:
                climb.method = "fresh" if race.name.startswith("mines-") else "warm"


def number_in(label: str) -> float | None:
    """A size as a number. A whole number stays one, as a cost such as factorial needs."""
    try:
        number = float(label)
    except ValueError:
        return None
    return None if not abs(number) < 1e300 else int(label) if label.isdigit() else number
