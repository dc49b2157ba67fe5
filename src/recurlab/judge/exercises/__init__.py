"""The exercises. Each is a file here that defines EXERCISE, and a name in this list."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from recurlab.judge.exercise import Exercise

NAMES = "queens", "mines", "inarow", "htree"


def named(name: str) -> Exercise:
    exercise: Exercise = import_module(f"{__name__}.{name}").EXERCISE
    return exercise
