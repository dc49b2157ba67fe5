"""What a checkpoint holds, in each version. docs/formats.md gives the tables."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from recurlab.errors import RecurlabError
from recurlab.queens.engine import engines
from recurlab.queens.engine.gpu.cards import ISA_PREFIX
from recurlab.queens.longrun.database import NOT_OURS
from recurlab.queens.longrun.plan import MAX_SHARDS, Plan, Shard
from recurlab.queens.puzzle import Puzzle

FORMAT_VERSION = 3
_APPLICATION_ID = int.from_bytes(b"RcLb")
_PLAN_2 = "CREATE TABLE plan (n, scheme, range_size, shard, shards, checksum)"
_PLAN = "CREATE TABLE plan (n, scheme, range_size, shard, shards, squares, checksum)"
_RANGES = (
    "CREATE TABLE ranges (number INTEGER PRIMARY KEY, count, release, isa, microseconds, checksum)"
)


class Row(NamedTuple):
    """A finished range. Version 1 kept only its count."""

    solutions: int
    release: str = "1.0.0"
    isa: str = "unknown"
    microseconds: int = 0

    @property
    def is_from_gpu(self) -> bool:
        return self.isa.startswith(ISA_PREFIX)


class Contents(NamedTuple):
    plan: Plan
    rows: dict[int, Row]
    damaged: dict[int, object]  # the range that each such row claims to be, and its count
    is_sound: bool  # whether SQLite's own structures are
    version: int


def create(database: sqlite3.Connection, plan: Plan) -> None:
    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    database.execute(_PLAN)
    database.execute(_RANGES)
    fields = _fields(plan)
    row = *fields[:5], squares_text(plan.puzzle), _checksum(*fields)
    database.execute("INSERT INTO plan VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def insert(database: sqlite3.Connection, plan: Plan, rows: Mapping[int, Row]) -> None:
    fields = _fields(plan)
    database.executemany(
        "INSERT INTO ranges VALUES (?, ?, ?, ?, ?, ?)",
        ((number, *row, _checksum(*fields, number, *row)) for number, row in rows.items()),
    )


def squares_text(puzzle: Puzzle) -> str:
    squares = {"placed": sorted(puzzle.placed), "blocked": sorted(puzzle.blocked)}
    return "" if puzzle.is_plain else json.dumps(squares)


def _fields(plan: Plan) -> tuple[object, ...]:
    """What each checksum begins with. For an empty board that is as in version 2."""
    numbers = plan.puzzle.n, plan.scheme, plan.range_size, *plan.shard
    return numbers if plan.puzzle.is_plain else (*numbers, squares_text(plan.puzzle))


def _checksum(*fields: object) -> bytes:
    return blake2b(" ".join(map(str, fields)).encode(), digest_size=8).digest()


def read(path: Path, database: sqlite3.Connection) -> Contents:
    version = _version(path, database)
    plan = _plan(path, database, version)
    is_sound = False
    with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
        is_sound = database.execute("PRAGMA quick_check(1)").fetchone() == (b"ok",)
    if version == 1:
        if not is_sound:
            raise RecurlabError(f"{path} is damaged: it fails SQLite's own check")
        return Contents(plan, _version_1_rows(path, database, plan), {}, True, 1)

    tables = [sql for (sql,) in database.execute("SELECT sql FROM sqlite_master")]
    if b"ranges" not in b" ".join(filter(None, tables)):
        raise RecurlabError(f"{path} is damaged: its table of ranges is gone")
    rows = {}
    damaged = {}
    fields = _fields(plan)
    ranges = plan.ranges()
    stored = (
        database.execute("SELECT rowid, * FROM ranges") if is_sound else _salvaged(database, plan)
    )
    for number, *values in stored:
        match values:
            case [_, int(count), bytes(release), bytes(isa), int(taken), checksum] if (
                number in ranges
                and (row := Row(count, release.decode("latin-1"), isa.decode("latin-1"), taken))
                and checksum == _checksum(*fields, number, *row)
            ):
                rows[number] = row
            case _:
                damaged[number] = values[1] if len(values) > 1 else None
    is_sound = is_sound and tables[:2] == [
        (_PLAN_2 if version == 2 else _PLAN).encode(),
        _RANGES.encode(),
    ]
    return Contents(plan, rows, damaged, is_sound, version)


def _salvaged(database: sqlite3.Connection, plan: Plan) -> Iterator[Any]:
    """Ask for each row by itself, so that a broken page costs only its own."""
    for number in plan.ranges():
        with suppress(sqlite3.DatabaseError):
            yield from database.execute("SELECT rowid, * FROM ranges WHERE rowid = ?", (number,))


def _version(path: Path, database: sqlite3.Connection) -> int:
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if application != _APPLICATION_ID:
        raise RecurlabError(f"{path} {NOT_OURS}")
    if not 1 <= version <= FORMAT_VERSION:
        raise RecurlabError(
            f"{path} has format version {version}, and this recurlab reads versions up to "
            f"{FORMAT_VERSION}: upgrade recurlab, unless the file is damaged"
        )
    return int(version)


def _plan(path: Path, database: sqlite3.Connection, version: int) -> Plan:
    columns = {1: "*, '', NULL", 2: "n, scheme, range_size, shard, shards, '', checksum", 3: "*"}
    spoilt = RecurlabError(f"{path} is damaged: its plan, which says what it counts, is spoilt")
    match database.execute(f"SELECT {columns[version]} FROM plan").fetchall():
        case [(int(n), int(scheme), int(size), int(number), int(of), bytes(text), checksum)]:
            fields = n, scheme, size, number, of, *([text.decode("latin-1")] if text else [])
        case _:
            raise spoilt
    if (version > 1 and checksum != _checksum(*fields)) or not 1 <= number <= of <= MAX_SHARDS:
        raise spoilt
    if scheme not in engines.OF_SCHEME or (version < 3 and scheme != 1):
        raise RecurlabError(
            f"{path} numbers its units by scheme {scheme}, which this recurlab does not know in "
            "such a file: use the release that started it"
        )
    squares = json.loads(text or "{}")
    puzzle = Puzzle(n, **{kind: frozenset(map(tuple, each)) for kind, each in squares.items()})
    plan = Plan(puzzle, scheme, Shard(number, of))
    if not 0 <= n <= engines.limit(plan.engine, puzzle):
        raise spoilt
    if size != plan.range_size:
        raise RecurlabError(f"{path} is damaged: its ranges are of the wrong size")
    return plan


def _version_1_rows(path: Path, database: sqlite3.Connection, plan: Plan) -> dict[int, Row]:
    counts = dict(database.execute("SELECT number, count FROM ranges"))
    ranges = plan.ranges()
    for number, count in counts.items():
        if (
            not (isinstance(number, int) and number in ranges and isinstance(count, int))
            or count < 0
        ):
            raise RecurlabError(f"{path} is damaged: it has an impossible entry for range {number}")
    return {number: Row(count) for number, count in counts.items()}
