"""Which of the numbers in an output may be its count of solutions.

Each number has a SLOT, by which it is found again in another output: its place in its line, and the
text on each side of it. A slot is no count if it only repeats N, never changes, or is a measure.

    N = 8: 92 solutions in 3 ms
        ^  ^               ^
     echo  a count         a measure
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from recurlab.programs.prompts import EXPECTED, after_prompt

Kind: TypeAlias = Literal["named", "bare", "numbering", "unique", "expected"]
"""A named number stands in a line about solutions. Numbering is how far "Solution 3" has got."""

_MAX_LINES_ALIKE = 9
_ENDS = 8000  # characters to read, at the start and at the end
_SIGN, _ANY = r"(?:(?<![^\s:=])-)?", r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
_IN_THOUSANDS = r"[1-9]\d{0,2}(?:,\d\d)*(?:[,.'’_ \xa0\u202f\u2009]\d{3})+(?![.]?\d)"
_PLAIN = re.compile(rf"({_SIGN}{_ANY})", re.ASCII)
_GROUPED = re.compile(rf"({_SIGN}(?:{_IN_THOUSANDS}|{_ANY}))", re.ASCII)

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


Slots: TypeAlias = dict[Slot, Filling]
Outputs: TypeAlias = Mapping[int, str]
Row: TypeAlias = Mapping[int, int]


class NumberReader:
    """It learns the slots from the outputs for some N. `again` holds second runs."""

    def __init__(self, outputs: Outputs, again: Outputs, has_boards: bool) -> None:
        self._has_boards = has_boards
        self._usual = _fillings(outputs[min(outputs)], min(outputs), _PLAIN).keys()
        first, second = ({n: self._slots(each[n], n) for n in each} for each in (outputs, again))
        self._seen = {slot for slots in first.values() for slot in slots}
        self._lists = {slot for slot in self._seen if _is_a_list(slot, first.values())}
        self._counts, constants, self.echoes_n = [], [], False
        for slot in sorted(self._seen):
            filling = next(slots[slot] for slots in first.values() if slot in slots)
            for line in range(len(self._values(slot, filling)) if filling.kind else 0):
                row, repeated = (self._row(slot, line, each) for each in (first, second))
                is_steady = all(row.get(n) == repeated.get(n) for n in second)
                self.echoes_n |= _is_an_echo(row) and len(row) > 2
                if row and self._is_a_count(slot, filling, row, is_steady):
                    self._counts.append((slot, line))
                elif len(row) == len(first) and len({*row.values()}) == 1:
                    constants += [] if filling.is_in_a_prompt else [(slot, line)]
        has_a_count = any(not EXPECTED.search(slot.before) for slot, _ in self._counts)
        if not has_a_count and not has_boards and len(constants) == 1:
            self._counts += constants  # it has no other number to give

    def counts(self, output: str, n: int) -> list[Count]:
        slots, found = self._slots(output, n), []
        new = [(slot, 0) for slot in slots if slot not in self._seen and slots[slot].is_labelled]
        for slot, line in *self._counts, *new:
            if (filling := slots.get(slot)) and filling.kind:
                kind = "numbering" if slot in self._lists else filling.kind
                found += [Count(each, kind) for each in self._row(slot, line, {n: slots}).values()]
        return found

    def _is_a_count(self, slot: Slot, filling: Filling, row: Row, is_steady: bool) -> bool:
        is_its_own = is_steady and not _is_an_echo(row)
        is_alone = not slot.before and not slot.after
        is_none_found = filling.kind == "named" and not any(row.values())
        is_none_found &= not filling.is_in_a_prompt and not _NUMBERS_ONE.search(slot.before)
        is_plain = filling.is_labelled or (is_alone and is_its_own) or is_none_found
        is_part_of_a_board = self._has_boards and all(row[n] <= n for n in row)
        is_moving = is_its_own and len({*row.values()}) > 1 and not is_part_of_a_board
        return is_moving or (is_plain and slot not in self._lists)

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
        is_rising = values and {b - a for a, b in pairwise(values[-5:])} in (set(), {1}, {2})
        return [values[-1] + (values[0] == 0) if is_rising else None]


def _is_a_list(slot: Slot, outputs: Iterable[Slots]) -> bool:
    lengths = {len(each[slot].values) for each in outputs if slot in each}
    return len(lengths) > 1 or max(lengths) > _MAX_LINES_ALIKE


def _is_an_echo(row: Row) -> bool:
    echoes = zip(*((n, n - 1, n + 1, n * n) for n in row), strict=True)
    return tuple(row.values()) in echoes


def _fillings(output: str, n: int, pattern: re.Pattern[str]) -> Slots:
    if len(output) > 2 * _ENDS:
        output = output[:_ENDS].rpartition("\n")[0] + "\n" + output[-_ENDS:].partition("\n")[2]
    found, values = dict[Slot, Filling](), defaultdict(list)
    for line in map(str.strip, output.splitlines()):
        for slot, text, before, after in _numbers_in(line, pattern):
            if n < 4 or len(text) != n or not text.isdigit() or max(text) > str(min(n, 9)):
                values[slot].append(_whole(text))  # or else it is a board, with a digit to a row
                if slot not in found:
                    kind, is_labelled = _label(before, after, line)
                    is_in_a_prompt = text not in after_prompt(line)
                    kind = None if is_in_a_prompt and "?" in after else kind
                    found[slot] = Filling(values[slot], kind, is_labelled, is_in_a_prompt)
    return found


@lru_cache(2**10)  # in a list of boards, most lines come many times
def _numbers_in(line: str, pattern: re.Pattern[str]) -> list[tuple[Slot, str, str, str]]:
    """Each one's slot, its digits, and the text before and after it."""
    parts = pattern.split(line)
    if (opening := after_prompt(parts[0])).strip():  # so the first line is like the others
        parts[0] = opening
    gaps = list(map(_tidied, parts[::2]))
    slots = (Slot(i, gaps[i][-40:], gaps[i + 1][:6], gaps[0][-1:]) for i in range(len(gaps) - 1))
    digits, befores, afters = parts[1::2], parts[:-1:2], parts[2::2]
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
    if _NAMED_AFTER.match(after):
        label, is_labelled = after, True
    elif _NAMED_BEFORE.search(before):
        label, is_labelled = before, not _NUMBERS_ONE.search(before)
    else:
        label, is_labelled = f"{before} {after}", False
    if _MEASURE.search(label):
        return None, False
    if _UNIQUE.search(label) or EXPECTED.search(before):
        return "unique" if _UNIQUE.search(label) else "expected", is_labelled
    return "named" if _ABOUT_SOLUTIONS.search(line) else "bare", is_labelled
