"""A time that other work on the machine does not swell.

While code runs, it works, or it sleeps or reads, or it waits for a core. The last is left out.
"""

import math
from typing import NamedTuple

from recurlab.isolate.outcome import Usage

_LONGEST_TURN = 0.01  # seconds: about the most that other work keeps a core that it has taken


class Counters(NamedTuple):
    """What the system has counted for a process and its children. None is what it cannot tell."""

    cpu: float
    sleeps: float | None = None
    pushed_off: float = 0
    """How often another process took the core."""
    main_cpu: float | None = None
    main_waited: float | None = None
    """The seconds in which the main thread waited for a core."""

    def since(self, then: "Counters") -> "Counters":
        pairs = zip(self, then, strict=True)
        return Counters(*(None if a is None or b is None else a - b for a, b in pairs))  # type: ignore[arg-type]


def usage(wall: float, counted: Counters) -> Usage:
    """On several cores at once, waiting cannot be told from a poor sharing of work, and stays."""
    if counted.sleeps == 0:
        waited = math.inf
    elif counted.main_waited is not None and (counted.main_cpu or 0) >= 0.8 * counted.cpu:
        waited = counted.main_waited
    else:
        waited = counted.pushed_off * _LONGEST_TURN
    crowded = counted.pushed_off * _LONGEST_TURN > wall
    return Usage(max(wall - waited, min(wall, counted.cpu)), counted.cpu, crowded)
