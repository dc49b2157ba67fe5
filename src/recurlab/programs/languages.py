"""The one list of languages. To add one, write a `Language`, and name it here."""

import os
from collections.abc import Sequence
from pathlib import Path

from recurlab.programs.java import JAVA
from recurlab.programs.language import Build, Language, Outline, Source
from recurlab.programs.native import CPP, C
from recurlab.programs.python import PYTHON
from recurlab.programs.workspace import Workspace

LANGUAGES: Sequence[Language] = C, CPP, JAVA, PYTHON


class _Executable(Language):
    name = "an executable"
    suffixes = ()

    def outline(self, file: Path) -> Outline:
        return Outline(has_main=True, reads_stdin=True, reads_arguments=True)

    def command(self, sources: Sequence[Source], build: Build, workspace: Workspace) -> list[str]:
        return [str(sources[0].path)]


EXECUTABLE = _Executable()


def language_of(file: Path) -> Language | None:
    return next((each for each in LANGUAGES if file.suffix.lower() in each.suffixes), None)


def is_executable(path: Path) -> bool:
    """Some disks and archives mark every file as executable, so look inside too."""
    if not path.is_file() or not os.access(path, os.X_OK):
        return False
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa", b"\xca\xfe"))
