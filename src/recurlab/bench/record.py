"""What a benchmark run found, and the JSON file that keeps it. See docs/formats.md."""

import dataclasses
import json
import math
import statistics
from dataclasses import dataclass, field
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeAlias, get_args, get_origin, get_type_hints

from recurlab._arguments import shown
from recurlab._files import naming, read_text, write_whole
from recurlab.errors import RecurlabError

FORMAT, VERSION = "recurlab-bench", 1
FILE_NAME = "record.json"
NOISY_SPREAD = 0.25
_MOST_BYTES = 2**24

Answer: TypeAlias = int | str
Status: TypeAlias = Literal[
    "ok", "over budget", "not started", "idle", "flooded", "wrong", "crashed", "unreadable"
]


@dataclass
class Case:
    """One solver at one size. Only an "ok" case has times."""

    size: str
    status: Status = "ok"
    detail: str = ""
    answer: Answer | None = None
    checked_by: list[str] = field(default_factory=list)
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    peak_bytes: int | None = None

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

    @property
    def noisy(self) -> bool:
        return (self.spread or 0) > NOISY_SPREAD


@dataclass
class Climb:
    """One solver's cases, from the smallest size up. Only the last can be other than "ok"."""

    solver: str
    about: str
    absent: bool = False
    start_up: float | None = None
    times_include_start_up: bool = False
    cases: list[Case] = field(default_factory=list)

    @property
    def timed(self) -> dict[str, Case]:
        return {case.size: case for case in self.cases if case.status == "ok" and case.wall}

    @property
    def ending(self) -> Case | None:
        return self.cases[-1] if self.cases and self.cases[-1].status != "ok" else None

    @property
    def failed(self) -> bool:
        """A program that prints its boards floods in the end, and that is no fault."""
        status = self.ending.status if self.ending else "ok"
        return status in ("wrong", "crashed", "unreadable") or (
            status == "flooded" and not self.timed
        )


@dataclass
class Race:
    name: str
    """Never changes. It begins with the problem, as in mines-5."""
    title: str
    size_name: str
    sizes: list[str]
    climbs: list[Climb]

    @property
    def problem(self) -> str:
        return self.name.partition("-")[0]


@dataclass
class Record:
    date: str
    budget: float
    threads: int
    machine: dict[str, str]
    races: list[Race]
    complete: bool = False

    @property
    def failed(self) -> bool:
        return any(climb.failed for race in self.races for climb in race.climbs)

    @property
    def solvers(self) -> list[str]:
        return list({climb.solver: None for race in self.races for climb in race.climbs})

    def as_json(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION, **vars(self)}, default=vars)

    def save(self, folder: Path) -> None:
        write_whole(folder / FILE_NAME, self.as_json() + "\n")


def load(path: Path) -> Record:
    """From the file, or from the folder that holds it."""
    path = path / FILE_NAME if path.is_dir() else path
    text = read_text(path, _MOST_BYTES)
    with naming(path):
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise RecurlabError(f"it is damaged, or not a record: {error}") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise RecurlabError("it is not a record from recurlab bench")
        if (version := _typed(int, data.get("version"), "version")) != VERSION:
            raise RecurlabError(
                f"its format is version {shown(version)}, so it needs a newer recurlab than this "
                f"one, which reads version {VERSION}"
            )
        record: Record = _typed(Record, data, "record")
    return record


def _typed(kind: Any, value: Any, where: str) -> Any:
    """Build a value of that type from JSON. Every float in a record is a time."""
    origin, arguments = get_origin(kind), get_args(kind)
    if dataclasses.is_dataclass(kind) and isinstance(kind, type) and isinstance(value, dict):
        hints = get_type_hints(kind).items()
        if all(name in value for name, _ in hints):
            return kind(*(_typed(hint, value[name], f"{where}.{name}") for name, hint in hints))
    elif origin is list and isinstance(value, list):
        return [_typed(arguments[0], item, f"{where}[{i}]") for i, item in enumerate(value)]
    elif origin is dict and isinstance(value, dict):
        return {key: _typed(arguments[1], item, where) for key, item in value.items()}
    elif origin is UnionType and type(value) in arguments:
        return _typed(type(value), value, where)
    elif kind is float:
        if type(value) in (int, float) and 1e-12 <= value <= 1e12:
            return float(value)
    elif (origin is Literal and value in arguments) or (type(value) is kind and _modest(value)):
        return value
    raise RecurlabError(f"it is damaged: {where} is {shown(value)}")


def _modest(value: object) -> bool:
    return not isinstance(value, int) or math.log10(abs(value) + 1) < 100
