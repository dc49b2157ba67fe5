"""Find a compiler, and ask it once what it can do."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from recurlab.isolate.system import split_command
from recurlab.programs.errors import BuildError, CannotTellError, ProgramError
from recurlab.text.phrases import excerpt

_LACKING = re.compile(
    r"error: '?([\w./+-]+)(?:: No such file|' file not found)|package ([\w.]+) does not exist"
)

_ONLY_ON_WINDOWS = re.compile(
    r"(?:error: |undeclared identifier |unknown type name |undefined reference to )\W(__int\d+"
    r"|(?:v?sn?printf|strn?cpy|strn?cat|strtok|mem(?:cpy|move)|gets|f(?:re)?open|\w*time|_itoa)_s"
    r"|_?itoa|_?strrev|_?kbhit|_?Sleep|_sleep|_TCHAR|errno_t|_countof"
    r"|text(?:color|background|attr)|gotoxy|where[xy]|clreol|cprintf|cputs)\b"
    r"|main\W must return \Wint"
)
# What the compiler says of its own helpers, such as the linker, means nothing to a student.
_INNER_WORKINGS = re.compile(
    r"^.*(?:collect2|linker command failed|ld returned|<command.line>|-Wno-|-cc1\b).*\n?"
    r"|^\S*\b(?:ld|cc1|cc1plus)(?:\.\w+)?: |\S+\.o: ?|\(\.text\S*\): ?",
    re.MULTILINE,
)


def installed(variable: str, usual: Sequence[str]) -> list[tuple[str, ...]]:
    """The compiler that the environment variable names, and then the usual ones."""
    choices = [split_command(os.environ.get(variable, "")), *([name] for name in usual)]
    return [(path, *words[1:]) for words in choices if words and (path := shutil.which(words[0]))]


@cache
def can_build(command: tuple[str, ...], code: str = "") -> bool:
    """Whether a tiny C program builds with these flags, and then starts."""
    with TemporaryDirectory(prefix="recurlab-", ignore_cleanup_errors=True) as folder:
        source = Path(folder, "probe.c")
        program = Path(folder, "probe.exe")
        source.write_text(f"{code}\nint main(void) {{ return 0; }}\n")
        built = output_of(*command, str(source), "-o", str(program)) is not None
        return built and output_of(str(program)) is not None


def output_of(*command: str) -> str | None:
    """None if it fails."""
    variables = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
    try:
        ran = subprocess.run(command, capture_output=True, input=b"", env=variables, timeout=300)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if ran.returncode else (ran.stdout + ran.stderr).decode(errors="replace")


def error_from(said: str) -> ProgramError:
    """From the compiler's words. A library that is not installed is not the program's fault."""
    said = _INNER_WORKINGS.sub("", said)
    lines = said.splitlines()
    start = next((i for i, line in enumerate(lines) if "error" in line), 0)
    shown = excerpt("\n".join(lines[max(0, start - 3) :]), first=40, last=3, width=400)
    if lacking := _LACKING.search(said):
        return CannotTellError(f"It needs {lacking[1] or lacking[2]}, which is not here.", shown)
    if found := _ONLY_ON_WINDOWS.search(said):
        name = found[1] or "void main"
        return CannotTellError(f"It uses {name}, which only compilers for Windows have.", shown)
    first = re.search(r"undefined reference to .*|(?<=error: ).*", said)
    return BuildError(f"It did not build: {first[0]}." if first else "It did not build.", shown)
