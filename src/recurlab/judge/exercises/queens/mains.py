"""Judge a whole program: as it was handed in, and then by the other ways to give it N.

A way that we made up may make it print anything. So a wrong answer there must be borne out.
"""

import re
from collections.abc import Sequence

from recurlab.judge.exercises.queens.decide import decided, is_an_attempt
from recurlab.judge.exercises.queens.explain import explained
from recurlab.judge.exercises.queens.judged import Judged, of_trial
from recurlab.judge.verdict import Verdict
from recurlab.programs.language import Build
from recurlab.programs.queens import constants
from recurlab.programs.queens.boards import size_shown
from recurlab.programs.queens.claims import Claims, Reader
from recurlab.programs.queens.entries import Change
from recurlab.programs.queens.search import Main
from recurlab.programs.queens.trial import SIZES, Trial
from recurlab.programs.trouble import waits_for_input
from recurlab.queens.bugs import known_count
from recurlab.text.phrases import excerpt

_WINDOWS = {"tkinter", "pygame", "turtle", "swing", "awt", "javafx", "PyQt5", "PyQt6", "graphics"}
_SECOND_ARGUMENT = re.compile(rb"\b(argv\s*\[\s*[2-9]|args\s*\[\s*[1-9])")
_ALWAYS_QUICK = 10  # no program should take seconds for a size up to this
_TAKE_N = "To have it judged in full, make it take N: as argv[1], or on standard input."
_SAY_WHAT_TO_TYPE = "Say what to type with --input, as in --input '1\\n{n}\\n'."


def of_main(main: Main, one: bool) -> Judged:
    unsure: list[Judged] = []
    is_a_table = False
    for trial in main.guesses():
        judged = of_trial(trial, one)
        if trial.is_table:
            if judged.status == "right":
                return judged
            if _is_cut_by_n(trial, judged):  # it may yet be cut in a better way
                is_a_table = True
                unsure.append(judged)
        elif trial.entry.change and is_a_table:
            break  # it has several sizes, so no one constant is its N
        elif sure := _if_sure(main, trial, judged, one):
            return sure
        else:
            unsure.append(judged)
    return _as_it_was_handed_in(main, unsure, one)


def _is_cut_by_n(table: Trial, judged: Judged) -> bool:
    """Whether the numbers at which we cut it are sizes, and not those of its tests or boards."""
    fitting = sum(size_shown(output) == n for n, output in table.outputs.items())
    return bool(judged.verdict.cause) or is_an_attempt(judged.finding.counts) or fitting > 1


def _if_sure(main: Main, trial: Trial, judged: Judged, one: bool) -> Judged | None:
    if trial.entry.change:
        return _of_a_changed_copy(main, trial, trial.entry.change, judged, one)
    return judged if judged.status == "right" or _is_plainly_wrong(judged) else None


def _is_plainly_wrong(judged: Judged) -> bool:
    return judged.status == "wrong" and (
        bool(judged.verdict.cause) or judged.finding.why == "boards"
    )


def _of_a_changed_copy(
    main: Main, trial: Trial, change: Change, copy: Judged, one: bool
) -> Judged | None:
    """The copy is our work. What the program itself printed comes first, and is what is quoted."""
    n = change.own_n
    output = main.fixed_output or ""
    can_be_read = not change.is_one_of_several and not main.first.stops and known_count(n)
    own = decided([(n, trial.reader.claims(output, n))] if can_be_read else [], one=one)
    if own.status == "wrong" and copy.status in ("right", "wrong"):
        verdict = explained(own, {n: output}, one=one)
        verdict.cause = copy.verdict.cause if change.is_complete else ""
        return Judged(main.first, verdict, own)
    is_an_attempt_that_fails = copy.status == "wrong" and is_an_attempt(copy.finding.counts)
    is_wrong = change.is_complete and (_is_plainly_wrong(copy) or is_an_attempt_that_fails)
    return copy if copy.status == "right" or is_wrong else None


def _as_it_was_handed_in(main: Main, unsure: Sequence[Judged], one: bool) -> Judged:
    """No other way to give it N has settled it."""
    tables = [each for each in unsure if each.trial and each.trial.is_table]
    if wrong := [each for each in tables if each.status == "wrong"]:
        return wrong[-1]
    first = of_trial(main.first, one)
    if main.first.follows_n:
        return first
    if first.status != "unclear" and (lack := _what_it_lacks(main)):
        return Judged(main.first, lack)
    if main.first.stops:
        return first
    doubtful = next((each for each in unsure if each.status == "unclear"), None)
    if main.fixed_output is None:
        finding = first.finding._replace(status="unclear")
        return doubtful or Judged(main.first, explained(finding, main.first.outputs, one=one))
    if tables or any(change.is_one_of_several for change, _ in constants.changes(main.sources)):
        return doubtful or _of_several_sizes(main, main.fixed_output)
    own = _of_its_own_size(main, main.fixed_output, one)
    return own if own.finding.status != "unclear" else doubtful or own


