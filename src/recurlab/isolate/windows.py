"""All that is particular to Windows: a process tree that cannot outlive us.

A solver starts suspended, joins a job object, and only then runs, so all its children are in that
job too. Windows ends a job's processes when its last handle closes, as it does however we die.
"""

import ctypes
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from ctypes import c_int64, c_size_t, c_uint32, c_void_p
from functools import partial
from pathlib import Path
from subprocess import PIPE

import psutil

from recurlab.isolate.outcome import Memory

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = c_void_p

_CREATE_SUSPENDED = 0x4
_SET_QUOTA_AND_TERMINATE = 0x101
_NO_CRASH_DIALOGS = 0x400
_KILL_ON_JOB_CLOSE = 0x2000
_ACCOUNTING = 1
_LIMITS = 9
_TICKS_A_SECOND = 10**7
_CRASHES = {
    0x80000003: "a breakpoint",
    0xC0000005: "an access violation",
    0xC000001D: "an illegal instruction",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
    0xC0000135: "a missing DLL",
    0xC0000374: "a corrupted heap",
    0xC0000409: "an abort, or a buffer overrun",
}


class _Accounting(ctypes.Structure):
    """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION"""

    _fields_ = (
        *(("user", c_int64), ("kernel", c_int64), ("this_period", c_int64 * 2)),
        *(("faults", c_uint32), ("total", c_uint32), ("active", c_uint32), ("ended", c_uint32)),
    )


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        *(("times", c_int64 * 2), ("flags", c_uint32), ("working_set", c_size_t * 2)),
        *(("processes", c_uint32), ("affinity", c_size_t), ("classes", c_uint32 * 2)),
        *(("io", c_int64 * 6), ("most", c_size_t * 2), ("peak", c_size_t), ("job_peak", c_size_t)),
    )


class ProcessTree:
    """A command and its descendants, with a pipe on each standard stream. It has no walls here."""

    OWN_PROCESSES = 1 if sys.prefix == sys.base_prefix else 2
    """A virtual environment's python.exe only starts the real one."""

    def __init__(
        self, command: list[str], folder: Path, variables: dict[str, str], walls: object
    ) -> None:
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        command = [_program(command[0]) or command[0], *command[1:]]
        start = partial(subprocess.Popen, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        self.process = process = start(command, cwd=folder, env=variables, creationflags=flags)
        self.stdin = process.stdin
        self.stdout = process.stdout
        self.stderr = process.stderr
        self.pid = process.pid
        self._job = c_void_p(_kernel.CreateJobObjectW(None, None))
        try:
            self._join_job()
            self._watched = psutil.Process(self.pid)
            self._started = time.perf_counter()
            self._watched.resume()
        except BaseException:
            self.process.kill()
            self.close()
            raise

    def _join_job(self) -> None:
        limits = _Limits(flags=_NO_CRASH_DIALOGS | _KILL_ON_JOB_CLOSE)
        handle = c_void_p(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, self.pid))
        joined = _kernel.SetInformationJobObject(
            self._job, _LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        ) and _kernel.AssignProcessToJobObject(self._job, handle)
        error = ctypes.get_last_error()
        _kernel.CloseHandle(handle)
        if not joined:
            raise ctypes.WinError(error)

    def wait(self) -> tuple[int, float, int | None, list[float]]:
        """Once the whole tree is gone: the exit status, seconds, peak memory and `counters`."""
        peak = 0  # Wine's jobs keep no accounts, so look at the process too
        while self.process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                peak = max(peak, self._watched.memory_info().peak_wset)
                self.process.wait(0.02)
        status = self.process.returncode
        wall = time.perf_counter() - self._started
        self.kill()
        used = _Accounting()
        limits = _Limits()
        deadline = time.monotonic() + 5
        self._ask(_LIMITS, limits)
        while self._ask(_ACCOUNTING, used) and used.active and time.monotonic() < deadline:
            time.sleep(0.002)
        cpu = (used.user + used.kernel) / _TICKS_A_SECOND
        return status, wall, limits.peak or peak or None, [cpu]

    def _ask(self, kind: int, answer: ctypes.Structure) -> bool:
        where = ctypes.byref(answer)
        size = ctypes.sizeof(answer)
        return bool(_kernel.QueryInformationJobObject(self._job, kind, where, size, None))

    def kill(self) -> None:
        if self._job:
            _kernel.TerminateJobObject(self._job, 1)

    def close(self) -> None:
        job = self._job
        self._job = c_void_p()
        if job:
            _kernel.CloseHandle(job)
        with suppress(OSError):
            self.process.__exit__(None, None, None)


def crash_name(status: int) -> str | None:
    """None for an exit status that the program chose."""
    if status in _CRASHES or status >> 16 == 0xC000:
        return f"crashed with {_CRASHES.get(status, f'the status {status:#x}')}"
    return None


def split_command(command: str) -> list[str]:
    """A backslash is no escape, and a program's path may have spaces without quotes."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.escape = ""
    lexer.commenters = ""
    lexer.quotes = '"' if command.count("'") % 2 else "\"'"
    words = list(lexer)
    for end in range(1, len(words) + 1):
        if program := _program(" ".join(words[:end])):
            return [program, *words[end:]]
    return words


def _program(name: str) -> str | None:
    return shutil.which(f"{name}.exe") or shutil.which(name)


def cpu_seconds(process: psutil.Process) -> float:
    """Its threads' CPU time, added up. Asked for a whole process's, Wine gives the asker's."""
    return sum(thread.user_time + thread.system_time for thread in process.threads())


def peak_bytes() -> int:
    """The most memory that this process has held."""
    return int(psutil.Process().memory_info().peak_wset)


def shared_once(process: psutil.Process) -> int:
    """A process's memory. Nothing is forked here, so little is shared."""
    return int(process.memory_info().rss)


def memory() -> Memory:
    """The memory that this process holds."""
    return Memory(psutil.Process().memory_info().rss, peak_bytes())


def give_back_memory() -> None:
    """Windows cannot have the peak start from here, so it moves only when it is passed."""


def work_of_children() -> int:
    """Windows keeps no account of a process's children once they have ended."""
    return 0


def counters() -> list[float]:
    """This process's clocks and counts. Windows does not tell of waits for a core."""
    return [time.process_time()]
