"""Unpack a zip or tar file, within limits, and never outside the folder that it is given."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO, cast

from recurlab.programs.errors import CannotTellError

MAX_FILES = 50_000
_SUFFIXES = ".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz"
_DAMAGE = zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_SUFFIXES) and path.is_file()


def unpack(archive: Path, folder: Path, max_bytes: int) -> None:
    """zipfile drops each .. and leading / from a name. A tar file that has one is refused."""
    try:
        if archive.suffix.lower() == ".zip":
            with zipfile.ZipFile(archive) as zipped:
                _check(archive, (each.file_size for each in zipped.infolist()), max_bytes)
                for member in zipped.infolist():
                    member.filename = member.filename.replace("\\", "/")  # as Windows may write
                zipped.extractall(folder, zipped.infolist())
        else:
            with tarfile.open(archive) as tarred:
                _check(archive, (each.size for each in tarred), max_bytes)
                for each in filter(tarfile.TarInfo.isfile, tarred):  # so it makes no link
                    target = (folder / each.name.lstrip("/")).resolve()
                    if not target.is_relative_to(folder.resolve()):
                        raise tarfile.TarError(f"{each.name} would lie outside its folder")
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(cast(IO[bytes], tarred.extractfile(each)).read())
                    target.chmod(each.mode & 0o755 | 0o600)
    except (*_DAMAGE, RuntimeError) as error:  # RuntimeError: it needs a password
        raise CannotTellError(f"{archive.name} could not be unpacked: {error}.") from None


def _check(archive: Path, sizes: Iterable[int], max_bytes: int) -> None:
    total = 0
    for count, size in enumerate(sizes, 1):
        total += size
        if total > max_bytes or count > MAX_FILES:
            limit = f"{max_bytes >> 20:,} MB and {MAX_FILES:,} files"
            raise CannotTellError(f"{archive.name} unpacks to more than the limit of {limit}.")
