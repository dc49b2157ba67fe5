"""The functions in a source file, found without compiling or running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recurlab._arguments import T

_COMMENT_OR_STRING = re.compile(
    r"//[^\n]*|/\*.*?\*/|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])'", re.DOTALL
)
_HEAD = re.compile(r"\b(\w+)\s*\(((?:[^(){};]|\([^(){};]*\))*)\)[\w\s,]{0,80}\{")
_CLASS = re.compile(r"\b(?:class|struct)\s+(\w+)[^;(){}]{0,200}\{")
_KEYWORDS = {"if", "for", "while", "switch", "catch", "synchronized", "return"}
_ONE_INTEGER = re.compile(
    r"\s*(?:(?:const|final|unsigned|signed|int|long|short|Integer|(?:std::)?\w+_t)\s+)+\w+\s*"
    r"(,\s*int\s*\*\s*\w+\s*,\s*int\s*\*\*\s*\w+\s*)?"  # an online judge's way to return boards
)


class Definition(NamedTuple):
    file: Path
    name: str
    owner: str
    """Its class, if it has one."""
    mentions: frozenset[str]
    takes_n: bool
    """Whether it can be called with one number."""
    returns: str = ""
    parameters: str = ""
    n_to_class: bool = False
    """Whether it takes nothing, and its class is made from one number."""

    @property
    def title(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name


def code_in(file: Path) -> str:
    """Without comments and strings. Those may be in any encoding, and the rest is ASCII."""
    text = file.read_text("utf-8-sig", errors="replace")
    return re.sub("#.*", "", text) if file.suffix == ".py" else _COMMENT_OR_STRING.sub(" ", text)


def definitions(file: Path) -> list[Definition]:
    found = list(_in_python(file) if file.suffix == ".py" else _in_braces(file))
    makers = [each for each in found if each.name in ("__init__", each.owner)]
    made_from_n = {each.owner for each in makers if each.takes_n}
    return [
        each._replace(n_to_class=each.owner in made_from_n and each.parameters in ("", "void"))
        for each in found
        if each not in makers
    ] + [each._replace(takes_n=False) for each in makers]


def python_tree(file: Path) -> ast.Module:
    """Empty if it does not parse: running it gives the better message."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(file.read_bytes(), file)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


def nodes(tree: ast.AST, kind: type[T]) -> list[T]:
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def _in_python(file: Path) -> Iterator[Definition]:
    for top in python_tree(file).body:
        owner, members = (top.name, top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        for node in members:
            if isinstance(node, ast.FunctionDef):
                names = {name.id for name in nodes(node, ast.Name)}
                names |= {attribute.attr for attribute in nodes(node, ast.Attribute)}
                given = [a for a in (*node.args.posonlyargs, *node.args.args) if a.arg != "self"]
                given = given[any(a.arg == "cls" for a in given) :]
                takes_n = len(given) - len(node.args.defaults) <= 1 <= len(given)
                needed = ", ".join(a.arg for a in given[: len(given) - len(node.args.defaults)])
                yield Definition(file, node.name, owner, frozenset(names), takes_n, "", needed)


def _in_braces(file: Path) -> Iterator[Definition]:
    code = code_in(file)
    closing, opened = {}, []
    for brace in re.finditer("[{}]", code):
        if brace[0] == "{":
            opened.append(brace.end())
        elif opened:
            closing[opened.pop()] = brace.start()
    classes = [(c[1], range(c.end(), closing.get(c.end(), 0))) for c in _CLASS.finditer(code)]
    past = 0
    for head in _HEAD.finditer(code):
        if head[1] in _KEYWORDS or head.start() < past:
            continue
        past = closing.get(head.end(), len(code))
        owner = next((name for name, span in reversed(classes) if head.start() in span), "")
        mentions = frozenset(re.findall(r"\w+", code[head.end() : past]))
        returns = re.split(r"[;{}]|#.*", code[max(0, head.start() - 200) : head.start()])[-1]
        takes_n = bool(_ONE_INTEGER.fullmatch(head[2]))
        yield Definition(file, head[1], owner, mentions, takes_n, returns.strip(), head[2].strip())
