"""Which instruction set the join and the colour split use."""

import os

from recurlab.checks.arguments import one_of
from recurlab.queens import _join

COMPILER = _join.COMPILER
AVAILABLE = _join.instruction_sets()


def instruction_set(wanted: str | None = None) -> str:
    """By default the one that RECURLAB_ISA names, or else the fastest that this CPU runs."""
    if wanted is not None:
        return one_of("on this CPU, isa", wanted, AVAILABLE)
    wanted = os.environ.get("RECURLAB_ISA", "").lower() or AVAILABLE[-1]
    return one_of("on this CPU, RECURLAB_ISA", wanted, AVAILABLE)
