"""How many threads this process can keep busy, and has the memory for."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from recurlab.checks.arguments import whole_number

MAX_THREADS = 1024
_ROOT = Path("/")
_SMALL_BYTES = 2**24  # a thread that needs less is not worth the asking


def checked_threads(threads: object, bytes_each: int = 0) -> int:
    """The number given, or else one for each core, as far as the memory goes."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    if bytes_each < _SMALL_BYTES:
        return usable_cores()
    return max(1, min(usable_cores(), usable_bytes() // bytes_each))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *_quotas()])


def usable_bytes() -> int:
    """A tenth of a container's limit is left for Python and the files that it writes."""
    import psutil

    limits = [*_settings("", "memory.max"), *_settings("memory", "memory.limit_in_bytes")]
    return min([psutil.virtual_memory().available, *(limit * 9 // 10 for [limit] in limits)])


@cache
def _quotas() -> list[int]:
    old = _settings("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    pairs = [*_settings("", "cpu.max"), *old]
    return [math.ceil(quota / period) for quota, period in pairs if quota > 0]


def _settings(controller: str, *names: str) -> Iterator[list[int]]:
    """The numbers in these files, for our Linux control group and each one above it.

    Version 2 of control groups has one tree, whose controller has no name.
    """
    listing = _ROOT / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            group = Path(path.lstrip("/"))
            for level in group, *group.parents:
                folder = _ROOT / "sys/fs/cgroup" / controller / level
                with suppress(OSError, ValueError):  # no such file, or "max"
                    words = " ".join((folder / name).read_text() for name in names).split()
                    yield [int(word) for word in words]
