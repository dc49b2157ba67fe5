"""A whole benchmark run, for `recurlab bench` and `pytest --benchmark` alike."""

import signal
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path

from recurlab._arguments import one_of
from recurlab.bench.machine import describe_machine
from recurlab.bench.racing import Racer
from recurlab.bench.record import FILE_NAME, Record
from recurlab.bench.suites import Suite
from recurlab.errors import RecurlabError


class Harness:
    """Saves its record after every run. Call `finish`, however it ends."""

    def __init__(
        self,
        suites: Sequence[Suite],
        budget: float,
        threads: int,
        baseline: str | None,
        folder: Path | None,
        home: Path = Path(),
    ) -> None:
        """Without a folder, it makes a new one under `home`."""
        now, machine = datetime.now(UTC), describe_machine()
        self.baseline = baseline
        self.racers = [Racer(suite, budget, self._save) for suite in suites]
        races = [racer.race for racer in self.racers]
        self.record = Record(now.isoformat(timespec="seconds"), budget, threads, machine, races)
        if baseline is not None:
            one_of("--baseline", baseline, self.record.solvers)
        self.folder = folder or _unused(home / "results" / "local" / f"{now:%Y-%m-%d_%H%M%S}")
        if (self.folder / FILE_NAME).exists():
            raise RecurlabError(f"{self.folder} holds an earlier run: choose another folder")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._current: Racer | None = None
        for stop in signal.SIGTERM, signal.SIGHUP:  # as Ctrl-C, so that no solver is left running
            if signal.getsignal(stop) == signal.SIG_DFL:
                signal.signal(stop, signal.default_int_handler)

    @property
    def begun(self) -> bool:
        return self._current is not None

    def measure(self, racer: Racer, index: int) -> None:
        """Each racer's sizes are to be taken in order."""
        if self._current and self._current is not racer:
            self._current.close()
        self._current = racer
        racer.measure(index)

    def finish(self, *, complete: bool) -> None:
        from recurlab.bench.publishing import publish  # matplotlib is slow to import

        if self._current:
            self._current.close()
        self.record.complete = complete
        self._save()
        publish(self.record, self.folder, self.baseline)

    def _save(self) -> None:
        self.record.save(self.folder)


def _unused(wanted: Path) -> Path:
    numbered = (wanted.with_name(f"{wanted.name}_{number}") for number in count(2))
    return next(folder for folder in chain([wanted], numbered) if not folder.exists())
