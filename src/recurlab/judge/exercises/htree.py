"""The H-tree: the starter's function `htree`, or a program that draws."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from random import Random
from typing import Self

from recurlab import htree
from recurlab.draw import comparison
from recurlab.judge.cases import Fault
from recurlab.judge.exercise import Exercise, Work
from recurlab.judge.exercises import drawing_programs
from recurlab.judge.exercises.bridge import Bridge, Numbers
from recurlab.judge.exercises.graphics import Line
from recurlab.judge.verdict import Verdict, by_parts
from recurlab.text.phrases import excerpt

Letter = tuple[float, ...]
_FAR = 1e9
_NAMES_A_FUNCTION = re.compile(r"\(|draw|^(f|h|callback)$", re.IGNORECASE)


def _letters(numbers: Numbers) -> Counter[Letter]:
    """Rounding forgives the last bits of a float."""
    rounded = [round(each, 4) + 0.0 if abs(each) < _FAR else _FAR for each in numbers]
    return Counter(zip(rounded[::3], rounded[1::3], rounded[2::3], strict=True))


def _lines(letters: Counter[Letter]) -> list[Line]:
    lines = []
    for x, y, width in letters:
        left = x - width / 2
        right = x + width / 2
        top = y - width / 2
        bottom = y + width / 2
        lines += [(left, y, right, y), (left, top, left, bottom), (right, top, right, bottom)]
    return lines


def _named(letter: Letter) -> str:
    return "({:g}, {:g}, {:g})".format(*letter)


@dataclass(frozen=True)
class HtreeCall:
    x: int
    y: int
    width: int

    @property
    def call(self) -> str:
        return f"htree({self.x:g}, {self.y:g}, {self.width:g}, draw_h)"

    def numbers(self) -> Numbers:
        return [self.x, self.y, self.width]

    def expected(self) -> Counter[Letter]:
        letters = htree.letters(self.x, self.y, self.width)
        return _letters([number for letter in letters for number in letter[:3]])

    def fault(self, answer: Numbers) -> Fault | None:
        wanted = self.expected()
        got = _letters(answer)
        missing = list(wanted - got)
        extra = list(got - wanted)
        if missing and extra:
            alike = {letter[2] for letter in missing} == {letter[2] for letter in extra}
            cause = "each smaller H must stand on a tip: half the width away, both across and down"
            message = f"it calls draw_h{_named(extra[0])}, and never draw_h{_named(missing[0])}."
            return Fault(message, cause if alike else "each smaller H must be just half as wide")
        if missing:
            cause = "it leaves out one of the four tips, or stops too soon"
            if {letter[2] for letter in missing} == {8} and 8 not in (letter[2] for letter in got):
                cause = "it stops at a width of exactly 8, which must still be drawn"
            return Fault(f"it never calls draw_h{_named(missing[0])}.", cause)
        if extra and extra[0] in wanted:
            return Fault(f"it calls draw_h{_named(extra[0])} more than once.")
        if extra:
            cause = "the base case must come before the drawing" if extra[0][2] < 8 else ""
            return Fault(f"it calls draw_h{_named(extra[0])}, and should not.", cause)
        return None

    def smaller(self) -> Iterator[Self]:
        if self.width >= 16:
            yield type(self)(self.x, self.y, self.width // 2)
        if self.x or self.y:
            yield type(self)(0, 0, self.width)

    def drawings(self, answer: Numbers | None) -> dict[str, str]:
        def listed(letters: Counter[Letter]) -> str:
            widest_first = sorted(letters.elements(), key=lambda letter: (-letter[2], letter))
            return excerpt("\n".join(map(_named, widest_first))) or "nothing"

        sides = {} if answer is None else {"expected": self.expected(), "got": _letters(answer)}
        return {title: listed(letters) for title, letters in sides.items()}

    def picture(self, answer: Numbers) -> bytes:
        return comparison.lines(_lines(self.expected()), _lines(_letters(answer)), self.call)


def _cases(chance: Random) -> Iterator[HtreeCall]:
    for width in 4, 7, 8, 12, 15, 16, 20, 25, 31, 32, 50, 64, 100, 127, 256:
        yield HtreeCall(0, 0, width)
        yield HtreeCall(chance.randint(-300, 300), chance.randint(-300, 300), width)


def _judge(work: Work) -> Verdict:
    """The starter's function has a function for its fourth parameter, and not a depth or a pen."""
    found = (each.parameters for _, each in work.program.defining("htree"))
    if not any(len(each) == 4 and _NAMES_A_FUNCTION.search(each[3]) for each in found):
        return drawing_programs.judge(work.program)
    with closing(Bridge("htree", ["htree"], work.program)) as bridge:
        return by_parts({"htree": lambda: bridge.check(_cases(Random(1)), "htree")})


EXERCISE = Exercise("htree", parts={"htree": _judge})
