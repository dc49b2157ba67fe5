"""Lengths of time, as people write and read them."""

import re

from recurlab.checks.arguments import shown
from recurlab.errors import RecurlabError

_YEAR = 365.25 * 86400
MAX_SECONDS = 1000 * _YEAR

_UNITS = {
    name: seconds
    for names, seconds in {
        "ms msec millisecond milliseconds": 1e-3,
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "d day days": 86400,
        "w week weeks": 7 * 86400,
        "y year years": _YEAR,
    }.items()
    for name in names.split()
}
_TERM = re.compile(r"\s*([0-9]+(?:\.[0-9]*)?(?:e-?[0-9]+)?|\.[0-9]+)\s*([a-z]*)")


def parse_duration(text: str) -> float:
    """Seconds, from `30`, `0.5s`, `10 min` or `1h30m`."""
    cleaned = text.strip().lower()
    terms = _TERM.findall(cleaned)
    if len(terms) == 1 and not terms[0][1]:
        terms = [(terms[0][0], "s")]
    if not terms or _TERM.sub("", cleaned) or any(unit not in _UNITS for _, unit in terms):
        raise RecurlabError(f"{shown(text)} is not a length of time: try 30, 0.5s, 10min, 2h or 1d")
    seconds: float = sum(float(amount) * _UNITS[unit] for amount, unit in terms)
    if not 0 < seconds <= MAX_SECONDS:
        raise RecurlabError(f"a time must be above 0 and at most 1000 years, got {shown(text)}")
    return seconds


def duration_text(seconds: float) -> str:
    """Three figures, in the unit that suits."""
    for unit, size, start in (
        ("years", _YEAR, 2 * _YEAR),
        ("days", 86400, 2 * 86400),
        ("h", 3600, 3600),
        ("min", 60, 120),
        ("s", 1, 0.9995),
        ("ms", 1e-3, 0.9995e-3),
        ("µs", 1e-6, 0.9995e-6),
    ):
        if seconds >= start:
            return f"{three_figures(seconds / size)} {unit}"
    return f"{three_figures(seconds * 1e9)} ns"


def rough_duration(seconds: float) -> str:
    """A length of time as people say it: about 4 minutes, about a day."""
    if seconds > MAX_SECONDS:
        return "over 1,000 years"
    units = ("year", _YEAR), ("month", _YEAR / 12), ("day", 86400), ("hour", 3600), ("minute", 60)
    for unit, size in units:
        if seconds >= size * (1.5 if unit == "month" else 0.9):
            count = round(float(f"{seconds / size:.2g}"))
            one = "an hour" if unit == "hour" else f"a {unit}"
            return f"about {one if count == 1 else f'{count:,} {unit}s'}"
    return f"about {duration_text(float(f'{seconds:.2g}'))}"


def three_figures(value: float) -> str:
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"
