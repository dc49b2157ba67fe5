"""The finished ranges of a long count, in an SQLite file. docs/formats.md gives the layout."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from recurlab.errors import RecurlabError
from recurlab.queens import _join
from recurlab.queens.plan import MAX_SHARDS, Plan, Shard

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"RcLb")

_TROUBLES = {
    "SQLITE_BUSY": "is in use by another process",
    "SQLITE_NOTADB": "is not a recurlab checkpoint",
    "SQLITE_CANTOPEN": "cannot be opened: does its folder exist, and may you write there?",
    "SQLITE_READONLY": "cannot be written: it or its folder is read-only",
    "SQLITE_FULL": "cannot grow: the disk is full. Make room, and run the same command again",
    "SQLITE_IOERR": "cannot be read or written: is the disk full? What was saved is kept",
}


class Checkpoint:
    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self._path, self._database = path, database
        self.plan, self.counts = _read(path, database)

    def save(self, counts: Mapping[int, int]) -> None:
        """All of them or none."""
        with _explained(self._path), self._database:
            self._database.executemany("INSERT INTO ranges VALUES (?, ?)", counts.items())


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        raise RecurlabError(f"{path} {_TROUBLES.get(kind, f'is damaged: {error}')}") from None


def _connected(path: Path, mode: str) -> closing[sqlite3.Connection]:
    with _explained(path):
        address = f"{path.absolute().as_uri()}?mode={mode}"
        return closing(sqlite3.connect(address, uri=True, timeout=0.2))


@contextmanager
def resumed(path: Path, plan: Plan) -> Iterator[Checkpoint]:
    """Open or start the checkpoint of a plan. The lock ends with the process, however it ends."""
    with _connected(path, "rwc") as database:
        with _explained(path):
            _lock(path, database, plan)
            checkpoint = Checkpoint(path, database)
        if checkpoint.plan != plan:
            raise RecurlabError(f"{path} holds {_titled(checkpoint.plan)}, not {_titled(plan)}")
        yield checkpoint


def _lock(path: Path, database: sqlite3.Connection, plan: Plan) -> None:
    if path.stat().st_size == 1:  # SQLite would take it for an empty file, and overwrite it
        raise RecurlabError(f"{path} {_TROUBLES['SQLITE_NOTADB']}")
    if path.stat().st_size:
        _check_format(path, database)
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    with database:
        database.execute("BEGIN EXCLUSIVE")
        if not path.stat().st_size:
            _create(database, plan)


def read(path: Path) -> tuple[Plan, dict[int, int]]:
    """A checkpoint's plan, and the count of each finished range."""
    if not path.is_file():
        raise RecurlabError(f"{path}: no such file")
    # Writing may be needed, to undo a killed save.
    with _connected(path, "rw") as database, _explained(path):
        _check_format(path, database)
        if not path.stat().st_size:
            raise RecurlabError(f"{path} is empty: its count has not started")
        return _read(path, database)


def _titled(plan: Plan) -> str:
    return f"N = {plan.n}" if plan.shard.of == 1 else f"shard {plan.shard} of N = {plan.n}"


def _create(database: sqlite3.Connection, plan: Plan) -> None:
    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    database.execute("CREATE TABLE plan (n, scheme, range_size, shard, shards)")
    database.execute("CREATE TABLE ranges (number INTEGER PRIMARY KEY, count INTEGER NOT NULL)")
    database.execute(
        "INSERT INTO plan VALUES (?, ?, ?, ?, ?)",
        (plan.n, plan.scheme, plan.range_size, *plan.shard),
    )


def _check_format(path: Path, database: sqlite3.Connection) -> None:
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if not path.stat().st_size:  # a first save was killed, and has just been undone
        return
    if application != _APPLICATION_ID:
        raise RecurlabError(f"{path} {_TROUBLES['SQLITE_NOTADB']}")
    if version != FORMAT_VERSION:
        raise RecurlabError(
            f"{path} has format version {version}, and this recurlab reads version "
            f"{FORMAT_VERSION}: upgrade recurlab"
        )


def _read(path: Path, database: sqlite3.Connection) -> tuple[Plan, dict[int, int]]:
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise RecurlabError(f"{path} is damaged: it fails SQLite's own check")
    match database.execute("SELECT n, scheme, range_size, shard, shards FROM plan").fetchall():
        case [(int(n), int(scheme), int(size), int(number), int(of))] if (
            0 <= n <= _join.MAX_N and 1 <= number <= of <= MAX_SHARDS
        ):
            plan = Plan(n, Shard(number, of), scheme)
        case _:
            raise RecurlabError(f"{path} is damaged: it does not say what it counts")
    if scheme != _join.UNIT_SCHEME:
        raise RecurlabError(
            f"{path} numbers its units by scheme {scheme}, and this recurlab by scheme "
            f"{_join.UNIT_SCHEME}: use the release that started it"
        )
    if size != plan.range_size:
        raise RecurlabError(f"{path} is damaged: its ranges are of the wrong size")
    counts, ranges = dict(database.execute("SELECT number, count FROM ranges")), plan.ranges()
    for number, count in counts.items():
        if number not in ranges or not isinstance(count, int) or count < 0:
            raise RecurlabError(f"{path} is damaged: it has an impossible entry for range {number}")
    return plan, counts
