"""The scores and comments that a teacher gives by hand."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from recurlab.checks import arguments as check
from recurlab.checks.arguments import shown
from recurlab.errors import RecurlabError
from recurlab.text.phrases import in_words


class Student(NamedTuple):
    """Or a group."""

    name: str
    id: str


class ByHand(NamedTuple):
    """By the name or the id that the teacher wrote. None and "" take back what was given."""

    scores: Mapping[str, float | None]
    comments: Mapping[str, str]

    @classmethod
    def checked(cls, scores: object, comments: object) -> "ByHand":
        return cls(
            check.by_name("scores", scores, _checked_score),
            check.by_name("comments", comments, lambda name, text: check.instance(name, text, str)),
        )

    @classmethod
    def typed(cls, scores: Sequence[str], comments: Sequence[str]) -> "ByHand":
        """From each NAME=SCORE and NAME=TEXT."""
        numbers = {name: _typed_score(text) for name, text in _pairs("--set", scores).items()}
        return cls.checked(numbers, _pairs("--comment", comments))


def the_one_called(name: str, students: Sequence[Student]) -> Student:
    found = [each for each in students if plain(name) in (plain(each.name), each.id)]
    if len(found) > 1:
        ids = in_words((each.id or each.name for each in found), "or")
        raise RecurlabError(f"several students are called {shown(name)}: give the id, {ids}")
    if not found:
        near = get_close_matches(name, [each.name for each in students], cutoff=0.4)
        hint = f". Did you mean {in_words(map(shown, near), 'or')}?" if near else ""
        raise RecurlabError(f"nobody in this class is called {shown(name)}{hint}")
    return found[0]


def plain(name: str) -> str:
    """Without what differs from one keyboard or disk to the next."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _pairs(option: str, texts: Sequence[str]) -> dict[str, str]:
    found = {}
    for text in texts:
        name, has_equals, value = text.partition("=")
        if not has_equals or not name.strip():
            raise RecurlabError(f"{option} begins with a student's name and =, got {shown(text)}")
        found[name.strip()] = value.strip()
    return found


def _typed_score(text: str) -> float | None:
    if not text:
        return None
    if not (number := re.fullmatch(r"([0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+) ?(%?)", text)):
        raise RecurlabError(f"a score is a share, as in 0.8 or 80%, got {shown(text)}")
    return float(number[1].replace(",", ".")) / (100 if number[2] else 1)


def _checked_score(name: str, score: object) -> float | None:
    if score is None:
        return None
    if not 0 <= (share := check.finite_number(name, score)) <= 1:
        raise RecurlabError(f"a score is a share from 0 to 1, as in 0.8, got {share:g}")
    return share
