"""Decide, by tables of facts. No process starts here, and no clock is read."""

import pytest

from recurlab import bench
from recurlab.answers.in_place import Habit
from recurlab.answers.words import Printed
from recurlab.bench.decide import figures, further, ratios, timing
from recurlab.bench.decide.comparing import comparisons
from recurlab.bench.decide.verdicts import habit_after, verdicts
from recurlab.bench.facts import Call, Facts, Trace
from recurlab.bench.record import Case, Climb, Race
from recurlab.isolate.outcome import StoppedError, Usage

US, MS = 1e-6, 1e-3


def took(seconds, **facts):
    return Call(0, Usage(seconds, seconds), **facts)


def rounds(*times):
    return [Usage(seconds, seconds) for seconds in times]


def gave(result, **facts):
    return Call(result, Usage(1, 1), **facts)


def left(*arguments, changed=(), **facts):
    """A call that returned None, and left its arguments like that."""
    held = dict(enumerate(arguments))
    return gave(None, returned_none=True, arguments=held, changed=frozenset(changed), **facts)


def judged(calls, known=None, **options):
    """Each solver's calls are on inputs 0, 1 and so on."""
    calls = {name: [c._replace(input=k) for k, c in enumerate(its)] for name, its in calls.items()}
    habits = {name: habit_after(Habit(), its) for name, its in calls.items()}
    known = {} if known is None else {0: gave(known)}
    return verdicts(list(comparisons(bench.Problem("p", [1], **options), calls, known)), habits)


SORTS = left([1, 2], [0], changed=[0])
SORTS_WITH_SCRATCH = left([1, 2], [7], changed=[0, 1])
DOES_NOTHING = left([2, 1], [0])
ANSWERS = {
    "the same result": ([gave(3)], [gave(3)], "right"),
    "another result": ([gave(3)], [gave(4)], "wrong"),
    "wrong on a later input": ([gave(3), gave(5)], [gave(3), gave(4)], "wrong"),
    "None is an answer": ([left([2, 4])], [left([2, 4])], "right"),
    "its input, where the answer is None": ([left([2, 4])], [gave([2, 4])], "wrong"),
    "None, where there is an answer": ([gave([2, 4])], [left([2, 4])], "wrong"),
    "in place, beside a result": ([gave([1, 2])], [SORTS], "right"),
    "a result, beside in place": ([SORTS], [gave([1, 2])], "right"),
    "in place, and idle": ([SORTS], [DOES_NOTHING], "wrong"),
    "in place, with nothing to do at first": (
        [gave([2, 1]), gave([1, 2])],
        [DOES_NOTHING, SORTS],
        "right",
    ),
    "the reference's scratch": ([SORTS_WITH_SCRATCH], [SORTS], "right"),
    "the solver's scratch": ([SORTS], [SORTS_WITH_SCRATCH], "right"),
    "scratch, where the answer is None": ([DOES_NOTHING], [SORTS], "right"),
    "both use it": ([SORTS_WITH_SCRATCH], [left([1, 2], [8], changed=[0, 1])], "unchecked"),
    "the scratch is no answer": ([SORTS_WITH_SCRATCH], [gave([7])], "unchecked"),
    "it sorts, and None is its answer": ([SORTS, gave(1)], [DOES_NOTHING, gave(1)], "right"),
    "it only prints": ([left(has_printed=True)], [left(has_printed=True)], "unchecked"),
    "no ==": ([gave(object())], [gave(object())], "unchecked"),
    "a program's lines": ([gave([1, 2])], [gave(Printed("Sorted: 1\n2\n"))], "right"),
    "a program's last line": ([gave(5)], [gave(Printed("Step 1\nStep 2\n5\n"))], "right"),
    "a program's wrong line": ([gave([1, 2])], [gave(Printed("2\n2\n"))], "wrong"),
}


@pytest.mark.parametrize(("reference", "solver", "status"), ANSWERS.values(), ids=ANSWERS)
def test_what_the_answer_is(reference, solver, status):
    assert judged({"reference": reference, "s": solver})["s"].status == status


