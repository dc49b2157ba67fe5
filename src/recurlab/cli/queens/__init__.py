"""`recurlab queens`."""

import click

from recurlab.cli.queens.boards import check, list_, solve
from recurlab.cli.queens.counts import count
from recurlab.cli.queens.longrun import audit, forecast, merge, status
from recurlab.cli.queens.pictures import show, watch
from recurlab.cli.queens.reasonable import reasonable

queens = click.Group(
    "queens",
    [audit, check, count, forecast, list_, merge, reasonable, show, solve, status, watch],
    help="Put N queens on an N×N board so that none attacks another.",
)
