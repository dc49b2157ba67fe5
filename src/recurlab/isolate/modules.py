"""Users' Python files, as modules."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from recurlab.isolate.worker import ResultError

_SUPPLIED_BY_ONLINE_JUDGES = "typing", "collections", "copy", "functools", "itertools", "math"


def empty_module(path: Path) -> ModuleType:
    """It finds its neighbours, and `multiprocessing` finds it, as if it had been imported."""
    name = path.stem
    while name in sys.modules or "." in name:
        name = name.replace(".", "_") + "_"
    module = ModuleType(name)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    sys.modules[name] = module
    if b"class Solution" in path.read_bytes():
        for library in _SUPPLIED_BY_ONLINE_JUDGES:
            exec(f"import {library}; from {library} import *", vars(module))
        vars(module).pop("pow")  # math's would hide the built-in one
    return module


def loaded(path: Path) -> ModuleType:
    module = empty_module(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def function_in(module: ModuleType, name: str, *for_instance: object) -> Any:
    """`Class.method` is the method of a new instance."""
    owner, _, method = name.rpartition(".")
    holder = getattr(module, owner, lambda *_: None)(*for_instance) if owner else module
    if not callable(function := getattr(holder, method, None)):
        raise ResultError(f"{Path(str(module.__file__)).name} has no function {name}.")
    return function
