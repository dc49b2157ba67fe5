"""`pytest --benchmark`, once it has been asked for. recurlab/pytest_options.py loads this."""

import os
import shlex
from collections.abc import Generator
from pathlib import Path
from typing import Any

import cloudpickle
import pytest

from recurlab.bench import pytest_cases
from recurlab.bench.command import Command, Progress
from recurlab.bench.commits.snapshot import UntestableError
from recurlab.bench.problem import Problem
from recurlab.bench.pytest_cases import COMMAND, UNREACHED
from recurlab.bench.report.comparison import fault_text
from recurlab.errors import RecurlabError
from recurlab.host.signals import take_stops_as_ctrl_c
from recurlab.programs.handin import HandIn
from recurlab.pytest_options import expanded
from recurlab.text.phrases import plural, printable, spare_the_streams

_APART = "solvers run in other processes, where it would see nothing. Try python -m cProfile"
_OUR_ROUNDS = "the harness interleaves its own rounds, as many as fit --budget"
_OUR_CLOCK = "solvers are timed in other processes, just as their users would run them"
_ONLY_FOR_THE_FIXTURE = {
    **dict.fromkeys(["cprofile", "cprofile-loops", "cprofile-top", "cprofile-dump"], _APART),
    **dict.fromkeys(["min-time", "max-time", "min-rounds", "precision", "confidence"], _OUR_ROUNDS),
    **dict.fromkeys(["calibration-precision", "warmup", "warmup-iterations"], _OUR_ROUNDS),
    **dict.fromkeys(["timer", "disable-gc"], _OUR_CLOCK),
}
# These act on pytest-benchmark's own tables, which are otherwise left out in favour of ours.
_NEED_ITS_TABLES = "compare", "histogram", "sort", "group-by", "columns", "name", "time-unit"


def set_up(config: pytest.Config) -> None:
    """A project's standing options are meant for its own tests. Only typed ones are refused."""
    if not hasattr(config.option, "benchmark_quiet"):
        raise pytest.UsageError(
            '--benchmark needs pytest-benchmark: in the recurlab folder, pip install ".[benchmark]"'
        )
    if config.getoption("numprocesses", None) or config.getoption("tx", None):
        said = "--benchmark times one thing at a time, on this machine"
        raise pytest.UsageError(f"{said}, so give -n 0, or no -n and no --tx")
    if config.getoption("codspeed", None):
        said = "it measures the process that runs the tests, and solvers run in other processes"
        raise pytest.UsageError(f"--benchmark cannot take --codspeed: {said}.")
    words = [*shlex.split(os.environ.get("PYTEST_ADDOPTS", "")), *config.invocation_params.args]
    typed = _benchmark_flags(expanded(words))
    if "enable" in typed:
        typed.discard("disable")
    for flag in sorted(typed & {"disable", "skip"}):
        raise pytest.UsageError(f"--benchmark cannot take --benchmark-{flag}: it is for timing.")
    config.option.benchmark_disable = False
    config.option.benchmark_skip = False
    if "cprofile" not in typed:
        config.option.benchmark_cprofile = None
    config.pluginmanager.register(_Benchmark(config, typed), "recurlab-benchmark")


def _benchmark_flags(words: list[str]) -> set[str]:
    flags = (word.partition("=")[0] for word in words if word.startswith("--benchmark-"))
    return {flag.removeprefix("--benchmark-") for flag in flags}


