"""All that is particular to POSIX: a process tree that cannot outlive us.

    harness ---socket--- keeper --- solver --- its children, even after setsid

A process that is killed with SIGKILL can tidy nothing, so each solver has a keeper: this file,
run as a script in a session of its own. The keeper starts and times the solver. When the solver
ends, or the harness says so or dies, or the keeper is told to end,
it kills whatever is left. On Linux it also adopts orphans,
so none can slip away. It imports little, since it starts for every run.
"""

import os
import resource
import select
import sys
import time

assert sys.platform != "win32"
TYPE_CHECKING = False  # typing is slow to import
if TYPE_CHECKING:
    import signal

    import psutil
else:
    import _signal as signal  # `signal` only adds enums to this, which are slow to import too

_PR_SET_CHILD_SUBREAPER = 36
_RUSAGE_BYTES = 1 if sys.platform == "darwin" else 1024


class ProcessTree:
    """A command and its descendants, with a pipe on each standard stream."""

    def __init__(self, command: list[str], folder: str | None, environment: dict[str, str]) -> None:
        import socket
        import subprocess

        import psutil

        self._line, far_end = socket.socketpair()
        library = os.path.dirname(psutil.__path__[0])  # noqa: PTH120
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-IS", __file__, str(far_end.fileno()), library, *command],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )
        if refusal := self._line.recv(1).strip(b"\0"):
            self.wait_for_keeper()
            raise OSError(refusal[0], os.strerror(refusal[0]))

    def wait(self) -> tuple[int, float, int | None, list[float]]:
        """Once the whole tree is gone: the exit status, seconds, peak memory and `counters`."""
        with self._line.makefile() as line:
            status, wall, peak, *counted = line.readline().split() or (-signal.SIGKILL, 0, 0, 0)
        return int(status), float(wall), int(peak) or None, list(map(float, counted))

    def kill(self) -> None:
        from contextlib import suppress

        with suppress(OSError):  # the keeper has gone
            self._line.send(b"!")

    def wait_for_keeper(self) -> None:
        self._line.close()
        self.process.__exit__(None, None, None)


def crash_name(status: int) -> str | None:
    """None for an exit status that the program chose."""
    return f"was killed by a signal: {signal.strsignal(-status)}" if status < 0 else None


def split_command(command: str) -> list[str]:
    import shlex

    return shlex.split(command)


def cpu_seconds(process: "psutil.Process") -> float:
    return float(sum(process.cpu_times()[:4]))


def peak_bytes() -> int:
    """This process's. On Linux, rusage starts from the parent's peak, and VmHWM does not."""
    if sys.platform == "linux":
        with open("/proc/self/status") as facts:  # noqa: PTH123
            for fact in facts:
                if fact.startswith("VmHWM"):  # gVisor has no such line
                    return 1024 * int(fact.split()[1])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RUSAGE_BYTES


def restart_peak() -> None:
    """Only Linux can. Elsewhere the peak moves only when it is passed."""
    if os.access("/proc/self/clear_refs", os.W_OK):
        with open("/proc/self/clear_refs", "w") as file:  # noqa: PTH123
            file.write("5")


def counters() -> list[float]:
    """This process's, in the order of clock.Counters."""
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    cpu = time.process_time() + children.ru_utime + children.ru_stime
    switches = own.ru_nvcsw + children.ru_nvcsw, own.ru_nivcsw + children.ru_nivcsw
    return [cpu, *switches, time.thread_time(), *_schedule("thread-self")[1:]]


def _schedule(thread: object) -> list[float]:
    """The seconds that it has run, and has waited for a core. Only Linux tells."""
    try:
        with open(f"/proc/{thread}/schedstat", "rb", buffering=0) as file:  # noqa: PTH123
            return [int(nanoseconds) / 1e9 for nanoseconds in file.read().split()[:2]]
    except OSError:
        return []


def _keep(inherited: int, command: list[str]) -> None:
    harness = os.getppid()
    line = os.dup(inherited)  # it gets a low number, and select takes none above 1,023
    os.close(inherited)
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    for caught in signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT:
        signal.signal(caught, lambda *_: None)  # its number is written to `wake`
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)

    ignored_by_python = signal.SIGPIPE, signal.SIGXFSZ
    started = time.perf_counter()
    try:
        solver = os.posix_spawnp(
            command[0], command, os.environ, setpgroup=0, setsigdef=ignored_by_python
        )
    except OSError as error:
        os.write(line, bytes([error.errno or 1]))
        return
    try:
        for stream in 0, 1:
            os.close(stream)
        os.write(line, b"\0")
        while True:
            main = _schedule(solver)  # it is there until the solver is reaped
            # A fork of the harness may hold the socket open, so watch the parent too.
            if (ended := os.wait4(solver, os.WNOHANG))[0] or os.getppid() != harness:
                break
            ready = select.select([line, woken], [], [], 0.5)[0]
            if line in ready or (ready and set(os.read(woken, 4096)) != {signal.SIGCHLD}):
                break
        wall = time.perf_counter() - started
    finally:
        _kill_all(solver)
    status = os.waitstatus_to_exitcode(ended[1]) if ended[0] else -signal.SIGKILL
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss * _RUSAGE_BYTES
    if (
        sys.platform == "linux" and peak <= peak_bytes()
    ):  # then it is only what the solver inherited
        peak = 0
    counted = used.ru_utime + used.ru_stime, used.ru_nvcsw, used.ru_nivcsw, *main
    os.write(line, " ".join(map(str, [status, wall, peak, *counted, "\n"])).encode())


def _kill_all(solver: int) -> None:
    if sys.platform != "linux":  # orphans are not ours there, so find them while they have parents
        _kill_descendants()
    _kill(-solver)
    try:
        for attempt in range(10**9):
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.001)
                if attempt > 5:  # something has left the solver's group
                    _kill_descendants()
    except ChildProcessError:
        pass


def _kill_descendants() -> None:
    import psutil

    for process in psutil.Process().children(recursive=True):
        _kill(process.pid)


def _kill(process: int) -> None:
    try:  # noqa: SIM105
        os.kill(process, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


if __name__ == "__main__":
    sys.path.append(sys.argv[2])
    try:  # noqa: SIM105
        _keep(int(sys.argv[1]), sys.argv[3:])
    except BrokenPipeError:  # the harness has died
        pass
    os._exit(0)  # the harness is waiting, and Python has nothing to tidy
