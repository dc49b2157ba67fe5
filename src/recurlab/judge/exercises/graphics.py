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
    known = set(re.findall(r"\w+", (STAND_INS / "MLV" / "MLV_all.h").read_text("utf-8")))
    used = {word for word in words - known if word.startswith("MLV_")}
    constants = sorted(word for word in used if re.match("MLV_[A-Z]{2}", word))
    if lacking := sorted(used.difference(constants)):
        raise CannotTellError(f"It uses {in_words(lacking)}, which our stand-in for MLV lacks.")

    (folder := workspace.new_folder() / "MLV").mkdir()
    for name in {name for source in sources for name in source.outline.imports} - {"MLV_all"}:
        if name.startswith("MLV_"):
            (folder / f"{name}.h").write_text("#include <MLV/MLV_all.h>\n")
    defined = {each.name for source in sources for each in source.outline.functions}
    missing = [word for word in words - defined if word.startswith("draw_")]
    stubs = [f"int {word}() {{ return 0; }}\n" for word in missing]
    (folder / "draw.c").write_text("".join(stubs), "utf-8")
    files = [folder / "draw.c"] if stubs else []
    files += [STAND_INS / "mlv.c"] if any(word.startswith("MLV_") for word in words) else []
    flags = [f"-I{STAND_INS}", f"-I{folder.parent}"]
    flags += [f"-D{name}={number}" for number, name in enumerate(constants, 100)]
    return Build(False, True, tuple(flags), tuple(files))
