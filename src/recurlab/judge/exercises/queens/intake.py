"""Choose what to judge in a hand-in: its program or, if it has none, its functions."""

import re
from typing import NamedTuple

from recurlab.judge.cases import of_stop
from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens.decide import Finding, decided, is_an_attempt
from recurlab.judge.exercises.queens.explain import TAKE_N, explained
from recurlab.judge.verdict import STATUSES, Verdict, VerdictError, verdict_for
from recurlab.programs.errors import ProgramError
from recurlab.programs.language import Build
from recurlab.programs.program import Program
from recurlab.programs.queens import constants, search
from recurlab.programs.queens.boards import size_shown
from recurlab.programs.queens.claims import Reader
from recurlab.programs.queens.search import Main
from recurlab.programs.queens.trial import SIZES, Trial
from recurlab.programs.trouble import waits_for_input
from recurlab.queens.bugs import counts_up_to_symmetry, known_count
from recurlab.text.phrases import excerpt, in_words

_WINDOWS = {"tkinter", "pygame", "turtle", "swing", "awt", "javafx", "PyQt5", "PyQt6", "graphics"}
_SECOND_ARGUMENT = re.compile(rb"\b(argv\s*\[\s*[2-9]|args\s*\[\s*[1-9])")
_ALWAYS_QUICK = 10  # no program should take seconds for a size up to this


class Judged(NamedTuple):
    trial: Trial
    verdict: Verdict
    finding: Finding = Finding("unclear")
    is_a_right_example: bool = False
    """Whether it has only a size of its own, and is right for that."""

    @property
    def is_a_wrong_count(self) -> bool:
        """A counter of the solutions up to symmetry may stand beside a right one."""
        return self.verdict.status == "wrong" and not counts_up_to_symmetry(self.finding.counts)


def take_in(program: Program, options: Options) -> Judged:
    """Raises VerdictError or ProgramError if there is no way in."""
    if program.function:
        trial = search.named_function(program, program.function, options.count_pattern)
        return _of_trial(trial, options.one)
    whole = _best_main(program, options)
    if whole and whole.verdict.status == "right":
        return whole
    is_idle = whole is None or _is_idle(whole, program)
    part = _best_function(program, options, is_alone=is_idle)
    if part and is_idle:
        return part
    if not whole:
        program.check()
        said = "It has no main, and no function that answers when given N."
        raise VerdictError("unclear", f"{said} Add a main that reads N and prints its answer.")
    if part and part.verdict.status == "right":
        if whole.is_a_right_example:
            return part
        rest = "fails" if whole.verdict.status == "failed" else f"is {whole.verdict.status}"
        said = f"The function {part.trial.entry.function} is right, but the program {rest}."
        whole.verdict.message = f"{said} {whole.verdict.message}"
    return whole


def _of_trial(trial: Trial, one: bool) -> Judged:
    """It may decline its first sizes. One that answers a few and then runs out of time is slow."""
    answered = [n for n, claims in trial.claims if not claims.is_empty]
    runs = [
        (n, claims)
        for n, claims in trial.claims
        if n >= min(answered, default=0) or not trial.declines(trial.outcomes[n], claims, n)
    ]
    outputs, finding = {n: trial.outputs[n] for n, _ in runs}, decided(runs, one=one)
    stops = [
        n for n, stop in trial.stops.items() if stop.status != "over budget" or len(outputs) < 3
    ]
    if stops and not (finding.status == "wrong" and trial.follows_n):
        when = f"For N = {stops[0]}" if trial.entry.takes_n else "As it is written"
        return Judged(trial, of_stop(trial.stops[stops[0]], when))
    if len(outputs) < 3 and finding.status == "right":
        return Judged(trial, Verdict("unclear", "It answers too few sizes in time to be judged."))
    return Judged(trial, explained(finding, outputs, one=one), finding)


def _of_main(main: Main, one: bool) -> Judged:
    """A way in that we made up may make it print anything, so a wrong answer must be borne out."""
    first, doubtful = _of_trial(main.first, one), None
    for trial in main.guesses():
        found = _of_trial(trial, one)
        is_sure = bool(found.verdict.cause) or found.finding.why == "boards" or trial.is_table
        if change := trial.entry.change:
            n, output = change.own_n, main.fixed_output or ""
            as_written = [] if main.first.stops else [(n, trial.reader.claims(output, n))]
            finding = decided(as_written if known_count(n) else [], one=one)
            if finding.status == "wrong" and found.verdict.status == "right":
                return Judged(trial, explained(finding, {n: output}, one=one), finding)
            is_sure = is_sure or is_an_attempt(found.finding.counts)
            is_sure = (is_sure and change.is_complete) or finding.status == "wrong"
        if found.verdict.status == "right" or (found.verdict.status == "wrong" and is_sure):
            if trial.is_table and found.verdict.status == "wrong":  # it may be cut in another way
                doubtful = found
                continue
            return found
        doubtful = doubtful or (found if found.verdict.status == "unclear" else None)
    if main.first.follows_n:
        return first
    if doubtful and doubtful.verdict.status == "wrong":
        return doubtful
    if first.verdict.status != "unclear" and (lack := _what_it_lacks(main)):
        shown = excerpt(next(iter(main.first.stops.values())).output) if main.first.stops else ""
        return Judged(main.first, Verdict("unclear", f"{lack} {TAKE_N}", shown=shown))
    if main.first.stops:
        return first
    if main.fixed_output is None:
        finding = first.finding._replace(status="unclear")
        return doubtful or Judged(main.first, explained(finding, main.first.outputs, one=one))
    own = _of_its_own_size(main, main.fixed_output, one)
    return own if own.verdict.status == "wrong" or own.is_a_right_example else doubtful or own


