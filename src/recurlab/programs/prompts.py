"""Where a prompt ends. A label, such as the "Result:" in "Result: 5", is read as one too."""

import re
from collections.abc import Collection, Iterator

EXPECTED = re.compile(r"expect|published|should|correct|oeis|attendu|erwartet|esperad", re.I)
"""These words bring in a number that a program was told, and has not worked out."""

_MARK = re.compile(r"[:?>=：？]+ ?")  # noqa: RUF001
_MARK_OR_WORD = re.compile(rf"{_MARK.pattern}|(?<=[^\W\d])[.!…)]*\s+")
_MAX_LENGTH = 1000


def prompt_ends(
    text: str, given: Collection[str] | None = None, *, at_words: bool = False
) -> Iterator[int]:
    """Each place where the prompts at the start of a text may end: at a mark such as : or ?.

    With `given`, a prompt may hold no number but those, as the others may be answers. With
    `at_words`, for an answer that is no word, a prompt may end at any word.
    """
    for end in (_MARK_OR_WORD if at_words else _MARK).finditer(text, 0, _MAX_LENGTH):
        prompt = text[: end.end()]
        if given is not None:
            numbers = re.findall(r"\d+(?:\.\d+)?", prompt)
            has_answered = re.search(r"[:=]\s*[-\d]" if at_words else r"[:=][^:=]*[,;\n]", prompt)
            if has_answered or EXPECTED.search(prompt) or not {*numbers} <= {*given}:
                return
        yield end.end()


def after_prompt(line: str) -> str:
    return line[max(prompt_ends(line), default=0) :]
