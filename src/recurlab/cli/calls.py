"""`recurlab calls`."""

import ast
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import click

from recurlab.cli.options import json_flag
from recurlab.cli.output import print_result
from recurlab.cli.pictures import out_option
from recurlab.errors import RecurlabError
from recurlab.text.phrases import printable


def _value(text: str) -> object:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text


def _parsed(arguments: Sequence[str]) -> tuple[list[object], dict[str, object]]:
    """The values that are given by their place, and those that are given by name."""
    given: list[object] = []
    keywords: dict[str, object] = {}
    for word in arguments:
        if re.match("--[a-z]", word):
            raise click.NoSuchOption(word)
        name, equals, text = word.partition("=")
        if equals and name.isidentifier():
            keywords[name] = _value(text)
        else:
            given.append(_value(word))
    return given, keywords


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("function", metavar="FILE.py:FUNCTION")
@click.argument("arguments", nargs=-1)
@out_option
@json_flag
def calls(function: str, arguments: Sequence[str], out: Path | None, as_json: bool) -> None:
    """Show the tree of your function's calls.

    Each argument is a Python value, such as 5 or [3,1,2], or else text. NAME=VALUE gives one by
    name, and CLASS.METHOD calls a method. The exit status is 1 if it raises, or is cut off.
    """
    from recurlab.calls import record
    from recurlab.isolate.worker import described
    from recurlab.programs import handin, modules
    from recurlab.programs.languages import language_of
    from recurlab.programs.python import PYTHON

    target = handin.named(function) if ":" in function else None
    if not target or not target.function or language_of(target.path) is not PYTHON:
        raise click.UsageError(
            f"give a Python file and a function, as in fib.py:fib; got {function!r}"
        )
    given, keywords = _parsed(arguments)
    try:
        with redirect_stdout(sys.stderr):
            tree = record(modules.function_from(target.path, target.function), *given, **keywords)
    except (Exception, SystemExit) as error:
        said = str(error) if isinstance(error, RecurlabError) else described(error)
        raise RecurlabError(printable(said)) from None

    error_text = None if tree.root.error is None else printable(described(tree.root.error))
    if out:
        tree.save(out)
        click.echo(f"Saved {out}.", err=True)
    data = {"calls": len(tree), "depth": tree.depth, "avoidable": tree.avoidable}
    ending = {"answer": tree.root.answer, "error": error_text, "cut_off": tree.cut_off or None}
    print_result(as_json, {**data, **ending}, str(tree).rpartition("\n")[2] if out else str(tree))
    if error_text:
        click.echo(error_text, err=True)
    sys.exit(1 if error_text or tree.cut_off else 0)
