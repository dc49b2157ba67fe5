"""Our problems. Each is a file here, and a name in this list.

A file defines `problems(options)`, which yields a Problem for each race. It may also define
`observer_for`, if users' programs need more than a call, and `guests`. Their solvers feed both the
tests and the benchmarks.
"""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from types import ModuleType

from recurlab.bench.observe.choice import Choose, observer_for
from recurlab.bench.options import Options
from recurlab.bench.plan.races import Plan, plans_for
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


def planned(name: str, options: Options, *, guests: bool) -> Iterator[tuple[list[Plan], Choose]]:
    ours = module(name)
    joining = ours.guests() if guests and hasattr(ours, "guests") else []
    choose = partial(ours.observer_for, options) if hasattr(ours, "observer_for") else observer_for
    for problem in ours.problems(options):
        yield plans_for(problem, options, is_ours=True, guests=joining), choose
