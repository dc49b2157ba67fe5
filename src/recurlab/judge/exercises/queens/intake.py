"""Choose what to judge in a hand-in: its program or, if it has none, its functions.

The benchmarks ask here too, so a counter is timed just as it is judged.
"""

from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens.decide import is_an_attempt
from recurlab.judge.exercises.queens.judged import Judged, of_trial, the_best
from recurlab.judge.exercises.queens.mains import of_main
from recurlab.judge.verdict import verdict_for
from recurlab.programs.errors import CannotTellError, ProgramError
from recurlab.programs.program import Program
from recurlab.programs.queens import search


def take_in(program: Program, options: Options) -> Judged:
    """Raises ProgramError if there is no way in."""
    if program.function:
        trial = search.named_function(program, program.function, options.count_pattern)
        return of_trial(trial, options.one)
    whole = _best_main(program, options)
    if whole and not whole.is_an_example and not whole.is_idle:
        return whole
    part = _best_function(program, options)
    if part and (not whole or whole.is_idle or part.status == "right"):
        return part
    if whole:
        return whole
    program.check()
    said = "It has no main, and no function that answers when given N."
    raise CannotTellError(f"{said} Add a main that reads N and prints its answer.")


def _best_main(program: Program, options: Options) -> Judged | None:
    found = {}
    for source in search.mains(program):
        try:
            main = search.main_of(program, source, options.count_pattern, options.input)
            found[source.path.name] = of_main(main, options.one)
        except ProgramError as error:
            found[source.path.name] = Judged(None, verdict_for(error), error=error)
    is_solved = any(found[name].status == "right" for name in found if "queen" in name.lower())
    if is_solved:
        for name in [name for name in found if found[name].status == "failed"]:
            program.workspace.warn(f"{name} fails, but it is not the program that was judged.")
            del found[name]
    return the_best(found, "Give one file.")


def _best_function(program: Program, options: Options) -> Judged | None:
    """We picked them ourselves, so a bad result counts only if one was plainly meant to answer."""
    found: dict[str, Judged] = {}
    for helpers in False, True:
        for trial, is_meant in search.functions(program, options.count_pattern, helpers=helpers):
            judged = of_trial(trial, options.one)
            looks_meant = is_an_attempt(judged.finding.counts) or judged.finding.why == "boards"
            if is_meant or judged.status == "right" or (looks_meant and trial.follows_n):
                found[trial.entry.function] = judged
        if any(each.status in ("right", "wrong") for each in found.values()):
            break
    return the_best(found, "Name one, as in FILE:FUNCTION.")
