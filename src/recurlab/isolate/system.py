"""Whichever of posix.py and windows.py this system needs."""

import sys

if sys.platform == "win32":
    from recurlab.isolate.windows import Tree, crash_name, is_running, peak_bytes, split_command
else:
    from recurlab.isolate.posix import Tree, crash_name, is_running, peak_bytes, split_command

__all__ = ["Tree", "crash_name", "is_running", "peak_bytes", "split_command"]
