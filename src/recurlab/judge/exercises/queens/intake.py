"""Choose what to judge in a hand-in: its program or, if it has none, its functions."""

import re
from typing import NamedTuple

from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens.decide import Finding, decided, is_an_attempt
from recurlab.judge.exercises.queens.explain import explained
from recurlab.judge.verdict import Verdict, of_stop, verdict_for
from recurlab.programs.errors import CannotTellError, ProgramError
from recurlab.programs.language import Build
from recurlab.programs.program import Program
from recurlab.programs.queens import constants, search
from recurlab.programs.queens.boards import size_shown
from recurlab.programs.queens.claims import Reader
from recurlab.programs.queens.search import Main
from recurlab.programs.queens.trial import SIZES, Trial
from recurlab.programs.trouble import waits_for_input
from recurlab.queens.bugs import counts_up_to_symmetry, known_count
from recurlab.text.phrases import excerpt

_WINDOWS = {"tkinter", "pygame", "turtle", "swing", "awt", "javafx", "PyQt5", "PyQt6", "graphics"}
_SECOND_ARGUMENT = re.compile(rb"\b(argv\s*\[\s*[2-9]|args\s*\[\s*[1-9])")
_ALWAYS_QUICK = 10  # no program should take seconds for a size up to this
_TAKE_N = "To have it judged in full, make it take N: as argv[1], or on standard input."


class Judged(NamedTuple):
    """There is no `trial` if it did not build."""

    trial: Trial | None
    verdict: Verdict
    finding: Finding = Finding("unclear")
    is_an_example: bool = False
    """Whether it has only a size of its own, and is right for that."""
    is_idle: bool = False
    """Whether it reads nothing and shows no answer, as when it only runs tests."""
    error: ProgramError | None = None


def take_in(program: Program, options: Options) -> Judged:
    """Raises ProgramError if there is no way in."""
    pattern, one, mains = options.count_pattern, options.one, {}
    if program.function:
        return _of_trial(search.named_function(program, program.function, pattern), one)
    for source in search.mains(program):
        try:
            mains[source.path.name] = of_main(search.main_of(program, source, pattern), one)
        except ProgramError as error:
            mains[source.path.name] = Judged(None, verdict_for(error), error=error)
    is_solved = any(m.verdict.status == "right" for n, m in mains.items() if "queen" in n.lower())
    for name in [name for name in mains if is_solved and mains[name].verdict.status == "failed"]:
        program.workspace.warn(f"{name} fails, but it is not the program that was judged.")
        del mains[name]
    if (whole := _best(mains, "Give one file.")) and not (whole.is_an_example or whole.is_idle):
        return whole
    part = _best_function(program, options)
    if part and (not whole or whole.is_idle or part.verdict.status == "right"):
        return part
    if not whole:
        program.check()
        said = "It has no main, and no function that answers when given N."
        raise CannotTellError(f"{said} Add a main that reads N and prints its answer.")
    return whole


def _best(found: dict[str, Judged], advice: str) -> Judged | None:
    """A right one, such as the teacher's example, must not pass for a bad one beside it.

    A counter of the solutions up to symmetry is no bad one.
    """
    order = "right", "wrong", "unclear", "failed"
    best = min(found, key=lambda name: order.index(found[name].verdict.status), default="")
    for name, (_, verdict, finding, *_) in found.items():
        is_bad = verdict.status in ("wrong", "failed") and not counts_up_to_symmetry(finding.counts)
        if is_bad and found[best].verdict.status == "right":
            said = f"{best} is right, but {name} is not. {advice}"
            raise CannotTellError(said, f"{verdict.summary}\n\n{verdict.shown}".strip())
    return found.get(best)


def _best_function(program: Program, options: Options) -> Judged | None:
    """We picked them ourselves, so a bad result counts only if one was plainly meant to answer."""
    found: dict[str, Judged] = {}
    for helpers in False, True:
        for trial, is_meant in search.functions(program, options.count_pattern, helpers=helpers):
            each = _of_trial(trial, options.one)
            is_near = is_an_attempt(each.finding.counts) or each.finding.why == "boards"
            if is_meant or each.verdict.status == "right" or (is_near and trial.follows_n):
                found[trial.entry.function] = each
        if any(each.verdict.status in ("right", "wrong") for each in found.values()):
            break
    return _best(found, "Name one, as in FILE:FUNCTION.")


def _of_trial(trial: Trial, one: bool) -> Judged:
    """It may decline its first sizes. One that answers a few and then runs out of time is slow."""
    first = min((n for n, claims in trial.claims if not claims.is_empty), default=0)
    declined = [n for n, c in trial.claims if n < first and trial.declines(trial.outcomes[n], c, n)]
    runs = [run for run in trial.claims if run[0] not in declined]
    outputs, finding = {n: trial.outputs[n] for n, _ in runs}, decided(runs, one=one)
    for n, stop in trial.stops.items():
        is_slow = stop.status == "over budget" and len(outputs) >= 3
        if not is_slow and not (finding.status == "wrong" and trial.follows_n):
            when = f"For N = {n}" if trial.entry.takes_n else "As it is written"
            return Judged(trial, of_stop(stop, when))
    if len(outputs) < 3 and finding.status == "right":
        return Judged(trial, Verdict("unclear", "It answers too few sizes in time to be judged."))
    return Judged(trial, explained(finding, outputs, one=one), finding)


