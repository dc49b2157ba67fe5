"""The far end of a call to a function in Python. It starts for every call, so it imports little."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from recurlab.answers.sealing import Sealed
from recurlab.isolate.worker import ignore_stderr, timed
from recurlab.programs import modules

MAX_ITEMS, NEXT_CALL = 3000, "\f\f\n"


class Many(NamedTuple):
    length: int


def loaded(file: Path, title: str, takes_number: bool) -> Callable[[int], object]:
    """The number goes to the function, or else to its class."""
    module = modules.loaded(file, title)
    if takes_number:
        return lambda number: modules.function_in(module, title)(number)
    return lambda number: modules.function_in(module, title, number)()


def called(load: Callable[[], Callable[[int], object]], *numbers: int) -> Any:
    def finished(number: int) -> Any:
        return _drained(result) if isinstance(result := function(number), Iterator) else result

    ignore_stderr()
    function = load()
    for number in numbers:
        print(end=NEXT_CALL, flush=True)
        result = timed(partial(finished, number)).value
    if isinstance(result, list | tuple | set) and len(result) > MAX_ITEMS:
        return Many(len(result))
    return result if isinstance(result, Many) else Sealed(result)


def _drained(items: Iterator[object]) -> list[Any] | Many:
    """A generator may yield a list and then change it, so each item is copied at once."""
    first = [deepcopy(item) for item in islice(items, MAX_ITEMS)]
    rest = sum(1 for _ in items)
    return Many(MAX_ITEMS + rest) if rest else first
