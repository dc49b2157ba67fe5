"""`recurlab inarow`."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recurlab.checks.arguments import seed_or_random
from recurlab.cli.options import SIZE, TIME, json_flag, together
from recurlab.cli.output import print_result
from recurlab.cli.pictures import picture_options, present
from recurlab.errors import RecurlabError
from recurlab.text.durations import duration_text
from recurlab.text.notation import parse_size, parse_squares, square_name

if TYPE_CHECKING:
    from recurlab.inarow import Backend, Game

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


_position_options = together(
    click.argument("board", metavar="[SIZE|FILE]", default="8x8"),
    _k_option,
    click.option("--moves", default="", metavar="SQUARES", help="Play these first, as in d4,e5."),
    click.option("--backend", default="auto", help="auto, reference or bitboard."),
    json_flag,
)


def _game(board: str, k: int, moves: str) -> Game:
    from recurlab.inarow import Game
    from recurlab.inarow.positions import read_game

    try:
        size = parse_size(board)
    except RecurlabError:
        if board != "-" and not Path(board).exists():
            raise click.UsageError(f"{board!r} is neither a size nor a file that exists") from None
        game = read_game(Path(board), k)
    else:
        game = Game(*size, k)
    for square in parse_squares(moves, game.grid.rows, game.grid.columns):
        if game.grid[square]:
            raise RecurlabError(f"--moves: {square_name(square, game.grid.rows)} is taken")
        game.play(*square)
    return game


def _facts(game: Game) -> dict[str, object]:
    size = {"rows": game.grid.rows, "columns": game.grid.columns}
    return {**size, "k": game.k, "to_move": game.to_move}


@inarow.command()
@_position_options
@click.option("--line", is_flag=True, help="Also show how the game goes on to its end.")
@click.option("--seconds", type=TIME, default="10s", help="Give up after this long.")
def solve(
    board: str,
    k: int,
    moves: str,
    backend: Backend,
    as_json: bool,
    line: bool,
    seconds: float,
) -> None:
    """Say who wins with perfect play, and how to start.

    Give a size such as 5x6, or a file of X, O and dots, or - for standard input. X moves first.
    """
    from recurlab import inarow
    from recurlab.inarow.grid import SYMBOLS
    from recurlab.inarow.positions import line_text

    game = _game(board, k, moves)
    started = time.perf_counter()
    outcome, move = solution = inarow.solve(game, backend=backend, seconds=seconds)
    taken = time.perf_counter() - started
    mover = SYMBOLS[game.to_move]
    other = SYMBOLS[3 - game.to_move]
    name = square_name(move, game.grid.rows) if move else None
    verdict = {
        "win": f"{mover} wins, by playing {name}.",
        "draw": f"a draw, which {mover} holds by playing {name}.",
        "loss": f"{other} wins, whatever {mover} does. {mover} might try {name}.",
        "unknown": (
            f"unknown, as time ran out. The best move so far for {mover} is {name}. "
            "--seconds gives it longer."
        ),
    }[outcome]
    if not move:
        verdict = f"the game is over, and {f'{other} has won' if game.winner else 'drawn'}."
    data = _facts(game) | {"outcome": outcome, "move": move, "seconds": taken}
    size = f"{game.grid.rows}×{game.grid.columns}"
    text = f"{k} in a row on {size}: {verdict} ({duration_text(taken)})"
    if line:
        data["line"] = solution.line
        text += f"\n\n{line_text(game, solution.line)}" if solution.line else "\nIt has no line."
    print_result(as_json, data, text)


@inarow.command()
@_position_options
@click.option("--seconds", type=TIME, default="10s", help="Give up after this long.")
def outcomes(
    board: str, k: int, moves: str, backend: Backend, as_json: bool, seconds: float
) -> None:
    """Show how the game ends after each legal move, with perfect play.

    Give a size such as 5x6, or a file of X, O and dots, or - for standard input. X moves first.
    """
    from recurlab import inarow
    from recurlab.inarow.positions import outcomes_text

    game = _game(board, k, moves)
    found = inarow.move_outcomes(game, backend=backend, seconds=seconds)
    listed = [{"move": move, "outcome": outcome} for move, outcome in found.items()]
    text = outcomes_text(game, found) if found else "The game is over."
    print_result(as_json, _facts(game) | {"outcomes": listed}, text)
