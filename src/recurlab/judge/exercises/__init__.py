"""Our exercises. Each is a module here that defines EXERCISE, and a name in this list."""

from importlib import import_module

from recurlab.checks.arguments import one_of
from recurlab.judge.exercise import Exercise

NAMES = "queens", "mines", "inarow", "htree"


def named(name: str) -> Exercise:
    exercise: Exercise = import_module(f"{__name__}.{one_of('the exercise', name, NAMES)}").EXERCISE
    return exercise
