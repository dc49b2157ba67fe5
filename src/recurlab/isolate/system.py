"""Whichever of posix.py and windows.py this system needs. They define the same names."""

import sys

if sys.platform == "win32":
    from recurlab.isolate import windows as system
else:
    from recurlab.isolate import posix as system

ProcessTree = system.ProcessTree
counters = system.counters
cpu_seconds = system.cpu_seconds
crash_name = system.crash_name
give_back_memory = system.give_back_memory
memory = system.memory
peak_bytes = system.peak_bytes
shared_once = system.shared_once
split_command = system.split_command
work_of_children = system.work_of_children
