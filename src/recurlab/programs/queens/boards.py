"""The boards in an output. Every style of printing them is tried, and the best fit is kept.

A style fits if it finds boards with a queen in each row and each column. It knows no more.
A queen that is one step off the board is read too, or a loop that runs too far would go unseen.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby
from os.path import commonprefix
from typing import NamedTuple, TypeAlias

from recurlab.checks.arguments import Square, T
from recurlab.programs.prompts import after_prompt

Board: TypeAlias = frozenset[Square]
Style: TypeAlias = Callable[[Sequence[str], int], Iterable[Board]]
"""From the lines of an output, and N."""

_TO_CHOOSE_BY = 30_000  # characters
_CELL = re.compile(r"[^\s|│┃║,;'\"\[\](){}]+")
_NUMBERING = re.compile(r"^\s*#?\d+[.)] ")
_BRACKETED = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")


def _remembered(read: Callable[..., T]) -> Callable[..., T]:
    """Each style asks again about each line, and most lines recur. A long one is not kept."""
    kept = lru_cache(2**12)(read)
    return lambda line, *more: (kept if len(line) < 200 else read)(line, *more)


class Fit(NamedTuple):
    """How many different boards a style finds."""

    sound: int
    """With a queen in each row and each column."""
    full: int
    boards: int


def _opening_of(outputs: Mapping[int, str]) -> str:
    """A prompt with no mark at its end shows as words that every output starts with."""
    shared = commonprefix(list(outputs.values()))[:2000] if len(outputs) > 1 else ""  # noqa: RUF071
    words = re.match(r"(?s)(?:.*\n)?[^\n\d]*[a-z]{2} ?(?=[^a-z]*\Z)", shared)
    return words[0] if words and after_prompt(shared) == shared else ""


class BoardReader:
    """Finds the boards in a program's output.

    It learns the styles from some outputs. A program may show both grids and lists.
    """

    def __init__(self, outputs: Mapping[int, str]) -> None:
        self._opening = _opening_of(outputs)
        samples = {n: self._lines(text[:_TO_CHOOSE_BY]) for n, text in outputs.items()}

        @cache
        def fit(style: Style) -> Fit:
            found = {(b, n) for n, lines in samples.items() for b in style(lines, n) if b}
            sound = sum(_is_one_to_a_line(board, n) for board, n in found)
            full = sum(len(board) == n for board, n in found)
            return Fit(sound, full, len(found))

        best_grid = max(_grid_styles(samples[max(samples)]), key=fit)
        best_list = max(_LIST_STYLES, key=fit)
        first, other = sorted([best_grid, best_list], key=fit, reverse=True)
        self.fit = fit(first)
        has_both = fit(other).sound >= len(outputs) or fit(other).boards == self.fit.boards
        self._styles = [first, other] if has_both else [first]
        self.has_boards = self.fit.boards > 0

    def listings(self, output: str, n: int) -> list[list[Board]]:
        lines = self._lines(output) if self.has_boards else []
        found = [[board for board in style(lines, n) if board] for style in self._styles]
        headings = {frozenset(enumerate(range(n)))}  # the numbers above a grid's columns
        if len(found) > 1 and any(set(boards) - headings for boards in found):
            found = [boards for boards in found if set(boards) != headings]
        return [boards for boards in found if boards]

    def blanks(self, output: str, n: int) -> set[int]:
        """How many boards it may show that have no queen: as grids, or as lists of zeros."""
        rows = (_cells(line, n) or [] for line in _opened(self._lines(output), n))
        symbols = [row[0] for row in rows if len(set(row)) == 1]
        return {len(symbols) // n, symbols.count("0")} - {0}

    def _lines(self, output: str) -> list[str]:
        text = re.sub("[\ufe0e\ufe0f]", "", output.removeprefix(self._opening))
        return [_without_label(line) for line in text.splitlines()]


def size_shown(output: str, written: Collection[int] = ()) -> int | None:
    """The size of the boards in a lone output. It is among the numbers `written` in the source."""
    sizes = [n for n in range(4, 33) if n in written or n - 1 in written] or range(4, 33)
    fits = {n: BoardReader({n: output}).fit for n in {8, *sizes}}

    def queens_found(n: int) -> tuple[int, ...]:
        return fits[n].sound > 0, *(n * count for count in fits[n])

    best = max(fits, key=queens_found)
    return best if fits[best].boards else None


@_remembered
def _without_label(line: str) -> str:
    rest = after_prompt(line)
    label = line[: len(line) - len(rest)]
    return _NUMBERING.sub("", rest if re.search(r"[^\W\d_]{2}|^\s*#?\d+: ", label) else line)


def _is_one_to_a_line(board: Board, n: int) -> bool:
    return len(board) == n and all({*lines} == {*range(n)} for lines in zip(*board, strict=True))


def _grid_styles(lines: Sequence[str]) -> Iterator[Style]:
    yield from (_two_symbols, _a_cell_to_a_line)
    symbols = Counter(c for line in lines if _is_drawing(line) for c in sorted(set(line)))
    for symbol in [symbol for symbol, _ in symbols.most_common() if not symbol.isspace()][:8]:
        yield from (partial(_by_position, symbol, from_right) for from_right in (False, True))


@_remembered
def _is_drawing(line: str) -> bool:
    return len(set(filter(str.isalpha, line))) <= 3 and not re.search(r"[=:] ?\d", line)


def _in_groups(rows: Sequence[Iterable[int]], n: int) -> Iterator[Board]:
    """Each row holds the columns of its queens."""
    for start in range(0, len(rows) - n + 1, n):
        yield frozenset((row, column) for row in range(n) for column in rows[start + row])


def _opened(lines: Sequence[str], n: int) -> list[str]:
    rows = {line: _rows_in(line, n) for line in set(lines)}
    return [row for line in lines for row in rows[line]]


@_remembered
def _rows_in(line: str, n: int) -> list[str]:
    """Lists within a line, and a board's rows within a line, each get a line of their own."""
    lists = [part for part in _BRACKETED.findall(line) if len(part.replace(" ", "")) >= n]
    rows = []
    for part in lists or [line]:
        words = _CELL.findall(part)
        if len(joined := "".join(words)) == n * n and len(words) in (1, n * n):
            words = re.findall("." * n, joined)
        are_rows = len(words) >= n and all(len(w) == n and len(set(w)) <= 2 for w in words)
        rows += words if are_rows else [part]
    return rows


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
    cells = cells[: len(cells) - len(cells) % (n * n)]
    yield from _two_symbols(["".join(cells[i : i + n]) for i in range(0, len(cells), n)], n)