def of_main(main: Main, one: bool) -> Judged:
    """A way in that we made up may make it print anything, so a wrong answer must be borne out."""
    first, output, others = _of_trial(main.first, one), main.fixed_output, []
    for trial in main.guesses():
        found = _of_trial(trial, one)
        if trial.is_table and found.verdict.status != "right" and not _is_by_n(trial, found):
            continue
        others.append(found)
        is_sure = bool(found.verdict.cause) or found.finding.why == "boards"
        if change := trial.entry.change:
            n = change.own_n
            runs = [(n, trial.reader.claims(output or "", n))] if known_count(n) else []
            finding = decided([] if main.first.stops else runs, one=one)
            if finding.status == "wrong" and found.verdict.status == "right":
                return Judged(trial, explained(finding, {n: output or ""}, one=one), finding)
            is_sure = change.is_complete and (is_sure or is_an_attempt(found.finding.counts))
            is_sure = is_sure or finding.status == "wrong"
        is_wrong = found.verdict.status == "wrong" and is_sure and not trial.is_table
        if found.verdict.status == "right" or is_wrong:  # a table may yet be cut in another way
            return found
    tables = [each for each in others if each.trial and each.trial.is_table]
    if wrong := [each for each in tables if each.verdict.status == "wrong"]:
        return wrong[-1]
    if main.first.follows_n:
        return first
    if first.verdict.status != "unclear" and (lack := _what_it_lacks(main)):
        shown = "".join(excerpt(stop.output) for stop in [*main.first.stops.values()][:1])
        return Judged(main.first, Verdict("unclear", f"{lack} {_TAKE_N}", shown=shown))
    if main.first.stops:
        return first
    doubtful = next((each for each in others if each.verdict.status == "unclear"), None)
    if output is None:
        finding = first.finding._replace(status="unclear")
        return doubtful or Judged(main.first, explained(finding, main.first.outputs, one=one))
    own = _of_its_own_size(main, output, one)
    return own if own.finding.status != "unclear" else doubtful or own


def _is_by_n(table: Trial, found: Judged) -> bool:
    """Whether the numbers at which we cut it are sizes, and not those of its tests or boards."""
    fits = (size_shown(output) == n for n, output in table.outputs.items())
    return bool(found.verdict.cause) or is_an_attempt(found.finding.counts) or sum(fits) > 1


def _of_its_own_size(main: Main, output: str, one: bool) -> Judged:
    """Its size is that of its boards. With none, any size from 4 up has more than one solution."""
    size = size_shown(output, {n.value for each in main.sources for n in each.outline.numbers})
    claims = Reader({(n := size or SIZES[-1]): output}, {}, main.first.pattern).claims(output, n)
    finding = decided([(n, claims)], one=one)
    verdict, possible = explained(finding, {n: output}, one=one), map(known_count, range(4, 28))
    is_named = main.reads_input or any(count.kind == "named" for count in claims.counts)
    is_never_right = claims.total == 0 or (is_named and claims.total not in (None, *possible))
    if size and finding.why == "count" and len({*main.first.outputs.values()}) > 1:
        size = None  # what we typed was not its N, so its numbers may answer another question
    elif finding.status == "wrong" and (size or is_never_right):
        if main.reads_input and not size:
            return _of_trial(main.first, one)
        said = f"It gives {claims.total or 0:,}, which is not the count for any N from 4 up."
        return Judged(main.first, verdict if size else Verdict("wrong", said), finding)
    said, is_right, is_idle = verdict.message, finding.status == "right", False
    if is_right:
        said = f"It is right for N = {n}, but no other N could be set. {_TAKE_N}"
    elif not size:
        finding, said = Finding("unclear"), f"It prints the same whatever N it is given. {_TAKE_N}"
        is_idle = not main.reads_input and not re.search(r"\d|\n.*\n.*\n", output)
    shown = f"It printed:\n{excerpt(output)}" if output.strip() else "It printed nothing."
    return Judged(main.first, Verdict("unclear", said, shown=shown), finding, is_right, is_idle)


def _what_it_lacks(main: Main) -> str:
    """A call that we made up is never held against the student."""
    stopped = next((stop.status for stop in main.first.stops.values()), None)
    own_n = next((change.own_n for change, _ in constants.changes(main.sources)), 0)
    has_window = any(each.outline.imports & _WINDOWS for each in main.sources)
    if stopped in ("over budget", "idle") and has_window:
        return "It seems to wait in a window, which the judge cannot see."
    if stopped == "over budget" and not main.reads_input and own_n > _ALWAYS_QUICK:
        return "It did not finish in time. Its own size may be large, and no other could be set."
    if any(_SECOND_ARGUMENT.search(each.path.read_bytes()) for each in main.sources):
        return "It needs more arguments than N, and we could not find out which."
    if main.reads_input and waits_for_input([*main.command(Build()), "6"], "6\n", main.workspace):
        return "It waits for more input than N, and we could not find out what."
    return ""
