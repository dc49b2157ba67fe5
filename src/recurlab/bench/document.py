"""A report as plain blocks, which the terminal, Markdown and HTML each show in their own way."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

_MOST_CHARACTERS = 1000


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str
    alarming: bool = False


class Table(NamedTuple):
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Sequence[int] = ()
    """The columns that hold words. The others hold figures."""
    folded: bool = False
    """Whether it is detail that few readers want."""


class Chart(NamedTuple):
    file_name: str
    png: bytes


Block: TypeAlias = Heading | Paragraph | Table | Chart


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    line = text[:_MOST_CHARACTERS].replace("\r", "").replace("\n", " ⏎ ").replace("\t", " ")
    return "".join(character if character.isprintable() else "�" for character in line)
