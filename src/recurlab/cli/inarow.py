"""`recurlab inarow`."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recurlab.checks.arguments import seed_or_random
from recurlab.cli.options import SIZE, TIME, json_flag
from recurlab.cli.output import print_result
from recurlab.cli.pictures import picture_options, present
from recurlab.errors import RecurlabError
from recurlab.text.durations import duration_text
from recurlab.text.notation import parse_size, parse_squares, square_name

if TYPE_CHECKING:
    from recurlab.inarow import Backend

_k_option = click.option("--k", type=int, default=4, help="How many in a line win.")


@click.group()
def inarow() -> None:
    """Four in a row, on any empty square: play it, or solve it."""


@inarow.command()
@click.option("--size", type=SIZE, default="8x8", help="Rows and columns.")
@_k_option
@click.option(
    "--computer",
    "level",
    type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
    help="Play against the computer.  [default: two people play]",
)
@click.option("--second", is_flag=True, help="Let the computer move first.")
@click.option("--seed", type=int, help="Make the easy and medium levels repeat their moves.")
@click.option("--window", is_flag=True, help="Play with a mouse.")
@picture_options
def play(
    size: tuple[int, int],
    k: int,
    level: str | None,
    second: bool,
    seed: int | None,
    window: bool,
    out: Path | None,
    pixels: int | None,
) -> None:
    """Play a game. Moves can be piped in, and --out saves a picture or film of it afterwards."""
    from recurlab.inarow import Game
    from recurlab.play import terminal
    from recurlab.play.match import Match

    if second and not level:
        raise click.UsageError("--second needs --computer easy, medium or hard")
    match = Match(Game(*size, k), level, second, seed_or_random(seed))
    if not (window or out):
        terminal.play(match)
        return
    from recurlab.play.inarow import InARow

    scene = InARow(match)
    if window:
        present(scene, None, None)
    else:
        terminal.play(match)
    if out:
        present(scene, out, pixels)


@inarow.command()
@click.argument("board", metavar="[SIZE|FILE]", default="8x8")
@_k_option
@click.option("--moves", default="", metavar="SQUARES", help="Play these first, as in d4,e5.")
@click.option("--backend", default="auto", help="auto, reference or bitboard.")
@click.option("--seconds", type=TIME, help="Give up after this long.  [default: never]")
@json_flag
def solve(
    board: str, k: int, moves: str, backend: Backend, seconds: float | None, as_json: bool
) -> None:
    """Say who wins with perfect play, and how to start.

    Give a size such as 5x6, or a file of X, O and dots, or - for standard input. X moves first.
    """
    from recurlab import inarow
    from recurlab.inarow.grid import SYMBOLS
    from recurlab.inarow.positions import read_game

    try:
        size = parse_size(board)
    except RecurlabError:
        if board != "-" and not Path(board).exists():
            raise click.UsageError(f"{board!r} is neither a size nor a file that exists") from None
        game = read_game(Path(board), k)
    else:
        game = inarow.Game(*size, k)
    rows, columns = game.grid.rows, game.grid.columns
    for square in parse_squares(moves, rows, columns):
        if game.grid[square]:
            raise RecurlabError(f"--moves: {square_name(square, rows)} is taken")
        game.play(*square)

    started = time.perf_counter()
    outcome, move = inarow.solve(game, backend=backend, seconds=seconds)
    taken = time.perf_counter() - started
    mover, other = SYMBOLS[game.to_move], SYMBOLS[3 - game.to_move]
    name = square_name(move, rows) if move else None
    verdict = {
        "win": f"{mover} wins, by playing {name}.",
        "draw": f"a draw, which {mover} holds by playing {name}.",
        "loss": f"{other} wins, whatever {mover} does. {mover} might try {name}.",
        "unknown": f"unknown, as time ran out. The best move so far for {mover} is {name}.",
    }[outcome]
    if not move:
        verdict = f"the game is over, and {f'{other} has won' if game.winner else 'drawn'}."
    data: dict[str, object] = {"rows": rows, "columns": columns, "k": k, "to_move": game.to_move}
    data |= {"outcome": outcome, "move": move, "seconds": taken}
    text = f"{k} in a row on {rows}×{columns}: {verdict} ({duration_text(taken)})"
    print_result(as_json, data, text)
