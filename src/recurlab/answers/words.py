"""An answer as a row of words, to compare with what a program prints."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from recurlab.answers.differences import Difference
from recurlab.answers.floats import Closeness, Tolerance
from recurlab.answers.plain import in_order, inside, told

_WORD = re.compile(r"[^\s,;:'\"\[\](){}]+")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?|[-+]?(?:inf|nan)", re.ASCII)
_TRUTHS = {True: ("true", "1"), False: ("false", "0")}
_FIVE_FIGURES = 5e-5
_ROUNDED_TO_0 = 5e-7  # by C's %f


class Printed(str):
    """All that a program printed. It is compared word by word."""

    stdin = ""
    """What the program was given, which its prompts may repeat."""

    @property
    def last_line(self) -> str:
        return self.strip().rpartition("\n")[2]


def matched(text: str, pattern: re.Pattern[str]) -> int | None:
    """The whole number in the first group of the last match."""
    last = [*pattern.finditer(text)][-1:]
    digits = (
        re.sub(r"\.0$|[\s,.'’_]", "", (last[0][min(1, pattern.groups)] or "").strip())
        if last
        else ""
    )
    return int(digits) if re.fullmatch(r"-?\d{1,60}", digits) else None


def words_in(text: str) -> list[str]:
    """Brackets, quotes, commas and spacing only part one word from the next."""
    return _WORD.findall(text)


def items_of(value: Any) -> Iterator[Any]:
    """The numbers and words in an answer, in order."""
    if isinstance(value := inside(value), str):
        yield from words_in(value)
    elif isinstance(value, dict):
        yield from items_of(list(value.items()))
    elif isinstance(value, list | set | frozenset):
        for item in value if isinstance(value, list) else in_order(value):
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
        if isinstance(item, float) and not tolerance:
            tolerance = Tolerance(_FIVE_FIGURES, _ROUNDED_TO_0 if abs(item) < 1e-12 else 0)
        return Closeness(item, tolerance).of_numbers(item, number)
    return word == (told(item) if type(item) is int else str(item))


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
