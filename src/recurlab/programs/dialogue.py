"""The text that a program is given, and what its output claims to be the answer.

The judge and the benchmarks both talk to programs in this way. Nothing here knows a right answer.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from recurlab.answers.words import items_of, number_in, words_in
from recurlab.programs.prompts import prompt_ends

_TRUTHS = {"true": True, "false": False}


def as_text(value: Any) -> str:
    """By way of Decimal, since str() refuses a number of over 4,300 digits."""
    words = (Decimal(item) if type(item) is int else item for item in items_of(value))
    return value if isinstance(value, str) else " ".join(map(str, words))


def input_text(arguments: Sequence[Any], stdin: Callable[..., str] | None = None) -> str:
    """Unless `stdin` says otherwise, each argument is a line, with its items between spaces."""
    if stdin:
        return str(stdin(*arguments))
    return "".join(f"{as_text(each)}\n" for each in arguments)


def is_a_number(item: Any) -> bool:
    return number_in(item) is not None if isinstance(item, str) else type(item) in (int, float)


def readings(stdout: str, stdin: str, starts_with_a_number: bool) -> list[list[str]]:
    """The words of the output, and then those after each place where its prompts may end.

    A prompt may repeat the numbers that the program was given. If the answer starts with a word,
    a prompt must end in a mark, or "not prime" would pass for "prime".
    """
    given = words_in(stdin.replace("-", " "))
    ends = prompt_ends(stdout, given, at_words=starts_with_a_number)
    return [words_in(stdout[end:]) for end in (0, *ends)]


def without_doubtful_marks(stdout: str) -> str:
    """The dash in "Answer:-5" may be no minus sign, and "1,024" may be one number."""
    return re.sub(r"(?<=:)-|(?<=\d),(?=\d{3}\b)", "", stdout)


def shaped(words: Sequence[str], like: Any) -> Any:
    """The words as plain data, in the shape of a right answer."""
    if isinstance(like, str):
        return " ".join(words)
    if not isinstance(like, list):
        return value_of(words[0]) if len(words) == 1 else list(map(value_of, words))
    first = like[0] if like else None
    width = len(list(items_of(first))) or 1
    return [shaped(words[i : i + width], first) for i in range(0, len(words), width)]


def value_of(word: str) -> Any:
    number = number_in(word)
    return _TRUTHS.get(word.lower(), word) if number is None else number
