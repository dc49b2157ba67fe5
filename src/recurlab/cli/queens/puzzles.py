"""How the queens commands are told their board."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recurlab.cli.options import together
from recurlab.text.notation import parse_squares

if TYPE_CHECKING:
    from recurlab.queens.puzzle import Puzzle


board_arguments = together(
    click.argument("board", metavar="N|FILE"),
    click.option(
        "--placed",
        multiple=True,
        metavar="SQUARES",
        help="Queens already there, as in b4,d5. Rank 1 is the bottom row.",
    ),
    click.option("--blocked", multiple=True, metavar="SQUARES", help="Squares to keep empty."),
)


def typed_puzzle(board: str, placed: Sequence[str], blocked: Sequence[str]) -> Puzzle:
    """`board` is a size, or a file of Q, . and x, or - for standard input."""
    from recurlab.queens.boardtext import read_board
    from recurlab.queens.puzzle import Puzzle

    if re.fullmatch(r"[-+]?[0-9][0-9_]{0,30}(?<!_)", board):
        puzzle = Puzzle(int(board.replace("_", "")), frozenset(), frozenset())
    elif board == "-" or (board and Path(board).exists()):
        puzzle = read_board(Path(board))
    else:
        raise click.UsageError(f"{board!r} is neither a whole number nor a file that exists")
    n = puzzle.n
    return Puzzle(
        n,
        puzzle.placed.union(parse_squares(" ".join(placed), n, n)),
        puzzle.blocked.union(parse_squares(" ".join(blocked), n, n)),
    )
