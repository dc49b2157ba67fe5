"""The options of every command that draws, and the choice between a window and a file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recurlab.cli.options import OUT_FILE, together

if TYPE_CHECKING:
    from recurlab.draw.scene import Scene


def _picture_file(_context: object, _option: object, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".svg", ".gif"):
        raise click.BadParameter(f"the name must end in .png, .svg or .gif, got {str(path)!r}")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {str(path.parent)!r}")
    if path and not os.access(path.parent, os.W_OK):
        raise click.BadParameter(f"the folder {str(path.parent)!r} cannot be written to")
    return path


out_option = click.option(
    "--out",
    type=OUT_FILE,
    callback=_picture_file,
    help="Save a .png or .svg, or a .gif of up to 500 frames. Needs no screen.",
)
picture_options = together(
    out_option,
    click.option("--pixels", type=click.IntRange(200, 4000), help="The saved picture's width."),
)


def present(scene: Scene, out: Path | None, pixels: int | None) -> None:
    if out is None:
        if pixels:
            raise click.UsageError("--pixels needs --out. To size a window, drag its edge")
        from recurlab.play.window import show

        show(scene)
        return
    from recurlab.draw.exports import save

    limit = save(scene, out, pixels)
    cut = f" It stops early, at the limit of {limit} frames." if limit else ""
    click.echo(f"Saved {out}.{cut}", err=True)
