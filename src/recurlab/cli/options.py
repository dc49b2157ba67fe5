"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import click

from recurlab.errors import RecurlabError
from recurlab.text.durations import parse_duration
from recurlab.text.notation import parse_size

Command: TypeAlias = Callable[..., None]
Decorator: TypeAlias = Callable[[Command], Command]


class Parsed(click.ParamType):  # type: ignore[type-arg]  # generic only in the newest click
    """A value that one of our parsers reads."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except RecurlabError as error:
            self.fail(str(error), param, ctx)


FILE = click.Path(path_type=Path, dir_okay=False, allow_dash=True)
OUT_FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)
TIME = Parsed("time", parse_duration)
DELAY = Parsed("time", lambda text: 0.0 if text.strip() == "0" else parse_duration(text))
SIZE = Parsed("size", parse_size)

json_flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
threads_option = click.option("--threads", type=int, help="Threads to use.  [default: every core]")


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


count_pattern_option = click.option(
    "--count-pattern", metavar="REGEX", help="Where a program's count is, as in 'total: (\\d+)'."
)
solver_options = together(
    click.option(
        "--solver",
        multiple=True,
        metavar="[NAME=]FILE[:FUNCTION]",
        help="Your C, C++, Java or Python file, or a function in it.",
    ),
    click.option(
        "--command",
        multiple=True,
        metavar="[NAME=]COMMAND",
        help='Your program, as in "./queens {n}".',
    ),
    count_pattern_option,
    click.option(
        "--flags",
        multiple=True,
        metavar="[NAME=]FLAGS",
        help='For the compiler, as in "quick=-O3 -march=native".',
    ),
)
