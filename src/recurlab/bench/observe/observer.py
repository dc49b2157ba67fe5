"""What can be asked of any solver."""

from dataclasses import dataclass
from typing import NoReturn

from recurlab.bench.facts import Call
from recurlab.bench.plan.inputs import Input
from recurlab.isolate.outcome import StoppedError


class Observer:
    """Runs one solver. Each method that does so raises StoppedError if no answer comes in time."""

    flags = ""
    """Those that it was compiled with."""

    def call_alone(self, given: Input, seed: int, seconds: float) -> Call:
        """In a new process."""
        raise NotImplementedError

    def note(self) -> str:
        """What running it has shown, for the report."""
        return ""

    def likely_cause(self) -> str:
        """Of its wrong answers."""
        return ""

    def rest(self) -> None:
        """End any process that it keeps. It can still be used."""

    def close(self) -> None:
        """Remove its files too."""
        self.rest()


@dataclass
class Unable(Observer):
    """Stands for a solver that cannot be run at all."""

    stop: StoppedError

    def call_alone(self, given: Input, seed: int, seconds: float) -> NoReturn:
        raise self.stop
