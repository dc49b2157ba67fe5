"""`recurlab mines`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from recurlab.checks.arguments import seed_or_random
from recurlab.cli.options import DELAY, FILE, OUT_FILE, SIZE, json_flag, together
from recurlab.cli.output import print_result
from recurlab.cli.pictures import picture_options, present
from recurlab.errors import ImpossibleError
from recurlab.text.notation import labelled, parse_square, parse_squares, square_name
from recurlab.text.phrases import plural

if TYPE_CHECKING:
    from recurlab.mines.game import Level

_MAX_NAMED = 20


@click.group()
def mines() -> None:
    """Minesweeper: play it, make boards, and work out the odds."""


_board_options = together(
    click.option(
        "--level",
        type=click.Choice(["beginner", "intermediate", "expert"], case_sensitive=False),
        help="A standard board.  [default: beginner]",
    ),
    click.option("--size", type=SIZE, help="Rows and columns, as in 16x30."),
    click.option(
        "--mines", "n", type=click.IntRange(0), help="How many.  [default: as dense as the level]"
    ),
    click.option("--seed", type=int, help="The same seed gives the same board."),
    click.option("--no-guess", is_flag=True, help="A board that logic alone clears."),
)


def _level(name: str | None, size: tuple[int, int] | None, n: int | None) -> Level:
    from recurlab.mines.game import LEVELS, Level

    level = LEVELS[name or "beginner"]
    rows, columns = size or (level.rows, level.columns)
    as_dense = level.mines * rows * columns // (level.rows * level.columns)
    return Level(rows, columns, as_dense if n is None else n)


@mines.command()
@_board_options
@click.option("--start", metavar="SQUARE", help="A square to keep safe, as in e5.")
@click.option("--out", type=OUT_FILE, help="Save it: as MBF if it ends in .mbf or .abf, or text.")
@json_flag
def generate(
    level: str | None,
    size: tuple[int, int] | None,
    n: int | None,
    seed: int | None,
    no_guess: bool,
    start: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Make a board, and print or save where its mines are.

    With --no-guess, logic clears it from --start, or else from the centre.
    """
    from recurlab import mines
    from recurlab.mines.layouts import layout_text

    rows, columns, n = _level(level, size, n)
    seed = seed_or_random(seed)
    board = mines.Board(rows, columns)
    safe = parse_square(start, rows, columns) if start else None
    if no_guess:
        safe = safe or (rows // 2, columns // 2)
        board = mines.no_guess(rows, columns, n, start=safe, seed=seed)
    else:
        board.add_mines(n, seed=seed, avoid=[safe] if safe else [])
    if out:
        mines.save(board, out)

    clicks = board.three_bv()
    if as_json:
        data = {"rows": rows, "columns": columns, "mines": n, "seed": seed, "start": safe}
        layout = layout_text(board).decode().splitlines()[1:]
        print_result(True, {**data, "three_bv": clicks, "layout": layout}, "")
        return
    if not out:
        click.echo(layout_text(board), nl=False)
    summary = f"{rows}×{columns}, {plural(n, 'mine')}, 3BV {clicks:,}, seed {seed}."
    click.echo(summary + (f" Start at {square_name(safe, rows)}." if safe else ""), err=not out)


@mines.command()
@click.argument("file", type=FILE)
@click.option("--known-mines", default="", metavar="SQUARES", help="Take these to be mines.")
@click.option("--trust-flags", is_flag=True, help="Take each F in the file to be a mine.")
@json_flag
def odds(file: Path, known_mines: str, trust_flags: bool, as_json: bool) -> None:
    """Show the exact chance of a mine in each hidden cell.

    FILE is a .mine position: a line WIDTHxHEIGHTxMINES, then rows of 0 to 8, with H for a
    hidden cell and F for a flag. Give - to read standard input.
    """
    import numpy as np

    from recurlab import mines
    from recurlab.mines.positions import position_and_flags

    (view, total_mines), flags = position_and_flags(file)
    known = (flags if trust_flags else []) + parse_squares(known_mines, len(view), view.shape[1])
    try:
        chances = mines.probabilities(view, total_mines, known_mines=known)
    except ImpossibleError as error:
        name = square_name(error.square or (0, 0), len(view))
        raise ImpossibleError(str(error).replace(str(error.square), name)) from None
    least = float(chances.min(where=view < 0, initial=1))
    safest = np.argwhere((view < 0) & (chances == least) & (least < 1)).tolist()
    if as_json:
        print_result(True, {"probabilities": chances.tolist(), "safest": safest}, "")
        return
    cells = [
        [
            _percent(chance) if seen < 0 else str(seen or ".")
            for seen, chance in zip(*row, strict=True)
        ]
        for row in zip(view.tolist(), chances.tolist(), strict=True)
    ]
    names = " ".join(square_name((row, column), len(view)) for row, column in safest[:_MAX_NAMED])
    if len(safest) > _MAX_NAMED:
        names += f" and {len(safest) - _MAX_NAMED:,} more"
    verdict = f"Safest, at {least:.2%}: {names}" if least else f"Safe: {names}"
    click.echo(f"{labelled(cells)}\n\n{verdict if safest else 'Every hidden cell is a mine.'}")


def _percent(chance: float) -> str:
    if chance in (0, 1):
        return "MINE" if chance else "safe"
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"


@mines.command()
@click.argument("layout", type=FILE, required=False)
@click.option("--field", type=click.IntRange(1), help="Which minefield, of several in LAYOUT.")
@_board_options
@click.option("--reveal", is_flag=True, help="Show the whole board.")
@click.option("--odds", is_flag=True, help="Start with hidden cells shaded by their chance.")
@click.option("--delay", type=DELAY, help="Open cells in the recursion's order, as in 20ms.")
@click.option("--click", "clicks", default="", metavar="SQUARES", help="Start with these clicks.")
@picture_options
def play(
    layout: Path | None,
    field: int | None,
    level: str | None,
    size: tuple[int, int] | None,
    n: int | None,
    seed: int | None,
    no_guess: bool,
    reveal: bool,
    odds: bool,
    delay: float | None,
    clicks: str,
    out: Path | None,
    pixels: int | None,
) -> None:
    """Play in a window: left click uncovers, right click flags, and middle opens round a number.

    LAYOUT is a file from `generate`. Without one, --out starts in the largest blank region, unless
    --click is given.
    """
    from random import randrange

    from recurlab import mines
    from recurlab.play.mines import Minesweeper, best_opening

    if layout and (no_guess or any(option is not None for option in (level, size, n, seed))):
        raise click.UsageError("a layout fixes the board, so it takes none of the board's options")
    if field and not layout:
        raise click.UsageError("--field needs a LAYOUT to pick from")
    board = mines.load(layout, field=field) if layout else None

    def new_game(seed: int | None = None) -> mines.Game:
        if board:
            return mines.Game.from_board(board)
        seed = randrange(10**9) if seed is None else seed  # short enough to type again
        return mines.Game(*_level(level, size, n), seed=seed, no_guess=no_guess)

    game = new_game(seed)
    rows, columns = game.board.rows, game.board.columns
    squares = parse_squares(clicks, rows, columns)
    # A covered board makes a dull picture, and a no-guess board is only laid at the first click.
    needs_a_click = no_guess if reveal else bool(out and not layout)
    if needs_a_click and not squares:
        opening = None if no_guess else best_opening(game.board)
        squares = [opening or (rows // 2, columns // 2)]
    scene = Minesweeper(game, new_game, delay=delay, reveal=reveal, odds=odds, clicks=squares)
    present(scene, out, pixels)
