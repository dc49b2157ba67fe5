"""The checkpoint that a long count keeps by itself, if its user names no file.

Nobody asked for it, so no trouble with it may stop the count.
"""

import hashlib
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.queens.engine.base import Engine
from recurlab.queens.longrun import checkpoint
from recurlab.queens.longrun.layout import squares_text
from recurlab.queens.puzzle import Puzzle


@dataclass
class Keeper:
    """Finds or makes that checkpoint, and tells the user where it is with `say`."""

    puzzle: Puzzle
    named: Engine[Any] | None
    say: Callable[[str], None]

    def unfinished(self) -> Path | None:
        """One to carry on from. A finished one is only for an audit: a new count must count."""
        try:
            paths = sorted(_folder().glob(f"{_stem(self.puzzle)}.*db"))
        except OSError:  # `new` says so, if the count proves to be long
            return None
        for path in filter(self._has_work_left, paths):
            self.say(f"Carrying on from the checkpoint {path}")
            return path
        return None

    def new(self) -> Path:
        """Make the file, so that two counts cannot both take its name. Raises OSError."""
        _folder().mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = _folder() / f"{_stem(self.puzzle)}.{number}.db"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
        return path

    def announce(self, path: Path) -> None:
        self.say(f"This will take long, so it keeps a checkpoint: {path}")
        self.say("If it is stopped, the same command carries on from there.")

    def give_up(self, error: Exception) -> None:
        why = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else error
        _warn(
            f"the count goes on, but nothing is being saved ({why}). With --checkpoint FILE, it "
            "would be saved there, and could carry on after a stop"
        )

    def _has_work_left(self, path: Path) -> bool:
        try:
            found = checkpoint.read(path)
        except checkpoint.NotStartedError:
            return False
        except (RecurlabError, OSError) as error:
            _warn(f"an earlier count's checkpoint is not used: {error}")
            return False
        plan = found.plan
        has_our_units = not self.named or self.named.scheme == plan.scheme
        return plan.puzzle == self.puzzle and has_our_units and len(found.rows) < len(plan.ranges())


def _folder() -> Path:
    """Raises OSError if the user has no home."""
    with suppress(RuntimeError):
        folder = platformdirs.user_data_path("recurlab", appauthor=False) / "checkpoints"
        if folder.is_absolute():
            return folder
    raise FileNotFoundError(None, "there is no home folder", "~")


def _stem(puzzle: Puzzle) -> str:
    squares = hashlib.sha256(squares_text(puzzle).encode()).hexdigest()[:8]
    return f"queens-{puzzle.n}" if puzzle.is_plain else f"queens-{puzzle.n}-{squares}"


def _warn(words: str) -> None:
    warnings.warn(words, RecurlabWarning, stacklevel=2)
