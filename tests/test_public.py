"""The public names: documented, typed, and able to open what earlier releases stored."""

import ast
import doctest
import importlib
import inspect
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from recurlab import inarow, mines

HERE = Path(__file__).parent
MODULES = [
    "queens",
    "queens.longrun",
    "mines",
    "inarow",
    "htree",
    "bench",
    "judge",
    "calls",
    "pictures",
]


def members(module_name):
    """Each public name, as the manual must write it, with the thing itself."""
    module = importlib.import_module(f"recurlab.{module_name}")
    for name in module.__all__:
        yield name, (thing := getattr(module, name))
        if inspect.isclass(thing) and thing.__module__.startswith("recurlab"):
            fields = inspect.get_annotations(thing)
            for inner, member in vars(thing).items():
                is_code = isinstance(member, property | classmethod) or inspect.isfunction(member)
                if is_code and not inner.startswith("_") and inner not in fields:
                    yield f".{inner}", member


def code_in_the_manual(module):
    """What stands between backticks, in that module's own section."""
    manual = (HERE.parent / "docs" / "api.md").read_text(encoding="utf-8")
    section = manual.partition(f"## `recurlab.{module}`\n")[2].partition("\n## ")[0]
    return re.findall(r"`([^`]+)`", section)


@pytest.mark.parametrize("module", MODULES)
def test_every_public_member_has_a_docstring_and_is_in_the_manual(module):
    quoted = code_in_the_manual(module)
    script = ast.parse((HERE / "uses_every_name.py").read_bytes())
    used = {node.attr for node in ast.walk(script) if isinstance(node, ast.Attribute)}
    for name, member in members(module):
        assert any(
            re.match(rf"\w*{re.escape(name)}\b" if "." in name else rf"{name}\b", each)
            for each in quoted
        ), name
        assert name.lstrip(".") in used, name
        assert member.__doc__, name
        assert not member.__doc__.startswith(f"{name}("), name  # a named tuple's own


PUBLIC = {
    f"{module}.{name}": thing
    for module in MODULES
    for name, thing in members(module)
    if "." not in name and (inspect.isclass(thing) or inspect.isfunction(thing))
}


@pytest.mark.parametrize("name", PUBLIC)
@pytest.mark.slow
def test_every_public_function_and_class_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ">>>" in PUBLIC[name].__doc__
    for example in doctest.DocTestFinder().find(PUBLIC[name]):
        assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.slow
def test_a_script_that_uses_every_name_runs_and_passes_strict_mypy(tmp_path, is_wine):
    script = HERE / "uses_every_name.py"
    subprocess.run([sys.executable, "-X", "utf8", script], cwd=tmp_path, check=True)
    if is_wine:
        pytest.skip("the script ran, but Wine cannot load the DLL of mypy's parser")
    pytest.importorskip("mypy")
    # From the project's folder, it can use the cache that `make lint` has filled.
    subprocess.run([sys.executable, "-m", "mypy", "--strict", script], cwd=HERE.parent, check=True)


def test_pickles_of_release_1_0_play_on(samples):
    board, game, grid, match = pickle.loads((samples / "games-v1.pickle").read_bytes())
    assert (str(board), board.uncover(2, 0)) == ("F#1#\n####\n####", 9)
    assert (game.seed, game.mines_left, game.is_over) == (1, 9, False)
    for square in np.argwhere(~game.board.mines & ~game.board.visible):
        game.click(*square)
    assert game.won
    assert np.asarray(grid).tolist() == [[0, 2, 0], [0, 0, 0]]
    match.undo()
    assert (match.moves, inarow.solve(match).outcome) == (((1, 1),), "draw")


def test_the_levels_can_go_to_another_process():
    assert pickle.loads(pickle.dumps(mines.LEVELS))["expert"] == (16, 30, 99)


def private_names(tree):
    """The attributes with one leading underscore that it reads, and the names that it defines."""
    read, defined = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            defined.add(node.name)
        elif isinstance(node, ast.Attribute) and re.match(r"_[a-z]", node.attr):
            is_its_own = isinstance(node.value, ast.Name) and node.value.id == "self"
            (defined if is_its_own else read).add(node.attr)
    return read, defined


def test_no_module_reads_anothers_private_names():
    modules = {path: ast.parse(path.read_bytes()) for path in (HERE.parent / "src").rglob("*.py")}
    names = {path: private_names(tree) for path, tree in modules.items()}
    ours = set().union(*(defined for _, defined in names.values()))
    ours -= {"_replace", "_make", "_name"}  # named tuples and ctypes have these too
    strangers = {path.name: (read - defined) & ours for path, (read, defined) in names.items()}
    assert {name: found for name, found in strangers.items() if found} == {}
