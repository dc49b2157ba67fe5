"""Hold one call against another. A call's outcome is its result, and the arguments that it left.

Which of those is the answer is known only at the end, so each pairing that may matter is compared.
verdicts.py chooses among them.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from recurlab.answers.differences import Difference, UndecidedError, difference
from recurlab.answers.floats import checked_tolerance
from recurlab.answers.plain import told, with_lists
from recurlab.answers.sealing import Lost
from recurlab.answers.words import Printed, first_wrong_word, items_of, words_in
from recurlab.bench.facts import Call
from recurlab.bench.problem import Problem
from recurlab.errors import RecurlabError
from recurlab.programs import dialogue

RESULT = -1
Pairing: TypeAlias = tuple[int, int]
"""A part of the expected call and a part of the other: RESULT, or the place of an argument."""


class Finding(NamedTuple):
    status: Literal["agree", "differ", "doubt"]
    words: str = ""


class Comparison(NamedTuple):
    solver: str
    source: str
    """Who gave the expected answer."""
    input: int
    findings: Mapping[Pairing, Finding]
    is_trusted: bool = True
    """Whether the source is the reference or a known answer, and no mere rival."""
    call_number: int = 0
    """Which of the solver's calls at that size it was."""
    has_printed: bool = False
    """Whether both calls returned None, and one of them printed."""


def comparisons(
    problem: Problem, calls: Mapping[str, Sequence[Call]], known: Mapping[int, Call]
) -> Iterator[Comparison]:
    """Of all the calls at one size, by the solver's name. `known` is by the number of an input."""
    firsts = {name: _firsts(its) for name, its in calls.items()}
    if known:
        firsts[problem.known_name] = dict(known)
    for solver, its_calls in calls.items():
        for number, got in _without_repeats(its_calls):
            who_have_it = [name for name in firsts if got.input in firsts[name]]
            is_a_repeat = got is not firsts[solver][got.input]
            for source, is_trusted in _sources(problem, solver, who_have_it, is_a_repeat):
                expected = firsts[source][got.input]
                found = findings(problem, expected, got, source, is_trusted)
                are_none = expected.returned_none and got.returned_none
                has_printed = are_none and (expected.has_printed or got.has_printed)
                yield Comparison(solver, source, got.input, found, is_trusted, number, has_printed)


def _firsts(calls: Sequence[Call]) -> dict[int, Call]:
    return {call.input: call for call in reversed(calls)}


def _without_repeats(calls: Sequence[Call]) -> Iterator[tuple[int, Call]]:
    """With their numbers. A call that gave the very objects of an earlier one needs no check."""
    seen = set()
    for number, call in enumerate(calls):
        key = call.input, id(call.result), *map(id, call.arguments.values())
        if key not in seen:
            seen.add(key)
            yield number, call


def _sources(
    problem: Problem, solver: str, who_have_it: Sequence[str], is_a_repeat: bool
) -> list[tuple[str, bool]]:
    """Whose answers to hold its own against, and whether each is trusted."""
    others = [name for name in who_have_it if name != solver]
    trusted = [name for name in (problem.known_name, problem.reference_name) if name in others]
    if trusted:
        return [(name, True) for name in trusted]
    if solver != problem.reference_name:
        return [(name, False) for name in others]
    return [(solver, True)] if is_a_repeat and others else []


def findings(
    problem: Problem, expected: Call, got: Call, source: str, is_trusted: bool = True
) -> dict[Pairing, Finding]:
    found = {}
    for pairing in _pairings(expected, got):
        one = _part(expected, pairing[0])
        other = _part(got, pairing[1])
        has_none = pairing != (RESULT, RESULT) or expected.returned_none or got.returned_none
        try:
            found[pairing] = _as_finding(_difference(problem, one, other, is_trusted), source)
        except UndecidedError as why:
            said = f"It cannot be checked, as {why}."
            found[pairing] = Finding("doubt", f"{said} Give the problem an `answer` or an `agree`.")
        except RecurlabError:  # `agree` need not take None, nor every argument
            if not has_none:
                raise
            found[pairing] = _as_finding(Difference("", told(one), told(other)), source)
    return found


def _pairings(expected: Call, got: Call) -> list[Pairing]:
    """Only a call that returned None has brought its arguments."""
    if expected.returned_none and got.returned_none:
        return [(RESULT, RESULT), *((at, at) for at in expected.arguments if at in got.arguments)]
    theirs = [RESULT, *expected.arguments]
    its = [RESULT, *got.arguments]
    return [(one, other) for one in theirs for other in its]


def _part(call: Call, part: int) -> Any:
    return call.result if part == RESULT else call.arguments[part]


def _as_finding(found: Difference | None, source: str) -> Finding:
    if not found:
        return Finding("agree")
    it = f"At {found.where} it" if found.where else "It"
    return Finding("differ", f"{it} gave {found.got}, but {source} gives {found.expected}.")


def _difference(problem: Problem, expected: Any, got: Any, is_trusted: bool) -> Difference | None:
    """Raises UndecidedError."""
    if expected is None and got is None:
        return None
    if isinstance(expected, Printed) and isinstance(got, Printed) and not problem.agree:
        return _in_two_outputs(problem, expected, got)
    if isinstance(expected, Printed) and not problem.agree:
        found = _in_output(problem, got, expected)
        return found and Difference(found.where, found.got, found.expected)
    if isinstance(expected, Printed):
        like = [] if isinstance(got, Printed) else with_lists(got)
        expected = dialogue.shaped(words_in(expected), like)
    if isinstance(got, Printed):
        return _in_output(problem, expected, got)
    if problem.agree and not isinstance(expected, Lost) and not isinstance(got, Lost):
        return None if _agree(problem, expected, got) else Difference("", told(expected), told(got))
    return difference(expected, got, checked_tolerance(problem.tolerance), trusted=is_trusted)


def _agree(problem: Problem, expected: Any, got: Any) -> bool:
    assert problem.agree
    try:
        return bool(problem.agree(with_lists(expected), with_lists(got)))
    except Exception as error:
        raise RecurlabError(f"the problem's agree raised {error!r}") from error


def _in_output(problem: Problem, expected: Any, printed: Printed) -> Difference | None:
    """The answer is all that the program printed after its prompts, or else its last line."""
    items = list(items_of(expected))
    starts_with_a_number = any(map(dialogue.is_a_number, items[:1]))
    readings = dialogue.readings(printed, printed.stdin, starts_with_a_number)
    readings.append(words_in(printed.last_line))
    readings.sort(key=lambda words: abs(len(words) - len(items)))
    if problem.agree:
        likeliest = dialogue.shaped(readings[0], with_lists(expected))
        return _difference(problem, expected, likeliest, is_trusted=True)
    found = [
        first_wrong_word(items, each, checked_tolerance(problem.tolerance)) for each in readings
    ]
    return found[0] if all(found) else None


def _in_two_outputs(problem: Problem, expected: Printed, got: Printed) -> Difference | None:
    def differ(one: str, other: str) -> Difference | None:
        items = list(map(dialogue.value_of, words_in(one)))
        return first_wrong_word(items, words_in(other), checked_tolerance(problem.tolerance))

    if (found := differ(expected, got)) and not differ(expected.last_line, got.last_line):
        raise UndecidedError(
            "only the last lines that the two programs print are alike: give `read`"
        )
    return found
