"""A run as tables, charts and pages. All that they show is in a `Report`."""

from collections.abc import Mapping
from typing import NamedTuple

from recurlab.bench.forecast import Forecast
from recurlab.bench.record import Record

WAITS = {1: "a second", 60: "a minute", 3600: "an hour"}


class Outlook(NamedTuple):
    """What a solver's times say of other sizes. What they cannot support is left out."""

    largest: Mapping[int, float | str | None]
    """The largest size that it does in each of the WAITS."""
    following: tuple[float, Forecast] | None
    """The size after its last."""
    growth: str


class Report(NamedTuple):
    record: Record
    outlooks: Mapping[tuple[str, str], Outlook]
    """By the names of a race and a solver."""
    baseline: str | None = None
