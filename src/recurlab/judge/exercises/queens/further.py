"""More checks of a program, once its answers for N = 4 to 8 have been read."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.cases import of_stop
from recurlab.judge.exercises.queens import slots
from recurlab.judge.exercises.queens.bugs import NEVER_RESET, known_count
from recurlab.judge.exercises.queens.experiment import SIZES, Experiment
from recurlab.judge.exercises.queens.finding import span
from recurlab.judge.verdict import Status, Verdict
from recurlab.programs.errors import ProgramError
from recurlab.programs.program import Program
from recurlab.programs.trouble import memory_error_in, undefined_in
from recurlab.text.phrases import excerpt, in_words

SMALL, CLIMB = "small boards", "climb"
_MUST_WORK_UP_TO, _LAST_N = 10, 27
_KEPT = 20_000  # characters of each larger output
_ALWAYS_SLOW = 16  # every program that works its answer out takes longer for this N than for N = 4


def checked(experiment: Experiment, program: Program) -> Verdict:
    verdict, key = experiment.verdict, _answer_key(program)
    warnings, small = verdict.warnings, verdict.status
    if verdict.status == "right" and key:
        warnings.append(f"It holds the answers, in {in_words(file.name for file in key)}.")
        if _prints_its_key(experiment, key):
            said = "It prints answers that are written in its source, and does not work them out."
            return Verdict("unclear", said, warnings=warnings)
    if verdict.status == "right" and experiment.finding.read:
        warnings += [*tiny_boards(experiment), *_second_call(experiment)]
        verdict = _no_board_where_there_is_none(experiment) or _climbed(experiment, warnings)
        small = "right" if verdict.reached else verdict.status
        if key or _takes_no_time(experiment, warnings):
            verdict.reached = None
    if verdict.status != "unclear" and (found := _memory_error(experiment, warnings)):
        n, failure = found
        if verdict.status == "wrong":
            warnings.append(failure.message)
        else:
            verdict, small = failure, "failed" if n <= SIZES[-1] else small
    parts: dict[str, Status] = {SMALL: small, CLIMB: verdict.status}
    return replace(verdict, warnings=warnings, parts=parts)


def _answer_key(program: Program) -> dict[Path, bytes]:
    """The files that hold the counts for N = 7 and 8, each with that 92 made 93."""
    found = {}
    for source in *program.sources, *program.headers:
        if {40, 92} <= {number.value for number in source.outline.numbers}:
            code = bytearray(source.path.read_bytes())
            for number in source.outline.numbers:
                if number.value == 92:
                    code[number.start : number.end] = b"93"
            found[source.path] = bytes(code)
    used = {
        each.path for main in program.own for each in (*program.needed_by(main), *program.headers)
    }
    return {file: code for file, code in found.items() if file in used}


def _prints_its_key(experiment: Experiment, key: dict[Path, bytes]) -> bool:
    """One that only compares its count with the key still finds 92 when the key is changed."""
    entry = replace(experiment.entry, build=experiment.entry.build._replace(edits=(*key.items(),)))
    with suppress(StoppedError, ProgramError), experiment.workspace.timed() as seconds:
        output = entry.run(8, seconds).stdout
        values = {number.value for number in slots.numbers(output).values()}
        return 93 in values and 92 not in values and output.count("\n") < 92
    return False


def tiny_boards(experiment: Experiment) -> Iterator[str]:
    """Warnings. Programs often treat N = 1 to 3 as special cases, or decline them."""
    for n in () if experiment.entry.change else range(1, SIZES[0]):
        try:
            outcome = experiment.run(n)
        except StoppedError as stop:
            experiment.declined.append(n)
            yield of_stop(stop, f"At N = {n} it fails").message
            if stop.status != "crashed":
                experiment.declined += range(n + 1, SIZES[0])
                return
            continue
        got = experiment.read(outcome.stdout, n)
        has_none = n > 1 and not outcome.status and 1 not in experiment.declined
        if got is None and (has_none or not experiment.declines(outcome, n)):
            continue  # it says in words that there is none, or shows a board of one square
        if (got is None or got < 0) and not experiment.options.one:
            experiment.declined.append(n)
        elif got != known_count(n) and not experiment.options.one:
            yield f"For N = {n} it gives {got}, but the count is {known_count(n)}."
    if experiment.declined:
        yield f"It declines N = {in_words(sorted(experiment.declined))}."


def _no_board_where_there_is_none(experiment: Experiment) -> Verdict | None:
    if experiment.options.one and not experiment.entry.change and 3 not in experiment.declined:
        with suppress(StoppedError):
            if experiment.read(output := experiment.run(3).stdout, 3) is not None:
                said = "It shows a board for N = 3, where it should say that there is no solution."
                return Verdict("wrong", said, shown=excerpt(output))
    return None


def _second_call(experiment: Experiment) -> Iterator[str]:
    if not experiment.entry.function:
        return
    try:
        with experiment.workspace.timed() as seconds:
            got = experiment.read(experiment.entry.run(6, seconds, first=[5]).stdout, 6)
    except StoppedError as stop:
        yield f"A second call fails. {stop.detail}"
        return
    if got not in (None, experiment.expected(6)):
        is_a_total = got == known_count(5) + known_count(6)
        cause = NEVER_RESET if is_a_total else "something kept from the first call"
        yield f"A second call, after N = 5, is wrong for N = 6. Likely cause: {cause}."


def _climbed(experiment: Experiment, warnings: list[str]) -> Verdict:
    """Go on to larger N, while each fits the budget. N = 9 and 10 get some more time."""
    outcomes, budget, change = (
        experiment.outcomes,
        experiment.options.budget,
        experiment.entry.change,
    )
    reached, fault = max(outcomes), None
    deadline = time.monotonic() + experiment.workspace.time_limit
    for n in range(max(outcomes) + 1, _LAST_N + 1):
        if change and n > _MUST_WORK_UP_TO and time.monotonic() > deadline:
            break  # each N needs a new build
        allowed = max(2 * budget, 2) if n <= _MUST_WORK_UP_TO else budget
        work = outcomes[n - 1].usage.wall - (
            experiment.start_up if outcomes[n - 1].is_whole_process else 0
        )
        if work > allowed / 3 or (fault := _fault_at(experiment, n, allowed)) or n not in outcomes:
            break
        if outcomes[n].usage.wall <= 2 * budget + experiment.start_up:
            reached = n
    verb = "It finds a solution" if experiment.options.one else "Right"
    verdict = Verdict("right", f"{verb} for N = {span(outcomes)}.")
    is_our_doing = change and n > change.own_n  # its arrays may be made for its own size
    is_late_crash = fault and fault.status == "failed" and n > _MUST_WORK_UP_TO
    if fault and (fault.status == "unclear" or is_our_doing or is_late_crash):
        warnings.append(fault.message)
    elif fault:
        verdict = fault
    return replace(verdict, reached=reached)


def _fault_at(experiment: Experiment, n: int, seconds: float) -> Verdict | None:
    """A right answer is added to the experiment's outcomes. Being too slow is no fault."""
    declined = Verdict("unclear", f"It declines N = {n}.")
    try:
        outcome = experiment.run(n, seconds)
    except ProgramError:
        return Verdict("unclear", f"It does not build for N = {n}.")
    except StoppedError as stop:
        if stop.status in ("over budget", "idle"):
            return None
        return declined if stop.status == "declined" else of_stop(stop, f"At N = {n} it fails")
    got = experiment.read(outcome.stdout, n)
    if got == experiment.expected(n):
        experiment.outcomes[n] = outcome._replace(stdout=outcome.stdout[:_KEPT], value=None)
        return None
    if experiment.declines(outcome, n):
        return declined
    if got is None and outcome.stdout.strip():
        return Verdict("unclear", f"Its answer for N = {n} could not be read.")
    return experiment.verdict_with(n, outcome.stdout)


