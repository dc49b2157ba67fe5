"""pytest loads this wherever recurlab is installed, so it does nothing until it is asked.

It adds no option unless --benchmark is given. Even then it adds only names that start with
--recurlab-. A short name, such as --out, stands for ours only if the project has no such option.
"""

import os
from collections.abc import Generator, Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

import pytest

_MANY: dict[str, Any] = {"action": "append", "default": []}
_OPTIONS: dict[str, dict[str, Any]] = {
    "benchmark": {"action": "store_true", "help": "Time, check and chart solvers."},
    "budget": {"default": "10s", "help": "The longest that one run may take."},
    "problem": {**_MANY, "help": "queens, uncover, inarow or FILE:NAME."},
    "only-mine": {"action": "store_true", "help": "Leave our solvers out."},
    "command": {**_MANY, "help": 'Your program, as in "./queens {n}".'},
    "solver": {**_MANY, "help": "Your solver, as FILE or FILE:FUNCTION."},
    "count-pattern": {"help": "Where a program's count is, as a regular expression."},
    "start": {"type": int, "help": "The first N."},
    "threads": {"type": int, "default": 1, "help": "Threads for the native N-queens counters."},
    "max-memory": {"default": "4GB", "help": "The most that a solver may take."},
    "baseline": {"help": "Show speeds as multiples of this solver's."},
    "timing": {**_MANY, "help": "[NAME=]warm, fresh or cold, in place of the experiment."},
    "flags": {**_MANY, "help": 'For the compiler, as in "NAME=-O3 -march=native".'},
    "against": {"help": "A commit to race the working tree against, or a range, as in v1.0..HEAD."},
    "fail-if-slower": {"help": "With --against: fail a case that is this much slower, as in 5%%."},
    "fail-if-larger": {"help": "With --against: fail a case that takes this much more memory."},
    "out": {"help": "Where to write. By default, a new folder in results/local."},
}


@pytest.hookimpl(hookwrapper=True, tryfirst=True)  # the older kind, which pytest 7 knows too
def pytest_load_initial_conftests(
    early_config: "pytest.Config", parser: "pytest.Parser", args: list[str]
) -> Generator[None, Any, None]:
    is_named = not {"--benchmark", "--recurlab-benchmark"}.isdisjoint(expanded(args))
    if is_named:
        args[:] = expanded(args)
        # pytest looks for the project's options beside the tests, and mine.py is no test.
        paths = early_config.known_args_namespace.file_or_dir
        for flag, value in pairwise(args):
            if _is_given_a_path(flag, value) and value in paths:
                paths.remove(value)
    loading = yield  # the project's conftest.py files now add their options
    if not is_named or loading.excinfo:
        return
    unknown = parser.parse_known_and_unknown_args(_split(args))[1]
    if "--benchmark" not in unknown and "--recurlab-benchmark" not in args:
        return
    group = parser.getgroup("recurlab", "recurlab benchmarks. The prefix recurlab- may be left out")
    for name, settings in _OPTIONS.items():
        group.addoption(f"--recurlab-{name}", **settings)
    for place, word in enumerate(args):
        flag = word.partition("=")[0]
        if flag in unknown and _is_ours(flag) and not flag.startswith("--recurlab-"):
            args[place] = f"--recurlab-{word[2:]}"


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: "pytest.Config") -> int | None:
    """Before this file was loaded, pytest took the ../x in `--out ../x` for a test, and chose its
    settings by that. So start again, with `--out=../x`."""
    words = expanded(config.invocation_params.args)
    places = [at for at, pair in enumerate(pairwise(words)) if _is_given_a_path(*pair)]
    if not places or not getattr(config.option, "recurlab_benchmark", False):
        return None
    for at in reversed(places):
        words[at : at + 2] = ["=".join(words[at : at + 2])]
    return pytest.main(words, list(config.invocation_params.plugins or ()))


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: "pytest.Config") -> None:
    if getattr(config.option, "recurlab_benchmark", False) and not config.option.help:
        from recurlab.bench.plugin import set_up

        set_up(config)


def expanded(words: Iterable[object]) -> list[str]:
    """pytest takes @FILE for the lines of that file. It says so itself if there is no such file."""
    found = []
    for word in map(str, words):
        if word.startswith("@") and os.path.isfile(word[1:]):  # noqa: PTH113  # it takes any text
            found += expanded(Path(word[1:]).read_text(errors="replace").splitlines())
        else:
            found.append(word)
    return found


def _is_ours(flag: str) -> bool:
    return flag.startswith("--") and flag[2:].removeprefix("recurlab-") in _OPTIONS


def _split(args: list[str]) -> list[str]:
    """argparse takes --command="a b" for a path, because of the space."""
    pairs = (word.split("=", 1) if _is_ours(word.partition("=")[0]) else [word] for word in args)
    return [word for pair in pairs for word in pair]


def _is_given_a_path(flag: str, value: str) -> bool:
    takes_value = _is_ours(flag) and not flag.endswith(("benchmark", "only-mine"))
    return takes_value and os.path.exists(value)  # noqa: PTH110  # it takes any text
