"""Call a function in another process, and get back what it returned, as plain data.

A long list comes back as a `Many`. The drivers in support/ keep to the same rules as called.py.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from recurlab.answers.sealing import Classes, opened
from recurlab.isolate import child
from recurlab.isolate.child import Setting
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import Outcome
from recurlab.programs.called import NEXT_CALL, Many, called
from recurlab.programs.errors import CannotTellError
from recurlab.programs.language import Caller

_LOADING_SECONDS = 10
_RETURNED = "\freturned "
_CANNOT_CALL = "\fcannot call"


def through(driver: Sequence[str], setting: Setting) -> Caller:
    """The driver takes the numbers as its arguments, and prints each result as JSON."""

    def call_with(numbers: Sequence[int], seconds: float) -> Outcome:
        outcome = child.run([*driver, *map(str, numbers)], seconds, "", setting)
        if outcome.stdout.endswith(_CANNOT_CALL):
            raise CannotTellError("The function cannot be called with a whole number alone.")
        stdout, _, result = outcome.stdout.rpartition(NEXT_CALL)[2].partition(_RETURNED)
        try:
            value = json.loads(result, strict=False, object_hook=lambda found: Many(**found))
        except (ValueError, TypeError):
            value = result or None
        return outcome._replace(stdout=stdout, value=value)

    return call_with


def worker_for(load: Callable[[], object], setting: Setting, *, counts: bool = False) -> Worker:
    """`load` gives the function."""
    return Worker(partial(called, load, counts), patience=_LOADING_SECONDS, setting=setting)


def call(worker: Worker, arguments: Sequence[object], seconds: float, classes: Classes) -> Outcome:
    """Call a function in its worker.

    Its value is a list: the result, and then each argument as the call left it.
    """
    outcome = worker.run([arguments], seconds)
    if isinstance(outcome.value, int):
        value = [Many(outcome.value)]
    else:
        value = [opened(each, classes, is_trusted=not worker.is_confined) for each in outcome.value]
    return outcome._replace(value=value, stdout=outcome.stdout.rpartition(NEXT_CALL)[2])


def in_python(load: Callable[[], object], setting: Setting) -> Caller:
    """Each time, it starts a new process."""
    worker = worker_for(load, setting, counts=True)

    def call_with(numbers: Sequence[int], seconds: float) -> Outcome:
        with closing(worker):
            *_, outcome = (call(worker, [number], seconds, Classes()) for number in numbers)
        return outcome._replace(value=outcome.value[0])

    return call_with
