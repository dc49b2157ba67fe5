"""The boards in an output. Every style of printing them is tried, and the best fit is kept."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import TypeAlias

from recurlab.checks.arguments import Square
from recurlab.queens.clashes import first_clash

Board: TypeAlias = frozenset[Square]
Style: TypeAlias = Callable[[Sequence[str], int], Iterable[Board]]
"""From the lines of an output, and N."""

MAX_TEXT, _TO_CHOOSE_BY = 10**6, 30_000  # characters
_CELL = re.compile(r"[^\s|│┃║,;'\"\[\](){}]+")
_LABEL = re.compile(r"^.{0,200}[^\W\d_]{2}[^:?>=\uff1a]{0,80}[:?>=\uff1a] ?|^\s*#?\d+[:.)] ")
_BRACKETED = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")


def is_valid(board: Board, n: int) -> bool:
    return len(board) == n and not first_clash(board)


class BoardReader:
    """Learns the style, and any prompt, from some outputs."""

    def __init__(self, outputs: Mapping[int, str]) -> None:
        shared = os.path.commonprefix(list(outputs.values())) if len(outputs) > 1 else ""  # noqa: RUF071
        words = re.match(
            r"(?:.*\n)?[^\n\d:?>=]*[a-z]{2} ?(?=[^a-z:?>=]*\Z)", shared[:2000], re.DOTALL
        )
        self._prompt = words[0] if words else ""  # one with no mark at its end, unlike a label
        samples = {n: self._lines(text[:_TO_CHOOSE_BY]) for n, text in outputs.items()}

        def fit(style: Style) -> tuple[int, int]:
            found = [(board, n) for n, lines in samples.items() for board in style(lines, n)]
            valid = {board for board, n in found if is_valid(board, n)}
            well_formed = sum(len(board) == n for board, n in found)
            return len(valid), -len(found) if valid else well_formed

        self._style = max(_styles(samples[max(samples)]), key=fit)

    def boards(self, output: str, n: int) -> list[Board]:
        return list(self._style(self._lines(output), n))

    def _lines(self, output: str) -> list[str]:
        text = re.sub("[\ufe0e\ufe0f]", "", output.removeprefix(self._prompt))
        return [_LABEL.sub("", line) for line in text.splitlines()]


def _styles(lines: Sequence[str]) -> Iterator[Style]:
    yield _two_symbols
    yield _a_cell_to_a_line
    yield _chess_names
    for first in 0, 1:
        yield partial(_columns, first)
        yield partial(_pairs, first)
    yield partial(_columns, None)
    symbols = Counter(
        c for line in lines if _is_drawing(line) for c in set(line) if not c.isspace()
    )
    for symbol, _ in symbols.most_common(8):
        for from_right in False, True:
            yield partial(_by_position, symbol, from_right)


def _is_drawing(line: str) -> bool:
    return len({character for character in line if character.isalpha()}) <= 3


def _in_groups(rows: Sequence[Iterable[int]], n: int) -> Iterator[Board]:
    """Each row holds the columns of its queens."""
    for start in range(0, len(rows) - n + 1, n):
        yield frozenset((row, column) for row in range(n) for column in rows[start + row])


def _opened(lines: Iterable[str], n: int) -> Iterator[str]:
    """Lists within a line, and a board's rows within a line, each get a line of their own."""
    for line in lines:
        lists = [part for part in _BRACKETED.findall(line) if len(part.replace(" ", "")) >= n]
        for part in lists or [line]:
            words = _CELL.findall(part)
            if len(words) == 1 and len(words[0]) == n * n:
                words = re.findall("." * n, words[0])
            if len(words) >= n and all(len(word) == n and len(set(word)) <= 2 for word in words):
                yield from words
            else:
                yield part


