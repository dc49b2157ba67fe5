"""Sets the harness up from pytest's options, and ends the run with its report."""

from pathlib import Path

import pytest

from benchmarks.textbook import build_textbook
from recurlab._arguments import whole_number
from recurlab._durations import parse_duration
from recurlab.bench import rendering, report, suites
from recurlab.bench.entrants import entrants
from recurlab.bench.harness import Harness
from recurlab.bench.runners import Program
from recurlab.errors import RecurlabError
from recurlab.queens.workers import checked_threads

HARNESS = pytest.StashKey[Harness]()
UNREACHED = "not reached"


def new_harness(config):
    options = config.option
    others = entrants(options.command, options.solver, options.count_pattern)
    threads, start = checked_threads(options.threads), whole_number("--start", options.start, 1, 27)
    if others:
        chosen = [suites.queens_suite(threads, start, others)]
    else:
        runner = Program([str(build_textbook()), "{n}"])
        textbook = suites.Solver("textbook.c", "the usual C program", runner, steady=True)
        chosen = suites.all_suites(threads, start, [textbook] * (start <= 24))
    folder = Path(options.out) if options.out else None
    return Harness(
        chosen, parse_duration(options.budget), threads, options.baseline, folder, config.rootpath
    )


def case_name(suite, size, climb):
    return f"{suite.name}: {size.label}: {climb.solver}"


def pytest_generate_tests(metafunc):
    config = metafunc.config
    if not config.getoption("benchmark"):
        pytest.skip("needs --benchmark")
    try:
        harness = config.stash[HARNESS] = new_harness(config)
    except (RecurlabError, OSError) as error:
        pytest.exit(f"Error: {error}", 2)
    cases = [
        pytest.param(harness, racer, index, climb, id=case_name(racer.suite, size, climb))
        for racer in harness.racers
        for index, size in enumerate(racer.suite.sizes)
        for climb in racer.race.climbs
    ]
    metafunc.parametrize(("harness", "racer", "index", "climb"), cases)


def pytest_report_teststatus(report):
    return ("", "", "") if report.skipped and UNREACHED in str(report.longrepr) else None


@pytest.hookimpl(wrapper=True)
def pytest_terminal_summary(terminalreporter, exitstatus, config):
    result = yield
    harness = config.stash.get(HARNESS, None)
    if harness and harness.begun:
        complete = exitstatus != pytest.ExitCode.INTERRUPTED and not config.option.maxfail
        harness.finish(complete=complete)
        record = harness.record
        rendering.print_blocks([*report.times(record, harness.baseline), *report.answer(record)])
        terminalreporter.line(f"The report is {harness.folder / 'report.html'}")
    return result
