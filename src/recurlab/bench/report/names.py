"""The names of a run's charts."""

import re

from recurlab.bench.record import Race, Record

KINDS = {
    "": "Time against size",
    "-speed": "Speed beside the baseline",
    "-memory": "Memory against size",
    "-calls": "Calls against size",
}
"""By the end of a file's name."""

HISTORY = "commits.png"


def chart_name(race: Race, kind: str = "") -> str:
    """A problem's families share a chart. So do races named like mines-5 and mines-8."""
    stem = re.sub(r"\W", "_", re.sub(r"-\d+$", "", race.name))[:60] or "chart"
    return f"{stem}{kind}.png"


def chart_names(record: Record) -> list[str]:
    """All that it might have."""
    return [chart_name(race, kind) for race in record.races for kind in KINDS]


def chart_title(name: str) -> str:
    _, hyphen, kind = name.removesuffix(".png").partition("-")
    return KINDS[hyphen + kind]