def _two_symbols(lines: Sequence[str], n: int) -> Iterator[Board]:
    """Rows of n cells. The commonest kind of cell is the empty one."""
    rows = [cells for line in _opened(lines, n) if (cells := _cells(line, n))]
    kinds = Counter(cell for row in rows if len(set(row)) == 2 for cell in row)
    if kinds:
        [(empty, _)] = kinds.most_common(1)
        rows = [row for row in rows if empty in row and kinds.keys() >= set(row)]
        yield from _in_groups([[i for i in range(n) if row[i] != empty] for row in rows], n)


def _a_cell_to_a_line(lines: Sequence[str], n: int) -> Iterator[Board]:
    """A grid that was printed with a line end after every cell."""
    cells = [line.strip() for line in lines if len(line.strip()) == 1]
    if len(cells) % (n * n) == 0:
        yield from _two_symbols(["".join(cells[i : i + n]) for i in range(0, len(cells), n)], n)


def _cells(line: str, n: int) -> list[str] | None:
    words = _CELL.findall(line)
    for cells in words, list("".join(words)):
        cells = cells[1:] if len(cells) == n + 1 and cells[0].isalnum() else cells
        if len(cells) == n and len(set(cells)) <= 2:
            return cells
    return None


def _by_position(queen: str, from_right: bool, lines: Sequence[str], n: int) -> Iterator[Board]:
    """Rows with one queen each. Where she stands in the line gives her column, whatever the
    frames, labels and empty squares look like."""
    rows = [line for line in _opened(lines, n) if line.count(queen) == 1 and _is_drawing(line)]
    offsets = [(row[::-1] if from_right else row).index(queen) for row in rows]
    places = sorted(set(offsets), reverse=from_right)
    if len(places) == n and len(rows) % n == 0:
        yield from _in_groups([[places.index(offset)] for offset in offsets], n)


def _integers(line: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", line, re.ASCII)]


def _columns(first: int | None, lines: Sequence[str], n: int) -> Iterator[Board]:
    """Each queen's column, counted from `first`, or with None as a bit."""
    names = [1 << column for column in range(n)] if first is None else range(first, first + n)
    for line in _without_empty_boards(_opened(lines, n), n):
        found = _integers(line)
        if packed := re.search(rf"(?<![\d.])\d{{{n}}}\W*$", line, re.ASCII):
            found = [int(digit) for digit in packed[0][:n]]
        found = found[1:] if len(found) == n + 1 else found
        if len(found) == n and found.count(0) != n - 1 and all(each in names for each in found):
            yield frozenset(enumerate(map(names.index, found)))


def _without_empty_boards(lines: Iterable[str], n: int) -> Iterator[str]:
    """A line of zeros may put every queen in column 0, but several in a row are a grid."""
    for is_zeros, group in groupby(lines, lambda line: _integers(line) == [0] * n):
        if len(run := list(group)) == 1 or not is_zeros:
            yield from run


def _pairs(first: int, lines: Sequence[str], n: int) -> Iterator[Board]:
    """A row and a column for each queen, with a board or a queen on each line."""

    def squares(line: str) -> list[Square]:
        found = [each - first for each in _integers(line)]
        found = found[len(found) % 2 :]
        if (len(found) != 2 and len(found) % (2 * n)) or not all(0 <= each < n for each in found):
            return []
        return list(zip(found[::2], found[1::2], strict=True))

    for _, run in groupby(map(squares, lines), bool):
        queens = [square for line in run for square in line]
        if len(queens) % n == 0:
            yield from (frozenset(queens[i : i + n]) for i in range(0, len(queens), n))


def _chess_names(lines: Sequence[str], n: int) -> Iterator[Board]:
    names = re.findall(r"(?<![a-pr-z])([a-z])(\d\d?)(?!\d)", "\n".join(lines).lower(), re.ASCII)
    queens = [(n - int(rank), ord(file) - ord("a")) for file, rank in names]
    queens = [square for square in queens if min(square) >= 0 and max(square) < n]
    return (frozenset(queens[i : i + n]) for i in range(0, len(queens) - n + 1, n))