@pytest.mark.parametrize(
    ("answers", "known", "statuses"),
    [
        ({"a": 1, "b": 1, "c": 2}, None, "right right wrong"),
        ({"a": 2, "b": 1, "c": 1}, None, "wrong right right"),
        ({"a": 1, "b": 2}, None, "unchecked unchecked"),
        ({"a": 1, "b": 1, "c": 2}, 2, "wrong wrong right"),
        ({"reference": 2, "a": 1, "b": 1}, None, "right wrong wrong"),
        ({"reference": 2, "a": 1}, 1, "wrong right"),
        ({"a": Printed("1\n3"), "b": Printed("2\n3")}, None, "unchecked unchecked"),
    ],
)
def test_whose_word_counts(answers, known, statuses):
    found = judged({name: [gave(answer)] for name, answer in answers.items()}, known)
    assert " ".join(found[name].status for name in answers) == statuses


def test_two_that_agree_with_the_reference_are_not_set_against_each_other():
    answers = {"reference": 1.0, "low": 0.92, "high": 1.08}
    found = judged({name: [gave(x)] for name, x in answers.items()}, tolerance=0.1)
    assert [each.checked_by for each in found.values()] == [
        ["reference"],
        ["high", "low"],
        ["reference"],
    ]


def test_a_solver_is_stopped_at_once_only_if_no_later_input_can_clear_it():
    assert judged({"reference": [gave(1)], "s": [gave(2)]})["s"].is_sure
    assert not judged({"reference": [gave([2, 1])], "s": [DOES_NOTHING]})["s"].is_sure


@pytest.mark.parametrize(
    ("seconds", "inputs", "expected"),
    [
        (9, 99, [0]),
        (1, 99, [0, 0]),
        (5 * MS, 99, [0, 0, 1, 2]),
        (US, 1, [0, 0, 1, 2]),
        (US, 99, [0, *range(32)]),
    ],
)
def test_which_calls_are_checked(seconds, inputs, expected):
    calls, asked = [], []
    while (number := timing.next_input(calls, allowed=10)) is not None:
        asked.append(number)
        calls.append(took(seconds, input=number % inputs))
    assert asked == expected


def traces(*counts, is_first=False):
    return [
        Trace(lines, calls, is_first=is_first and not k) for k, (lines, calls) in enumerate(counts)
    ]


WAYS = {
    "the same work": (Facts(traces=traces((90, 9), (90, 9))), "warm"),
    "a memo": (Facts(traces=traces((90, 9), (2, 1), (2, 1), is_first=True)), "cold"),
    "half a memo": (Facts(traces=traces((90, 1), (60, 1), (60, 1))), "cold"),
    "chance": (Facts(traces=traces((90, 9), (20, 2), (50, 5))), "warm"),
    "a library's memo": (Facts(traces=traces((1, 90), (1, 1), (1, 1))), "cold"),
    "a library's set-up": (Facts(traces=traces((1, 90), (1, 1), (1, 1), is_first=True)), "warm"),
    "a memo in C": (Facts(trial=[took(9 * MS), took(US)]), "cold"),
    "compiling": (Facts(trial=[took(1, is_first=True), took(US)]), "warm"),
    "a hiccup": (Facts(trial=[took(US), took(US)]), "warm"),
    "it changes its argument": (Facts([took(US), took(US, changed={0})]), "fresh"),
    "an index in its argument": (Facts([took(MS)] * 4, rounds=rounds(US)), "fresh"),
    "cold caches": (Facts([took(20 * US)] * 4, rounds=rounds(US)), "warm"),
}


@pytest.mark.parametrize(("facts", "way"), WAYS.values(), ids=WAYS)
def test_the_way_to_time(facts, way):
    assert timing.way_to_time(facts, "warm") == way
    assert timing.way_to_time(facts, "cold") == "cold"


@pytest.mark.parametrize(
    ("calls", "is_wanted"),
    [
        ([took(1), took(US)], True),
        ([took(1, has_imported=True), took(US)], False),
        ([took(1), took(US), took(US, input=1)], False),
        ([took(1), took(US), took(1, input=1)], True),
        ([took(200 * US), took(US)], False),
    ],
)
def test_when_the_clock_calls_for_a_trial(calls, is_wanted):
    assert timing.wants_a_trial(calls) == is_wanted


@pytest.mark.parametrize(
    ("trial", "is_last", "why"),
    [
        ([took(US), took(US)], False, "in a file"),
        ([took(1, is_first=True), took(US)], True, "compiles or remembers"),
        ([took(1, is_first=True), took(US)], False, None),
        ([took(1), took(US)], True, None),
    ],
)
def test_when_no_time_can_be_trusted(trial, is_last, why):
    said = timing.why_untimed(Facts([took(1), took(US)], trial=trial), is_last=is_last)
    assert why in said if why else not said


