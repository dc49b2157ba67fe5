"""A hand-in that was kept from a file may have been right with it."""

import os
import re
from dataclasses import replace

from recurlab.judge.verdict import Verdict
from recurlab.programs.handin import MAX_SOURCE_BYTES, files_in
from recurlab.programs.workspace import Workspace
from recurlab.text.phrases import cut

ALLOW = "To let hand-ins read a file or a folder, give --allow PATH."

_REFUSED = re.compile(r"Permission denied|PermissionError|AccessDeniedException")
_QUOTED_PATH = re.compile(r"""["'](/[^"'\n\0]{2,300})["']""")


def in_the_light_of_refusals(verdict: Verdict, workspace: Workspace) -> Verdict:
    if not workspace.setting.walls or verdict.status == "right":
        return verdict
    was_refused = _REFUSED.search(" ".join([verdict.message, verdict.shown, *verdict.warnings]))
    path = _path_outside(workspace)
    if not was_refused and not path:
        return verdict
    what = f"It names {cut(path, 100)}, which is" if path else "It was refused something"
    return replace(
        verdict,
        status="unclear",
        message=f"{what} outside its own folder. Without that: {verdict.message}",
        cause="",
        advice=ALLOW,
        parts={
            name: "right" if was == "right" else "unclear" for name, was in verdict.parts.items()
        },
    )


def _path_outside(workspace: Workspace) -> str:
    """A program may say nothing when a file does not open, so look for one in its code."""
    walls = workspace.setting.walls
    for file in files_in(workspace.home):
        if file.suffix and file.stat().st_size <= MAX_SOURCE_BYTES:
            for path in _QUOTED_PATH.findall(file.read_text("utf-8", errors="replace")):
                if os.path.isfile(path) and walls and not walls.let_it_read(path):  # noqa: PTH113
                    return str(path)
    return ""
