"""The few calls of CuPy that the engine makes, served by card.cpp in place of a card."""

import ctypes
import re
import struct
import subprocess
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from recurlab.queens.engine.gpu import device

ALLOCATE, RELEASE, ALLOW, FORBID, WRITE, READ, LAUNCH = range(7)
TO_CARD, FROM_CARD = 1, 2
KERNELS = re.findall(r"^KERNEL .*\n(\w+)\(", device.source(), re.MULTILINE)


class Emulator:
    def __init__(self, folder, source):
        (folder / "kernels.cu").write_text(source, "utf-8")
        checks = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
        options = *checks, "-fsanitize-sections=shared_memory", "-fno-strict-aliasing", "-O1", "-g1"
        given = *device.OPTIONS, f"-DKERNELS={','.join(KERNELS)}", f"-I{folder}"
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
        assert (code, options) == (device.source(), device.OPTIONS)
        assert self._own.card.capability >= (8, 0)
        return SimpleNamespace(compile=lambda: None, get_function=self._kernel)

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
        }

    def _copy(self, target, origin, size, direction, stream):
        assert stream.card is self._own.card
        if direction == TO_CARD:
            self.emulator.ask(WRITE, target, size, sent=ctypes.string_at(origin, size))
        else:  # it arrives only once the host waits for it
            stream.arriving.append((target, self.emulator.ask(READ, origin, size, wanted=size)[0]))

    def _kernel(self, name):
        def launch(blocks, threads, arguments):
            assert self._own.stream.card is self._own.card
            assert all(type(argument) is np.uint64 for argument in arguments)
            self.launched[name] += 1
            self._own.card.launches += 1
            grid = *(*blocks, 1)[:2], *threads
            self.emulator.ask(LAUNCH, KERNELS.index(name), *grid, len(arguments), *arguments)

        return launch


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
