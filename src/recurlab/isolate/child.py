"""A process that can be stopped, with its children, whatever it does."""

import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, NamedTuple

import psutil

from recurlab.isolate.clock import Counters, usage
from recurlab.isolate.confinement import Walls
from recurlab.isolate.outcome import Outcome, StoppedError
from recurlab.isolate.system import ProcessTree, cpu_seconds, crash_name, shared_once
from recurlab.text.phrases import bytes_text

MAX_OUTPUT = 16 * 2**20
MAX_MEMORY = 4 * 10**9
_POLL_SECONDS = 0.1
_MOST_CROWDED = 4  # times: how far other work on the machine may stretch a time limit


class Setting(NamedTuple):
    """Where a child runs, and under what limits."""

    folder: Path | None = None
    variables: Mapping[str, str] = os.environ
    max_memory: int = MAX_MEMORY
    cancelled: threading.Event | None = None
    """Another thread sets this to pass on a Ctrl-C."""
    max_folder_bytes: int | None = None
    module_paths: Sequence[str] = ()
    """Where a worker looks for modules, if not where we do."""
    walls: Walls | None = None


ANYWHERE = Setting()


class Child:
    """A program that is running. Its standard input stays open until `send(None)`.

    If its standard output carries `replies` from code of ours, that may be of any length.
    """

    def __init__(
        self, command: Sequence[str], setting: Setting = ANYWHERE, *, replies: bool = False
    ) -> None:
        self._has_replies = replies
        self._whole_lines = 0
        self.stdout = bytearray()
        self.stderr = bytearray()
        self.status: int | None = None
        self.started = time.perf_counter()
        self._setting = setting
        self._changed = threading.Condition()
        self._to_send: SimpleQueue[bytes | None] = SimpleQueue()
        # With one seed, a set of texts has the same order in every process.
        variables = {"PYTHONHASHSEED": "0", **setting.variables, "PYTHONIOENCODING": "utf-8"}
        try:
            folder = setting.folder or Path.cwd()
            self._tree = tree = ProcessTree(list(command), folder, variables, setting.walls)
        except OSError as error:
            if isinstance(error, BlockingIOError | TimeoutError):  # the machine's fault, not its
                raise
            raise StoppedError("crashed", f"It could not be started: {error.strerror}.") from None
        streams = (tree.stdout, self.stdout), (tree.stderr, self.stderr)
        self._readers = [_thread(self._collect, *each) for each in streams]
        self._threads = [_thread(self._feed, tree.stdin), _thread(self._await_end)]

    def send(self, data: bytes | None) -> None:
        self._to_send.put(data)

    def wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        """Until it ends, or `until` holds. Raises StoppedError once it passes a limit.

        Code that is at work, but has had to share its core, gets longer.
        """
        started = time.perf_counter()
        cpu_at_start = None

        def is_over() -> bool:
            return self._flooded() or self.status is not None or until()

        while True:
            with self._changed:
                if self._changed.wait_for(is_over, min(seconds, _POLL_SECONDS)):
                    break
            self._check_setting()
            spent = time.perf_counter() - started
            if cpu_at_start is None:  # asking is slow, so a short wait never does
                cpu_at_start = self._total(cpu_seconds) - spent
            if spent < seconds:
                continue
            if self._is_idle() and not until():  # one that answers late is idle then
                detail = "It was stopped, as it sat idle. Is it waiting for input?"
                raise StoppedError("idle", detail, as_text(self.stdout))
            worked = self._total(cpu_seconds) - cpu_at_start
            if worked >= seconds or spent > _MOST_CROWDED * seconds:
                raise StoppedError("over budget", "It was stopped.", as_text(self.stdout))
        if self._flooded():
            detail = f"It printed over {MAX_OUTPUT >> 20} MB."
            raise StoppedError("flooded", detail, as_text(self.stdout[: 2**16]))

    def reply(self, seconds: float) -> bytes:
        """The next line of its standard output."""
        self.wait(seconds, lambda: self._whole_lines > 0)
        with self._changed:
            if not self._whole_lines:
                raise StoppedError("crashed", death(self.outcome()), as_text(self.stderr))
            line = bytes(self.stdout[: self.stdout.index(b"\n")])
            del self.stdout[: len(line) + 1]
            self._whole_lines -= 1
        return line

    def stderr_before(self, mark: bytes, seconds: float) -> str:
        """Wait for the mark on its standard error, and take all that came before it."""
        self.wait(seconds, lambda: mark in self.stderr)
        with self._changed:
            before, _, self.stderr[:] = self.stderr.partition(mark)
        return as_text(before)

    def has_children(self) -> bool:
        """Whether it has processes of its own at this moment."""
        return self._total(lambda process: 1) > ProcessTree.OWN_PROCESSES

    def outcome(self) -> Outcome:
        """Once it has ended."""
        stdout = as_text(self.stdout)
        stderr = as_text(self.stderr)
        return Outcome(None, *self._usage, None, stdout, stderr, self.status or 0, True)

    def close(self) -> None:
        self._tree.kill()
        self.send(None)
        for thread in self._threads:
            thread.join(10)
        self._tree.close()

    def _flooded(self) -> bool:
        return len(self.stderr) + (0 if self._has_replies else len(self.stdout)) > MAX_OUTPUT

    def _check_setting(self) -> None:
        setting = self._setting
        limit = setting.max_memory
        if setting.cancelled and setting.cancelled.is_set():
            raise KeyboardInterrupt
        may_be_over = self._total(lambda process: process.memory_info().rss) > limit
        if may_be_over and self._total(shared_once) > limit:  # that is the slower to find out
            raise StoppedError("out of memory", f"It was stopped at {bytes_text(limit)} of memory.")
        most_bytes = setting.max_folder_bytes
        if setting.folder and most_bytes and bytes_in(setting.folder) > most_bytes:
            raise StoppedError("flooded", "It was stopped, as it wrote too much into its files.")

    def _is_idle(self) -> bool:
        before = self._total(cpu_seconds)
        for _ in range(4):
            if self._wants_a_core():
                return False
            time.sleep(0.04)
            if self.status is not None or abs(self._total(cpu_seconds) - before) > 0.015:
                return False
        return True

    def _wants_a_core(self) -> bool:
        """On a busy machine, a process may be ready to run and yet get no CPU time.

        Only Linux tells us so. Elsewhere psutil calls every live process running, even the first
        of the tree, which on Linux is a keeper that sleeps.
        """
        running = self._total(lambda process: process.status() == psutil.STATUS_RUNNING)
        return 0 < running < self._total(lambda process: 1)

    def _total(self, measure: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        with suppress(psutil.Error):
            root = psutil.Process(self._tree.pid)
            for process in root, *root.children(recursive=True):
                with suppress(psutil.Error):
                    total += measure(process)
        return total

    def _feed(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # it need not read what it is sent
            while (data := self._to_send.get()) is not None:
                left = memoryview(data)
                while left:
                    left = left[pipe.write(left) :]

    def _collect(self, pipe: IO[bytes], collected: bytearray) -> None:
        while not self._flooded() and (data := pipe.read(2**16)):
            with self._changed:
                collected += data
                if collected is self.stdout:
                    self._whole_lines += data.count(b"\n")
                self._changed.notify()

    def _await_end(self) -> None:
        status, wall, peak, counted = self._tree.wait()
        for reader in self._readers:
            reader.join(2)
        with self._changed:
            self.status = status
            self._usage = (usage(wall, Counters(*counted)), peak)
            self._changed.notify()


def run(
    command: Sequence[str],
    seconds: float,
    stdin: str = "",
    setting: Setting = ANYWHERE,
    *,
    keep_open: bool = False,
) -> Outcome:
    """Run a program to its end. With `keep_open`, one that reads past `stdin` is left waiting."""
    with closing(Child(command, setting)) as child:
        child.send(stdin.encode())
        if not keep_open:
            child.send(None)
        child.wait(seconds)
        return child.outcome()


def bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # the program has just removed it
                total += Path(parent, name).lstat().st_size
    return total


def death(outcome: Outcome) -> str:
    """How a program ended, and its last words."""
    how = crash_name(outcome.status) or f"exited with status {outcome.status}"
    words = (outcome.stderr or outcome.stdout)[-300:].strip()
    return f"It {how}." + (f" It last printed: {words}" if words else "")


def as_text(output: bytearray) -> str:
    return output.decode(errors="replace").replace("\r\n", "\n")


def _thread(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread
