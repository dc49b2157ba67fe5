"""`recurlab queens`."""

import click

from recurlab.cli.queens.boards import check, list_, solve
from recurlab.cli.queens.counts import audit, count, merge
from recurlab.cli.queens.pictures import show, watch
from recurlab.cli.queens.reasonable import reasonable

queens = click.Group(
    "queens",
    [audit, check, count, list_, merge, reasonable, show, solve, watch],
    help="Put N queens on an N×N board so that none attacks another.",
)
