"""Copy a commit, or the working tree, into a folder. Nothing of the user's is written to."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from recurlab.checks.arguments import shown
from recurlab.errors import LimitError, RecurlabError

MAX_COMMITS = 200


class Commit(NamedTuple):
    hash: str
    """The working tree has none."""
    subject: str

    @property
    def name(self) -> str:
        return self.hash[:7] or "now"


WORKING_TREE = Commit("", "the working tree")


class Repository:
    def __init__(self, folder: Path) -> None:
        self.root = folder
        try:
            self.root = Path(self._git("rev-parse", "--show-toplevel").rstrip("\n")).resolve()
        except FileNotFoundError:
            raise RecurlabError("--against needs git, which is not installed") from None
        except RecurlabError as error:
            raise RecurlabError(f"--against works in a git repository. Here, {error}") from None

    def commits(self, text: str) -> list[Commit]:
        """The oldest first. One commit is followed by the working tree, and OLD..NEW by NEW."""
        first, is_a_range, last = text.partition("..")
        if not is_a_range:
            return [self._commit(text), WORKING_TREE]
        oldest = self._commit(first or "HEAD")
        newest = self._commit(last or "HEAD")
        hashes = self._git("rev-list", "--first-parent", f"{oldest.hash}..{newest.hash}").split()
        if not hashes:
            raise RecurlabError(f"--against {text} holds no commits: give the older one first")
        if len(hashes) > MAX_COMMITS:
            raise LimitError(
                f"--against takes a range of up to {MAX_COMMITS} commits, got {len(hashes)}"
            )
        found = [oldest, *map(self._commit, reversed(hashes))]
        has_changed = self._git("status", "--porcelain", "--untracked-files=no")
        return [*found, WORKING_TREE] if has_changed and last in ("", "HEAD") else found

    def copy(self, commit: Commit, folder: Path) -> None:
        """A commit is checked out through an index of our own."""
        folder.mkdir()
        if commit.hash:
            index = {"GIT_INDEX_FILE": f"{folder}.index"}
            self._git("read-tree", "--no-sparse-checkout", commit.hash, **index)
            self._git("checkout-index", "--all", f"--prefix={folder.as_posix()}/", **index)
        else:
            self._copy_files(self._files("--cached", "--others", "--exclude-standard"), folder)
        # An install may have written such a file as _version.py, which git ignores.
        ignored = self._files("--others", "--ignored", "--exclude-standard", "--directory")
        self._copy_files([name for name in ignored if name.endswith(".py")], folder)

    def _commit(self, name: str) -> Commit:
        try:
            found = self._git(
                "log", "-1", "--format=%H %s", "--end-of-options", f"{name}^{{commit}}", "--"
            )
        except RecurlabError:
            said = f"--against: git knows no commit {shown(name)} here"
            raise RecurlabError(f"{said}. In a shallow clone, fetch it first") from None
        hash_, _, subject = found.strip().partition(" ")
        return Commit(hash_, subject)

    def _files(self, *which: str) -> list[str]:
        return self._git("ls-files", "-z", *which).split("\0")[:-1]

    def _copy_files(self, names: list[str], folder: Path) -> None:
        for name in names:
            file = self.root / name
            copy = folder / name
            is_there = file.is_file() or file.is_symlink()
            if is_there and not os.path.lexists(copy) and not name.startswith("results/local/"):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file, copy, follow_symlinks=False)

    def _git(self, *words: str, **variables: str) -> str:
        settings = "core.splitIndex=false", "core.fsmonitor=false", "log.showSignature=false"
        command = ["git", "--no-optional-locks", *(w for s in settings for w in ("-c", s)), *words]
        ran = subprocess.run(
            command, cwd=self.root, env=os.environ | variables, capture_output=True
        )
        if ran.returncode:
            raise RecurlabError(f"git says: {ran.stderr.decode(errors='replace').strip()[:300]}")
        return os.fsdecode(ran.stdout)
