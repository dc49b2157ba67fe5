"""`recurlab queens show` and `watch`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from recurlab.cli.options import DELAY
from recurlab.cli.pictures import picture_options, present
from recurlab.cli.queens.puzzles import board_arguments, typed_puzzle


@click.command()
@board_arguments
@click.option("--unique", is_flag=True, help="One of each class under rotation and reflection.")
@click.option(
    "--number", type=click.IntRange(1, sys.maxsize), default=1, help="Start from this one."
)
@click.option("--sheet", is_flag=True, help="With --out, save up to 100 on one page.")
@picture_options
def show(
    board: str,
    placed: Sequence[str],
    blocked: Sequence[str],
    unique: bool,
    number: int,
    sheet: bool,
    out: Path | None,
    pixels: int | None,
) -> None:
    """Page through the solutions in a window, or save pictures of them.

    FILE holds rows of Q (a queen), x (blocked) and dots. Give - to read standard input.
    """
    from recurlab.play.queens import Sheet, Solutions

    if sheet and not (out and out.suffix.lower() != ".gif"):
        raise click.UsageError("--sheet needs --out FILE.png or FILE.svg")
    puzzle = typed_puzzle(board, placed, blocked)
    present((Sheet if sheet else Solutions)(puzzle, unique=unique, number=number), out, pixels)


@click.command()
@click.argument("n", type=int)
@click.option("--delay", type=DELAY, default="0.4s", help="The time that each call is shown.")
@picture_options
def watch(n: int, delay: float, out: Path | None, pixels: int | None) -> None:
    """Watch the recursion search, a call at a time.

    A PNG shows its first solution, or call 20,000 if that comes sooner.
    """
    from recurlab.play.queens import Search

    present(Search(n, delay), out, pixels)
