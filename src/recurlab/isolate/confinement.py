"""Keep a process from the user's files, from TCP and from signalling others, with Landlock.

keeper.py loads this file too, so it imports nothing of ours.
"""

import os
import sys
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

# What each version of Landlock's interface adds, and the first Linux that has it.
_STEPS = (
    (1, "reading or changing your files", "Linux 5.13"),
    (3, "emptying your files", "Linux 6.2"),
    (4, "opening TCP connections", "Linux 6.7"),
    (6, "signalling your other processes", "Linux 6.12"),
)
_DEVICES = "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"
_SHARED_MEMORY = "/dev/shm"  # multiprocessing keeps its locks there


class Walls(NamedTuple):
    """The files and folders that a process may use. Any that is not there is passed over."""

    readable: Sequence[str]
    own: Sequence[str]
    listable: Sequence[str] = ()
    """It may see the names in these."""

    def let_it_read(self, path: str) -> bool:
        real = os.path.realpath(path) + os.sep
        trees = (
            os.path.realpath(each).rstrip(os.sep) + os.sep for each in (*self.readable, *self.own)
        )
        return real.startswith(tuple(trees)) or path in _DEVICES


@cache
def version() -> int:
    """Of Landlock's interface. 0 if this system has none."""
    if sys.platform != "linux":
        return 0
    import py_landlock

    try:
        return int(py_landlock.get_abi_version())
    except py_landlock.LandlockError:
        return 0


def gaps() -> list[str]:
    """What this system cannot keep a process from, each with the Linux that can."""
    found = [f"{what} (that needs {linux})" for needed, what, linux in _STEPS if version() < needed]
    return found if version() else ["reading, changing or sending your files"]


def confine_this_thread(
    readable: Sequence[str], own: Sequence[str], listable: Sequence[str]
) -> None:
    """And every process that it starts from now on. That cannot be undone."""
    assert sys.platform == "linux"
    from py_landlock import AccessFs, Landlock

    to_read = AccessFs.READ_FILE | AccessFs.EXECUTE
    to_write = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    to_make = AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
    # It may make no symbolic link, since we would follow that when we read its folder.
    to_arrange = AccessFs.MAKE_DIR | AccessFs.REMOVE_DIR | AccessFs.REFER
    to_talk = AccessFs.MAKE_SOCK | AccessFs.MAKE_FIFO
    rules = Landlock(strict=False)
    for path in filter(os.path.exists, readable):
        is_a_folder = os.path.isdir(path)  # noqa: PTH112
        rules.add_path_rule(path, access=to_read | AccessFs.READ_DIR if is_a_folder else to_read)
    for paths, access in (
        (listable, AccessFs.READ_DIR),
        (own, to_read | AccessFs.READ_DIR | to_write | to_make | to_arrange | to_talk),
        (_DEVICES, AccessFs.READ_FILE | to_write),
        ([_SHARED_MEMORY], AccessFs.READ_FILE | to_write | to_make),
    ):
        rules.add_path_rule(*filter(os.path.exists, paths), access=access)
    rules.apply()
