"""Which code is the user's own, and which came with Python, a library or recurlab."""

import os
import sys
import sysconfig
from functools import cache
from pathlib import Path


@cache
def _folders() -> tuple[str, ...]:
    return "<frozen", f"{Path(__file__).parents[1]}{os.sep}", sysconfig.get_path("stdlib") + os.sep


def is_installed(file: str) -> bool:
    return "site-packages" in file or "dist-packages" in file


def is_users_file(file: str) -> bool:
    return not is_installed(file) and not file.startswith(_folders())


def is_users_module(name: object) -> bool:
    """A module that cannot be found is the user's. One with no file is built into Python."""
    if name == "__main__" or (module := sys.modules.get(str(name))) is None:
        return True
    return is_users_file(getattr(module, "__file__", None) or "<frozen")
