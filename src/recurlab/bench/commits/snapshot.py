"""One commit's code in a folder of its own, built, and ready to be imported from there."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from recurlab.bench.commits.git import Commit, Repository
from recurlab.errors import RecurlabError
from recurlab.host.libraries import is_installed, is_users_file
from recurlab.text.phrases import excerpt

_BUILD_FILES = "setup.py", "pyproject.toml"
_MAKES_EXTENSIONS = "setup.py", "meson.build", "CMakeLists.txt", "Cargo.toml"
_NATIVE = {".c", ".cc", ".cpp", ".cxx", ".f90", ".rs"}


class UntestableError(RecurlabError):
    """The code cannot be raced, so it is neither good nor bad. `git bisect run` skips it."""

    exit_status = 125


class Snapshot:
    """Raises UntestableError if it does not build."""

    def __init__(
        self, repository: Repository, commit: Commit, folder: Path, say: Callable[[str], None]
    ) -> None:
        self.commit = commit
        self.folder = folder
        self._root = repository.root
        repository.copy(commit, folder)
        here = self.copy_of(Path.cwd()) or folder
        around = [each for each in (here, *here.parents) if each.is_relative_to(folder)]
        with_builds = (each for each in around if any((each / f).exists() for f in _BUILD_FILES))
        self._project = next(with_builds, folder)
        if self._has_extensions():
            say(f"Building the extensions of {commit.name}, which may take minutes.")
            self._build()

    def copy_of(self, path: Path) -> Path | None:
        """Where a path of the user's is in here, if it is one of the repository's."""
        path = path.resolve()
        if path.is_relative_to(self._root) and is_users_file(f"{path}{os.sep}"):
            return self.folder / path.relative_to(self._root)
        return None

    @cached_property
    def own_paths(self) -> list[str]:
        """The copy of each of the repository's folders that we import from, and the usual two."""
        copies = filter(None, (self.copy_of(Path(each)) for each in sys.path))
        return list(dict.fromkeys(map(str, [*copies, self._project, self._project / "src"])))

    @property
    def module_paths(self) -> list[str]:
        return [*self.own_paths, *(each for each in sys.path if not self.copy_of(Path(each)))]

    def holds(self, file: str) -> bool:
        return Path(file).resolve().is_relative_to(self.folder)

    def strangers(self, modules: Mapping[str, str]) -> Iterator[str]:
        """Words for each of the project's modules that was loaded from anywhere but here."""
        for name, file in modules.items():
            is_the_projects = name.partition(".")[0] in self._names or self.copy_of(Path(file))
            if is_the_projects and not self.holds(file):
                where = "an installed package" if is_installed(file) else "the working tree"
                yield f"{name} came from {where}, and not from the code of {self.commit.name}"

    @cached_property
    def _names(self) -> set[str]:
        """Those of the project's own packages and modules."""
        inits = [*self._project.glob("*/__init__.py"), *self._project.glob("*/*/__init__.py")]
        packages = {each.parent.name for each in inits if each.parents[1] / each.name not in inits}
        modules = {
            each.stem for each in (*self._project.glob("*.py"), *self._project.glob("src/*.py"))
        }
        return (packages | modules) - sys.stdlib_module_names

    def _has_extensions(self) -> bool:
        project = self._project
        if not any((project / name).exists() for name in _BUILD_FILES):
            return False
        suffixes = {file.suffix for file in project.rglob("*")}
        settings = project / "pyproject.toml"
        names_them = settings.exists() and b"ext-modules" in settings.read_bytes()
        may_make_them = names_them or any((project / name).exists() for name in _MAKES_EXTENSIONS)
        return ".pyx" in suffixes or (may_make_them and not suffixes.isdisjoint(_NATIVE))

    def _build(self) -> None:
        """pip installs it into a folder of ours, and that is laid over the source.

        The tools that the user has installed are tried first, since fetching new ones is slow.
        """
        built = self.folder.with_suffix(".built")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
        command = [*pip, "--no-cache-dir", "--target", str(built), str(self._project)]
        variables = {"SETUPTOOLS_SCM_PRETEND_VERSION": "0"} | os.environ  # the copy has no git
        for options in ["--no-build-isolation"], []:
            ran = subprocess.run(
                [*command, *options], env=variables, capture_output=True, cwd=built.parent
            )
            if not ran.returncode:
                break
        else:
            said = excerpt(ran.stderr.decode(errors="replace"), first=0, last=20)
            raise UntestableError(f"the code of {self.commit.name} does not build:\n{said}")
        source = self._project / "src"
        is_in_source = any(
            (source / each.name.partition(".")[0]).exists() for each in built.iterdir()
        )
        shutil.copytree(built, source if is_in_source else self._project, dirs_exist_ok=True)
