"""k in a row in a terminal."""

import re
import sys

import click

from recurlab.errors import RecurlabError
from recurlab.inarow import Game, move_outcomes
from recurlab.inarow.computer import THINKING_SECONDS
from recurlab.inarow.grid import SYMBOLS, players_of
from recurlab.inarow.positions import outcomes_text
from recurlab.play.match import Match
from recurlab.text.notation import labelled, parse_move

_LONGEST_LINE = 1000
_HELP = (
    "Type a square as b1, or as its row's number and then its column's: 1 2.\n"
    "You can also type undo, hint, hint all or quit."
)


def play(match: Match) -> None:
    """Play until the game or the input ends."""
    click.echo(f"Get {match.game.k} in a row, across, down or diagonally.\n{_HELP}")
    if match.game.k > max(match.game.grid.rows, match.game.grid.columns):
        click.echo("No line that long fits this board, so it will be a draw. See --k.")
    while not match.game.is_over:
        if match.computers_turn:
            move = match.computers_move()
            match.play(move)
            click.echo(f"The computer plays {match.name(move)}.")
            continue
        click.echo(f"\n{_board_text(match.game)}\n")
        if not _take_turn(match):
            click.echo("The game was left unfinished.")
            return
    click.echo(f"\n{_board_text(match.game)}\n\n{match.state()}")


def _take_turn(match: Match) -> bool:
    """Ask until the board changes. False if the player leaves."""
    while (typed := _ask(f"{match.state()}: ")) not in ("quit", "q", "exit"):
        try:
            if typed in ("undo", "u"):
                match.undo()
                return True
            if typed in ("hint", "h"):
                click.echo(f"Hint: {match.hint()[1]}.")
            elif typed.split() == ["hint", "all"]:
                outcomes = move_outcomes(match.game, seconds=THINKING_SECONDS)
                click.echo(f"\n{outcomes_text(match.game, outcomes)}\n")
            elif typed in ("help", "?"):
                click.echo(_HELP)
            elif typed:
                match.play(parse_move(typed, match.game.grid.rows, match.game.grid.columns))
                return True
        except RecurlabError as error:
            click.echo(f"Sorry, {error}.")
    return False


def _ask(prompt: str) -> str:
    click.echo(prompt, nl=False)
    line = sys.stdin.buffer.readline(_LONGEST_LINE).decode("utf-8-sig", "replace")
    if not line or not sys.stdin.isatty():
        click.echo("".join(filter(str.isprintable, line)))
    return line.strip().lower() if line else "quit"


def _board_text(game: Game) -> str:
    """The last move is in [brackets], and the winning line between *stars*."""
    cells = [[f" {SYMBOLS[player]} " for player in row] for row in players_of(game.grid)]
    for squares, marks in (game.winning_squares, "**"), (game.moves[-1:], "[]"):
        for row, column in squares:
            cells[row][column] = marks[0] + cells[row][column][1] + marks[1]
    return re.sub(r"(.)([XO])(.?)", _coloured, labelled(cells, numbered=True))


def _coloured(piece: re.Match[str]) -> str:
    colour = "bright_blue" if piece[2] == "X" else "yellow"
    return click.style(piece[0], fg=colour, bold=True, reverse=piece[1] != " ")
