"""From the comparisons of one size to whether each solver is right."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from recurlab.answers.in_place import Habit
from recurlab.bench.decide.comparing import RESULT, Comparison, Finding, Pairing
from recurlab.bench.facts import Call

_PRINTS = "It returns None, and what a function prints is not compared. Have it return its answer."
_SAY_WHICH = "Have each solver return its answer, so that it is plain which that is."


class Verdict(NamedTuple):
    status: Literal["right", "wrong", "unchecked"]
    words: str = ""
    checked_by: Sequence[str] = ()
    """With nothing to compare it with, a solver is "right", and this is empty."""
    fault: Comparison | None = None
    is_sure: bool = True
    """Whether it is wrong whatever later inputs may show of how the solvers answer."""


def habit_after(habit: Habit, calls: Sequence[Call]) -> Habit:
    for call in calls:
        habit = habit.after(returned_none=call.returned_none, changed=call.changed)
    return habit


def finding_in(comparison: Comparison, habits: Mapping[str, Habit]) -> Finding:
    """The finding for the parts of the two calls that hold their answers."""
    found = comparison.findings
    theirs = habits.get(comparison.source, Habit()).places
    its = habits.get(comparison.solver, Habit()).places
    first, *others = _answers_among(list(found), theirs, its) or [(RESULT, RESULT)]
    if first == (RESULT, RESULT):
        is_only_printed = comparison.has_printed and found[first].status == "agree"
        return Finding("doubt", _PRINTS) if is_only_printed else found[first]
    statuses = {found[pairing].status for pairing in others}
    both_work_in_place = RESULT not in first
    if both_work_in_place and found[first].status == "agree" and statuses - {"agree"}:
        said = "The two change several arguments, and agree on only some."
        return Finding("doubt", f"{said} {_SAY_WHICH}")
    if not both_work_in_place and found[first].status == "differ" and "agree" in statuses:
        said = "The answer is not in the first argument that is changed, but it is in another."
        return Finding("doubt", f"{said} {_SAY_WHICH}")
    return found[first]


def _answers_among(pairings: Sequence[Pairing], theirs: list[int], its: list[int]) -> list[Pairing]:
    """From the arguments in which each works in place. If only one changes it, it is scratch."""
    in_both = [at for at in theirs if at in its] or theirs[:1]
    wanted = [(at, at) for at in in_both]
    wanted += [(at, RESULT) for at in theirs]
    wanted += [(RESULT, at) for at in its]
    return [pairing for pairing in wanted if pairing in pairings]


def verdicts(comparisons: Sequence[Comparison], habits: Mapping[str, Habit]) -> dict[str, Verdict]:
    """By the solver's name. The reference is judged first, and if it is wrong it checks nobody."""
    judged = [(each, finding_in(each, habits)) for each in comparisons]
    references = {each.source for each in comparisons if each.is_trusted}
    discredited = {c.solver for c, f in judged if c.solver in references and f.status == "differ"}
    judged = [(c, f) for c, f in judged if c.source not in discredited or c.source == c.solver]
    allies: dict[tuple[str, int], set[str]] = defaultdict(set)
    for each, finding in judged:
        if finding.status == "agree" and each.solver != each.source:
            allies[each.solver, each.input].add(each.source)
            allies[each.source, each.input].add(each.solver)
    solvers = dict.fromkeys(name for c in comparisons for name in (c.solver, c.source))
    return {solver: _verdict(solver, judged, allies) for solver in solvers}


def _verdict(
    solver: str,
    judged: Sequence[tuple[Comparison, Finding]],
    allies: Mapping[tuple[str, int], set[str]],
) -> Verdict:
    """Among rivals, the larger side is taken to be right."""
    doubt = ""
    for each, finding in judged:
        if each.solver != solver:
            continue
        its_side = allies[solver, each.input]
        their_side = allies[each.source, each.input]
        if finding.status == "doubt" and not its_side:
            doubt = doubt or finding.words
        elif finding.status == "differ" and (each.is_trusted or len(their_side) > len(its_side)):
            is_sure = all(other.status == "differ" for other in each.findings.values())
            return Verdict("wrong", finding.words, fault=each, is_sure=is_sure)
        elif finding.status == "differ" and len(their_side) == len(its_side):
            said = "Nothing says which is right: give a reference, or `known` answers."
            doubt = doubt or f"{finding.words} {said}"
    if doubt:
        return Verdict("unchecked", doubt)
    on_its_side = {
        name for (whose, _), names in allies.items() if whose == solver for name in names
    }
    return Verdict("right", checked_by=sorted(on_its_side))
