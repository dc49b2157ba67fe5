"""Python."""

import ast
import codecs
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

from recurlab.programs import called, calling, modules
from recurlab.programs.errors import BuildError
from recurlab.programs.language import Build, Caller, Function, Language, Number, Outline, Source
from recurlab.programs.workspace import Workspace

_STDIN = {"input", "stdin", "fileinput", "open"}
_ARGUMENTS = {"argv", "argparse", "click", "typer", "fire"}


class Python(Language):
    name = "Python"
    suffixes = ".py", ".ipynb"

    def outline(self, file: Path) -> Outline:
        try:
            tree = modules.parsed(file)
        except (SyntaxError, ValueError, RecursionError):  # running it gives the best message
            return Outline(True, False, False, offers=frozenset([file.stem]))
        imported = frozenset(part for name in _imported(tree) for part in name.split("."))
        words = modules.names_in(tree) | imported
        return Outline(
            has_main=any(map(_does_something, tree.body)) or modules.prints_as_it_loads(tree),
            reads_stdin=not words.isdisjoint(_STDIN),
            reads_arguments=not words.isdisjoint(_ARGUMENTS),
            functions=list(_functions(tree)),
            numbers=list(_numbers(tree, file.read_bytes())),
            words=words,
            imports=imported,
            offers=frozenset([file.stem]),
            wants=imported - sys.stdlib_module_names,
        )

    def command(self, sources: Sequence[Source], build: Build, workspace: Workspace) -> list[str]:
        return [sys.executable, str(sources[0].path)]

    def caller(
        self, function: Function, sources: Sequence[Source], build: Build, workspace: Workspace
    ) -> Caller:
        load = partial(called.loaded, sources[0].path, function.title, not function.takes_number)
        return calling.in_python(load, workspace.setting)

    def check(self, sources: Sequence[Source], build: Build, workspace: Workspace) -> None:
        try:
            modules.parsed(sources[0].path)
        except (SyntaxError, ValueError) as error:
            raise BuildError(f"SyntaxError: {error}.") from None


def _imported(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (alias.name for alias in node.names if alias.name != "*")
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def _does_something(statement: ast.stmt) -> bool:
    """Whether it belongs to a script, and does more than define something."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return not modules.names_in(statement).isdisjoint(_STDIN | _ARGUMENTS)
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not is_docstring and not isinstance(statement, modules.DEFINITIONS)


def _functions(tree: ast.Module) -> Iterator[Function]:
    for top in tree.body:
        owner, members = (top.name, top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        for node in members:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                given = [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
                given = [name for name in given if name not in ("self", "cls")]
                needed = given[: len(given) - len(node.args.defaults)]
                takes_number = len(needed) <= 1 <= len(given)
                yield Function(node.name, owner, needed, takes_number, modules.names_in(node))


def _numbers(tree: ast.Module, code: bytes) -> Iterator[Number]:
    lines = code.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    starts = list(accumulate(map(len, lines), initial=len(code) - sum(map(len, lines))))
    for parent in ast.walk(tree):
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Constant) and type(value := node.value) is int and value < 1e18:
                start = starts[min(node.lineno, len(starts)) - 1] + node.col_offset
                if code.startswith(digits := str(value).encode(), start):
                    yield Number(value, start, start + len(digits), node.lineno, _given_to(parent))


def _given_to(parent: ast.AST) -> str:
    match parent:
        case ast.Assign(targets=[name, *_]) | ast.AnnAssign(target=name) | ast.Call(func=name):
            return ast.unparse(name)
        case ast.keyword(arg=str(keyword)):
            return keyword
        case ast.arguments() | ast.IfExp():
            return "a default"
    return ""


PYTHON = Python()
