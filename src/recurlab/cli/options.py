"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import click

from recurlab._durations import parse_duration

Decorator: TypeAlias = Callable[[Callable[..., None]], Callable[..., None]]

FILE = click.Path(path_type=Path, dir_okay=False, allow_dash=True)


def duration_option(name: str, default: str | None, description: str) -> Decorator:
    return click.option(
        name, type=parse_duration, metavar="TIME", default=default, help=description
    )


json_flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
threads_option = click.option("--threads", type=int, help="Threads to use.  [default: every core]")
