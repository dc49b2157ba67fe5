"""The few calls of CuPy that the engine makes, served by card.cpp in place of a card."""

import ctypes
import struct
import subprocess
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import SimpleNamespace

from recurlab.queens.engine.gpu import device

ALLOCATE, RELEASE, ALLOW, FORBID, WRITE, READ, LAUNCH = range(7)
TO_CARD, FROM_CARD = 1, 2
WIDE, NARROW = 232_448, 101_376  # the shared memory of an H100, and of an RTX card


class Emulator:
    def __init__(self, folder, source, slices):
        self.options = device.options(slices)
        source = source.replace("extern __shared__", "extern")  # card.cpp has that one
        (folder / "kernels.cu").write_text(source, "utf-8")
        checks = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
        options = *checks, "-fsanitize-sections=shared_memory", "-fno-strict-aliasing", "-O1", "-g1"
        given = *self.options, f"-DKERNELS={','.join(device.KERNELS)}", f"-I{folder}"
        program = Path(__file__).with_name("card.cpp")
        subprocess.run(["g++", *options, *given, program, "-o", folder / "card"], check=True)
        settings = {"ASAN_OPTIONS": "detect_stack_use_after_return=0:quarantine_size_mb=16"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([folder / "card"], env=settings, **pipes)
        self.lock = threading.Lock()
        self.to_release = []  # the collector may run while the lock is held

    def ask(self, *words, sent=b"", wanted=0):
        """The bytes that were wanted, and the reply."""
        with self.lock:
            while self.to_release:
                self._exchange([RELEASE, self.to_release.pop(), 0])
            return self._exchange(words, sent, wanted)

    def _exchange(self, words, sent=b"", wanted=0):
        self.process.stdin.write(struct.pack(f"{len(words)}Q", *words) + sent)
        self.process.stdin.flush()
        reply = self.process.stdout.read(wanted + 8)
        assert len(reply) == wanted + 8, "the emulator has stopped: see its standard error"
        return reply[:wanted], *struct.unpack("Q", reply[wanted:])


@dataclass
class FakeCard:
    name: str = "Emulated"
    capability: tuple = (9, 0)
    free: int = 2**28
    shared: int = WIDE
    launches: int = 0
    is_busy: bool = False


class CudaError(RuntimeError):
    def __init__(self, status):
        super().__init__(f"cudaError {status}")
        self.status = status


class FakeCupy:
    """It insists on what a card would: memory, streams and kernels belong to one card each."""

    __spec__ = ModuleSpec("cupy", None)

    def __init__(self, emulator):
        self.emulator, self.cards, self.launched = emulator, [FakeCard()], Counter()
        self._own = threading.local()
        runtime = SimpleNamespace(
            CUDARuntimeError=CudaError,
            driverGetVersion=lambda: 13000,
            getDeviceCount=lambda: len(self.cards),
            getDevice=lambda: getattr(self._own, "number", 0),
            setDevice=self._use,
            getDeviceProperties=self._properties,
            memGetInfo=lambda: (self._own.card.free, 2**40),
            memcpyAsync=self._copy,
            memsetAsync=self._fill,
            memcpyHostToDevice=TO_CARD,
            memcpyDeviceToHost=FROM_CARD,
        )
        self.cuda = SimpleNamespace(
            runtime=runtime,
            nvrtc=SimpleNamespace(getVersion=lambda: (13, 0)),
            compiler=SimpleNamespace(CompileException=CudaError),
            Memory=lambda size: _Memory(emulator, self._own.card, size),
            Stream=lambda non_blocking: _Stream(self, self._own.card),
        )

    def RawModule(self, code, options):
        assert (code, options) == (device.source(), self.emulator.options)
        assert self._own.card.capability >= (8, 0)
        return SimpleNamespace(get_function=lambda name: _Kernel(self, name))

    def _use(self, number):
        if self.cards[number].is_busy:
            raise CudaError(46)  # cudaErrorDevicesUnavailable
        self._own.number, self._own.card = number, self.cards[number]

    def _properties(self, number):
        card = self.cards[number]
        return {
            "name": card.name.encode(),
            "major": card.capability[0],
            "minor": card.capability[1],
            "multiProcessorCount": 2,
            "sharedMemPerBlockOptin": card.shared,
        }

    def _copy(self, target, origin, size, direction, stream):
        assert stream.card is self._own.card
        if direction == TO_CARD:
            self.emulator.ask(WRITE, target, size, sent=ctypes.string_at(origin, size))
        else:  # it arrives only once the host waits for it
            stream.arriving.append((target, self.emulator.ask(READ, origin, size, wanted=size)[0]))

    def _fill(self, target, byte, size, stream):
        assert stream.card is self._own.card
        self.emulator.ask(WRITE, target, size, sent=bytes([byte]) * size)

    def launch(self, name, *shape, argument):
        assert self._own.stream.card is self._own.card
        self.launched[name] += 1
        self._own.card.launches += 1
        words = argument["words"].ravel().tolist()
        self.emulator.ask(LAUNCH, device.KERNELS.index(name), *shape, len(words), *words)


@dataclass
class _Kernel:
    cupy: FakeCupy
    name: str
    shared_size_bytes: int = 1024
    max_dynamic_shared_size_bytes: int = 48 * 1024

    def __call__(self, blocks, threads, arguments, shared_mem):
        assert shared_mem <= self.max_dynamic_shared_size_bytes
        [argument] = arguments
        self.cupy.launch(self.name, *blocks, *threads, shared_mem, argument=argument)


class _Memory:
    size = 0

    def __init__(self, emulator, card, size):
        if size > card.free:
            raise CudaError(2)
        self.emulator, self.card, self.size = emulator, card, size
        self.ptr = emulator.ask(ALLOCATE, 0, size)[1]
        card.free -= size

    def __del__(self):
        if self.size:
            self.card.free += self.size
            self.emulator.to_release.append(self.ptr)


class _Stream:
    def __init__(self, cupy, card):
        self.own, self.card, self.arriving = cupy._own, card, []

    @property
    def ptr(self):
        return self

    def __enter__(self):
        self.own.stream = self

    def __exit__(self, *error):
        del self.own.stream

    def synchronize(self):
        while self.arriving:
            target, data = self.arriving.pop(0)
            ctypes.memmove(target, data, len(data))


def guarded_room(emulator):
    """A Room in which a kernel may touch only the bytes that are taken, and finds rubbish there."""

    class GuardedRoom(device.Room):
        def take(self, size):
            address = super().take(size)
            emulator.ask(ALLOW, address, size)
            return address

        @contextmanager
        def borrowed(self):
            start = self.next
            with super().borrowed():
                try:
                    yield
                finally:
                    emulator.ask(FORBID, start, self.next - start)

    return GuardedRoom
