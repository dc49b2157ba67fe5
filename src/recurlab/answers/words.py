"""An answer as a row of words, to compare with what a program prints."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from recurlab.answers.differences import Difference, Tolerance, are_close, told
from recurlab.checks.arguments import is_array

_WORD = re.compile(r"[^\s,;:'\"\[\](){}]+")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?|[-+]?(?:inf|nan)", re.ASCII)
_TRUTHS = {True: ("true", "1"), False: ("false", "0")}
_PRINTED = Tolerance(1e-5, 1e-6)  # C's %g keeps six figures, and its %f six places


def words_in(text: str) -> list[str]:
    """Brackets, quotes, commas and spacing only part one word from the next."""
    return _WORD.findall(text)


def items_of(value: Any) -> Iterator[Any]:
    """The numbers and words in plain data, in order."""
    if isinstance(value, str):
        yield from words_in(value)
    elif isinstance(value, dict):
        yield from items_of([*map(list, value.items())])
    elif isinstance(value, list) or is_array(value):
        for item in value if isinstance(value, list) else value.tolist():
            yield from items_of(item)
    else:
        yield value


def number_in(word: str) -> int | float | None:
    if not _NUMBER.fullmatch(word):
        return None
    # By way of Decimal, since int() refuses a word of over 4,300 digits.
    return int(Decimal(word)) if word.lstrip("+-").isdigit() else float(word)


def says(word: str, item: Any, tolerance: Tolerance | None = None) -> bool:
    if isinstance(item, bool):
        return word.lower() in _TRUTHS[item]
    if isinstance(item, int | float) and (number := number_in(word)) is not None:
        usual = _PRINTED if isinstance(item, float) else None
        return are_close(item, number, tolerance or usual)
    return word == (
        item if isinstance(item, str) else told(item) if type(item) is int else str(item)
    )


def first_wrong_word(
    items: Sequence[Any], words: Sequence[str], tolerance: Tolerance | None = None
) -> Difference | None:
    for place in range(max(len(items), len(words))):
        where = f"word {place + 1}" if max(len(items), len(words)) > 1 else ""
        if place >= len(items):
            return Difference(where, "nothing", words[place][:80])
        if place >= len(words):
            return Difference(where, told(items[place]), "nothing")
        if not says(words[place], items[place], tolerance):
            return Difference(where, told(items[place]), words[place][:80])
    return None
