"""Our problems. Each is a file here that defines `problems`, and a name in this list.

Their solvers feed both the tests and the benchmarks.
"""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from importlib import import_module
from numbers import Real
from pathlib import Path
from typing import Any

from recurlab._arguments import one_of, shown
from recurlab.bench.problem import OurProblem, Problem
from recurlab.errors import RecurlabError
from recurlab.isolate.modules import loaded
from recurlab.isolate.worker import described

NAMES = "queens", "uncover", "inarow"


def named(name: str, threads: int, start: int | None) -> list[OurProblem]:
    """One problem may have several races, such as one for each density of mines."""
    module = import_module(f"{__name__}.{one_of('the problem', name, NAMES)}")
    return list(module.problems(threads, start))


def chosen(text: str) -> Problem | str:
    """One of our names, or FILE.py:NAME."""
    file, _, name = text.rpartition(":")
    if text in NAMES:
        return text
    if not file or not name.isidentifier():
        raise RecurlabError(f"--problem is {', '.join(NAMES)} or FILE.py:NAME, got {shown(text)}")
    if not Path(file).is_file():
        raise RecurlabError(f"--problem: there is no file {file!r}")
    try:
        with redirect_stdout(sys.stderr):
            problem = getattr(loaded(Path(file).resolve()), name, None)
    except (Exception, SystemExit) as error:
        raise RecurlabError(f"--problem: {file} did not load. {described(error)}") from None
    if not isinstance(problem, Problem):
        raise RecurlabError(f"--problem: {file} has no bench.Problem called {name}")
    return problem


def starting_at(start: int | None, sizes: Iterable[Any]) -> list[Any]:
    kept = [s for s in sizes if start is None or not isinstance(s, Real) or not s < start]
    if not kept:
        raise RecurlabError(f"--start is {start}, which is past the last size")
    return kept
