"""The H-tree: the starter's function `htree`, or a program that draws."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from types import ModuleType
from typing import Self

from recurlab import htree
from recurlab.isolate.worker import ResultError
from recurlab.judge.cases import Fault
from recurlab.judge.exercise import Exercise, Work
from recurlab.judge.exercises import drawing_programs
from recurlab.judge.exercises.bridge import Bridge, Contract, Numbers
from recurlab.judge.exercises.graphics import Line
from recurlab.judge.verdict import Verdict, by_parts
from recurlab.programs.language import Function
from recurlab.programs.modules import function_in
from recurlab.text.phrases import excerpt

Letter = tuple[float, ...]
_MAX_LETTERS, _FAR = 100_000, 1e9


def _letters(numbers: Numbers) -> Counter[Letter]:
    """Rounding forgives the last bits of a float."""
    rounded = [round(each, 4) + 0.0 if abs(each) < _FAR else _FAR for each in numbers]
    return Counter(zip(rounded[::3], rounded[1::3], rounded[2::3], strict=True))


def _lines(letters: Counter[Letter]) -> list[Line]:
    lines = []
    for x, y, width in letters:
        left, right, top, bottom = x - width / 2, x + width / 2, y - width / 2, y + width / 2
        lines += [(left, y, right, y), (left, top, left, bottom), (right, top, right, bottom)]
    return lines


def _named(letter: Letter) -> str:
    return "({:g}, {:g}, {:g})".format(*letter)


@dataclass(frozen=True)
class HtreeCall:
    x: float
    y: float
    width: float

    @property
    def call(self) -> str:
        return f"htree({self.x:g}, {self.y:g}, {self.width:g}, draw_h)"

    def numbers(self) -> Numbers:
        return [self.x, self.y, self.width]

    def expected(self) -> Counter[Letter]:
        letters = htree.letters(self.x, self.y, self.width)
        return _letters([number for letter in letters for number in letter[:3]])

    def fault(self, answer: Numbers) -> Fault | None:
        wanted, got = self.expected(), _letters(answer)
        missing, extra = list(wanted - got), list(got - wanted)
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
            yield type(self)(self.x, self.y, self.width / 2)
        if self.x or self.y:
            yield type(self)(0, 0, self.width)

    def drawings(self, answer: Numbers | None) -> dict[str, str]:
        sides = {} if answer is None else {"expected": self.expected(), "got": _letters(answer)}
        return {
            title: excerpt(
                "\n".join(map(_named, sorted(letters.elements(), key=lambda h: (-h[2], h))))
            )
            or "nothing"
            for title, letters in sides.items()
        }

    def picture(self, answer: Numbers) -> bytes:
        from recurlab.draw import comparison

        return comparison.lines(_lines(self.expected()), _lines(_letters(answer)), self.call)


def _cases(chance: Random) -> Iterator[HtreeCall]:
    for width in 4, 7, 8, 12, 15, 16, 20, 25, 31, 32, 50, 64, 100, 127, 256:
        yield HtreeCall(0, 0, width)
        yield HtreeCall(chance.randint(-300, 300), chance.randint(-300, 300), width)


def _judge(work: Work) -> Verdict:
    program = work.program
    if any(map(_is_the_starters, (function for _, function in program.defining("htree")))):
        with Bridge(Contract("htree", ["htree"], _perform), program) as bridge:
            return by_parts({"htree": lambda: bridge.check(_cases(Random(1)), "htree")})
    return drawing_programs.judge(program)


def _is_the_starters(function: Function) -> bool:
    """Its fourth parameter is a function, and not a depth or a pen."""
    last = function.parameters[3] if len(function.parameters) == 4 else ""
    return "(" in last or "draw" in last.lower() or last in ("f", "h", "callback")


def _perform(module: ModuleType, case: Iterator[int]) -> Numbers:
    drawn: list[float] = []

    def draw_h(x: float, y: float, width: float) -> None:
        drawn.extend(map(float, (x, y, width)))
        if len(drawn) > 3 * _MAX_LETTERS:
            raise ResultError(f"It was stopped after {_MAX_LETTERS:,} calls of draw_h.")

    function_in(module, "htree")(*case, draw_h)
    return drawn


EXERCISE = Exercise("htree", parts={"htree": _judge})