def _of_its_own_size(main: Main, output: str, one: bool) -> Judged:
    """Its size is that of its boards. With none, any size from 4 up has more than one solution."""
    size = size_shown(output, {n.value for each in main.sources for n in each.outline.numbers})
    claims = Reader({(n := size or SIZES[-1]): output}, {}, main.first.pattern).claims(output, n)
    finding = decided([(n, claims)], one=one)
    is_named = any(count.kind == "named" for count in claims.counts)
    is_never_right = claims.total == 0 or (
        (is_named or main.reads_input)
        and claims.total not in (None, *map(known_count, range(4, 28)))
    )
    if finding.status == "wrong" and (size or is_never_right):
        if main.reads_input and not size:
            return _of_trial(main.first, one)
        verdict = explained(finding, {n: output}, one=one)
        if not size:
            said = f"It gives {claims.total:,}, which is not the count for any N from 4 up."
            none = "It finds no solution, but from N = 4 there is always one."
            verdict = Verdict("wrong", said if claims.total else none)
        return Judged(main.first, verdict, finding)
    numbers = re.findall(r"\d{1,20}", output[:2000] + output[-2000:])
    sizes = [n for n in range(7, 28) if str(known_count(n)) in numbers and not one]
    if finding.status == "right" or (sizes and not size):
        n = size or max(sizes, default=n)
        said = f"It is right for N = {n}, but no other N could be set. {TAKE_N}"
    elif size:
        said = explained(finding, {n: output}, one=one).message
    else:
        said = (
            f"It prints the same whatever N it is given, and no answer that we can check. {TAKE_N}"
        )
    verdict = Verdict("unclear", said, shown=f"It printed:\n{excerpt(output)}")
    if not output.strip():
        verdict = Verdict("unclear", "It prints nothing. Have it read N, and print its answer.")
    return Judged(main.first, verdict, finding, finding.status == "right")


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


def _is_idle(whole: Judged, program: Program) -> bool:
    """A main that reads nothing and shows no answer, such as one that only runs tests."""
    reads_input = any(main.outline.reads_input for main in program.mains)
    has_numbers = any(re.search(r"\d|\n.*\n.*\n", text) for text in whole.trial.outputs.values())
    return whole.verdict.status == "unclear" and not (
        reads_input or has_numbers or whole.trial.stops
    )


def _best_main(program: Program, options: Options) -> Judged | None:
    """A right file, such as the teacher's example, must not pass for a bad one beside it."""
    found, errors = dict[str, Judged](), dict[str, ProgramError]()
    for name, main in search.mains(program, options.count_pattern).items():
        try:
            found[name] = _of_main(main, options.one)
        except ProgramError as error:
            errors[name] = error
    best = min(found, key=lambda name: STATUSES.index(found[name].verdict.status), default="")
    if errors and (not found or found[best].verdict.status not in ("right", "wrong")):
        raise next(iter(errors.values()))
    if not found or found[best].verdict.status != "right":
        return found.get(best)
    for name, other in found.items():
        if other.is_a_wrong_count:
            said = f"Its programs disagree: {best} is right and {name} is wrong. Give one file."
            raise VerdictError("unclear", said, other.verdict.shown)
    verdicts = {n: each.verdict for n, each in found.items()} | {
        n: verdict_for(errors[n]) for n in errors
    }
    for name in (name for name in verdicts if verdicts[name].status == "failed"):
        said = f"{best} is right, but {name} fails."
        if "queen" in name.lower() and "queen" not in best.lower():
            raise VerdictError("unclear", f"{said} Give one file.")
        program.workspace.warn(said)
    return found[best]


def _best_function(program: Program, options: Options, is_alone: bool) -> Judged | None:
    """We picked them ourselves, so a bad result counts only if one was plainly meant to answer."""
    doubtful = []
    for helpers in False, True:
        right, wrong = [], []
        for trial, is_meant in search.functions(program, options.count_pattern, helpers=helpers):
            each = _of_trial(trial, options.one)
            is_near = is_an_attempt(each.finding.counts) or each.finding.why == "boards"
            if each.verdict.status == "right":
                right.append(each)
            elif (
                each.verdict.status == "wrong"
                and is_alone
                and (is_meant or (is_near and trial.follows_n))
            ):
                wrong.append(each)
            elif is_meant:
                doubtful.append(each)
        if right and (rivals := [each for each in wrong if each.is_a_wrong_count]):
            names = in_words(each.trial.entry.function for each in (right[0], rivals[0]))
            said = f"Its functions {names} disagree: name one, as in FILE:FUNCTION."
            raise VerdictError("unclear", said, rivals[0].verdict.shown)
        if right or wrong:
            return (right or wrong)[0]
    return min(doubtful, key=lambda each: each.verdict.status == "failed", default=None)
