"""Call a function in another process, and get back what it returned, as plain data.

A long list comes back as a `Many`. The drivers in support/ keep to the same rules as called.py.
"""

import json
from collections.abc import Callable, Sequence
from functools import partial

from recurlab.isolate import child
from recurlab.isolate.child import Setting
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import Outcome
from recurlab.programs.called import NEXT_CALL, Many, called
from recurlab.programs.errors import CannotTellError
from recurlab.programs.language import Caller

LOADING_SECONDS = 10
_RETURNED, _CANNOT_CALL = "\freturned ", "\fcannot call"


def through(driver: Sequence[str], setting: Setting) -> Caller:
    """The driver takes the numbers as its arguments, and prints each result as JSON."""

    def call(numbers: Sequence[int], seconds: float) -> Outcome:
        outcome = child.run([*driver, *map(str, numbers)], seconds, "", setting)
        if outcome.stdout.endswith(_CANNOT_CALL):
            raise CannotTellError("The function cannot be called with a whole number alone.")
        stdout, _, result = outcome.stdout.rpartition(NEXT_CALL)[2].partition(_RETURNED)
        try:
            value = json.loads(result, strict=False, object_hook=lambda found: Many(**found))
        except (ValueError, TypeError):
            value = result or None
        return outcome._replace(stdout=stdout, value=value)

    return call


def in_python(load: Callable[[], Callable[[int], object]], setting: Setting) -> Caller:
    """`load` gives the function. Each time, it does so in a new process."""
    worker = Worker(partial(called, load), fresh=True, patience=LOADING_SECONDS, setting=setting)

    def call(numbers: Sequence[int], seconds: float) -> Outcome:
        outcome = worker.run(numbers, seconds)
        return outcome._replace(stdout=outcome.stdout.rpartition(NEXT_CALL)[2])

    return call
