"""All that is particular to POSIX. keeper.py is the far end of a ProcessTree."""

import ctypes
import os
import pickle
import re
import resource
import shlex
import signal
import socket
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from recurlab.isolate import keeper
from recurlab.isolate.confinement import Walls
from recurlab.isolate.outcome import Memory

assert sys.platform != "win32"

split_command = shlex.split


class ProcessTree:
    """A command and its descendants, with a pipe on each standard stream."""

    OWN_PROCESSES = 2
    """The keeper, and the command."""

    def __init__(
        self, command: list[str], folder: Path, variables: dict[str, str], walls: Walls | None
    ) -> None:
        self._line, far_end = socket.socketpair()
        self._replies = self._line.makefile("rb")
        reads, writes = zip(os.pipe(), os.pipe(), os.pipe(), strict=True)
        self.stdin = os.fdopen(writes[0], "wb", 0)
        self.stdout, self.stderr = (os.fdopen(each, "rb", 0) for each in reads[1:])
        theirs = [far_end.detach(), reads[0], *writes[1:]]
        try:
            _send(keeper.CONFINED if walls else keeper.FREE, theirs)
            self._line.settimeout(60)  # in case someone ends the keeper before it answers
            self._line.sendall(
                pickle.dumps((command, str(folder), variables, walls and tuple(walls)))
            )
            if isinstance(reply := pickle.load(self._replies), Exception):
                raise reply
        except BaseException:
            self.close()
            raise
        finally:
            for file in theirs:
                os.close(file)
        self._line.settimeout(None)
        self.pid: int = reply

    def wait(self) -> Any:
        """Once the whole tree is gone: the exit status, seconds, peak memory and `counters`."""
        with suppress(EOFError, OSError):
            return pickle.load(self._replies)
        return -signal.SIGKILL, 0, None, [0]

    def kill(self) -> None:
        with suppress(OSError):  # the keeper has gone
            self._line.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        for each in self.stdin, self.stdout, self.stderr, self._replies, self._line:
            each.close()


def _send(kind: bytes, files: list[int]) -> None:
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    limits = (resource.getrlimit(each) for name, each in vars(resource).items() if "RLIMIT" in name)
    inherited = os.getpid(), os.nice(0), *cores, *limits
    try:
        socket.send_fds(_keepers(inherited), [kind], files)
    except ConnectionError:  # someone has ended that process
        _keepers.cache_clear()
        socket.send_fds(_keepers(inherited), [kind], files)


@cache
def _keepers(inherited: tuple[object, ...]) -> socket.socket:
    """The line to a process that forks keepers. It passes on to solvers what it has `inherited`."""
    from subprocess import DEVNULL, run

    ours, theirs = socket.socketpair()
    command = [sys.executable, "-IS", keeper.__file__, str(os.getpid()), *map(str, sys.path)]
    with theirs:
        run(command, stdin=theirs.fileno(), stdout=DEVNULL, check=True, start_new_session=True)
    return ours


def crash_name(status: int) -> str | None:
    """None for an exit status that the program chose."""
    return f"was killed by a signal: {signal.strsignal(-status)}" if status < 0 else None


def cpu_seconds(process: Any) -> float:
    return float(sum(process.cpu_times()[:4]))


def peak_bytes() -> int:
    """The most memory that this process has held. It inherits next to none from its keeper."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * keeper.RUSAGE_BYTES


def shared_once(process: Any) -> int:
    """A process's memory, with only its own share of any shared pages. Only Linux tells."""
    return int(
        process.memory_full_info().pss if sys.platform == "linux" else process.memory_info().rss
    )


def memory() -> Memory:
    """The memory that this process holds."""
    if sys.platform != "linux":
        import psutil

        return Memory(psutil.Process().memory_info().rss, peak_bytes())
    status = Path("/proc/self/status").read_bytes()
    kilobytes = dict(re.findall(rb"(\w+):\s+(\d+) kB", status))
    names = b"VmRSS", b"VmHWM", b"RssFile"
    return Memory(*(1024 * int(kilobytes.get(name, 0)) for name in names))


def give_back_memory() -> None:
    """Return free memory to the system, and have the peak start from here. Only Linux can."""
    with suppress(AttributeError):  # only glibc has this
        ctypes.CDLL(None).malloc_trim(0)
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")


def work_of_children() -> int:
    """A number that rises whenever a child of this process has ended."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt


def counters() -> list[float]:
    """This process's clocks and counts, in the order of clock.Counters."""
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    cpu = time.process_time() + children.ru_utime + children.ru_stime
    main_cpu = time.thread_time()
    return [cpu, own.ru_nivcsw + children.ru_nivcsw, main_cpu, *keeper.schedule("thread-self")[1:]]
