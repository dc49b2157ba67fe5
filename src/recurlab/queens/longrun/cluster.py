"""A Dask cluster's workers, as an executor."""

import pkgutil
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

from recurlab import __version__
from recurlab.errors import RecurlabError
from recurlab.host.extras import require
from recurlab.text.phrases import printable

_CONNECT_SECONDS = 10
_CENSUS_SECONDS = 5

# A call that any Python can make, with or without recurlab.
_ASK_RELEASE = pkgutil.resolve_name, "recurlab:__version__"


@contextmanager
def dask_workers(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """The executor, and a function that says how many threads it has: workers come and go."""
    require("distributed", "cluster", "counting on Dask")
    from distributed import Client

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RecurlabError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    checked: set[str] = set()

    @lru_cache(maxsize=1)
    def threads(_period: float) -> int:
        workers = client.nthreads()
        if not checked.issuperset(workers):
            _check_workers(client)
            checked.update(workers)
        return max(1, sum(workers.values()))

    with client:
        try:
            _check_scheduler(client, address)
            executor = client.get_executor(pure=False)
            yield executor, lambda: threads(time.monotonic() // _CENSUS_SECONDS)
        except Exception as error:
            if isinstance(error, RecurlabError | MemoryError) or not _is_the_clusters(error):
                raise
            with suppress(OSError):
                if client.status == "running":
                    _check_workers(client)
            said = printable(f"{type(error).__name__}: {error}")
            raise RecurlabError(f"the cluster at {address} could not finish: {said}") from None


def _is_the_clusters(error: BaseException) -> bool:
    """Anything else is the caller's own, from its `progress`."""
    frames = traceback.walk_tb(error.__traceback__)
    names = {frame.f_globals.get("__name__", "").split(".")[0] for frame, _ in frames}
    return not names.isdisjoint({"distributed", "concurrent"})


def _check_scheduler(client: Any, address: str) -> None:
    """Require recurlab on the scheduler too, since it unpickles the tasks."""
    try:
        release = client.run_on_scheduler(*_ASK_RELEASE)
    except (ImportError, AttributeError) as error:
        release = error
    _check(f"the scheduler at {address}", release)


def _check_workers(client: Any) -> None:
    for worker, release in client.run(*_ASK_RELEASE, on_error="return").items():
        if isinstance(release, str | ImportError | AttributeError):  # or else it has just died
            _check(f"the worker at {worker}", release)


def _check(who: str, release: object) -> None:
    if release != __version__:
        has = f"has recurlab {printable(release)}" if isinstance(release, str) else "lacks recurlab"
        raise RecurlabError(f"{who} {has}: install release {__version__} there")
