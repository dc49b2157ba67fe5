"""One thread's use of a card: memory, copies and launches, through CuPy."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from recurlab.errors import LimitError, RecurlabError
from recurlab.queens.engine.base import Stop
from recurlab.queens.engine.gpu import shapes
from recurlab.queens.engine.gpu.cards import Card, first_line

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

KERNELS = "list_lanes", "list_stream", "tally", "weigh", "price_tallies", "price_each"
_FILES = (
    "warp",
    "placements",
    "list",
    "meeting",
    "thin",
    "tables",
    "dense",
    "sparse",
    "meet",
    "weigh",
)
_ALIGNMENT = 256
_WIDE_SHEAVES_FROM = 200_000  # bytes of shared memory


def source() -> str:
    """All the kernels' code. It must be ASCII, as CuPy saves it in the locale's encoding."""
    folder = Path(__file__).with_name("kernels")
    files = (folder / f"{name}.cu" for name in _FILES)
    return "".join(f'#line 1 "{file.name}"\n{file.read_text("ascii")}' for file in files)


def options(slices: int) -> tuple[str, ...]:
    defined = shapes.definitions(slices).items()
    return "--std=c++17", *(f"-D{name}={value}" for name, value in defined)


def slices_on(card: Card) -> int:
    """Wide sheaves are quicker, but their tables take twice the shared memory."""
    return 8 if card.shared >= _WIDE_SHEAVES_FROM else 4


@contextmanager
def on(card: Card) -> Iterator[None]:
    """Make it this thread's card, and name it in any error from CUDA.

    CuPy's own `with Device(k)` fails on leaving if the card before, at first card 0, is busy.
    """
    import cupy

    runtime = cupy.cuda.runtime
    before = card.number
    try:
        before = runtime.getDevice()
        runtime.setDevice(card.number)
        yield
    except (RuntimeError, PermissionError, cupy.cuda.compiler.CompileException) as error:
        raise RecurlabError(f"{card} failed: {first_line(error)}") from None
    finally:
        with suppress(runtime.CUDARuntimeError):
            runtime.setDevice(before)


@cache
def kernels(card: Card) -> dict[str, Any]:
    """CuPy keeps what it compiles on disk, so only the first use on a machine is slow."""
    import cupy

    with on(card):
        module = cupy.RawModule(code=source(), options=options(slices_on(card)))
        found = {name: module.get_function(name) for name in KERNELS}
        for kernel in found.values():
            kernel.max_dynamic_shared_size_bytes = card.shared - kernel.shared_size_bytes
    return found


def free_bytes(card: Card) -> int:
    import cupy

    with on(card):
        return int(cupy.cuda.runtime.memGetInfo()[0])


class Room:
    """A stretch of the card's memory, used as a stack: what is taken last is given back first."""

    def __init__(self, size: int) -> None:
        import cupy

        self._memory = cupy.cuda.Memory(size)
        self.next, self._end = int(self._memory.ptr), int(self._memory.ptr) + size

    @property
    def free(self) -> int:
        return self._end - self.next

    def take(self, size: int) -> int:
        """The address of so many bytes."""
        if size > self.free:
            raise LimitError("the card has too little free memory for this count")
        address = self.next
        self.next = min(self._end, address + size + -size % _ALIGNMENT)
        return address

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """On leaving, give back all that was taken inside."""
        start = self.next
        try:
            yield
        finally:
            self.next = start


class Device:
    """One card's memory and kernels.

    Its work is done in order, in a stream of its own. Use it inside `with on(card)`.
    """

    def __init__(self, card: Card, room: int, stop: Stop) -> None:
        import cupy

        self.card = card
        self.slices = slices_on(card)
        self.room = Room(room)
        self._kernels = kernels(card)
        self._runtime = cupy.cuda.runtime
        self._stream = cupy.cuda.Stream(non_blocking=True)
        self._stop = stop

    def put(self, array: Array, kind: str) -> int:
        """Copy an array to the card, as numbers of that kind, and return its address there."""
        array = np.ascontiguousarray(array, kind)
        address = self.room.take(array.nbytes)
        # CUDA has its own copy of the array by the time that this returns.
        self._copy(address, array.ctypes.data, array.nbytes, self._runtime.memcpyHostToDevice)
        return address

    def get(self, address: int, kind: str, count: int) -> Array:
        """Wait for the kernels so far, and copy an array back."""
        array = np.empty(count, kind)
        self._stream.synchronize()  # waiting inside the copy would hold up other threads' copies
        self._copy(array.ctypes.data, address, array.nbytes, self._runtime.memcpyDeviceToHost)
        self._stream.synchronize()
        return array

    def zeros(self, size: int) -> int:
        """The address of so many bytes that are 0."""
        address = self.room.take(size)
        self._runtime.memsetAsync(address, 0, size, self._stream.ptr)
        return address

    def launch(
        self,
        name: str,
        struct: shapes.Listing | shapes.Meeting | shapes.Weighing,
        *,
        blocks: int,
        threads: int,
        shared: int = 0,
    ) -> None:
        if self._stop[0]:
            self._stream.synchronize()  # so that no kernel outlives its memory
            raise InterruptedError("the count was stopped")
        words = np.array(shapes.words_of(struct), np.uint64)
        by_value = words.view([("words", np.uint64, len(words))])
        if blocks:
            with self._stream:
                self._kernels[name]((blocks,), (threads,), (by_value,), shared_mem=shared)

    def _copy(self, target: int, origin: int, size: int, direction: int) -> None:
        if size:
            self._runtime.memcpyAsync(target, origin, size, direction, self._stream.ptr)
