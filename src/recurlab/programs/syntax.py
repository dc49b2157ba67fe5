"""Outline a file of C, C++ or Java, with the parser tree-sitter."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import tree_sitter
from tree_sitter import Node

from recurlab.programs.language import Function, Number, Outline

_FUNCTIONS = "function_definition", "method_declaration", "constructor_declaration"
CLASSES = (
    *("class_specifier", "struct_specifier"),
    *("class_declaration", "record_declaration", "enum_declaration", "interface_declaration"),
)
_NUMBERS = "number_literal", "decimal_integer_literal", "preproc_arg"
_NUMBER = re.compile(rb"[\s(]*([1-9]\d{0,17})[uUlL\s)]*(?://.*|/\*.*)?", re.DOTALL)
_GIVING = (
    *("preproc_def", "init_declarator", "variable_declarator", "field_declaration"),
    *("assignment_expression", "enumerator", "optional_parameter_declaration"),
)
_ARGUMENTS = "argument_list", "template_argument_list"
_WHOLE_NUMBER = re.compile(
    r"(?:(?:const|final|unsigned|signed|int|long|short|Integer|(?:std::)?\w+_t)\s+)+\w+"
)
_READING = {"scanf", "scanf_s", "cin", "stdin", "getchar", "gets", "Scanner", "readln", "readLine"}
_READING |= {"StdIn", "console", "gets_s"}


def parsed(file: Path, grammar: object) -> Node:
    return tree_sitter.Parser(tree_sitter.Language(grammar)).parse(file.read_bytes()).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def inside(top: Node, *kinds: str) -> Iterator[Node]:
    """In the order of the file. With no kinds, it gives every node."""
    waiting = [top]
    while waiting:
        node = waiting.pop()
        if not kinds or node.type in kinds:
            yield node
        waiting += reversed(node.named_children)


def outline(root: Node) -> Outline:
    """All but `offers` and `wants`, which depend on the language."""
    functions = [each for node in inside(root, *_FUNCTIONS) if (each := _function(node))]
    words = _words(root)
    mains = [each for each in functions if each.name == "main"]
    names = ((main, re.findall(r"\w+", " ".join(main.parameters))) for main in mains)
    uses_arguments = any(main.mentions.intersection(words[-1:]) for main, words in names)
    headers = (text(n.child_by_field_name("path")) for n in inside(root, "preproc_include"))
    packages = (text(n.named_children[0]) for n in inside(root, "import_declaration"))
    imports = {PurePosixPath(name.strip('<>"')).stem for name in headers}
    return Outline(
        has_main=bool(mains),
        reads_stdin=not words.isdisjoint(_READING),
        reads_arguments=uses_arguments,
        functions=functions,
        numbers=list(filter(None, map(_number, inside(root, *_NUMBERS)))),
        words=words,
        imports=frozenset(imports.union(*(package.split(".") for package in packages))),
    )


def _words(top: Node) -> frozenset[str]:
    """The names in it. The parser leaves a macro's body as plain text."""
    named = (n for n in inside(top) if n.type.endswith("identifier") or n.type == "preproc_arg")
    return frozenset(word for node in named for word in re.findall(r"\w+", text(node)))


def _function(node: Node) -> Function | None:
    head: Node | None = node
    while head and not head.child_by_field_name("parameters"):  # C wraps it in each * and &
        head = head.child_by_field_name("declarator") or next(iter(head.named_children[:1]), None)
    body = node.child_by_field_name("body")
    if not head or not body or not (listed := head.child_by_field_name("parameters")):
        return None
    called = head.child_by_field_name("name") or head.child_by_field_name("declarator")
    scope, _, name = text(called).rpartition("::")
    given = [text(each) for each in listed.named_children if "comment" not in each.type]
    needed = [each for each in given if each != "void" and "=" not in each]
    first = given[0].partition("=")[0].strip() if given else ""
    takes_number = bool(_WHOLE_NUMBER.fullmatch(first)) and len(needed) <= 1
    is_void = text(node.child_by_field_name("type")) == "void"
    return Function(name, scope or _owner(node), needed, takes_number, _words(body), is_void)


def _owner(node: Node) -> str:
    """A class within a class is Outer.Inner."""
    if not (parent := node.parent):
        return ""
    name = text(parent.child_by_field_name("name")) if parent.type in CLASSES else ""
    return ".".join(filter(None, (_owner(parent), name)))


def _number(node: Node) -> Number | None:
    digits = _NUMBER.fullmatch(node.text or b"")
    parent = node.parent
    if not digits or not parent:
        return None
    given_to = ""
    if parent.type in _GIVING:
        given_to = text(node.prev_named_sibling)
    elif parent.type in _ARGUMENTS:
        given_to = text(parent.prev_named_sibling) or "a call"
    start, end = (node.start_byte + offset for offset in digits.span(1))
    return Number(int(digits[1]), start, end, node.start_point[0] + 1, given_to)
