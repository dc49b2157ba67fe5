"""Where one submission is judged: a scratch folder, and the time that it has left."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from recurlab.isolate.child import Setting

MAX_MEMORY = 4 * 2**30
TIME_LIMIT = 10.0


class Rules(NamedTuple):
    time_limit: float = TIME_LIMIT
    """For all the runs that lead to a verdict. Building is not counted."""
    budget: float | None = None
    """For each run at a larger N, to see how far a right counter gets. None skips those."""
    count_pattern: re.Pattern[str] | None = None


class Desk:
    def __init__(
        self, folder: Path, rules: Rules, cancelled: threading.Event | None = None
    ) -> None:
        self.folder, self.rules, self.left = folder, rules, rules.time_limit
        variables = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1", "MPLBACKEND": "agg"}
        variables["ASAN_OPTIONS"] = "detect_leaks=0"
        self.setting = Setting(folder, variables, MAX_MEMORY, cancelled)

    @contextmanager
    def timed(self, share: float = 0.4) -> Iterator[float]:
        """Gives the seconds that one run may take, and charges what it took."""
        started = time.monotonic()
        try:
            yield max(0.2, min(self.left, share * self.rules.time_limit))
        finally:
            self.left -= time.monotonic() - started
