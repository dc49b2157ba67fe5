"""`recurlab queens list`, `solve` and `check`."""

import json
import re
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import click

from recurlab.checks.arguments import squares_on
from recurlab.cli.options import TIME, json_flag
from recurlab.cli.output import print_result
from recurlab.cli.queens.puzzles import board_arguments, typed_puzzle
from recurlab.text.notation import listed, parse_squares, square_name
from recurlab.text.phrases import plural

_LARGEST_DRAWN = 64
_FLUSH_ALL_FROM = 24  # from here on, solutions come too slowly to wait for a full buffer


def _squares(columns: Sequence[int]) -> str:
    return " ".join(square_name(square, len(columns)) for square in enumerate(columns))


@click.command("list")
@board_arguments
@click.option("--unique", is_flag=True, help="One of each class under rotation and reflection.")
@click.option("--limit", type=click.IntRange(0, sys.maxsize), help="Stop after this many.")
@click.option("--boards", is_flag=True, help="Draw each solution.")
@json_flag
def list_(
    board: str,
    placed: Sequence[str],
    blocked: Sequence[str],
    unique: bool,
    limit: int | None,
    boards: bool,
    as_json: bool,
) -> None:
    """List the solutions, a line each.

    FILE holds rows of Q (a queen), x (blocked) and dots. Give - to read standard input.
    """
    from recurlab.queens import solutions
    from recurlab.queens.boardtext import board_text

    n, queens, closed = typed_puzzle(board, placed, blocked)
    found = islice(solutions(n, placed=queens, blocked=closed, unique=unique), limit)
    names = [[square_name((row, column), n) for column in range(n)] for row in range(n)]
    before = "["
    text = ""
    for columns in found:
        if as_json:
            text = before + json.dumps(columns)
            before = ",\n "
        elif boards:
            text = board_text(columns, closed) + "\n\n"
        else:
            text = " ".join(map(list.__getitem__, names, columns)) + "\n"
        print(text, end="", flush=n >= _FLUSH_ALL_FROM)
    if as_json:
        print("[]" if before == "[" else "]")
    elif not text and limit != 0:
        click.echo("No solution.", err=True)


@click.command()
@board_arguments
@click.option("--seed", type=int, help="Pick a random solution, the same for the same seed.")
@click.option("--seconds", type=TIME, help="Give up after this long.  [default: 60s at most]")
@json_flag
def solve(
    board: str,
    placed: Sequence[str],
    blocked: Sequence[str],
    seed: int | None,
    seconds: float | None,
    as_json: bool,
) -> None:
    """Find one solution, or complete a board.

    FILE holds rows of Q (a queen), x (blocked) and dots. Give - to read standard input.
    Above 64, it prints the column of each row's queen, from 0, instead of a board.
    """
    from recurlab import queens
    from recurlab.queens.boardtext import board_text

    n, given, closed = typed_puzzle(board, placed, blocked)
    columns = queens.solve(n, placed=given, blocked=closed, seed=seed, seconds=seconds)
    if as_json:
        click.echo(json.dumps({"n": n, "solution": columns}))
    elif columns is None:
        click.echo("No solution.")
    elif n > _LARGEST_DRAWN:
        click.echo(" ".join(map(str, columns)))
    else:
        click.echo(f"{board_text(columns, closed)}\n\nQueens: {_squares(columns)}")


@click.command()
@click.argument("given", metavar="FILE|SQUARES...", nargs=-1, required=True)
@click.option("--size", type=click.IntRange(1), help="N, for squares.  [default: how many]")
@json_flag
def check(given: Sequence[str], size: int | None, as_json: bool) -> None:
    """Say whether a board is a solution, or which two queens clash.

    Give a file of Q and dots, - for standard input, squares such as b4 d3 a2 c1,
    or each row's column, from 0, such as 1 3 0 2.
    """
    from recurlab.queens.boardtext import read_board
    from recurlab.queens.clashes import first_clash

    text = " ".join(given)
    if len(given) == 1 and (Path(text).exists() or not text[-1:].isdigit()):
        n, placed, _ = read_board(Path(text))
        queens = sorted(placed)
    elif re.fullmatch(r"[\s,;]*(?:[0-9]{1,9}\b[\s,;]*)+", text):
        n = size or len(listed(text))
        queens = squares_on(n, n, "columns", enumerate(map(int, listed(text))))
    else:
        n = size or len(listed(text))
        queens = sorted(set(parse_squares(text, n, n)))

    clash = first_clash(queens)
    solved = not clash and len(queens) == n
    names = [square_name(queen, n) for queen in clash[:2]] if clash else None
    if clash and names:
        verdict = f"Not a solution: the queens on {names[0]} and {names[1]} share a {clash[2]}."
    elif solved:
        verdict = f"A solution: {plural(n, 'queen')}, and none attacks another."
    else:
        verdict = f"Not a solution: no queens clash, but there are {len(queens)} of {n}."
    data = {"n": n, "queens": len(queens), "is_solution": solved, "clash": clash and clash[:2]}
    print_result(as_json, data, verdict)
    sys.exit(0 if solved else 1)
