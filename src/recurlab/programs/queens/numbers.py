"""Which of the numbers in an output may be its count of solutions.

Each number has a SLOT, by which it is found again in another output: its place in its line, and the
text on each side of it. A slot is no count if it only repeats N, never changes, or is a measure.

    N = 8: 92 solutions in 3 ms
        ^  ^               ^
     echo  a count         a measure
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from recurlab.programs.prompts import EXPECTED, after_prompt

Kind: TypeAlias = Literal["named", "bare", "numbering", "unique", "expected"]
"""A named number stands in a line about solutions. Numbering is how far "Solution 3" has got."""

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
_MEASURE = re.compile(
    r"\b(?:[mnuµ]?s|sec(?:ond)?s?|sek\w*|(?:milli|micro|nano)\w+|ticks|clocks?|(?:run)?time|took"
    r"|taken|elapsed|duration|te?i?e?mp[os]|\w*zeit|nodes?|calls?|steps?|backtracks|iterations?"
    r"|comparisons?|attempts?|tries|tried|checks|checked|tested|visited|explored|operations?|states"
    r"|moves|conflicts|threads?|memory|[km]b)\b|时|秒",
    re.I,
)


class Count(NamedTuple):
    value: int
    kind: Kind


class Slot(NamedTuple):
    place: int
    before: str
    after: str


class Filling(NamedTuple):
    """What stands in one slot of one output."""

    values: list[int | None]
    """One for each line that has the slot. None stands for a fraction."""
    kind: Kind | None
    """None for a measure."""
    is_labelled: bool
    """Whether the word "solutions" is right beside it."""
    is_in_a_prompt: bool


class NumberReader:
    """It learns the slots from the outputs for some N. `again` holds second runs."""

    def __init__(
        self, outputs: Mapping[int, str], again: Mapping[int, str], has_boards: bool
    ) -> None:
        self._usual = _fillings(outputs[min(outputs)], min(outputs), _PLAIN).keys()
        first, second = ({n: self._slots(each[n], n) for n in each} for each in (outputs, again))
        self._lists: set[Slot] = set()
        self._counts: dict[tuple[Slot, int], None] = {}
        self._others: set[Slot] = {slot for slots in first.values() for slot in slots}
        self.echoes_n, constants = False, dict[tuple[Slot, int], None]()
        for slot in sorted(self._others):
            held = {n: slots[slot] for n, slots in first.items() if slot in slots}
            _, kind, is_labelled, is_in_a_prompt = held[max(held)]
            if len({len(each.values) for each in held.values()}) > 1 or len(held[max(held)][0]) > 9:
                self._lists.add(slot)
            for line, _ in enumerate(self._values(slot, held[max(held)]) if kind else ()):
                row = {n: [*self._values(slot, held[n]), None][line] for n in held}
                repeats = {n: second[n].get(slot) for n in second if n in row}
                is_steady = all(
                    each and self._values(slot, each)[line:][:1] == [row[n]]
                    for n, each in repeats.items()
                )
                is_echo = [*row.values()] in map(list, zip(*map(_echoes, row), strict=True))
                is_part_of_a_board = has_boards and all((row[n] or 0) <= n for n in row)
                self.echoes_n |= is_echo and len(row) > 2
                if None in row.values():
                    continue
                if is_labelled and slot not in self._lists:
                    self._counts[slot, line] = None
                elif is_steady and not is_echo and not is_part_of_a_board:
                    if len(set(row.values())) > 1:
                        self._counts[slot, line] = None
                    elif len(row) == len(first) and not is_in_a_prompt and slot not in self._lists:
                        constants[slot, line] = None
        has_a_count = any(not EXPECTED.search(slot.before) for slot, _ in self._counts)
        if not has_a_count and not has_boards and len(constants) == 1:
            self._counts |= constants  # it has no other number to give

    def counts(self, output: str, n: int) -> list[Count]:
        slots, found = self._slots(output, n), []
        new = [(slot, 0) for slot in slots if slot not in self._others and slots[slot].is_labelled]
        for slot, line in *self._counts, *new:
            if (filling := slots.get(slot)) and filling.kind:
                kind = "numbering" if slot in self._lists else filling.kind
                values = self._values(slot, filling)[line:][:1]
                found += [Count(value, kind) for value in values if value is not None]
        return found

    def _slots(self, output: str, n: int) -> dict[Slot, Filling]:
        """9,352 may be one number or two. It is two if that fills the usual slots."""
        plain = _fillings(output, n, _PLAIN)
        return plain if self._usual <= plain.keys() else _fillings(output, n, _GROUPED)

    def _values(self, slot: Slot, filling: Filling) -> Sequence[int | None]:
        """A slot in a growing list of lines has one value, if it numbers those lines."""
        if slot not in self._lists:
            return filling.values
        values = [each for each in filling.values if each is not None]
        is_rising = values and values[0] <= 2 and all(a < b for a, b in pairwise(values))
        return [values[-1] + (values[0] == 0) if is_rising else None]


def _echoes(n: int) -> tuple[int, ...]:
    return n, n - 1, n + 1, n * n


def _fillings(output: str, n: int, pattern: re.Pattern[str]) -> dict[Slot, Filling]:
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


def _numbers_in(line: str, pattern: re.Pattern[str]) -> Iterator[tuple[Slot, str, str, str]]:
    parts = pattern.split(line)
    gaps = [re.sub(r"s\b", "", " ".join(gap.split()) or gap[:1]) for gap in parts[::2]]
    for place, text in enumerate(parts[1::2]):
        slot = Slot(place, gaps[place][-40:], gaps[place + 1][:6])
        yield slot, text, parts[2 * place], parts[2 * place + 2]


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
