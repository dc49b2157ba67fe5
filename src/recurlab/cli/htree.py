"""`recurlab htree`."""

from pathlib import Path

import click

from recurlab.cli.options import DELAY
from recurlab.cli.pictures import picture_options, present


@click.command()
@click.option("--width", type=float, default=256, help="Of the first H.")
@click.option("--min-width", type=float, default=8, help="No H is narrower than this.")
@click.option("--delay", type=DELAY, help="Draw a letter at a time, this far apart, as in 20ms.")
@picture_options
def htree(
    width: float, min_width: float, delay: float | None, out: Path | None, pixels: int | None
) -> None:
    """Draw the H-tree, coloured by depth."""
    from recurlab.play.htree import Growing

    present(Growing(width, min_width, delay), out, pixels)
