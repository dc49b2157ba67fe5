"""The finished ranges of a long count, in an SQLite file.

A count holds SQLite's "reserved" lock from one save to the next. That keeps other counts out, lets
readers in, and ends with the process, however it ends.
"""

import sqlite3
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.queens.engine.base import Engine
from recurlab.queens.longrun import layout
from recurlab.queens.longrun.database import NOT_OURS, connected, explained, in_memory
from recurlab.queens.longrun.layout import Contents, Row
from recurlab.queens.longrun.plan import Plan
from recurlab.text.phrases import plural

_READER_WAITS = 5  # seconds, for a save to end
_WRITER_WAITS = 600  # for a reader to take its copy


class Checkpoint:
    def __init__(
        self, path: Path, database: sqlite3.Connection, plan: Plan, named: Engine[Any] | None
    ) -> None:
        self._path = path
        self._database = database
        # SQLite would take any file of one byte for an empty one, and overwrite it.
        if path.stat().st_size == 1 and not _is_empty(path):
            raise RecurlabError(f"{path} {NOT_OURS}")
        database.execute("BEGIN IMMEDIATE")
        database.execute(f"PRAGMA busy_timeout = {_WRITER_WAITS * 1000}")
        if path.stat().st_size <= 1:
            layout.create(database, plan)
            self._commit()
        found = layout.read(path, database)
        self.plan = found.plan
        if (found.plan.puzzle, found.plan.shard) != (plan.puzzle, plan.shard):
            other = "other placed or blocked squares" if str(found.plan) == str(plan) else plan
            raise RecurlabError(f"{path} holds {found.plan}, not {other}")
        self.engine = found.plan.engine_to_go_on(named, path)
        self.rows = found.rows
        if trouble := damage(path, found):
            warnings.warn(f"{trouble}. That work is counted again", RecurlabWarning, stacklevel=2)
        if trouble or found.version == 1:
            self._rewrite()

    def save(self, rows: Mapping[int, Row]) -> None:
        """All of them or none."""
        with explained(self._path):
            layout.insert(self._database, self.plan, rows)
            self._commit()

    def _commit(self) -> None:
        self._database.execute("COMMIT")
        self._database.execute("BEGIN IMMEDIATE")

    def _rewrite(self) -> None:
        """A backup replaces every page in one transaction, so a kill leaves the old or the new."""
        with in_memory() as fresh:
            fresh.execute("BEGIN")
            layout.create(fresh, self.plan)
            layout.insert(fresh, self.plan, self.rows)
            fresh.execute("COMMIT")
            self._database.rollback()
            fresh.backup(self._database)
        self._database.execute("BEGIN IMMEDIATE")


@contextmanager
def resumed(path: Path, plan: Plan, named: Engine[Any] | None = None) -> Iterator[Checkpoint]:
    """Start the checkpoint of a plan, or open it. An old one keeps its own scheme, which must be
    that of the engine, if one is named."""
    with connected(path, "rwc", wait=0) as database:
        with explained(path):
            checkpoint = Checkpoint(path, database, plan, named)
        yield checkpoint


def read(path: Path) -> Contents:
    """All that a checkpoint holds.

    It may be in use. It is copied first, so that its count is not kept waiting.
    """
    if not path.is_file():
        raise RecurlabError(f"{path}: no such file")
    # Writing may be needed, to undo a killed save.
    with (
        connected(path, "rw", wait=_READER_WAITS) as database,
        in_memory() as copy,
        explained(path),
    ):
        database.execute("BEGIN")
        database.execute("PRAGMA user_version")  # takes the lock
        if _is_empty(path):
            raise NotStartedError(f"{path} is empty: its count has not started")
        database.backup(copy)
        database.rollback()
        return layout.read(path, copy)


def _is_empty(path: Path) -> bool:
    """On a Mac's FAT disk, SQLite writes an S into a new file."""
    return (size := path.stat().st_size) == 0 or (size == 1 and path.read_bytes() == b"S")


class NotStartedError(RecurlabError):
    pass


def damage(path: Path, found: Contents) -> str:
    """What is wrong with a checkpoint, if anything is."""
    if found.damaged:
        numbers = ", ".join(f"range {number}" for number in list(found.damaged)[:5])
        more = ", …" if len(found.damaged) > 5 else ""
        rows = plural(len(found.damaged), "row")
        return f"{path} is damaged: {rows} ({numbers}{more}) cannot be trusted"
    return "" if found.is_sound else f"{path} is damaged: some of its rows may be lost"
