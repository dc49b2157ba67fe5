"""Find the answer in what a program printed, which may start with a prompt."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from recurlab.answers.words import items_of, number_in, words_in

_PROMPT_MAY_END = re.compile(r"[:?>=]+|([^\W\d]+)[.!…)]*[ \t]*(\n?)")
_MAX_PROMPT = 1000  # characters
_TRUTHS = {"true": True, "false": False}


def readings(
    stdout: str, vocabulary: Collection[str], starts_with_word: bool
) -> Iterator[list[str]]:
    """The words of the output, and then those after each place where a prompt may end.

    A prompt ends in a mark such as : or ?, or in a word that no right answer has. If the answer
    starts with a word, the prompt's last word must also end its line, or "not prime" would pass
    for "prime".
    """
    yield words_in(stdout)
    for end in _PROMPT_MAY_END.finditer(stdout, 0, _MAX_PROMPT):
        word, ends_line = end.groups()
        if not word or (word.lower() not in vocabulary and (ends_line or not starts_with_word)):
            yield words_in(stdout[end.end() :])


def is_prose(word: str, vocabulary: Collection[str]) -> bool:
    return word.lower() not in vocabulary and number_in(word.rstrip(".!")) is None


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
