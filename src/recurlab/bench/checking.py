"""Whether two solvers' answers agree. A solver that works in place answers with its arguments."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from recurlab.answers.differences import Difference, UndecidedError, difference
from recurlab.answers.floats import checked_tolerance
from recurlab.answers.plain import ATOMS, leaves, told, with_lists
from recurlab.answers.sealing import Lost
from recurlab.answers.words import Printed, first_wrong_word, items_of, words_in
from recurlab.bench.problem import Problem
from recurlab.bench.stopwatch import Reading
from recurlab.errors import RecurlabError


def answer_in(reading: Reading) -> Any:
    """What it returned, or else the first argument that it changed."""
    changed = [reading.arguments[place] for place in reading.changed if place in reading.arguments]
    return changed[0] if reading.value is None and changed else reading.value


def check(problem: Problem, expected: Reading, got: Reading, trusted: bool) -> Difference | None:
    """Raises UndecidedError. `trusted` is whether the expected answer is known to be right."""

    def differ(one: Any, other: Any) -> Difference | None:
        return _difference(problem, one, other, trusted)

    if expected.value is None and got.value is None:
        if not (places := [place for place in expected.changed if place in expected.arguments]):
            raise UndecidedError("no answer was returned, or left in an argument")
        found = (differ(expected.arguments[place], got.arguments.get(place)) for place in places)
        return next(filter(None, found), None)
    in_place = differ(_or_argument(expected), _or_argument(got))
    return in_place and differ(answer_in(expected), answer_in(got))


def _or_argument(reading: Reading) -> Any:
    """A sort in place changes nothing if its list is in order already. That list is its answer."""
    answer = answer_in(reading)
    return next(iter(reading.arguments.values()), None) if answer is None else answer


def _difference(problem: Problem, expected: Any, got: Any, trusted: bool) -> Difference | None:
    if problem.agree and not isinstance(expected, Lost) and not isinstance(got, Lost):
        try:
            agree = bool(problem.agree(with_lists(expected), with_lists(got)))
        except Exception as error:
            raise RecurlabError(f"the problem's agree raised {error!r}") from error
        return None if agree else Difference("", told(expected), told(got))
    tolerance = checked_tolerance(problem.tolerance)
    if isinstance(got, Printed):
        return first_wrong_word(list(items_of(expected)), words_in(got), tolerance)
    if isinstance(expected, Printed):
        found = _difference(problem, got, expected, trusted)
        return found and Difference(found.where, found.got, found.expected)
    return difference(expected, got, tolerance, trusted=trusted)


def float_sum(answer: Any) -> float | None:
    """One number that moves if any float in the answer does. None if it has no floats.

    Raises UndecidedError if the answer holds objects, which a record cannot keep.
    """
    try:
        found = leaves(answer)
    except RecursionError:
        raise UndecidedError from None
    if not (kinds := {*map(type, found)}) <= {*ATOMS, Printed, Fraction, Decimal}:
        raise UndecidedError
    if kinds.isdisjoint((float, complex)):
        return None
    floats = (each.real + each.imag / 3 for each in found if type(each) in (float, complex))
    # Each place has its own weight, and each term is positive, so that none cancels another.
    terms = ((2 + math.cos(place)) * (abs(each) + each / 2) for place, each in enumerate(floats))
    return min(sum(filter(math.isfinite, terms)), 1e300)
