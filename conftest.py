"""`pytest --benchmark` runs benchmarks/, not the tests. Only here is the option always seen."""

import os
import shlex

import pytest

_APART = "solvers run in other processes, where it would see nothing. Try python -m cProfile"
_OUR_ROUNDS = "the harness interleaves its own rounds, as many as fit --budget"
_OUR_CLOCK = "solvers are timed in other processes, just as their users would run them"
REFUSED = {
    **dict.fromkeys(["cprofile", "cprofile-loops", "cprofile-top", "cprofile-dump"], _APART),
    **dict.fromkeys(["min-time", "max-time", "min-rounds", "precision", "confidence"], _OUR_ROUNDS),
    **dict.fromkeys(["calibration-precision", "warmup", "warmup-iterations"], _OUR_ROUNDS),
    **dict.fromkeys(["timer", "disable-gc"], _OUR_CLOCK),
    "disable": "timing is what --benchmark is for. Plain pytest checks each solver once",
}
# These act on the plugin's own tables, which are otherwise left out in favour of ours.
NEED_ITS_TABLES = "compare", "histogram", "sort", "group-by", "columns", "name", "time-unit"


def pytest_addoption(parser):
    add = parser.getgroup("recurlab", "recurlab benchmarks, as in `recurlab bench`").addoption
    add("--benchmark", action="store_true", help="Time, check and chart every solver.")
    add("--budget", default="10s", help="The longest that one run may take.")
    add("--problem", action="append", default=[], help="queens, uncover, inarow or FILE:NAME.")
    add("--only-mine", action="store_true", help="Leave our solvers out.")
    add("--command", action="append", default=[], help='An N-queens program, as in "./queens {n}".')
    add("--solver", action="append", default=[], help="Your solver, as FILE or FILE:FUNCTION.")
    add("--count-pattern", help="Where a program's count is, as a regular expression.")
    add("--start", type=int, help="The first N.")
    add("--threads", type=int, help="Threads for the native N-queens counters.")
    add("--baseline", help="Show speeds as multiples of this solver's.")
    add("--out", help="Where to write. By default, a new folder in results/local.")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if not config.getoption("benchmark"):
        return
    if config.getoption("numprocesses", None):
        raise pytest.UsageError("--benchmark times one thing at a time, so it cannot take -n")
    if config.args_source != config.ArgsSource.ARGS:
        config.args = [str(config.rootpath / "benchmarks")]
    given = plugin_flags(config)
    if "enable" in given:
        given.discard("disable")
    for flag in sorted(given & REFUSED.keys()):
        raise pytest.UsageError(f"--benchmark cannot take --benchmark-{flag}: {REFUSED[flag]}.")
    config.option.benchmark_quiet |= given.isdisjoint(NEED_ITS_TABLES)


def plugin_flags(config):
    """Those of pytest-benchmark's that were given, even with their default values."""
    added = shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))
    words = [*config.getini("addopts"), *added, *map(str, config.invocation_params.args)]
    flags = (word.partition("=")[0] for word in words if word.startswith("--benchmark-"))
    return {flag.removeprefix("--benchmark-") for flag in flags}


def pytest_ignore_collect(collection_path, config):
    timed = collection_path.is_relative_to(config.rootpath / "benchmarks")
    return True if timed and not config.getoption("benchmark") else None
