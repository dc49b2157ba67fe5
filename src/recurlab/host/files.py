"""Reading users' files, and writing files whole or not at all."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from recurlab.errors import LimitError, RecurlabError


def read_bytes(path: Path, most_bytes: int) -> bytes:
    """The path `-` is standard input."""
    data: bytes | None
    if str(path) == "-":
        data = sys.stdin.buffer.read(most_bytes + 1)
    else:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            # Asking for `most_bytes` sets that much memory aside, which is slow on Windows.
            data = file.read(-1 if size else most_bytes + 1) if size <= most_bytes else None
    if data is None or len(data) > most_bytes:
        raise LimitError(f"{path} is over {most_bytes:,} bytes, the limit for such a file")
    return data


def read_text(path: Path, most_bytes: int, formats: str) -> str:
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := read_bytes(path, most_bytes).decode("utf-8-sig")):
            return text
    raise RecurlabError(
        f"{path} is not UTF-8 text. If it is text in another encoding, such as UTF-16, save it "
        f"again as UTF-8. Here recurlab reads {formats}"
    )


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any complaint about its contents."""
    try:
        yield
    except RecurlabError as error:
        name = "standard input" if str(path) == "-" else path
        error.args = (f"{name}: {error}",)
        raise


def write_whole(path: Path, data: bytes | str) -> None:
    """An old file stays as it was until the new one is complete."""
    data = data.encode(errors="replace") if isinstance(data, str) else data
    if path.exists() and not path.is_file():  # a pipe or device cannot be replaced
        path.write_bytes(data)
        return
    target = path.resolve()
    draft = target.with_name(f".recurlab-{os.urandom(6).hex()}.part")
    try:
        _write_draft(draft, data, target.stat().st_mode & 0o7777 if target.exists() else None)
        _replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _write_draft(draft: Path, data: bytes, mode: int | None) -> None:
    with draft.open("xb") as file:
        if mode is not None and sys.platform != "win32":
            with suppress(PermissionError):  # some disks have no permissions
                os.fchmod(file.fileno(), mode)
        file.write(data)


def _replace(draft: Path, target: Path) -> None:
    """Windows replaces no file that is open. Most readers soon go, or let it be written over."""
    for _ in range(30):
        try:
            draft.replace(target)
        except PermissionError:
            if sys.platform != "win32":
                raise
            time.sleep(0.01)
        else:
            return
    try:
        shutil.copyfile(draft, target)
    except PermissionError as error:
        said = "it is read-only, or open in another program: close it, and try again"
        raise PermissionError(error.errno, said) from None


def new_results_folder(home: Path = Path()) -> Path:
    """Make one, so that two runs which begin in the same second cannot both take its name."""
    wanted = home / "results" / "local" / time.strftime("%Y-%m-%d_%H%M%S", time.gmtime())
    wanted.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), (wanted.parent / ".gitignore").open("x") as file:
        file.write("*\n")  # so that `git add .` commits no run, and no student's marks
    numbered = (wanted.with_name(f"{wanted.name}_{number}") for number in count(2))
    for folder in chain([wanted], numbered):
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder
