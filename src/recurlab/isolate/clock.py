"""A time that other work on the machine does not swell.

While code runs, it works, or it sleeps or reads, or it waits for a core. The last is left out.
"""

from typing import NamedTuple

from recurlab.isolate.outcome import Usage

_OFTEN = 100  # times a second


class Counters(NamedTuple):
    """What the system has counted for a process and its children. Only Linux tells the last two."""

    cpu: float
    pushed_off: float = 0
    """How often it lost a core that it still wanted."""
    main_cpu: float = 0
    main_waited: float = 0
    """The seconds in which the main thread waited for a core."""

    def since(self, then: "Counters") -> "Counters":
        return Counters(*(now - before for now, before in zip(self, then, strict=True)))


def usage(wall: float, counted: Counters) -> Usage:
    """Take off only a wait that the system measured, and that the code did not cause itself."""
    own_other_threads = max(0, counted.cpu - counted.main_cpu)
    waited = max(0, counted.main_waited - own_other_threads)
    at_least = min(wall, counted.cpu)
    return Usage(max(wall - waited, at_least), counted.cpu, counted.pushed_off > _OFTEN * wall)
