"""The far end of a call to a function in Python. It starts for every call, so it imports little."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from recurlab.answers.sealing import sealed
from recurlab.isolate.worker import timed
from recurlab.programs import modules
from recurlab.programs.finishing import finished

MAX_ITEMS = 3000
NEXT_CALL = "\f\f\n"


class Many(NamedTuple):
    """Stands for a long list."""

    length: int


@cache
def loaded(file: Path, title: str, to_its_class: bool = False) -> Callable[..., object]:
    """The arguments go to the function, or else to its class."""
    module = modules.loaded(file, title)
    if to_its_class:
        return lambda *arguments: modules.function_in(module, title, *arguments)()
    return lambda *arguments: modules.function_in(module, title)(*arguments)


def called(load: Callable[[], Any], counts: bool, arguments: Sequence[Any]) -> Any:
    """The result and the arguments, sealed. If it `counts`, a long result is only its length."""

    def call() -> Any:
        result = function(*arguments)
        return _counted(result) if counts else finished(result, deepcopy)

    _ignore_stderr()
    function = load()
    print(end=NEXT_CALL)
    result = timed(call).value
    return result.length if isinstance(result, Many) else list(map(sealed, [result, *arguments]))


@cache
def _ignore_stderr() -> None:
    """Warnings and logs are no part of what it prints."""
    sys.stderr = open(os.devnull, "w", errors="replace")  # noqa: SIM115, PTH123


def _counted(result: Any) -> Any:
    """A generator may yield a list and then change it, so each item is copied at once."""
    if isinstance(result, Iterator):
        first = [deepcopy(item) for item in islice(result, MAX_ITEMS)]
        return Many(MAX_ITEMS + rest) if (rest := sum(1 for _ in result)) else first
    is_long = isinstance(result, list | tuple | set) and len(result) > MAX_ITEMS
    return Many(len(result)) if is_long else result
