"""Whichever of posix.py and windows.py this system needs. They define the same names."""

import sys

if sys.platform == "win32":
    from recurlab.isolate import windows as system
else:
    from recurlab.isolate import posix as system

ProcessTree, crash_name, split_command = system.ProcessTree, system.crash_name, system.split_command
cpu_seconds, counters = system.cpu_seconds, system.counters
peak_bytes, restart_peak = system.peak_bytes, system.restart_peak
