"""On POSIX, what sees to it that no process outlives us. This file is run as a script.

    harness ---socket--- keeper --- solver --- its children, even after setsid

A process that is killed with SIGKILL can tidy nothing, so each solver has a keeper, which starts
and times it. When the solver ends, or the harness says so or dies, the keeper kills whatever is
left. On Linux it also adopts orphans, so none can slip away.

Starting Python takes longer than most runs do. So this script starts once, and forks each keeper.
"""

import os
import pickle
import resource
import select
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

assert sys.platform != "win32"

RUSAGE_BYTES = 1 if sys.platform == "darwin" else 1024
FREE = b"."
CONFINED = b"c"
_PR_SET_CHILD_SUBREAPER = 36


def schedule(thread: object) -> list[float]:
    """The seconds that it has run, and has waited for a core. Only Linux tells."""
    with suppress(OSError):
        return [int(ns) / 1e9 for ns in Path(f"/proc/{thread}/schedstat").read_bytes().split()[:2]]
    return []


def _serve(harness: int) -> None:
    """Each request brings a socket for its keeper, and the solver's three streams."""
    import ctypes

    libc = ctypes.CDLL(None)
    requests = socket.socket(fileno=os.dup(0))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that no keeper needs waiting for
    while True:
        kind, files, *_ = socket.recv_fds(requests, 1, 4)
        if not files:
            return
        if kind == CONFINED:
            _confinement().version()  # that loads its library, once for all keepers
        with socket.socket(fileno=files[0]) as line:
            try:
                is_keeper = not os.fork()
            except OSError as error:
                is_keeper = False
                line.sendall(pickle.dumps(error))
            if is_keeper:
                requests.close()
                if sys.platform == "linux":
                    libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
                _keep(harness, line, files[1:])
                return
        for file in files[1:]:
            os.close(file)


def _keep(harness: int, line: socket.socket, streams: list[int]) -> None:
    command, folder, variables, walls = pickle.load(line.makefile("rb"))
    line.set_inheritable(False)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    for caught in signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT:
        signal.signal(caught, lambda *_: None)  # its number is written to `wake`
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    os.environ["PATH"] = variables.get("PATH", os.defpath)
    try:
        os.chdir(folder)
        solver, started = (
            _start_within(walls, command, variables) if walls else _start(command, variables)
        )
    except (OSError, ValueError) as error:  # a ValueError is for a null in an argument
        line.sendall(pickle.dumps(error))
        return
    try:
        os.closerange(0, 3)
        line.sendall(pickle.dumps(os.getpid()))
        main = schedule(solver)  # it is there until the solver is reaped
        while not (ended := os.waitpid(solver, os.WNOHANG))[0]:
            os.kill(harness, 0)  # this fails if it has gone, even if a fork of it holds the socket
            ready = select.select([line.fileno(), woken], [], [], 0.5)[0]
            signals = set(os.read(woken, 4096)) if woken in ready else set()
            if line.fileno() in ready or signals - {signal.SIGCHLD}:
                break
            main = schedule(solver)
        wall = time.perf_counter() - started
    finally:
        _kill_all(solver)
    status = os.waitstatus_to_exitcode(ended[1]) if ended[0] else -signal.SIGKILL
    own, used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    is_inherited = sys.platform == "linux" and used.ru_maxrss <= own.ru_maxrss
    peak = None if is_inherited else used.ru_maxrss * RUSAGE_BYTES
    counted = [used.ru_utime + used.ru_stime, used.ru_nivcsw, *main]
    line.sendall(pickle.dumps((status, wall, peak, counted)))


def _start(command: list[str], variables: dict[str, str]) -> tuple[int, float]:
    """Start the command. Returns its process's number, and when it began."""
    ignored_by_python = signal.SIGPIPE, signal.SIGXFSZ
    started = time.perf_counter()
    solver = os.posix_spawnp(
        command[0], command, variables, setpgroup=0, setsigdef=ignored_by_python
    )
    return solver, started


def _start_within(
    walls: tuple[list[str], ...], command: list[str], variables: dict[str, str]
) -> tuple[int, float]:
    """Only the thread that starts it is confined. So the keeper is outside, beyond its signals."""
    found: list[tuple[int, float] | Exception] = []

    def start() -> None:
        try:
            _confinement().confine_this_thread(*walls)
            found.append(_start(command, variables))
        except Exception as error:
            found.append(error)

    thread = threading.Thread(target=start)
    thread.start()
    thread.join()
    if isinstance(found[0], Exception):
        raise found[0] if isinstance(found[0], OSError | ValueError) else OSError(0, str(found[0]))
    return found[0]


@cache
def _confinement() -> Any:
    """The file beside this one. As a script, we are no part of its package."""
    file = str(Path(__file__).with_name("confinement.py"))
    loader = SourceFileLoader("confinement", file)
    loader.exec_module(module := ModuleType(loader.name))
    return module


def _kill_all(solver: int) -> None:
    if sys.platform != "linux":  # orphans are not ours there, so find them while they have parents
        _kill_descendants()
    with suppress(OSError):
        os.killpg(solver, signal.SIGKILL)
    with suppress(ChildProcessError):  # none is left
        for attempt in range(10**9):
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.001)
                if attempt > 20:  # something has left the solver's group
                    _kill_descendants()


def _kill_descendants() -> None:
    import psutil

    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":
    sys.path += sys.argv[2:]
    try:
        if not os.fork():  # the harness waits for the parent, and so is left with no child
            _serve(int(sys.argv[1]))
    finally:
        os._exit(0)
