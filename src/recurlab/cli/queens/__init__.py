"""`recurlab queens`."""

import click

from recurlab.cli.queens import boards, counts, pictures

queens = click.Group(
    "queens",
    [
        counts.count,
        counts.merge,
        counts.audit,
        boards.list_,
        boards.solve,
        boards.check,
        pictures.show,
        pictures.watch,
    ],
    help="Put N queens on an N×N board so that none attacks another.",
)
