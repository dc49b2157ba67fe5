"""Build with the compilers that are installed, in a scratch folder."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from recurlab.isolate.child import run
from recurlab.isolate.outcome import StoppedError
from recurlab.isolate.system import split_command
from recurlab.judge.desk import Desk
from recurlab.judge.outline import code_in
from recurlab.judge.verdict import VerdictError, excerpt

DRIVERS = Path(__file__).with_name("drivers")

_BUILD_SECONDS = 60
_COMPILERS = {
    "C": ("CC", "cc", "gcc", "clang"),
    "C++": ("CXX", "c++", "g++", "clang++"),
    "Java": ("JAVAC", "javac"),
}


def compiler(language: str) -> list[str] | None:
    variable, *usual = _COMPILERS[language]
    choices = [split_command(os.environ.get(variable, "")), *([name] for name in usual)]
    return next((words for words in choices if words and shutil.which(words[0])), None)


def native(language: str, files: Sequence[Path], desk: Desk, flags: Sequence[str]) -> Path:
    """An executable, from C or C++."""
    program = Path(mkdtemp(dir=desk.folder)) / "program.exe"
    kind = ["-x", "c", "-std=gnu11"] if language == "C" else ["-x", "c++", "-std=gnu++17"]
    threads = ["-fopenmp"] * any(re.search(r"\bomp\b", code_in(file)) for file in files)
    quiet = ["-w"] * (not any(flag.startswith("-W") for flag in flags))
    words = [
        *kind,
        *quiet,
        *threads,
        *flags,
        *map(str, files),
        "-o",
        str(program),
        "-pthread",
        "-lm",
    ]
    _compile(language, words, desk)
    return program


def including(files: Sequence[Path]) -> str:
    """C that is those files, one after another. A name cannot be quoted, so some need brackets."""
    names = (file.as_posix() for file in files)
    return "".join(
        f"#include <{name}>\n" if '"' in name else f'#include "{name}"\n' for name in names
    )


def java(files: Sequence[Path], desk: Desk) -> list[str]:
    """The command that runs a class, but for its name.

    It builds copies, since a file must have its public class's name, which hand-ins often lose,
    and since online judges import java.util for their users.
    """
    folder, copies = Path(mkdtemp(dir=desk.folder)), []
    for file in files:
        code, text = code_in(file), file.read_text("utf-8-sig", errors="replace")
        outermost = code
        while "{" in outermost and (flat := re.sub(r"\{[^{}]*\}", "", outermost)) != outermost:
            outermost = flat
        public = re.search(r"\bpublic\s+(?:\w+\s+)*?(?:class|enum|interface)\s+(\w+)", outermost)
        if "import" not in code and re.search(r"\bclass Solution\b", code):
            start = re.search(r"^\s*package\s+[\w.]+\s*;|\A(?!.*^\s*package\s)", text, re.M | re.S)
            at = start.end() if start else 0
            text = f"{text[:at]}import java.util.*; {text[at:]}"
        copies.append(Path(mkdtemp(dir=folder)) / f"{public[1] if public else file.stem}.java")
        copies[-1].write_text(text, "utf-8")
    quick = ["-J-XX:TieredStopAtLevel=1", "-J-Xshare:auto", "-proc:none", "-nowarn"]
    try:
        _compile("Java", [*quick, "-encoding", "UTF-8", "-d", str(folder), *map(str, copies)], desk)
    except VerdictError as error:
        for copy, file in zip(copies, files, strict=True):
            error.verdict.shown = error.verdict.shown.replace(str(copy), file.name)
        raise
    return ["java", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-cp", str(folder)]


def _compile(language: str, words: Sequence[str], desk: Desk) -> None:
    if not (command := compiler(language)):
        raise VerdictError("unclear", f"No {language} compiler is installed, so it was not built.")
    try:
        built = run([*command, *words], _BUILD_SECONDS, setting=desk.setting)
    except StoppedError as stop:
        raise VerdictError("failed", f"It did not build. {stop.detail}") from None
    if built.status:
        said = excerpt(built.complaints + built.printed, first=40, last=3, width=400)
        first = re.findall(r"\berror: (.*)", said)[:1]
        raise VerdictError("failed", ": ".join(["It did not build", *first]) + ".", said)
