"""Whether two solvers' answers agree. A solver that works in place answers with its arguments."""

import hashlib
import math
import zlib
from array import array
from decimal import Decimal
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

from recurlab.answers.differences import Difference, UndecidedError, difference
from recurlab.answers.floats import DOUBLE, SINGLE, checked_tolerance
from recurlab.answers.plain import ATOMS, leaves, summary, text_of, told, with_lists
from recurlab.answers.sealing import Lost
from recurlab.answers.words import Printed, first_wrong_word, items_of, words_in
from recurlab.bench.problem import Problem
from recurlab.bench.record import Case, Race
from recurlab.bench.stopwatch import Reading
from recurlab.errors import RecurlabError


class Checker:
    """At one size, for which `sent` holds the arguments."""

    def __init__(self, problem: Problem, race: Race, known: Any, sent: bytes) -> None:
        self._problem, self._inputs = problem, hashlib.sha256(sent).hexdigest()[:16]
        self._climbs = {climb.solver: climb for climb in race.climbs}
        self._known = {} if known is None else {problem.known_name: Reading(known)}
        self.readings: dict[str, Reading] = {}

    def fault(self, solver: str, case: Case, reading: Reading) -> tuple[str, str] | None:
        """Who disagrees, and how: the known answer or the reference, or with neither, a rival."""
        rivals = {name: each for name, each in self.readings.items() if name != solver}
        reference, agreeing = self._problem.reference_name, []
        trusted = self._known | {name: rivals[name] for name in rivals if name == reference}
        for name, expected in (trusted or ({} if solver == reference else rivals)).items():
            try:
                if found := _check(self._problem, expected, reading, bool(trusted)):
                    case.answer = summary(_answer_in(reading))
                    it = f"At {found.where} it" if found.where else "It"
                    return name, f"{it} gave {found.got}, but {name} gives {found.expected}."
                agreeing.append(name)
            except UndecidedError as why:
                case.detail = f"It cannot be checked, as {why}."
        case.checked_by = list(dict.fromkeys([*case.checked_by, *agreeing]))
        for name in rivals.keys() & agreeing:
            other = self._climbs[name].timed.get(case.size)
            if other and solver not in other.checked_by:
                other.checked_by.append(solver)
        self._note(case, reading, self.readings.setdefault(solver, reading))
        return None

    def distrust(self, source: str, solver: str, size: str) -> None:
        """If a rival has nobody on its side either, then neither can be trusted."""
        is_a_rival = source in self.readings and source != self._problem.reference_name
        if is_a_rival and (other := self._climbs[source].timed.get(size)) and not other.checked_by:
            other.stop("wrong", f"It disagrees with {solver}.")
            del self.readings[source]

    def _note(self, case: Case, reading: Reading, first: Reading) -> None:
        """For the gate. Answers that may rightly vary cannot be compared with another run's."""
        problem, answer = self._problem, _answer_in(first)
        case.answer = summary(answer) if reading is first else case.answer
        try:
            if reading is first and problem.tolerance is None and not problem.agree:
                case.fingerprint, case.inputs = _fingerprint(answer), self._inputs
            elif case.inputs and answer is not None and _check(problem, first, reading, True):
                case.inputs = ""
        except (UndecidedError, RecursionError):
            case.inputs = ""


def _answer_in(reading: Reading) -> Any:
    """What it returned, or else the first argument that it changed."""
    changed = [reading.arguments[place] for place in reading.changed if place in reading.arguments]
    return changed[0] if reading.value is None and changed else reading.value


def _check(problem: Problem, expected: Reading, got: Reading, trusted: bool) -> Difference | None:
    """Raises UndecidedError. `trusted` is whether the expected answer is known to be right."""
    differ = partial(_difference, problem, trusted)
    if expected.value is None and got.value is None:
        if not (places := [place for place in expected.changed if place in expected.arguments]):
            raise UndecidedError("no answer was returned, or left in an argument")
        if expected.may_mean_none and not got.changed:
            raise UndecidedError("the answer may be None, or the argument that only one changed")
        found = (differ(expected.arguments[place], got.arguments.get(place)) for place in places)
        return next(filter(None, found), None)
    in_place = differ(_or_argument(expected), _or_argument(got))
    return in_place and differ(_answer_in(expected), _answer_in(got))


def _or_argument(reading: Reading) -> Any:
    """A sort in place changes nothing if its list is in order already. That list is its answer."""
    answer = _answer_in(reading)
    return next(iter(reading.arguments.values()), None) if answer is None else answer


def _difference(problem: Problem, trusted: bool, expected: Any, got: Any) -> Difference | None:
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
        found = _difference(problem, trusted, got, expected)
        return found and Difference(found.where, found.got, found.expected)
    return difference(expected, got, tolerance, trusted=trusted)


def _fingerprint(answer: Any) -> tuple[float, float] | None:
    """A number that moves if any part of the answer does, and how far rounding may move it.

    It is None if there are no floats, since then the answer's text is exact.
    """
    found = leaves(answer)
    if not (kinds := {*map(type, found)}) <= {*ATOMS, Printed, Fraction, Decimal}:
        raise UndecidedError("a record cannot keep objects")
    if kinds.isdisjoint((float, complex)):
        return None
    found = [each.real + each.imag / 3 if type(each) is complex else each for each in found]
    floats = list(filter(_is_rounded, found))
    largest = max(map(abs, floats), default=0)
    near_0 = min(max(largest, 1) / 1000, 1000)

    def term(leaf: Any) -> float:
        """asinh grows like a logarithm, so each float counts at its own size."""
        if _is_rounded(leaf):
            return math.asinh(leaf / near_0)
        return zlib.crc32(text_of(leaf).encode(errors="replace")) / 2**16

    chance = Random(0)  # each place has its own weight, so that a swap shows
    mean = math.fsum(chance.uniform(-1, 1) * term(leaf) for leaf in found) / math.sqrt(len(found))
    is_single = array("f", floats).tolist() == floats
    return mean + math.asinh(1000 * largest), (SINGLE if is_single else DOUBLE).relative


def _is_rounded(leaf: Any) -> bool:
    return type(leaf) is float and abs(leaf) < 1e300