def _of_several_sizes(main: Main, output: str) -> Judged:
    said = (
        f"It has several sizes written in, and its answers to them cannot be told apart. {_TAKE_N}"
    )
    verdict = Verdict("unclear", said, shown=_quoted(output))
    return Judged(main.first, verdict, is_an_example=True, is_idle=_is_idle(main, output))


def _of_its_own_size(main: Main, output: str, one: bool) -> Judged:
    """The verdict on a program that always solves the same board.

    Its size is that of its boards. With none, any size from 4 up has more than one solution.
    """
    written = {number.value for source in main.sources for number in source.outline.numbers}
    size = size_shown(output, written)
    n = size or SIZES[-1]
    claims = Reader({n: output}, {}, main.first.pattern).claims(output, n)
    finding = decided([(n, claims)], one=one)
    verdict = explained(finding, {n: output}, one=one)
    echoes_what_we_typed = len({*main.first.outputs.values()}) > 1
    if size and finding.why == "count" and echoes_what_we_typed:
        size = None  # what we typed was not its N, so its numbers may answer another question
    elif finding.status == "wrong" and size:
        return Judged(main.first, verdict, finding)
    elif finding.status == "wrong" and _is_right_for_no_size(main, claims):
        if main.reads_input:
            return of_trial(main.first, one)
        said = f"It gives {claims.total or 0:,}, which is not the count for any N from 4 up."
        return Judged(main.first, Verdict("wrong", said), finding)
    doubt = Verdict("unclear", verdict.message, shown=_quoted(output), advice=verdict.advice)
    if finding.status == "right":
        doubt.message = f"It is right for N = {n}, but no other N could be set. {_TAKE_N}"
        return Judged(main.first, doubt, finding, is_an_example=True)
    if size:
        return Judged(main.first, doubt, finding)
    doubt.message = f"{_how_it_ignores_n(main)} {_TAKE_N}"
    doubt.advice = _SAY_WHAT_TO_TYPE if main.reads_input else ""
    return Judged(main.first, doubt, is_idle=_is_idle(main, output))


def _is_right_for_no_size(main: Main, claims: Claims) -> bool:
    is_its_count = main.reads_input or any(count.kind == "named" for count in claims.counts)
    possible = None, *map(known_count, range(4, 28))
    return claims.total == 0 or (is_its_count and claims.total not in possible)


def _how_it_ignores_n(main: Main) -> str:
    if not main.reads_input:
        return "It reads no N, and none could be set."
    if len({*main.first.outputs.values()}) == 1:
        return "It prints the same whatever N it is given."
    return "No count and no board that changes with N was found in what it prints."


def _is_idle(main: Main, output: str) -> bool:
    may_hold_an_answer = re.search(r"\d|\n.*\n.*\n", output)
    return not main.reads_input and not may_hold_an_answer


def _quoted(output: str) -> str:
    return f"It printed:\n{excerpt(output)}" if output.strip() else "It printed nothing."


def _what_it_lacks(main: Main) -> Verdict | None:
    """A call that we made up is never held against the student."""
    stop = next(iter(main.first.stops.values()), None)
    for rule, advice in _LACKS:
        if said := rule(main, stop.status if stop else ""):
            shown = excerpt(stop.output) if stop else ""
            return Verdict("unclear", f"{said} {_TAKE_N}", shown=shown, advice=advice)
    return None


def _a_window(main: Main, stopped: str) -> str:
    has_one = any(each.outline.imports & _WINDOWS for each in main.sources)
    waits = stopped in ("over budget", "idle")
    return "It seems to wait in a window, which the judge cannot see." if has_one and waits else ""


def _time_for_its_own_size(main: Main, stopped: str) -> str:
    own_n = next((change.own_n for change, _ in constants.changes(main.sources)), 0)
    if stopped == "over budget" and not main.reads_input and own_n > _ALWAYS_QUICK:
        return "It did not finish in time. Its own size may be large, and no other could be set."
    return ""


def _more_arguments(main: Main, _stopped: str) -> str:
    if any(_SECOND_ARGUMENT.search(each.path.read_bytes()) for each in main.sources):
        return "It needs more arguments than N, and we could not find out which."
    return ""


def _more_input(main: Main, _stopped: str) -> str:
    if main.reads_input and waits_for_input([*main.command(Build()), "6"], "6\n", main.workspace):
        return "It waits for more input than N, and we could not find out what."
    return ""


_LACKS = (
    (_a_window, ""),
    (_time_for_its_own_size, ""),
    (_more_arguments, ""),
    (_more_input, _SAY_WHAT_TO_TYPE),
)
