"""The process in which a Python solver is timed. It takes a request a line, and replies in kind."""

import importlib
import json
import numbers
import os
import runpy
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from recurlab._arguments import shown
from recurlab.bench.child import peak_bytes
from recurlab.bench.trial import Trial

_REPEAT_FOR_SECONDS = 0.005


def users_function(file: str, name: str, n: int) -> Trial:
    sys.argv = [file]
    sys.path.insert(0, str(Path(file).parent))
    sys.dont_write_bytecode = True
    function = runpy.run_path(file, run_name=Path(file).stem).get(name)
    if not callable(function):
        raise NameError(f"{Path(file).name} has no function {name}")
    return Trial(lambda: function(n), _whole_number)


def _whole_number(result: object) -> int:
    if isinstance(result, bool) or not isinstance(result, numbers.Integral):
        raise TypeError(f"it returned {shown(result)}, and must return the count as an int")
    if abs(int(result)) > 10**60:
        raise OverflowError(f"it returned {shown(result)}")
    return int(result)


def _measure(new_trial: Callable[[], Trial], trial: Trial, repeat: bool) -> dict[str, object]:
    """A very quick call is repeated, since one alone would mostly time the process waking up."""
    walls, cpus, answers, began = [], [], set(), time.perf_counter()
    while True:
        cpu, wall = time.process_time(), time.perf_counter()
        result = trial.run()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
        answers.add(trial.answer(result))
        if not repeat or time.perf_counter() - began > _REPEAT_FOR_SECONDS:
            break
        trial = new_trial()
    return {
        "answer": answers.pop() if len(answers) == 1 else " or ".join(map(str, answers)),
        "wall": statistics.median(walls),
        "cpu": statistics.median(cpus),
        "peak_bytes": peak_bytes(),
    }


def _serve(reply_to: int) -> None:
    requests = os.fdopen(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def reply(**fields: Any) -> None:
        os.write(reply_to, json.dumps(fields).encode() + b"\n")

    for line in requests:
        module, name, arguments, repeat = json.loads(line)
        try:
            new_trial = partial(getattr(importlib.import_module(module), name), *arguments)
            trial = new_trial()
            reply(ready=True)
            reply(**_measure(new_trial, trial, repeat))
        except Exception as error:
            reply(error=_described(error))


def _described(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    ours = place.filename == __file__ or place.filename.startswith("<")
    where = "" if ours else f" at {Path(place.filename).name}, line {place.lineno}"
    hint = " It waits for input, and gets none." if isinstance(error, EOFError) else ""
    return f"{type(error).__name__}{where}: {str(error)[:300]}.{hint}"


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
