"""The process in which a Python function runs. It takes pickled requests, and replies in JSON."""

import functools
import gc
import json
import os
import pickle
import sys
import time
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

from recurlab.isolate.system import peak_bytes

_REPEAT_FOR_SECONDS = 0.005


class Trial(NamedTuple):
    """One call, ready to be timed."""

    run: Callable[[], Any]
    answer: Callable[[Any], object] = lambda result: result
    """Turns the result into something that JSON can hold. It is not timed."""


class ResultError(Exception):
    """A function returned something of the wrong kind. The message is shown as it is."""


def serve() -> None:
    """The function's own input is empty, and all that it prints goes to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv[1:] = []
    sys.dont_write_bytecode = True
    _let_pools_find_a_scripts_functions()

    def reply(**fields: Any) -> None:
        sys.stdout.flush()
        print(json.dumps(fields), file=replies, flush=True)

    while requests.peek(1):
        maker, arguments, repeat = pickle.load(requests)
        try:
            new_trial = functools.partial(_set_up, pickle.loads(maker), arguments)
            trial = new_trial()
            reply(ready=True)
            reply(**_measure(trial, new_trial if repeat else None))
        except (Exception, SystemExit) as error:
            reply(error=described(error))


def described(error: BaseException) -> str:
    """The error, and the last line of the user's own code that it passed through."""
    import sysconfig
    import traceback
    from pathlib import Path

    if isinstance(error, ResultError):
        return str(error)
    not_theirs = str(Path(__file__).parents[1]), sysconfig.get_path("stdlib"), "<frozen"
    places = [(at.filename, at.lineno) for at in traceback.extract_tb(error.__traceback__)]
    theirs = [(Path(file).name, line) for file, line in places if not file.startswith(not_theirs)]
    where = " at {}, line {}".format(*theirs[-1]) if theirs else ""
    hint = " It waits for input, and gets none." if isinstance(error, EOFError) else ""
    return f"{type(error).__name__}{where}: {str(error)[:300].rstrip('.')}.{hint}"


def _set_up(maker: Callable[..., Trial], arguments: bytes) -> Trial:
    """Each call gets its own copy of the arguments, and so may change them."""
    return maker(*pickle.loads(arguments))


def _measure(trial: Trial, again: Callable[[], Trial] | None) -> dict[str, object]:
    """A very quick call is repeated, since one alone would mostly time the process waking up."""
    walls, cpus, answers, began = [], [], [], time.perf_counter()
    while True:
        cpu, wall = _cpu_seconds(), time.perf_counter()
        result = trial.run()
        walls.append(time.perf_counter() - wall)
        cpus.append(_cpu_seconds() - cpu)
        if (answer := trial.answer(result)) not in answers:
            answers.append(answer)
        if not again or time.perf_counter() - began > _REPEAT_FOR_SECONDS:
            break
        trial = again()
    return {
        "value": answers[0] if len(answers) == 1 else " or ".join(map(str, answers)),
        "wall": sorted(walls)[len(walls) // 2],
        "cpu": sorted(cpus)[len(cpus) // 2],
        "peak_bytes": peak_bytes(),
    }


def _cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system + time.process_time()


def _let_pools_find_a_scripts_functions() -> None:
    """multiprocessing looks them up in __main__, which is not the script here.

    A forked child has them somewhere in its memory. Any other must be sent them whole.
    """
    if sys.platform == "linux" and sys.version_info < (3, 14):
        vars(sys.modules["__main__"])["__getattr__"] = _found_in_memory
    else:
        from multiprocessing.reduction import ForkingPickler

        ForkingPickler.reducer_override = _sent_whole  # type: ignore[method-assign, unused-ignore]


def _sent_whole(_pickler: object, thing: Any) -> Any:
    kinds = FunctionType, type, functools._lru_cache_wrapper
    if isinstance(thing, kinds) and thing.__module__ == "__main__":
        from recurlab.isolate.parcel import packed

        return pickle.loads, (packed(thing),)
    return NotImplemented


def _found_in_memory(name: str) -> object:
    for thing in () if name.startswith("__") else gc.get_objects():
        if isinstance(thing, FunctionType | type) and thing.__qualname__ == name:  # noqa: SIM102
            if thing.__module__ == "__main__":
                return thing
    raise AttributeError(name)
