"""What a confined hand-in may read: the system's compilers and libraries, and Python's."""

import os
import shutil
import site
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import recurlab
from recurlab.host.libraries import is_installed
from recurlab.isolate.system import split_command

PACKAGE = Path(recurlab.__file__).parent

# Never a whole prefix, since a user's own files may be in it too, as in /usr/src/app.
_IN_A_PREFIX = (
    *("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "*-linux-*"),
    *("pyvenv.cfg", "conf", "release"),
)
_IN_ETC = (
    *("ld.so.*", "ld-musl-*", "alternatives", "localtime", "timezone", "locale.*", "os-release"),
    *(
        "passwd",
        "group",
        "nsswitch.conf",
        "mime.types",
        "fonts",
        "crypto-policies",
        "ssl/openssl.cnf",
    ),
    *("java*", "python*", "clang", "matplotlibrc"),
)
_OTHERS = "/proc", "/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm", "/nix/store"
_OF_MATPLOTLIB = "~/.cache/matplotlib", "~/.config/matplotlib"
_TOOLS = "cc", "c++", "gcc", "g++", "clang", "clang++", "as", "ld", "javac", "java"
_NAMING_TOOLS = "CC", "CXX", "JAVAC"
_NAMING_FOLDERS = "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"


def readable() -> list[str]:
    names = ("PATH", *_NAMING_TOOLS, *_NAMING_FOLDERS)
    return _readable(tuple(os.environ.get(name, "") for name in names))


@cache
def _readable(_variables: tuple[str, ...]) -> list[str]:
    found = [PACKAGE, *_tools(), *map(Path, _OTHERS), Path(site.getusersitepackages())]
    found += [Path(os.path.expanduser(each)) for each in _OF_MATPLOTLIB]  # noqa: PTH111
    found += [path for prefix in _prefixes() for name in _IN_A_PREFIX for path in prefix.glob(name)]
    found += [path for name in _IN_ETC for path in Path("/etc").glob(name)]
    found += [Path(each) for each in sys.path if is_installed(each)]
    for name in _NAMING_FOLDERS:
        found += filter(Path.is_absolute, map(Path, os.environ.get(name, "").split(os.pathsep)))
    return list(dict.fromkeys(map(str, found)))


def libraries_without(private: Iterable[Path]) -> list[Path]:
    """The folders that we import from, as in PYTHONPATH, but for any with something private."""
    kept_back = [path.resolve() for path in private]
    paths = [*sys.path, *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    folders = {Path(each).resolve() for each in paths}
    return [each for each in folders if not any(path.is_relative_to(each) for path in kept_back)]


def _tools() -> Iterator[Path]:
    named = (split_command(os.environ.get(name, ""))[:1] for name in _NAMING_TOOLS)
    for tool in (*_TOOLS, *(word for words in named for word in words)):
        if found := shutil.which(tool):
            yield from (Path(found).absolute(), Path(found).resolve())


def _prefixes() -> Iterator[Path]:
    """The folders that have a bin with Python or one of our tools in it. A home is none."""
    yield from map(Path, {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix})
    home = os.path.expanduser("~")  # noqa: PTH111  # Path.home() may raise
    for tool in _tools():
        if tool.parent.name == "bin" and str(tool.parents[1]) != home:
            yield tool.parents[1]