@_remembered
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


@_remembered
def _integers(line: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", line, re.ASCII)]


def _columns(first: int, lines: Sequence[str], n: int) -> Iterator[Board]:
    """Each queen's column, counted from `first`."""
    for line in _without_empty_boards(_opened(lines, n)):
        found = _integers(line)
        if packed := re.search(rf"(?<![\d.])\d{{{n}}}\W*$", line, re.ASCII):
            found = [int(digit) for digit in packed[0][:n]]
        found = found[1:] if len(found) == n + 1 else found
        is_a_row_of_a_grid = found.count(0) == n - 1
        may_overstep = len(set(found)) == n and not re.search(r"\d\.\d", line)
        names = range(first, first + n + 1 if may_overstep else first + n)
        if len(found) == n and not is_a_row_of_a_grid and all(each in names for each in found):
            yield frozenset(enumerate(map(names.index, found)))


def _without_empty_boards(lines: Iterable[str]) -> Iterator[str]:
    """A line of zeros may put every queen in column 0, but several in a row are a grid."""
    for is_zeros, group in groupby(lines, lambda line: set(_integers(line)) == {0}):
        if len(run := list(group)) == 1 or not is_zeros:
            yield from run


def _squares(line: str, first: int, n: int) -> list[Square]:
    found = [each - first for each in _integers(line)]
    found = found[len(found) % 2 :]
    if (len(found) != 2 and len(found) % (2 * n)) or not all(0 <= each <= n for each in found):
        return []
    squares = list(zip(found[::2], found[1::2], strict=True))
    return [] if (n, n) in squares else squares  # that is the size of the board


def _pairs(first: int, lines: Sequence[str], n: int) -> Iterator[Board]:
    """A row and a column for each queen, with a board or a queen on each line."""
    squares = {line: _squares(line, first, n) for line in set(lines)}
    for _, group in groupby(lines, lambda line: bool(squares[line])):
        run = list(group)
        runs = [run]
        if sum(len(squares[line]) for line in run) % n:  # another line has two numbers, by chance
            runs = [list(alike) for _, alike in groupby(run, _wording)]
        for run in runs:
            if len(queens := [square for line in run for square in squares[line]]) % n == 0:
                yield from (frozenset(queens[i : i + n]) for i in range(0, len(queens), n))


def _wording(line: str) -> list[str]:
    return re.findall(r"[=:(]|\b[^\W\d]{2,}", line)


def _chess_names(lines: Sequence[str], n: int) -> Iterator[Board]:
    names = re.findall(r"(?<![a-pr-z])([a-z])(\d\d?)(?!\d)", "\n".join(lines).lower(), re.ASCII)
    queens = [(n - int(rank), ord(file) - ord("a")) for file, rank in names]
    queens = [square for square in queens if min(square) >= -1 and max(square) <= n]
    return (frozenset(queens[i : i + n]) for i in range(0, len(queens) - n + 1, n))


_NUMBERED = (partial(style, first) for first in (0, 1) for style in (_columns, _pairs))
_LIST_STYLES: Sequence[Style] = _chess_names, *_NUMBERED
