"""Stand-ins for drawing libraries. They open no window, never wait, and print each line drawn."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from recurlab.programs.errors import CannotTellError
from recurlab.programs.language import Build, Source
from recurlab.programs.workspace import Workspace
from recurlab.text.phrases import in_words

STAND_INS = Path(__file__).with_name("stand_ins")
DRAW_CELL = "draw_cell_actualise_window"

Line = tuple[float, float, float, float]

_LINE = re.compile(r"\fline ([-+.\de]+) ([-+.\de]+) ([-+.\de]+) ([-+.\de]+)\n")


def pictures_in(stdout: str) -> list[list[Line]]:
    """The lines that were on the screen together, each time that it was cleared and at the end."""
    pictures = [_LINE.findall(text) for text in stdout.split("\fclear\n")]
    return [[cast(Line, tuple(map(float, line))) for line in lines] for lines in pictures if lines]


def for_c(sources: Sequence[Source], workspace: Workspace) -> Build:
    """What a C program needs so as to build without MLV, and without the lab's own draw.c."""
    words = {word for source in sources for word in source.outline.words}
    constants = _constants_to_define(words)
    folder = workspace.new_folder() / "MLV"
    folder.mkdir()
    _write_headers(sources, folder)
    files = _write_what_draws_nothing(sources, words, folder)
    if any(word.startswith("MLV_") for word in words):
        files.append(STAND_INS / "mlv.c")
    flags = [f"-I{STAND_INS}", f"-I{folder.parent}"]
    flags += [f"-D{name}={number}" for number, name in enumerate(constants, 100)]
    return Build(False, True, tuple(flags), tuple(files))


def _constants_to_define(words: set[str]) -> list[str]:
    """MLV's constants that our stand-in lacks. A function that it lacks cannot be made up."""
    known = set(re.findall(r"\w+", (STAND_INS / "MLV" / "MLV_all.h").read_text("utf-8")))
    used = {word for word in words - known if word.startswith("MLV_")}
    constants = sorted(word for word in used if re.match("MLV_[A-Z]{2}", word))
    if lacking := sorted(used.difference(constants)):
        raise CannotTellError(f"It uses {in_words(lacking)}, which our stand-in for MLV lacks.")
    return constants


def _write_headers(sources: Sequence[Source], folder: Path) -> None:
    """Each of MLV's smaller headers only includes our one."""
    included = {name for source in sources for name in source.outline.imports}
    for name in included - {"MLV_all"}:
        if name.startswith("MLV_"):
            (folder / f"{name}.h").write_text("#include <MLV/MLV_all.h>\n")


def _write_what_draws_nothing(
    sources: Sequence[Source], words: set[str], folder: Path
) -> list[Path]:
    """A file with an empty function for each one of the lab's draw.c that is called, if any."""
    defined = {each.name for source in sources for each in source.outline.functions}
    missing = [word for word in words - defined if word.startswith("draw_")]
    if not missing:
        return []
    file = folder / "draw.c"
    file.write_text("".join(f"int {word}() {{ return 0; }}\n" for word in missing), "utf-8")
    return [file]