def test_a_memo_that_has_nothing_to_learn_was_filled_before_the_race():
    assert timing.why_too_soon(traces((2, 1), (2, 1)), 30)
    assert not timing.why_too_soon(traces((2, 1), (2, 1)), 1)
    assert not timing.why_too_soon(traces((90, 9), (2, 1), (2, 1)), 30)


@pytest.mark.parametrize(
    ("times", "count"),
    [([0.01], 3), ([0.4], 2), ([0.01, 0.012], 7), ([0.001, 0.001, 0.02], 60), ([2], 1)],
)
def test_rounds_go_on_until_the_time_is_settled_or_the_budget_is_spent(times, count):
    taken = []
    while timing.wants_a_round(taken, allowed=1):
        taken += rounds(times[len(taken) % len(times)])
    assert len(taken) == count


def test_the_time_of_widely_varying_rounds_is_their_mean_and_one_hiccup_does_not_count():
    def seconds(*times):
        return figures.case_from("1", Facts([took(1)], rounds=rounds(*times))).seconds

    assert seconds(*[1, 1, 1, 9] * 6) == 3
    assert seconds(1, 1, 90) == seconds(90, *[1] * 20) == 1


@pytest.mark.parametrize(
    ("calls", "memory"),
    [
        ([took(1, grown_bytes=8_000_000), took(1, grown_bytes=0)], (8_000_000, "")),
        ([took(1, grown_bytes=4000)], (None, "<1 MB")),
        ([took(1, grown_bytes=9**8, is_first=True), took(US, grown_bytes=0)], (None, "<1 MB")),
        ([took(1, grown_bytes=9**8, has_children=True)], (None, "in other processes")),
    ],
)
def test_memory(calls, memory):
    case = figures.case_from("1", Facts(calls, rounds=rounds(1)))
    assert (case.call_bytes, case.memory_note) == memory


def climb_of(times, **fields):
    cases = [Case(str(size), wall=[seconds], cpu=[seconds]) for size, seconds in times.items()]
    return Climb("s", "", cases=cases, **fields)


def test_an_idle_solver_is_only_slow_if_it_waited_at_the_last_size_too():
    idle, climb = StoppedError("idle", ""), climb_of({1: 0.5})
    assert figures.stop_for(idle, climb, 1).status == "idle"
    climb.cases[0].cpu = [0.001]
    assert figures.stop_for(idle, climb, 1).status == "over budget"


@pytest.mark.parametrize(
    ("times", "fields", "size"),
    [
        ({10: US, 20: 2 * US}, {}, 40),
        ({100: 0.001, 300: 0.009}, {}, 510),
        ({20: 0.001, 25: 0.011}, {}, 30),
        ({64: 0.001, 128: 0.008}, {}, 256),
        ({0.5: US, 1.5: US}, {}, 3),
        ({10: 0.01, 20: 0.06}, {}, None),
        ({10: US, 20: US}, {"max_size": 30}, 30),
        ({10: US, 20: US}, {"max_size": 20}, None),
        ({10: US, 20: US}, {"further": [Case("40", "crashed")]}, 30),
        ({10: US, 20: US}, {"further": [Case("40", "declined")]}, None),
        ({"a": US, "b": US}, {}, None),
    ],
)
def test_which_larger_size_is_run_for_the_forecast(times, fields, size):
    climb = climb_of(times, **fields)
    assert further.next_size(Race("p", "p", "n", list(climb.timed), [climb]), climb, 10) == size


def test_turns_cancel_the_machines_drift():
    drift = [1, 1.5, 0.8, 1.3, 1.1, 2]
    noise = [1.01, 0.99, 1, 1.01, 0.99, 1]
    new = [1.1 * speed * off for speed, off in zip(drift, noise, strict=True)]
    assert 1.08 < ratios.of_turns(drift, new).low < 1.1 < ratios.of_turns(drift, new).high < 1.12
    assert ratios.of_separate_runs(Case("", wall=drift), Case("", wall=new)).low < 1
    assert not ratios.wants_a_turn(drift, new, budget=99)
    assert ratios.wants_a_turn(drift, new[::-1], budget=99)
    assert not ratios.wants_a_turn(drift, new[::-1], budget=1)
