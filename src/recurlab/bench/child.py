"""A process that can be stopped, with its children, whatever it does."""

import os
import re
import resource
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from recurlab.bench.record import Status

MOST_OUTPUT = 16 * 2**20
_POLL_SECONDS = 0.02
_RUSAGE_BYTES = 1 if sys.platform == "darwin" else 1024


class StoppedError(Exception):
    """A run gave no answer."""

    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(detail)
        self.status, self.detail = status, detail


def peak_bytes(process: int | str = "self") -> int | None:
    """Linux's figure. The one in a child's rusage starts from its parent's, which may be larger."""
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()):
            return 1024 * int(peak[1])
    return None


class Child:
    """Its standard input is a pipe that stays open. `replies` is one more pipe to read."""

    def __init__(self, command: Sequence[str], replies: tuple[int, int] | None = None) -> None:
        self.stdout, self.stderr, self.replied = bytearray(), bytearray(), bytearray()
        self.status: int | None = None
        self.cpu_seconds = 0.0
        self.peak_bytes: int | None = None
        self._pipes = selectors.DefaultSelector()
        self.started = self.ended = time.perf_counter()
        self._process = process = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=replies[1:] if replies else (),
            start_new_session=True,
        )
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self.stdin = process.stdin
        self._pipes.register(process.stdout.fileno(), selectors.EVENT_READ, self.stdout)
        self._pipes.register(process.stderr.fileno(), selectors.EVENT_READ, self.stderr)
        if replies:
            self._pipes.register(replies[0], selectors.EVENT_READ, self.replied)

    def wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        """Read its output until it ends, or `until` holds. Past the time, raise TimeoutError."""
        deadline = time.perf_counter() + seconds
        while not until():
            if self._reap(os.WNOHANG):
                while self._read(0):
                    pass
                return
            left = deadline - time.perf_counter()
            if left <= 0:
                raise TimeoutError
            if not self._pipes.get_map():  # it is closing down
                time.sleep(min(_POLL_SECONDS, (time.perf_counter() - self.started) / 100))
            elif not self._read(min(left, _POLL_SECONDS)):
                self.peak_bytes = peak_bytes(self._process.pid) or self.peak_bytes

    def stop(self) -> None:
        if self.stdin.closed:
            return
        with suppress(ProcessLookupError, PermissionError):  # none of the group is left
            os.killpg(self._process.pid, signal.SIGKILL)
        self._reap(0)
        self._pipes.close()
        self._process.__exit__(None, None, None)

    def death(self) -> str:
        """How it ended, and its last words."""
        status = self.status or 0
        how = f"exited with status {status}"
        if status < 0:
            how = f"was killed by a signal: {signal.strsignal(-status)}"
        words = (self.stderr or self.stdout)[-300:].decode(errors="replace").strip()
        return f"It {how}." + (f" It last printed: {words}" if words else "")

    def _read(self, seconds: float) -> bool:
        ready = self._pipes.select(seconds)
        for pipe, _ in ready:
            if data := os.read(pipe.fd, 2**16):
                pipe.data.extend(data)
            else:
                self._pipes.unregister(pipe.fd)
        if len(self.stdout) + len(self.stderr) > MOST_OUTPUT:
            raise StoppedError("flooded", f"It printed over {MOST_OUTPUT >> 20} MB.")
        return bool(ready)

    def _reap(self, options: int) -> bool:
        if self.status is None:
            ended, status, usage = os.wait4(self._process.pid, options)
            if ended:
                self.ended = time.perf_counter()
                self.status = self._process.returncode = os.waitstatus_to_exitcode(status)
                self.cpu_seconds = usage.ru_utime + usage.ru_stime
                inherited = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
                if usage.ru_maxrss > inherited or sys.platform != "linux":
                    self.peak_bytes = usage.ru_maxrss * _RUSAGE_BYTES
        return self.status is not None
