"""A Dask cluster's workers, as an executor."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from functools import lru_cache

from recurlab._extras import require
from recurlab.errors import RecurlabError

_CONNECT_SECONDS = 10
_CENSUS_SECONDS = 5


@contextmanager
def dask_workers(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """The executor, and a function that says how many threads it has: workers come and go."""
    require("distributed", "cluster", "counting on Dask")
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RecurlabError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    @lru_cache(maxsize=1)
    def threads(_period: float) -> int:
        return max(1, sum(client.nthreads().values()))

    with client:
        try:
            executor = client.get_executor(pure=False)
            yield executor, lambda: threads(time.monotonic() // _CENSUS_SECONDS)
        except (CancelledError, KilledWorker, ImportError) as error:
            raise RecurlabError(f"the cluster at {address} could not finish: {error!r}") from None
