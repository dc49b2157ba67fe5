"""`recurlab queens`."""

import click

from recurlab.cli.queens import boards, counts

queens = click.Group(
    "queens",
    [counts.count, counts.merge, counts.audit, boards.list_, boards.solve, boards.check],
    help="Put N queens on an N×N board so that none attacks another.",
)
