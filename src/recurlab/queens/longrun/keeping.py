"""Where a long count keeps its checkpoint, if its user names no file."""

import hashlib
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

from recurlab.errors import RecurlabError
from recurlab.queens.engine.base import Engine
from recurlab.queens.longrun import checkpoint
from recurlab.queens.longrun.layout import squares_text
from recurlab.queens.puzzle import Puzzle


def _folder() -> Path:
    return platformdirs.user_data_path("recurlab", appauthor=False) / "checkpoints"


def _stem(puzzle: Puzzle) -> str:
    squares = hashlib.sha256(squares_text(puzzle).encode()).hexdigest()[:8]
    return f"queens-{puzzle.n}" if puzzle.is_plain else f"queens-{puzzle.n}-{squares}"


def unfinished(puzzle: Puzzle, named: Engine[Any] | None) -> Path | None:
    """A finished one is only for an audit: a new count must count."""
    for path in sorted(_folder().glob(f"{_stem(puzzle)}.*db")):
        try:
            plan, rows, *_ = checkpoint.read(path)
        except RecurlabError:
            continue
        suits = plan.puzzle == puzzle and (not named or named.scheme == plan.scheme)
        if suits and len(rows) < len(plan.ranges()):
            return path
    return None


def new_path(puzzle: Puzzle) -> Path:
    """It makes the file, so that two counts cannot both take the name."""
    _folder().mkdir(parents=True, exist_ok=True)
    for number in count(1):
        path = _folder() / f"{_stem(puzzle)}.{number}.db"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path
