"""Which of the numbers in an output may be its count of solutions.

Each number has a SLOT, by which it is found again in another output: its place in its line, and the
text on each side of it. A slot is no count if it only repeats N, never changes, or is a measure.

    N = 8: 92 solutions in 3 ms
        ^  ^               ^
     echo  a count         a measure

A total may be so wrong that it never changes, and its label may be in any language. So a slot that
is no count is still a STRAY if it stands where a total might, and no word calls it a measure.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from recurlab.programs.prompts import EXPECTED, after_prompt

Kind: TypeAlias = Literal["named", "bare", "numbering", "unique", "expected"]
"""A named number stands in a line about solutions. Numbering is how far "Solution 3" has got."""

_MAX_LINES_ALIKE = 9
_ENDS = 8000  # characters to read, at the start and at the end
_CLOSING_LINES = 3
_SIGN = r"(?:(?<![^\s:=])-)?"
_ANY = r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
_IN_THOUSANDS = r"[1-9]\d{0,2}(?:,\d\d)*(?:[,.'’_ \xa0\u202f\u2009]\d{3})+(?![.]?\d)"
_PLAIN = re.compile(rf"({_SIGN}{_ANY})", re.ASCII)
_GROUPED = re.compile(rf"({_SIGN}(?:{_IN_THOUSANDS}|{_ANY}))", re.ASCII)

_WORD = re.compile(r"[^\W\d_]{2}")
_SOLUTIONS = r"(?:solu[tczç]\w+|l(?:ö|oe)sung\w*|ways|решени\w*|[种个]?解\w*)"
_ABOUT_SOLUTIONS = re.compile(rf"{_SOLUTIONS}|count|total|answer|found|returned", re.I)
_NAMED_BEFORE = re.compile(rf"{_SOLUTIONS}(?:\W*(?:found|is|are))?\W*$", re.I)
_NAMED_AFTER = re.compile(rf"\s*(?:\w+ )?{_SOLUTIONS}", re.I)
_NUMBERS_ONE = re.compile(r"(?:solution|board|#|no\.?|number)\s*$", re.I)
_UNIQUE = re.compile(r"uniq|[uú]nic|distin|fundamental|s[iy]mm?[eé]tr", re.I)
# The longer words may end a name, as in totalCalls.
_MEASURE = re.compile(
    r"(?:\b(?:[mnuµ]?s|sec(?:ond)?s?|sek\w*|(?:milli|micro|nano)\w+|te?i?e?mp[os]|[km]b|trie[sd])"
    r"|ticks|clocks?|time|took|taken|elapsed|duration|zeit|nodes?|calls?|steps?|backtracks|moves"
    r"|iterations?|comparisons?|attempts?|checks|checked|tested|visited|explored|operations?|states"
    r"|conflicts|threads?|memory)\b|时|秒",
    re.I,
)


class Count(NamedTuple):
    value: int
    kind: Kind


class Slot(NamedTuple):
    place: int
    before: str
    after: str
    opening: str
    """The last sign before its line's first number."""


class Filling(NamedTuple):
    """What stands in one slot of one output."""

    values: list[int | None]
    """One for each line that has the slot. None stands for a fraction."""
    kind: Kind | None
    """None for a measure."""
    is_labelled: bool
    """Whether the word "solutions" is right beside it."""
    is_in_a_prompt: bool
    numbers_in_its_line: int


Slots: TypeAlias = dict[Slot, Filling]
Outputs: TypeAlias = Mapping[int, str]
Row: TypeAlias = Mapping[int, int]


class Series(NamedTuple):
    """What stands on one line of one slot, for each N."""

    slot: Slot
    line: int
    filling: Filling
    row: Row
    is_steady: bool
    """Whether a second run gives the same."""

    @property
    def in_a_prompt(self) -> bool:
        return self.filling.is_in_a_prompt

    @property
    def numbers_one(self) -> bool:
        """As in "Solution 0"."""
        return bool(_NUMBERS_ONE.search(self.slot.before))


