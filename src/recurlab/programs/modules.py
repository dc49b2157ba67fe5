"""The one way to load a user's Python file, so as to use something in it.

A file may be a script too. What it defines and sets up is run, but two things are passed over:

    print(count(16))        a statement that calls what we came for, as that may take hours
    n = int(input())        a statement that fails, as there is no input and there are no arguments
"""

import __future__

import ast
import sys
import warnings
from collections.abc import Collection
from io import StringIO
from pathlib import Path
from types import ModuleType
from typing import Any

from recurlab.isolate.worker import ResultError
from recurlab.programs.notebooks import code_in

DEFINITIONS = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_SUPPLIED_BY_ONLINE_JUDGES = "typing", "collections", "copy", "functools", "itertools", "math"


def parsed(file: Path) -> ast.Module:
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        return ast.parse(code_in(file), file)


def names_in(tree: ast.AST) -> frozenset[str]:
    return frozenset(filter(None, map(_name, ast.walk(tree))))


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def loaded(file: Path, *wanted: str) -> ModuleType:
    """`wanted` are the names that will be used, each as `name` or `Class.method`."""
    tree = parsed(file)
    module = _empty_module(file)
    errors = []
    callers = _callers(tree, {name.rpartition(".")[2] for name in wanted})
    is_future = any(getattr(each, "module", "") == "__future__" for each in tree.body)
    flags = __future__.annotations.compiler_flag if is_future else 0
    usual = (sys.stdin, sys.argv)
    sys.stdin = StringIO()
    sys.argv = [str(file)]
    try:
        for statement in tree.body:
            code = compile(ast.Module([statement], []), file, "exec", flags)
            if isinstance(statement, DEFINITIONS):
                exec(code, vars(module))
            elif not _is_a_use(statement, callers):
                try:
                    exec(code, vars(module))
                except (Exception, SystemExit) as error:
                    errors.append(error)
    finally:
        sys.stdin, sys.argv = usual
    if errors and not any(hasattr(module, name.partition(".")[0]) for name in wanted):
        raise errors[0]
    return module


def function_in(module: ModuleType, name: str, *for_instance: object) -> Any:
    """`Class.method` is the method of a new instance."""
    owner, _, method = name.rpartition(".")
    holder = getattr(module, owner, lambda *_: None)(*for_instance) if owner else module
    if not callable(function := getattr(holder, method, None)):
        raise ResultError(f"{Path(str(module.__file__)).name} has no function {name}.")
    return function


def function_from(file: Path, name: str) -> Any:
    return function_in(loaded(file, name), name)


def _empty_module(file: Path) -> ModuleType:
    """A module for that file's code to run in.

    It finds its neighbours, and `multiprocessing` finds it, as if it had been imported.
    """
    name = file.stem
    while name in sys.modules or name in sys.stdlib_module_names or "." in name:
        name = name.replace(".", "_") + "_"
    module = ModuleType(name)
    module.__file__ = str(file)
    if str(file.parent) not in sys.path:
        sys.path.insert(0, str(file.parent))
    sys.modules[name] = module
    if b"class Solution" in file.read_bytes():
        for library in _SUPPLIED_BY_ONLINE_JUDGES:
            exec(f"import {library}; from {library} import *", vars(module))
        vars(module).pop("pow")  # math's would hide the built-in one
    return module


def prints_as_it_loads(tree: ast.Module) -> bool:
    """Even an assignment may, as in `board = solve(8)`."""
    printers = _callers(tree, {"print"})
    return any(_is_a_use(each, printers) for each in tree.body if not isinstance(each, DEFINITIONS))


def _callers(tree: ast.Module, names: set[str]) -> set[str]:
    """The given names, and those of the functions that lead to them."""
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    while more := {each.name for each in functions if names_in(each) & names} - names:
        names = names | more
    return names


def _is_a_use(statement: ast.stmt, callers: Collection[str]) -> bool:
    """Whether it calls one of them. A function that it only defines calls nothing yet."""
    inside = list(ast.walk(statement))
    defines = any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in inside)
    return not defines and any(isinstance(n, ast.Call) and _name(n.func) in callers for n in inside)
