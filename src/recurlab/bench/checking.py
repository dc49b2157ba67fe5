"""Whether two solvers' answers agree. A solver that works in place answers with its arguments."""

from typing import Any, NamedTuple

from recurlab.answers.differences import Difference, checked_tolerance, difference, told
from recurlab.answers.words import first_wrong_word, items_of, words_in
from recurlab.bench.problem import Problem
from recurlab.bench.runners import Printed
from recurlab.errors import RecurlabError
from recurlab.isolate.stopwatch import Reading


class Check(NamedTuple):
    was_made: bool
    """False if neither solver returned or changed anything."""
    difference: Difference | None = None


def answer_in(reading: Reading) -> Any:
    """What it returned, or else the first argument that it changed."""
    changed = [reading.arguments[place] for place in reading.changed if place in reading.arguments]
    return changed[0] if reading.value is None and changed else reading.value


def check(problem: Problem, expected: Reading, got: Reading) -> Check:
    if expected.value is None and got.value is None:
        places = [place for place in expected.changed if place in expected.arguments]
        pairs = [(expected.arguments[place], got.arguments.get(place)) for place in places]
        found = (_difference(problem, *pair) for pair in pairs)
        return Check(bool(pairs), next(filter(None, found), None))
    found_in_place = _difference(problem, _or_argument(expected), _or_argument(got))
    return Check(True, found_in_place and _difference(problem, answer_in(expected), answer_in(got)))


def _or_argument(reading: Reading) -> Any:
    """A sort in place changes nothing if its list is in order already. That list is its answer."""
    answer = answer_in(reading)
    return next(iter(reading.arguments.values()), None) if answer is None else answer


def _difference(problem: Problem, expected: Any, got: Any) -> Difference | None:
    if problem.agree:
        try:
            agree = problem.agree(expected, got)
        except Exception as error:
            raise RecurlabError(f"the problem's agree raised {error!r}") from error
        return None if agree else Difference("", told(expected), told(got))
    tolerance = checked_tolerance(problem.tolerance)
    if isinstance(got, Printed):
        return first_wrong_word(list(items_of(expected)), words_in(got), tolerance)
    if isinstance(expected, Printed):
        found = _difference(problem, got, expected)
        return found and Difference(found.where, found.got, found.expected)
    return difference(expected, got, tolerance)
