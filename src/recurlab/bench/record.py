"""What a benchmark run found, and the JSON file that keeps it. See docs/formats.md."""

import json
import statistics
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from recurlab.host.files import write_whole
from recurlab.host.stored import read_stored
from recurlab.isolate.outcome import Trouble

FORMAT, VERSION = "recurlab-bench", 3
FILE_NAME = "record.json"

Answer: TypeAlias = int | str
Method: TypeAlias = Literal["warm", "fresh", "cold", "process"]
"""How a solver was timed: in one of the stopwatch's ways, or as a whole program."""
Seconds: TypeAlias = Annotated[float, Meta(ge=1e-12, le=1e12)]
Whole: TypeAlias = Annotated[int, Meta(ge=0, le=2**62)]


class Case(Struct):
    """One solver at one size. Only an "ok" case has times."""

    size: str
    status: Literal["ok"] | Trouble
    detail: str
    answer: Answer | None
    checked_by: list[str]
    wall: list[Seconds]
    cpu: list[Seconds]
    peak_bytes: Whole | None
    call_bytes: Whole | None = None
    crowded: bool = False
    """Whether other work shared its cores in every round."""
    inputs: str = ""
    """A digest of the arguments, if the answer can be compared with another run's."""
    fingerprint: tuple[float, float] | None = None

    def stop(self, status: Trouble, detail: str) -> None:
        self.status, self.detail, self.wall, self.cpu = status, detail, [], []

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
    """One solver's cases, from the smallest size up. Only the last can be other than "ok"."""

    solver: str
    about: str
    absent: bool
    start_up: Seconds | None
    times_include_start_up: bool
    cases: list[Case]
    is_users: bool = False
    brief: bool = False
    method: Method | None = None
    set_up: Seconds | None = None
    """What its very first call took beyond the second, as in compiling. It is not in its times."""
    max_size: float | None = None

    @property
    def timed(self) -> dict[str, Case]:
        return {case.size: case for case in self.cases if case.status == "ok" and case.wall}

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
        return status in ("wrong", "crashed", "unreadable", "idle") or (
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

    @property
    def has_numbers(self) -> bool:
        return all(number_in(size) is not None for size in self.sizes)


class Record(Struct):
    date: str
    budget: Seconds
    threads: Whole
    machine: dict[str, str]
    races: list[Race]
    complete: bool
    commit: str = ""
    """That of the project in which it was run, if git knows one."""
    version: int = VERSION

    @property
    def failed(self) -> bool:
        return any(climb.failed for race in self.races for climb in race.climbs)

    @property
    def solvers(self) -> list[str]:
        return list({climb.solver: None for race in self.races for climb in race.climbs})

    def as_json(self) -> str:
        return json.dumps({"format": FORMAT, **msgspec.to_builtins(self)})

    def save(self, folder: Path) -> None:
        write_whole(folder / FILE_NAME, self.as_json() + "\n")


def load(path: Path) -> Record:
    """From the file, or from the folder that holds it."""
    path = path / FILE_NAME if path.is_dir() else path
    record = read_stored(path, FORMAT, VERSION, Record, "a record of recurlab bench", 2**24)
    if record.version == 1:
        _from_version_1(record)
    record.version = VERSION
    return record


def _from_version_1(record: Record) -> None:
    """It did not say how a solver was timed, or whose it was, but both follow from what it says."""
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
