"""Our problems. Each is a file here, and a name in this list.

A file defines `problems(settings)`, which yields a Problem for each race. It may also define
`take_in(problem, entrant, settings)`, if users' programs need more than a call, and `guests`. Their
solvers feed both the tests and the benchmarks.
"""

from collections.abc import Iterable
from importlib import import_module
from numbers import Real
from types import ModuleType
from typing import Any

from recurlab.bench.problem import Problem
from recurlab.checks.arguments import one_of, shown
from recurlab.errors import RecurlabError
from recurlab.programs.handin import object_named

NAMES = "queens", "uncover", "inarow"


def module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{one_of('the problem', name, NAMES)}")


def chosen(text: str) -> Problem | str:
    """One of our names, or FILE.py:NAME."""
    if text in NAMES:
        return text
    if ":" not in text:
        raise RecurlabError(f"--problem is {', '.join(NAMES)} or FILE.py:NAME, got {shown(text)}")
    return object_named(text, Problem)


def starting_at(start: int | None, sizes: Iterable[Any]) -> list[Any]:
    kept = [s for s in sizes if start is None or not isinstance(s, Real) or not s < start]
    if not kept:
        raise RecurlabError(f"--start is {start}, which is past the last size")
    return kept
