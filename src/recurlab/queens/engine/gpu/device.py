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

OPTIONS = ("--std=c++17", *(f"-D{name}={value}" for name, value in shapes.DEFINITIONS.items()))
_FILES = "warp.cu", "tasks.cu", "list.cu", "plan.cu", "scatter.cu", "tiles.cu"
_ALIGNMENT = 256


def source() -> str:
    """It must be ASCII, as CuPy writes it to a file in the locale's encoding."""
    folder = Path(__file__).with_name("kernels")
    return "".join(f'#line 1 "{name}"\n{(folder / name).read_text("ascii")}' for name in _FILES)


@contextmanager
def on(card: Card) -> Iterator[None]:
    """Make it this thread's card, and name it in any error from CUDA.

    CuPy's own `with Device(k)` fails on leaving if the card before, at first card 0, is busy.
    """
    import cupy

    runtime, before = cupy.cuda.runtime, card.number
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
def kernels(card: Card) -> Any:
    """CuPy keeps what it compiles on disk, so only the first use on a machine is slow."""
    import cupy

    with on(card):
        module = cupy.RawModule(code=source(), options=OPTIONS)
        module.compile()
    return module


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
    """Its work is done in order, in a stream of its own. Use it inside `with on(card)`.

    Lists of keys go in the room `keys`, and all else in `scratch`.
    """

    def __init__(self, card: Card, key_bytes: int, scratch_bytes: int, stop: Stop) -> None:
        import cupy

        self._kernels, self._runtime, self._stop = kernels(card), cupy.cuda.runtime, stop
        self._stream = cupy.cuda.Stream(non_blocking=True)
        self.keys, self.scratch = Room(key_bytes), Room(scratch_bytes)

    def put(self, array: Array) -> int:
        """Copy an array to the scratch room, and return its address there."""
        array, runtime = np.ascontiguousarray(array), self._runtime
        address = self.scratch.take(array.nbytes)
        self._copy(address, array.ctypes.data, array.nbytes, runtime.memcpyHostToDevice)
        return address

    def get(self, address: int, kind: np.dtype[Any], count: int) -> Array:
        """Wait for the kernels so far, and copy an array back."""
        array = np.empty(count, kind)
        self._copy(array.ctypes.data, address, array.nbytes, self._runtime.memcpyDeviceToHost)
        return array

    def launch(self, name: str, blocks: tuple[int, ...], threads: int, *arguments: int) -> None:
        if self._stop[0]:
            self._stream.synchronize()  # so that no kernel outlives its memory
            raise InterruptedError("the count was stopped")
        with self._stream:
            self._kernels.get_function(name)(blocks, (threads,), tuple(map(np.uint64, arguments)))

    def _copy(self, target: int, origin: int, size: int, direction: int) -> None:
        if size:
            self._runtime.memcpyAsync(target, origin, size, direction, self._stream.ptr)
            self._stream.synchronize()
