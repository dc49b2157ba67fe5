"""What a program's output claims to be the answer. Nothing here knows the right one."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from recurlab.answers.words import items_of, number_in, words_in
from recurlab.programs.prompts import prompt_ends

_TRUTHS = {"true": True, "false": False}


def readings(stdout: str, given: Collection[str], is_a_number: bool) -> list[list[str]]:
    """The words of the output, and then those after each place where its prompts may end.

    A prompt may repeat the numbers that the program was `given`. If the answer starts with a word,
    a prompt must end in a mark, or "not prime" would pass for "prime".
    """
    ends = prompt_ends(stdout, given, at_words=is_a_number)
    return [words_in(stdout[end:]) for end in (0, *ends)]


def without_doubtful_marks(stdout: str) -> str:
    """The dash in "Answer:-5" may be no minus sign, and "1,024" may be one number."""
    return re.sub(r"(?<=:)-|(?<=\d),(?=\d{3}\b)", "", stdout)


def shaped(words: Sequence[str], like: Any) -> Any:
    """The words as plain data, in the shape of a right answer."""
    if isinstance(like, str):
        return " ".join(words)
    if not isinstance(like, list):
        return _value(words[0]) if len(words) == 1 else list(map(_value, words))
    first = like[0] if like else None
    width = len(list(items_of(first))) or 1
    return [shaped(words[i : i + width], first) for i in range(0, len(words), width)]


def _value(word: str) -> Any:
    number = number_in(word)
    return _TRUTHS.get(word.lower(), word) if number is None else number
