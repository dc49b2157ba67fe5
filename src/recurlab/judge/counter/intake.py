"""Find the way into a submission that tells most about it."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from recurlab._arguments import T
from recurlab._text import in_words
from recurlab.isolate.child import Setting
from recurlab.isolate.outcome import StoppedError
from recurlab.judge.counter import entries
from recurlab.judge.counter.bugs import UP_TO_SYMMETRY
from recurlab.judge.counter.entries import WAYS, Entry, Sources
from recurlab.judge.counter.experiment import Experiment
from recurlab.judge.desk import Desk
from recurlab.judge.outline import Definition
from recurlab.judge.submission import Submission
from recurlab.judge.verdict import VerdictError

_MAX_MAINS, _MAX_FUNCTIONS = 4, 8
_DECIDED = "right", "wrong"


def take_in(submission: Submission, desk: Desk) -> Experiment:
    """Raises VerdictError if there is no way in."""
    language, files = submission.sources()
    sources = Sources(language, files, desk)
    if submission.function:
        return Experiment(sources.named_function(submission.function), desk, sources.has_key)
    found = _program_or_function(sources, desk)
    if found.verdict.status == "failed" and language in ("C", "C++") and desk.left > 1:
        crashed = any(stop.status == "crashed" for stop in found.stops.values())
        again = (
            _program_or_function(Sources(language, files, desk, "-O0"), desk) if crashed else found
        )
        if again.verdict.status in _DECIDED:
            again.verdict.warnings.append(
                "It fails when it is built with -O2, and so was built with -O0. Look for a missing "
                "return, or a variable that is never set: -Wall finds most."
            )
            return again
    return found


def of_command(
    words: Sequence[str], desk: Desk, setting: Setting, sources: Sources | None = None
) -> Experiment:
    """Try each way of giving N until one is right."""
    is_fed, has_key = (sources.is_fed, sources.has_key) if sources else (True, False)
    best = first = Experiment(entries.program(words, WAYS[0], setting, is_fed), desk, has_key)
    used = WAYS[0]
    for way in WAYS[1:] if is_fed or first.verdict.status == "failed" else ():
        if best.verdict.status == "right" or desk.left <= 0:
            break
        entry = entries.program(words, way, setting)
        if _prints_something_new(entry, first.outputs.get(6, ""), desk):
            other = Experiment(entry, desk, has_key)
            # Fed in a way that it was not written for, a right program may print anything.
            doubtful = other.verdict.status == "wrong" and not (
                other.verdict.cause and other.finding.firm
            )
            if _rank(other) > _rank(best) and not doubtful:
                best, used = other, way
    if (
        best is not first
        and first.stops
        and best.verdict.status == "right"
        and len(used.arguments) > 1
        and used.typed
    ):
        given = " ".join(used.arguments).replace("{n}", "N")
        best.verdict.warnings.append(
            f"It was given the arguments {given}, as N alone fails. {first.verdict.message}"
        )
    return best


def _prints_something_new(entry: Entry, earlier: str, desk: Desk) -> bool:
    """One quick run, to see whether a whole experiment is worth its time."""
    try:
        with desk.timed(share=0.05) as seconds:
            output = entry.run(6, seconds).printed
    except StoppedError:
        return False
    return bool(output.strip()) and re.sub(r"\d*\.\d+", "", output) != re.sub(
        r"\d*\.\d+", "", earlier
    )


def _rank(experiment: Experiment) -> int:
    """A program that ends in silence is likely to be a file of functions."""
    if experiment.verdict.status == "unclear" and not experiment.verdict.shown:
        return -1
    return ("failed", "unclear", "wrong", "right").index(experiment.verdict.status)


def _program_or_function(sources: Sources, desk: Desk) -> Experiment:
    mains, files = sources.mains()[:_MAX_MAINS], dict[Experiment, Path]()

    def run(main: Path) -> Experiment:
        files[found := of_command(sources.command(main), desk, desk.setting, sources)] = main
        return found

    def call(one: Definition) -> Experiment:
        files[found := Experiment(sources.function(one), desk, sources.has_key)] = one.file
        return found

    programs = _those_that_build(mains, run, desk)
    sound = {files[each] for each in programs if each.verdict.status != "failed"}
    broken = [main for main in mains if main not in sound and desk.left > 0]
    if decided := [each for each in programs if each.verdict.status in _DECIDED]:
        told = in_words(f"{files[each].name} is {each.verdict.status}" for each in decided)
        best = _agreed(decided, f"Its programs disagree: {told}. Give one file.")
        return _not_hiding(broken, best, files[best])
    program = max(programs, key=_rank, default=None)
    speaks = (
        program
        if program and program.verdict.status == "unclear" and program.verdict.shown
        else None
    )

    undecided: list[Experiment] = []
    for is_inner, group in enumerate(sources.functions()):
        try:
            called = _those_that_build(group[:_MAX_FUNCTIONS], call, desk)
        except VerdictError:
            if not program:
                raise
            continue
        if program and program.verdict.status == "failed":  # its main may have set them up
            called = [each for each in called if len(set(each.outputs.values())) > 1]
        if decided := _to_be_trusted(called, speaks, bool(is_inner)):
            names = in_words(each.entry.function for each in decided)
            disagree = f"Its functions {names} disagree: name one, as in FILE:FUNCTION."
            best = _agreed(decided, disagree)
            return _not_hiding(broken, best, files[best])
        undecided += [each for each in called if each.verdict.status != "wrong" and not is_inner]
    if speaks or undecided or program:
        return speaks or max([*undecided, *programs], key=_rank)
    sources.check()
    raise VerdictError("unclear", "It has no main, and no function that counts when it is given N.")


def _not_hiding(broken: Sequence[Path], best: Experiment, its_file: Path) -> Experiment:
    """A right file, such as the teacher's example, must not pass for a broken one beside it."""
    if others := [file for file in broken if file != its_file]:
        said = f"{its_file.name} is {best.verdict.status}, but {others[0].name} fails."
        if "queen" in others[0].name.lower() and "queen" not in its_file.name.lower():
            raise VerdictError("unclear", f"{said} Give one file.")
        best.verdict.warnings.append(said)
    return best


def _those_that_build(
    things: Sequence[T], attempt: Callable[[T], Experiment], desk: Desk
) -> list[Experiment]:
    """If none does, raise the first one's error."""
    done, errors = [], []
    for thing in things:
        try:
            done += [attempt(thing)] if desk.left > 0 else []
        except VerdictError as error:
            errors.append(error)
    if errors and not done:
        raise errors[0]
    return done


def _to_be_trusted(
    called: list[Experiment], program: Experiment | None, is_inner: bool
) -> list[Experiment]:
    """We picked these functions, and one that seems wrong may never have been meant to count."""
    right = [each for each in called if each.verdict.status == "right"]
    wrong = [each for each in called if each.verdict.status == "wrong"]
    if program and (is_inner or program.finding.right_so_far):
        return right
    firm = right + [each for each in wrong if each.finding.firm]
    return firm or ([] if program or is_inner else wrong)


def _agreed(experiments: Sequence[Experiment], if_not: str) -> Experiment:
    """A counter of the classes under symmetry may stand beside a right one."""
    best = max(experiments, key=_rank)
    wrong = [each.verdict for each in experiments if each.verdict.status == "wrong"]
    if best.verdict.status == "right" and any(verdict.cause != UP_TO_SYMMETRY for verdict in wrong):
        raise VerdictError("unclear", if_not, wrong[0].shown)
    return best
