"""SQLite files, with their troubles put in a user's words."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from recurlab.errors import RecurlabError

NOT_OURS = "is not a recurlab checkpoint"
_NO_LOCKS = "is on a file system that has no locks: keep it on a local disk, or mount with locks"
_MOVED = (
    "was moved, renamed or deleted while in use. If it was moved, what was saved is in it: "
    "run the count again with its new name"
)
_TROUBLES = {
    "SQLITE_BUSY": "is in use by another process",
    "SQLITE_NOTADB": NOT_OURS,
    "SQLITE_CANTOPEN": "cannot be opened: does its folder exist, and may you write there?",
    "SQLITE_READONLY": "cannot be written: it or its folder is read-only",
    "SQLITE_FULL": "cannot grow: the disk is full. Make room, and run the same command again",
    "SQLITE_IOERR": "cannot be read or written: is the disk full? What was saved is kept",
}


def connected(path: Path, mode: str, *, wait: float) -> closing[sqlite3.Connection]:
    """Text comes back as bytes, since damage need not leave it UTF-8."""
    with explained(path):
        address = f"{path.absolute().as_uri()}?mode={mode}"
        # SQLite takes no host, so a Windows share goes in the path.
        address = address.replace("file://", "file:////", not address.startswith("file:///"))
        database = sqlite3.connect(address, uri=True, timeout=wait, isolation_level=None)
    database.text_factory = bytes
    return closing(database)


def in_memory() -> closing[sqlite3.Connection]:
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.text_factory = bytes
    return closing(database)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        name = getattr(error, "sqlite_errorname", "")
        kind = "_".join(name.split("_")[:2])
        if name == "SQLITE_READONLY_DBMOVED":
            raise RecurlabError(f"{path} {_MOVED}") from None
        if (kind == "SQLITE_IOERR" and name.endswith("LOCK")) or (
            kind == "SQLITE_BUSY" and _lacks_locks(path.parent)
        ):
            raise RecurlabError(f"{path} {_NO_LOCKS}") from None
        raise RecurlabError(f"{path} {_TROUBLES.get(kind, f'is damaged: {error}')}") from None


def _lacks_locks(folder: Path) -> bool:
    """SQLite says "busy" for that too. But nobody else can be using a new file."""
    try:
        with (
            TemporaryDirectory(dir=folder, prefix=".recurlab-") as scratch,
            closing(sqlite3.connect(Path(scratch, "probe"), timeout=0)) as probe,
        ):
            probe.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError:
        return True
    except OSError:
        pass
    return False