class _Benchmark:
    """Collects problems, races them, and ends pytest's run with the report.

    Of the project's own tests, it keeps those that use pytest-benchmark's fixture.
    """

    def __init__(self, config: pytest.Config, flags: set[str]) -> None:
        ours = [name for name in vars(config.option) if name.startswith("recurlab_")]
        self._typed = {name.removeprefix("recurlab_"): config.getoption(name) for name in ours}
        self._config = config
        self._flags = flags
        self._is_searching = not any(map(self._typed.get, ["problem", "solver", "command"]))
        self._found: dict[int, tuple[Problem, HandIn]] = {}
        self._left_out = 0
        self._with_the_fixture: list[pytest.Item] = []
        self._command: Command | None = None
        self._has_raced = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self) -> bool | None:
        return None if self._is_searching else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: Any) -> None:
        for thing in obj if type(obj) in (list, tuple) else [obj]:
            if self._is_searching and type(thing) is Problem and not name.startswith("_"):
                origin = HandIn(collector.path.name, collector.path, name)
                self._found.setdefault(id(thing), (thing, origin))
                # pytest may import a file under a name that no other process can find.
                cloudpickle.register_pickle_by_value(collector.module)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        if session.testsfailed:  # a file did not load, and pytest will say so
            return (yield)
        self._with_the_fixture = list(filter(_uses_the_fixture, items))
        self._left_out = len(items) - len(self._with_the_fixture)
        self._share_pytest_benchmark()
        try:
            self._command = self._new_command()
        except (RecurlabError, OSError) as error:
            pytest.exit(f"Error: {error}", getattr(error, "exit_status", 2))
        cases = self._cases(session, self._command) if self._command else []
        items[:] = [*cases, *self._with_the_fixture]
        yield
        if self._command:
            kept: list[Any] = [item for item in items if item not in self._with_the_fixture]
            wanted = {tuple(item.callspec.params.values()) for item in kept}
            self._command.harness.leave_out(lambda *case: case in wanted)
            self._command = self._command if wanted else None
        return None

    def pytest_report_collectionfinish(self) -> str:
        count = f"{self._left_out:,}" if self._is_searching else "all"
        said = f"--benchmark leaves out the project's own tests: {count} of them."
        if self._with_the_fixture:
            said += (
                f" It runs {plural(len(self._with_the_fixture), 'test')} with the benchmark fixture"
            )
            said += ", on the working tree alone." if self._typed["against"] else "."
        return said

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        """Whether a solver works in place is known only after its last size, so all race first."""
        if not self._command or self._config.option.collectonly:
            return
        take_stops_as_ctrl_c()
        spare_the_streams()
        reporter = self._config.pluginmanager.get_plugin("terminalreporter")
        progress = Progress(lambda text: reporter and reporter.write(text, flush=True))
        try:
            self._command.harness.claim_folder()
            self._has_raced = True
            self._command.run(progress)
        except (RecurlabError, OSError) as error:
            self._has_raced = False
            pytest.exit(f"Error: {error}", getattr(error, "exit_status", 2))

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        is_unreached = UNREACHED in getattr(report, "user_properties", ())
        return ("", "", "") if report.skipped and is_unreached else None

    @pytest.hookimpl(wrapper=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, None, None]:
        try:
            return (yield)
        finally:  # --benchmark-compare-fail ends the summary by raising
            if self._command and self._has_raced:
                self._command.print_report()
                for fault in self._command.faults:
                    terminalreporter.line(printable(fault_text(fault)), red=True)
                terminalreporter.line(self._command.where_it_is())

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        """Set the exit status.

        Not every failure has a test of its own, as when a solver has gone.
        """
        command = self._command
        if command and self._has_raced and not exitstatus:
            if command.faults or not command.harness.run.ok:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
        elif self._typed["against"] and session.testsfailed and not command:
            session.exitstatus = UntestableError.exit_status

    def _share_pytest_benchmark(self) -> None:
        """Settle which of pytest-benchmark's flags apply to us.

        Its tables and its flags for rounds are for tests that use its fixture.
        """
        if self._with_the_fixture:
            return
        for flag in sorted(self._flags & _ONLY_FOR_THE_FIXTURE.keys()):
            why = _ONLY_FOR_THE_FIXTURE[flag]
            raise pytest.UsageError(f"--benchmark cannot take --benchmark-{flag}: {why}.")
        given = self._flags | _benchmark_flags(self._config.getini("addopts"))
        if given.isdisjoint(_NEED_ITS_TABLES):
            its_session: Any = self._config.pluginmanager.get_plugin("pytest-benchmark")
            its_session.quiet = True

    def _new_command(self) -> Command | None:
        is_our_clone = (self._config.rootpath / "src" / "recurlab").is_dir()
        if self._is_searching and not self._found and not is_our_clone:
            if self._with_the_fixture and not self._typed["against"]:
                return None
            raise RecurlabError(
                "no test file has a bench.Problem at its top level. Name one with --problem "
                "FILE.py:NAME, or race ours with --problem queens, uncover or inarow"
            )
        home = self._config.invocation_params.dir
        return Command(self._typed, home, list(self._found.values()), guests=True)

    def _cases(self, session: pytest.Session, command: Command) -> list[pytest.Item]:
        self._config.stash[COMMAND] = command
        path = Path(pytest_cases.__file__)
        module = pytest.Module.from_parent(session, path=path, nodeid="recurlab")
        module.obj = pytest_cases
        return list(session.genitems(module))


def _uses_the_fixture(item: pytest.Item) -> bool:
    return not {"benchmark", "benchmark_weave"}.isdisjoint(getattr(item, "fixturenames", ()))