class NumberReader:
    """Finds the counts in a program's output.

    It learns the slots from the outputs for some N. `again` holds second runs.
    """

    def __init__(self, outputs: Outputs, again: Outputs, has_boards: bool) -> None:
        self._has_boards = has_boards
        self._usual = _fillings(outputs[min(outputs)], min(outputs), _PLAIN).keys()
        self._first = {n: self._slots(output, n) for n, output in outputs.items()}
        self._second = {n: self._slots(output, n) for n, output in again.items()}
        self._seen = {slot for slots in self._first.values() for slot in slots}
        self._lists = {slot for slot in self._seen if _is_a_list(slot, self._first.values())}
        series = list(self._series())
        self.echoes_n = any(_is_an_echo(each.row) and len(each.row) > 2 for each in series)
        self._counts, self._strays = self._counts_and_strays(series, outputs)

    def _counts_and_strays(
        self, series: Sequence[Series], outputs: Outputs
    ) -> tuple[list[Series], list[Series]]:
        """The numbers that say how many solutions there are, and the others that might."""
        counts = [each for each in series if self._is_a_count(each)]
        others = [each for each in series if each not in counts]
        constants = [each for each in others if self._is_constant(each) and not each.in_a_prompt]
        has_a_count = any(not EXPECTED.search(each.slot.before) for each in counts)
        if not has_a_count and not self._has_boards and len(constants) == 1:
            counts += constants  # it has no other number to give
            others.remove(constants[0])
        closing = self._closing_slots(outputs[max(outputs)], max(outputs))
        return counts, [each for each in others if self._is_a_stray(each, closing, has_a_count)]

    def counts(self, output: str, n: int) -> list[Count]:
        slots = self._slots(output, n)
        new = [(slot, 0) for slot in slots if slot not in self._seen and slots[slot].is_labelled]
        found = []
        for slot, line in *((each.slot, each.line) for each in self._counts), *new:
            if (filling := slots.get(slot)) and filling.kind:
                kind = "numbering" if slot in self._lists else filling.kind
                found += [Count(each, kind) for each in self._row(slot, line, {n: slots}).values()]
        return found

    def strays(self, output: str, n: int) -> list[int]:
        slots = {n: self._slots(output, n)} if self._strays else {}
        rows = (self._row(each.slot, each.line, slots) for each in self._strays)
        return [value for row in rows for value in row.values()]

    def _series(self) -> Iterator[Series]:
        """Of the whole numbers that are no measures."""
        for slot in sorted(self._seen):
            filling = next(slots[slot] for slots in self._first.values() if slot in slots)
            for line in range(len(self._values(slot, filling)) if filling.kind else 0):
                row = self._row(slot, line, self._first)
                repeated = self._row(slot, line, self._second)
                is_steady = all(row.get(n) == repeated.get(n) for n in self._second)
                if row:
                    yield Series(slot, line, filling, row, is_steady)

    def _is_a_count(self, series: Series) -> bool:
        slot, _, filling, row, is_steady = series
        is_its_own = is_steady and not _is_an_echo(row)
        is_part_of_a_board = self._has_boards and all(row[n] <= n for n in row)
        if is_its_own and len({*row.values()}) > 1 and not is_part_of_a_board:
            return True
        stands_alone = is_its_own and not slot.before and not slot.after
        is_always_none = filling.kind == "named" and not any(row.values())
        says_none_was_found = is_always_none and not series.in_a_prompt and not series.numbers_one
        is_plain = filling.is_labelled or stands_alone or says_none_was_found
        return is_plain and slot not in self._lists

    def _is_constant(self, series: Series) -> bool:
        return len(series.row) == len(self._first) and len({*series.row.values()}) == 1

    def _is_a_stray(self, series: Series, closing: Collection[Slot], has_a_count: bool) -> bool:
        slot, _, filling, row, _ = series
        has_a_word = _WORD.search(f"{slot.before} {slot.after}")
        is_in_words = has_a_word or filling.numbers_in_its_line <= 2
        is_a_sentence = len(filling.values) == 1 and is_in_words
        is_by_a_comma = "," in (slot.before, slot.after)
        is_part_of_a_fraction = filling.numbers_in_its_line == 2 and is_by_a_comma
        has_a_label = slot.before.endswith((":", "="))
        is_asked_about = series.in_a_prompt and not has_a_label
        if slot in self._lists or is_asked_about or is_part_of_a_fraction or not is_a_sentence:
            return False
        if not self._is_constant(series):
            return slot in closing and not has_a_count
        value = next(iter(row.values()))
        return slot in closing or value == 0 or (value == 1 and has_a_label and not slot.after)

    def _closing_slots(self, output: str, n: int) -> Collection[Slot]:
        """The slots in the last few lines, after a program's boards."""
        lines = output[-_ENDS:].strip().splitlines()
        if not self._has_boards or len(lines) <= 2 * _CLOSING_LINES:
            return ()
        return _fillings("\n".join(lines[-_CLOSING_LINES:]), n, _PLAIN).keys()

    def _row(self, slot: Slot, line: int, outputs: Mapping[int, Slots]) -> dict[int, int]:
        """What stands on that one of the slot's lines, for each N. Empty if one is a fraction."""
        held = {n: self._values(slot, each[slot]) for n, each in outputs.items() if slot in each}
        row = {n: values[line] for n, values in held.items() if line < len(values)}
        return {} if None in row.values() else {n: value or 0 for n, value in row.items()}

    def _slots(self, output: str, n: int) -> Slots:
        """9,352 may be one number or two. It is two if that fills the usual slots."""
        plain = _fillings(output, n, _PLAIN)
        return plain if self._usual <= plain.keys() else _fillings(output, n, _GROUPED)

    def _values(self, slot: Slot, filling: Filling) -> Sequence[int | None]:
        """A slot in a growing list of lines has one value, if it numbers those lines."""
        if slot not in self._lists:
            return filling.values
        values = [each for each in filling.values if each is not None]
        steps = {after - before for before, after in pairwise(values[-5:])}
        if not values or steps not in (set(), {1}, {2}):
            return [None]
        starts_at_0 = values[0] == 0
        return [values[-1] + 1 if starts_at_0 else values[-1]]


