"""What a record keeps of an answer, so that another run's can be compared with it."""

import hashlib
import math
import zlib
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from random import Random
from typing import Any

from recurlab.answers.differences import UndecidedError, difference
from recurlab.answers.floats import DOUBLE, SINGLE, SINGLES
from recurlab.answers.plain import (
    ATOMS,
    in_order,
    inside,
    is_numeric_array,
    leaves,
    summary,
    text_of,
)
from recurlab.answers.words import Printed, words_in
from recurlab.bench.facts import Call
from recurlab.bench.problem import Problem
from recurlab.bench.record import Case
from recurlab.host.depth import deeply
from recurlab.programs.dialogue import value_of

_NUMBERS = {bool, int, float, complex}
_EXACT_BELOW = {DOUBLE: 1e12, SINGLE: 1e4}  # above this, rounding alone may make a float whole


def note_answer(case: Case, problem: Problem, calls: Sequence[Call], sent: bytes) -> None:
    """`sent` is the first input. Answers that may rightly vary get no digest."""
    answer = answer_in(calls[0])
    case.answer = summary(answer)
    if problem.tolerance is not None or problem.agree:
        return
    with suppress(UndecidedError, RecursionError):
        again = [answer_in(call) for call in calls[1:] if call.input == calls[0].input]
        if not any(each is not answer and difference(answer, each) for each in again[-1:]):
            note_floats(case, answer)
            case.inputs = _digest(sent)


def answer_in(call: Call) -> Any:
    """What it returned or printed, or else the first argument that it changed."""
    if isinstance(call.result, Printed):
        values = list(map(value_of, words_in(call.result)))
        return values[0] if len(values) == 1 else values
    changed = sorted(call.changed & call.arguments.keys())
    return call.arguments[changed[0]] if changed else call.result


def note_floats(case: Case, answer: Any) -> None:
    """With no floats there is nothing to note, since the answer's text is then exact."""
    found = leaves(answer)
    kinds = {*map(type, found)}
    if not kinds <= {*ATOMS, Fraction, Decimal}:
        raise UndecidedError("a record cannot keep objects")
    if kinds.isdisjoint((float, complex)):
        return
    types: set[str] = set()
    case.outline = _digest(repr(deeply(lambda: _outline(answer, types))).encode(errors="replace"))
    precision = DOUBLE if types.isdisjoint(SINGLES) else SINGLE
    case.fingerprint = _fingerprint(found), precision.relative
    whole = {at: int(x) for at, x in enumerate(found) if _is_whole(x, _EXACT_BELOW[precision])}
    case.whole_numbers = (
        _digest(repr([*whole]).encode()),
        _digest(text_of([*whole.values()]).encode()),
    )


def answers_differ(then: Case, now: Case) -> bool:
    if not then.inputs or then.inputs != now.inputs:
        return False
    if then.fingerprint is None or now.fingerprint is None:
        return then.answer != now.answer
    if then.outline and now.outline and then.outline != now.outline:
        return True
    if then.whole_numbers and now.whole_numbers:
        old_places, old_values = then.whole_numbers
        new_places, new_values = now.whole_numbers
        if old_places == new_places and old_values != new_values:
            return True
    old, old_rounding = then.fingerprint
    new, new_rounding = now.fingerprint
    return abs(new - old) > max(old_rounding, new_rounding)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _is_whole(leaf: Any, limit: float) -> bool:
    return type(leaf) is int or (type(leaf) is float and abs(leaf) < limit and leaf.is_integer())


def _outline(thing: Any, types: set[str]) -> Any:
    """An answer's keys and shape, with 0 for each number. Its NumPy types go into `types`."""
    types.add(str(getattr(thing, "dtype", "")))
    if is_numeric_array(thing):
        shape: Any = 0
        for length in reversed(thing.shape):
            shape = [(length, shape)] if length else []
        return shape
    held = inside(thing)
    if isinstance(held, dict):
        return {text_of(key): _outline(held[key], types) for key in in_order(held)}
    if isinstance(held, set | frozenset):
        return "set", len(held)
    if type(held) is not list:
        return 0 if type(held) in _NUMBERS else text_of(held)
    if held and {*map(type, held)} <= _NUMBERS:
        return [(len(held), 0)]
    runs = groupby(_outline(item, types) for item in held)
    return [(sum(1 for _ in run), outline) for outline, run in runs]


def _fingerprint(found: list[Any]) -> float:
    """A number that moves if any of the leaves does."""
    found = [each.real + each.imag / 3 if type(each) is complex else each for each in found]
    largest = max(map(abs, filter(_is_rounded, found)), default=0)
    near_0 = min(max(largest, 1) / 1000, 1000)

    def term(leaf: Any) -> float:
        """asinh grows like a logarithm, so each float counts at its own size."""
        if _is_rounded(leaf):
            return math.asinh(leaf / near_0)
        return zlib.crc32(text_of(leaf).encode(errors="replace")) / 2**16

    chance = Random(0)  # each place has its own weight, so that a swap shows
    mean = math.fsum(chance.uniform(-1, 1) * term(leaf) for leaf in found) / math.sqrt(len(found))
    return mean + math.asinh(1000 * largest)


def _is_rounded(leaf: Any) -> bool:
    return type(leaf) is float and abs(leaf) < 1e300
