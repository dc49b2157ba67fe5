"""Sets the harness up from pytest's options, and ends the run with its report."""

from pathlib import Path

import pytest

from benchmarks.textbook import textbook_solver
from recurlab._arguments import whole_number
from recurlab._durations import parse_duration
from recurlab._files import new_results_folder
from recurlab._notation import parse_pattern
from recurlab._text import spare_the_streams
from recurlab.bench import entrant, problems
from recurlab.bench.harness import Harness, take_stops_as_ctrl_c
from recurlab.bench.report.terminal import print_run
from recurlab.errors import RecurlabError

HARNESS = pytest.StashKey[Harness]()
UNREACHED = "not reached"


def new_harness(config):
    options = config.option
    yours = entrant.typed(options.command, options.solver, parse_pattern(options.count_pattern))
    return Harness(
        [problems.chosen(text) for text in options.problem],
        yours,
        budget=parse_duration(options.budget),
        ours=not options.only_mine,
        threads=options.threads,
        start=None if options.start is None else whole_number("--start", options.start, 1),
        baseline=options.baseline,
        folder=Path(options.out) if options.out else new_results_folder(config.rootpath),
        guests={} if yours else textbook_solver(),
    )


def pytest_generate_tests(metafunc):
    config = metafunc.config
    if not config.getoption("benchmark"):
        pytest.skip("needs --benchmark")
    try:
        harness = config.stash[HARNESS] = new_harness(config)
    except (RecurlabError, OSError) as error:
        pytest.exit(f"Error: {error}", 2)
    take_stops_as_ctrl_c()
    spare_the_streams()
    cases = [
        pytest.param(
            racer.race.name, size, climb.solver, id=f"{racer.race.name}: {size}: {climb.solver}"
        )
        for racer in harness.racers
        for size in racer.race.sizes
        for climb in racer.race.climbs
    ]
    metafunc.parametrize(("problem", "size", "solver"), cases)


@pytest.fixture
def harness(pytestconfig):
    return pytestconfig.stash[HARNESS]


def pytest_report_teststatus(report):
    return ("", "", "") if report.skipped and UNREACHED in str(report.longrepr) else None


@pytest.hookimpl(wrapper=True)
def pytest_terminal_summary(terminalreporter, exitstatus, config):
    try:
        return (yield)
    finally:  # --benchmark-compare-fail ends the summary by raising
        harness = config.stash.get(HARNESS, None)
        if harness and harness.begun:
            complete = exitstatus != pytest.ExitCode.INTERRUPTED and not config.option.maxfail
            harness.finish(complete=complete)
            print_run(harness.run)
            terminalreporter.line(f"The report is {harness.folder / 'report.html'}")