def _is_a_list(slot: Slot, outputs: Iterable[Slots]) -> bool:
    lengths = {len(each[slot].values) for each in outputs if slot in each}
    return len(lengths) > 1 or max(lengths) > _MAX_LINES_ALIKE


def _is_an_echo(row: Row) -> bool:
    echoes = zip(*((n, n - 1, n + 1, n * n) for n in row), strict=True)
    return tuple(row.values()) in echoes


def _fillings(output: str, n: int, pattern: re.Pattern[str]) -> Slots:
    if len(output) > 2 * _ENDS:
        output = output[:_ENDS].rpartition("\n")[0] + "\n" + output[-_ENDS:].partition("\n")[2]
    found: Slots = {}
    for line in map(str.strip, output.splitlines()):
        numbers = _numbers_in(line, pattern)
        for slot, digits, before, after in numbers:
            if _is_a_board(digits, n):
                continue
            if slot not in found:
                kind, is_labelled = _label(before, after, line)
                is_in_a_prompt = digits not in after_prompt(line)
                is_in_a_question = is_in_a_prompt and "?" in after
                kind = None if is_in_a_question else kind
                found[slot] = Filling([], kind, is_labelled, is_in_a_prompt, len(numbers))
            found[slot].values.append(_whole(digits))
    return found


def _is_a_board(digits: str, n: int) -> bool:
    """One with a digit for each row."""
    return n >= 4 and len(digits) == n and digits.isdigit() and max(digits) <= str(min(n, 9))


@lru_cache(2**10)  # in a list of boards, most lines come many times
def _numbers_in(line: str, pattern: re.Pattern[str]) -> list[tuple[Slot, str, str, str]]:
    """Each one's slot, its digits, and the text before and after it."""
    parts = pattern.split(line)
    if (opening := after_prompt(parts[0])).strip():  # so the first line is like the others
        parts[0] = opening
    gaps = list(map(_tidied, parts[::2]))
    slots = (Slot(i, gaps[i][-40:], gaps[i + 1][:6], gaps[0][-1:]) for i in range(len(gaps) - 1))
    digits = parts[1::2]
    befores = parts[:-1:2]
    afters = parts[2::2]
    return list(zip(slots, digits, befores, afters, strict=True))


@lru_cache(2**8)
def _tidied(gap: str) -> str:
    return re.sub(r"s\b", "", " ".join(gap.split()) or gap[:1])


@lru_cache(2**8)
def _whole(text: str) -> int | None:
    whole = re.fullmatch(f"(-?{_IN_THOUSANDS})", text) or re.fullmatch(r"(-?\d+)(?:\.00?)?", text)
    return int(re.sub(r"[^\d-]", "", whole[1])) if whole and len(text) < 80 else None


def _label(before: str, after: str, line: str) -> tuple[Kind | None, bool]:
    """What the words beside a number make of it. Words that end in a colon are the next one's."""
    before = re.split(r"[,;]", before)[-1]
    after = "" if re.search(r"\w ?[:=]\s*$", after) else " ".join(after.split()[:3])
    after = re.split(r"[,;(]| (?:in|after|with|and|using)\b", after)[0]
    label = f"{before} {after}"
    is_labelled = False
    if _NAMED_AFTER.match(after):
        label = after
        is_labelled = True
    elif _NAMED_BEFORE.search(before):
        label = before
        is_labelled = not _NUMBERS_ONE.search(before)
    if _MEASURE.search(label):
        return None, False
    if _UNIQUE.search(label):
        return "unique", is_labelled
    if EXPECTED.search(before):
        return "expected", is_labelled
    return "named" if _ABOUT_SOLUTIONS.search(line) else "bare", is_labelled
