"""Give N to a program that has its size written in, as a tutor would: change it, in our copy."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

from recurlab.programs.language import Number, Source
from recurlab.programs.queens.entries import Change
from recurlab.text.phrases import cut, in_words

Place: TypeAlias = tuple[Path, Number]
Files: TypeAlias = dict[Path, bytes]
Formula: TypeAlias = Callable[[int], int]

_MAX_CONSTANTS = 3
_MAX_SIZES = 2
_NAMED_LIKE_N = re.compile(r"\bn$|size|queen|rein|dam|side|dim|solve|board", re.IGNORECASE)
_NOT_ITS_OWN = {"", "a default", "range", "setw", "std::setw", "sleep", "time.sleep", "malloc"}
# Besides N itself, these are written out for the last row, the diagonals, and the squares.
_FORMULAS: Sequence[Formula] = (
    *(lambda n: n - 1, lambda n: n + 1, lambda n: n * n),
    *(lambda n: 2 * n - 2, lambda n: 2 * n - 1, lambda n: 2 * n, lambda n: 2 * n + 1),
)


def changes(sources: Sequence[Source]) -> Iterator[tuple[Change, str]]:
    """The changes of a constant worth trying, the likeliest first, with words for the verdict."""
    places = [(source.path, number) for source in sources for number in source.outline.numbers]
    # A size is 4 or more. A 3 is kept too, as it may be the last row of a board of 4.
    places = sorted((place for place in places if 3 <= place[1].value <= 1000), key=_unlikeliness)
    sizes = [place for place in places if place[1].value >= 4]
    for place in [place for place in sizes if place[1].given_to][:_MAX_CONSTANTS]:
        yield _of_one_constant(place, places)
    for own in list({number.value: None for _, number in sizes})[:_MAX_SIZES]:
        for formulas in [int], [int, *_FORMULAS]:
            yield _wherever_it_is_written(own, formulas, places)


def _of_one_constant(place: Place, places: Sequence[Place]) -> tuple[Change, str]:
    file, number = place
    related = {number.value, *(formula(number.value) for formula in _FORMULAS)}
    has_relatives = any(other != place and other[1].value in related for other in places)
    is_one_of_several = _is_one_of_several(number.value, [place], places)
    is_complete = not has_relatives and not is_one_of_several
    change = Change(
        number.value, partial(_edited, None, {place: int}), is_complete, is_one_of_several
    )
    line = file.read_bytes().splitlines()[number.line - 1].decode(errors="replace").strip()
    where = "a line" if file.stem.endswith(".ipynb") else f"line {number.line} of {file.name}"
    return change, f"To set N, {where} was changed: {cut(line, 60)}"


def _wherever_it_is_written(
    own: int, formulas: Sequence[Formula], places: Sequence[Place]
) -> tuple[Change, str]:
    by_value = {formula(own): formula for formula in reversed(formulas)}
    chosen = {place: by_value[place[1].value] for place in places if place[1].value in by_value}
    is_one_of_several = _is_one_of_several(own, [at for at in chosen if at[1].value == own], places)
    change = Change(own, partial(_edited, own, chosen), False, is_one_of_several)
    where = cut(f"lines {in_words(sorted({number.line for _, number in chosen}))}", 60)
    return change, f"To set N, the size {own} was changed wherever it is written out: {where}."


def _is_one_of_several(own: int, chosen: Sequence[Place], places: Sequence[Place]) -> bool:
    """Whether the program uses other sizes in the same way.

    As in solve(4) and then solve(8). A library's functions, such as range, do not count.
    """
    takers = {number.given_to for _, number in chosen} - _NOT_ITS_OWN
    others = [number for _, number in places if number.value != own and number.value >= 4]
    return any(number.given_to in takers for number in others)


def _unlikeliness(place: Place) -> tuple[bool, bool, bool]:
    number = place[1]
    return not _NAMED_LIKE_N.search(number.given_to), number.value != 8, number.value > 16


def _edited(own: int | None, chosen: Mapping[Place, Formula], files: Files, n: int) -> Files:
    """Given its `own` size, lists of that length are changed too."""
    files = {file: file.read_bytes() for file, _ in chosen} | files
    for (file, number), formula in sorted(chosen.items(), key=lambda item: -item[0][1].start):
        code = files[file]
        files[file] = b"%b%d%b" % (code[: number.start], formula(n), code[number.end :])
    return {file: _lists_resized(code, own, n) if own else code for file, code in files.items()}


def _lists_resized(code: bytes, own: int, n: int) -> bytes:
    """An empty board may be written out, as in [[0, 0, 0, 0], [0, 0, 0, 0], …]."""

    def resized(found: re.Match[bytes]) -> bytes:
        line_ends = b"\n" * found[0].count(b"\n")  # so that later lines keep their numbers
        return found[1] + b", ".join([found[2]] * n) + line_ends + found[3]

    for item in rb"[-\w.'\"]+", rb"[\[{][^\[\]{}]*[\]}]":
        repeated = rb"([\[{])\s*(%b)(?:\s*,\s*\2){%d}[\s,]*([\]}])" % (item, own - 1)
        code = re.sub(repeated, resized, code)
    return code