def _takes_no_time(experiment: Experiment, warnings: list[str]) -> bool:
    times = [outcome.usage.wall for n, outcome in experiment.outcomes.items() if n >= _ALWAYS_SLOW]
    usual = max(
        experiment.outcomes[n].usage.wall for n in experiment.outcomes if n <= _MUST_WORK_UP_TO
    )
    if times and times[-1] < 1.5 * usual + 0.005 and not experiment.options.one:
        warnings.append("Its time does not grow with N, so it seems to look its answers up.")
        return True
    return False


def _memory_error(experiment: Experiment, warnings: list[str]) -> tuple[int, Verdict] | None:
    """C may read and write past an array's end, and still print the right answer."""
    entry, outcomes = experiment.entry, experiment.outcomes
    sizes = [n for n in outcomes if n <= _MUST_WORK_UP_TO and outcomes[n].usage.wall < 0.2]
    sizes += [n for n, stop in experiment.stops.items() if stop.status == "crashed"][:1]
    if experiment.finding.read:
        if max(outcomes) < _MUST_WORK_UP_TO and max(outcomes) in sizes:
            sizes.append(max(outcomes) + 1)  # where the climb ended
        sizes += [n for n in (2, 3) if n not in experiment.declined]
    if entry.change:
        sizes = [n for n in sizes if n == entry.change.own_n]
    entry = replace(entry, build=entry.build._replace(optimised=False, sanitized=True))
    for n in sorted(sizes) if entry.is_native else ():
        try:
            stderr = entry.run(n, 1).stderr
        except (StoppedError, ProgramError):
            break
        if (error := memory_error_in(stderr)) and n < SIZES[0]:
            warnings.append(f"At N = {n} it fails: {error}")
        elif error:
            return n, of_stop(StoppedError("crashed", "", stderr), f"For N = {n}")
        if (undefined := undefined_in(stderr)) and not any(
            "sanitizer" in each for each in warnings
        ):
            warnings.append(undefined)
    return None
