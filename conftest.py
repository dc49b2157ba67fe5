"""`pytest --benchmark` runs benchmarks/, not the tests. Only here is the option always seen."""

import pytest


def pytest_addoption(parser):
    add = parser.getgroup("recurlab", "recurlab benchmarks, as in `recurlab bench`").addoption
    add("--benchmark", action="store_true", help="Time, check and chart every solver.")
    add("--budget", default="10s", help="The longest that one run may take.")
    add("--command", action="append", default=[], help='An N-queens program, as in "./queens {n}".')
    add("--solver", action="append", default=[], help="An N-queens function, as FILE:FUNCTION.")
    add("--count-pattern", help="Where a program's count is, as a regular expression.")
    add("--start", type=int, default=1, help="The first N.")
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
    config.option.benchmark_quiet = True  # our own tables replace the plugin's


def pytest_ignore_collect(collection_path, config):
    timed = collection_path.is_relative_to(config.rootpath / "benchmarks")
    return True if timed and not config.getoption("benchmark") else None
