"""`pytest --benchmark`, once it has been asked for. recurlab/pytest_options.py loads this."""

import os
import shlex
from collections.abc import Generator
from pathlib import Path
from typing import Any

import cloudpickle
import pytest

from recurlab.bench import entrant, problems, pytest_cases
from recurlab.bench.harness import Harness
from recurlab.bench.lanes import Settings, typed_timings
from recurlab.bench.problem import Problem
from recurlab.bench.pytest_cases import HARNESS, UNREACHED
from recurlab.bench.report.terminal import print_report
from recurlab.checks.arguments import whole_number
from recurlab.errors import RecurlabError
from recurlab.host.files import new_results_folder
from recurlab.host.signals import take_stops_as_ctrl_c
from recurlab.text.durations import parse_duration
from recurlab.text.notation import parse_bytes, parse_pattern
from recurlab.text.phrases import spare_the_streams

_APART = "solvers run in other processes, where it would see nothing. Try python -m cProfile"
_OUR_ROUNDS = "the harness interleaves its own rounds, as many as fit --budget"
_OUR_CLOCK = "solvers are timed in other processes, just as their users would run them"
_REFUSED = {
    **dict.fromkeys(["cprofile", "cprofile-loops", "cprofile-top", "cprofile-dump"], _APART),
    **dict.fromkeys(["min-time", "max-time", "min-rounds", "precision", "confidence"], _OUR_ROUNDS),
    **dict.fromkeys(["calibration-precision", "warmup", "warmup-iterations"], _OUR_ROUNDS),
    **dict.fromkeys(["timer", "disable-gc"], _OUR_CLOCK),
    **dict.fromkeys(["disable", "skip"], "timing is what --benchmark is for"),
}
# These act on pytest-benchmark's own tables, which are otherwise left out in favour of ours.
_NEED_ITS_TABLES = "compare", "histogram", "sort", "group-by", "columns", "name", "time-unit"


def set_up(config: pytest.Config) -> None:
    """A project's standing options are meant for its own tests. Only typed ones are refused."""
    if not hasattr(config.option, "benchmark_quiet"):
        raise pytest.UsageError(
            '--benchmark needs pytest-benchmark: in the recurlab folder, pip install ".[benchmark]"'
        )
    if config.getoption("numprocesses", None):
        raise pytest.UsageError("--benchmark times one thing at a time, so give -n 0 or no -n")
    words = [*shlex.split(os.environ.get("PYTEST_ADDOPTS", "")), *config.invocation_params.args]
    typed = _benchmark_flags(words)
    if "enable" in typed:
        typed.discard("disable")
    for flag in sorted(typed & _REFUSED.keys()):
        raise pytest.UsageError(f"--benchmark cannot take --benchmark-{flag}: {_REFUSED[flag]}.")
    config.option.benchmark_disable = config.option.benchmark_skip = False
    config.option.benchmark_cprofile = None
    given = typed | _benchmark_flags(config.getini("addopts"))
    config.option.benchmark_quiet |= given.isdisjoint(_NEED_ITS_TABLES)
    config.pluginmanager.register(_Benchmark(config), "recurlab-benchmark")


def _benchmark_flags(words: list[Any]) -> set[str]:
    flags = (word.partition("=")[0] for word in map(str, words) if word.startswith("--benchmark-"))
    return {flag.removeprefix("--benchmark-") for flag in flags}


class _Benchmark:
    """It collects problems in place of tests, and ends the run with its report."""

    def __init__(self, config: pytest.Config) -> None:
        ours = [name for name in vars(config.option) if name.startswith("recurlab_")]
        self._given = {name.removeprefix("recurlab_"): config.getoption(name) for name in ours}
        self._config = config
        self._searching = not any(map(self._given.get, ["problem", "solver", "command"]))
        self._found: dict[int, Problem] = {}
        self._left_out = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self) -> bool | None:
        return None if self._searching else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: Any) -> None:
        for thing in obj if type(obj) in (list, tuple) else [obj]:
            if self._searching and type(thing) is Problem and not name.startswith("_"):
                self._found[id(thing)] = thing
                # pytest may import a file under a name that no other process can find.
                cloudpickle.register_pickle_by_value(collector.module)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        self._left_out = len(items)
        try:
            self._config.stash[HARNESS] = harness = self._new_harness()
            if not self._config.option.collectonly:
                harness.start()
        except (RecurlabError, OSError) as error:
            pytest.exit(f"Error: {error}", 2)
        take_stops_as_ctrl_c()
        spare_the_streams()
        path = Path(pytest_cases.__file__)
        module = pytest.Module.from_parent(session, path=path, nodeid="recurlab")
        module.obj = pytest_cases
        items[:] = session.genitems(module)
        order = {item: place for place, item in enumerate(items)}
        yield
        items.sort(key=order.__getitem__)  # another plugin may have shuffled them

    def _new_harness(self) -> Harness:
        is_our_clone = (self._config.rootpath / "src" / "recurlab").is_dir()
        if self._searching and not self._found and not is_our_clone:
            raise RecurlabError(
                "no test file has a bench.Problem at its top level. Name one with --problem "
                "FILE.py:NAME, or race ours with --problem queens, uncover or inarow"
            )
        given = self._given
        start, out, home = given["start"], given["out"], self._config.invocation_params.dir
        pattern = parse_pattern(given["count_pattern"])
        settings = Settings(
            entrants=entrant.typed(given["command"], given["solver"], pattern),
            budget=parse_duration(given["budget"]),
            ours=not given["only_mine"],
            threads=given["threads"],
            max_memory=parse_bytes(given["max_memory"]),
            folder=Path(out) if out else new_results_folder(home),
            start=None if start is None else whole_number("--start", start, 1),
            baseline=given["baseline"],
            timings=typed_timings(given["timing"]),
        )
        chosen = [*map(problems.chosen, given["problem"]), *self._found.values()]
        return Harness(chosen, settings, guests=not settings.entrants)

    def pytest_report_collectionfinish(self) -> str:
        count = f"{self._left_out:,}" if self._searching else "all"
        return f"--benchmark leaves out the project's own tests: {count} of them."

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        is_unreached = UNREACHED in getattr(report, "user_properties", ())
        return ("", "", "") if report.skipped and is_unreached else None

    @pytest.hookimpl(wrapper=True)
    def pytest_terminal_summary(
        self, terminalreporter: Any, exitstatus: int
    ) -> Generator[None, None, None]:
        try:
            return (yield)
        finally:  # --benchmark-compare-fail ends the summary by raising
            harness = self._config.stash.get(HARNESS, None)
            if harness and harness.current and (folder := harness.settings.folder):
                print_report(harness.run.report)
                terminalreporter.line(f"The report is {folder / 'report.html'}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        harness = self._config.stash.get(HARNESS, None)
        if harness and harness.current:
            was_cut = exitstatus == pytest.ExitCode.INTERRUPTED or session.shouldfail
            harness.finish(complete=not was_cut)
