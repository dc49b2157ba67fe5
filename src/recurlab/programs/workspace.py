"""Where one hand-in is built and run: a scratch folder, and the time that it has left."""

import os
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from recurlab.isolate import child, confinement
from recurlab.isolate.outcome import Outcome, StoppedError
from recurlab.programs import system_files
from recurlab.programs.errors import CannotTellError

TIME_LIMIT = 10.0
MAX_FOLDER_BYTES = 200 * 2**20
_BUILD_SECONDS = 60
# A hand-in sees only these of the user's environment variables. Compilers and runtimes need them.
_PASSED_ON = re.compile(
    r"PATH|PATHEXT|HOME|LANG|LC_\w+|TE?MP|TMPDIR|(DY)?LD_LIBRARY_PATH|LIBRARY_PATH|CPATH"
    r"|C(PLUS)?_INCLUDE_PATH|SDKROOT|DEVELOPER_DIR|JAVA_HOME|PYTHON(HOME|PATH|USERBASE)"
    r"|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|USERPROFILE|(LOCAL)?APPDATA|WINE\w+"
)
_VARIABLES = {
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUTF8": "1",
    "CCACHE_DISABLE": "1",  # its cache is in the user's home
    "MPLBACKEND": "agg",  # so that a chart opens no window
    "ASAN_OPTIONS": "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0",
}


class Workspace:
    """The hand-in's files are in `home`, and it runs there.

    With `allowed`, whatever is built or run is confined, if the system can do that. It may then
    read only those paths, besides the system's own.
    """

    def __init__(
        self,
        time_limit: float = TIME_LIMIT,
        cancelled: threading.Event | None = None,
        allowed: Sequence[Path] | None = None,
    ) -> None:
        self._scratch = TemporaryDirectory(prefix="recurlab-", ignore_cleanup_errors=True)
        self._root = Path(self._scratch.name).resolve()
        self.home = self.new_folder()
        passed_on = {name: os.environ[name] for name in os.environ if _PASSED_ON.fullmatch(name)}
        self._variables = passed_on | _VARIABLES
        walls = None
        if allowed is not None and confinement.version():
            readable = [*system_files.readable(), *map(str, allowed)]
            walls = confinement.Walls(
                readable, [str(self._root)], [str(system_files.PACKAGE.parent)]
            )
            self._variables |= dict.fromkeys(["TMPDIR", "TMP", "TEMP"], str(self.new_folder()))
        self.setting = child.Setting(
            folder=self.home,
            variables=self._variables,
            cancelled=cancelled,
            max_folder_bytes=MAX_FOLDER_BYTES,
            walls=walls,
        )
        self.time_limit = time_limit
        self.seconds_left = time_limit
        self.warnings: list[str] = []
        self.ignores_status = False
        """Whether a program here has a main that sets no exit status."""
        self._building = 0.0

    def close(self) -> None:
        self._scratch.cleanup()

    def let_it_read(self, files: Sequence[Path]) -> None:
        if walls := self.setting.walls:
            walls = walls._replace(readable=[*walls.readable, *map(str, files)])
            self.setting = self.setting._replace(walls=walls)

    @property
    def unbuffered(self) -> child.Setting:
        """For a program whose output must show before it ends."""
        return self.setting_with(PYTHONUNBUFFERED="1", RECURLAB_UNBUFFERED="1")

    def setting_with(self, **variables: str) -> child.Setting:
        return self.setting._replace(variables={**self.setting.variables, **variables})

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._root))

    def without_paths(self, text: str) -> str:
        """Our folders' names mean nothing to the reader of a message."""
        for folder in self._root.iterdir():
            text = text.replace(f"{folder}{os.sep}", "").replace(f"{folder.as_posix()}/", "")
        return text

    @contextmanager
    def timed(self, share: float = 0.4) -> Iterator[float]:
        """Gives the seconds that one run may take, and charges what it took. Building is free."""
        started = time.monotonic() - self._building
        try:
            yield max(0.2, share * self.time_limit)
        finally:
            self.seconds_left -= time.monotonic() - self._building - started

    def compile(self, command: Sequence[str]) -> Outcome:
        started = time.monotonic()
        # The folder may be full from an earlier run, which is not the compiler's doing.
        in_english = self._variables | {"LC_ALL": "", "LC_MESSAGES": "C"}
        setting = self.setting._replace(variables=in_english, max_folder_bytes=None)
        try:
            return child.run(command, _BUILD_SECONDS, setting=setting)
        except StoppedError as stop:
            raise CannotTellError(f"The compiler did not finish. {stop.detail}") from None
        finally:
            self._building += time.monotonic() - started

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)
