"""Observers that run one commit's code, and are seen to."""

import ast
import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from recurlab.answers.sealing import Classes
from recurlab.bench.commits.loading import parts_in
from recurlab.bench.commits.snapshot import Snapshot
from recurlab.bench.observe.choice import Choose
from recurlab.bench.observe.functions import FunctionObserver
from recurlab.bench.observe.observer import Observer, Unable
from recurlab.bench.plan.named import Named
from recurlab.bench.problem import Problem
from recurlab.isolate.child import Setting
from recurlab.isolate.outcome import StoppedError
from recurlab.programs.handin import HandIn
from recurlab.programs.modules import parsed

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


def observer_in(
    snapshot: Snapshot,
    origins: Mapping[str, HandIn],
    choose: Choose,
    problem: Problem,
    named: Named,
    setting: Setting,
    classes: Classes,
) -> Observer:
    """`origins` has each problem's file and variable, by its name.

    A solver that cannot be run on the snapshot's code is declined, with the reason.
    """
    variables = {**setting.variables, "PYTHONPATH": os.pathsep.join(snapshot.own_paths)}
    setting = setting._replace(module_paths=snapshot.module_paths, variables=variables)
    origin = named.file or origins.get(problem.name)
    if named.words or not origin:
        return _declined("A command is not built from a commit. Give its source with --solver.")

    def observer_of(file: Path) -> Observer:
        if named.file:
            return choose(
                problem, named._replace(file=origin._replace(path=file)), setting, classes
            )
        load = partial(parts_in, file, str(origin.function), problem.name, named.name)
        return FunctionObserver(load, setting, classes)

    copy = snapshot.copy_of(origin.path)
    if copy and copy.exists():
        observer = observer_of(copy)
        if not (trouble := _trouble_with(observer, snapshot)):
            return observer
        observer.close()
        if not snapshot.commit.hash or copy.read_bytes() == origin.path.read_bytes():
            return Unable(StoppedError("crashed", trouble))
    if not named.is_a_function:
        return _declined(f"{origin.path.name} is not there.")
    return _with_todays_file(snapshot, origin.path, copy, observer_of)


def _with_todays_file(
    snapshot: Snapshot, file: Path, copy: Path | None, observer_of: Callable[[Path], Observer]
) -> Observer:
    """The commit lacks the file, or the problem in it. Today's may still run on its code.

    Any function or class that the commit's own file has takes the place of today's.
    """
    tree = parsed(file)
    is_partly_its_own = False
    if copy and copy.exists():
        theirs = {each.name: each for each in parsed(copy).body if isinstance(each, _DEFINITIONS)}
        body = [theirs.get(getattr(each, "name", ""), each) for each in tree.body]
        is_partly_its_own = any(each in theirs.values() for each in body)
        tree = ast.Module(body, [])
    stand_in = (copy or snapshot.folder / file.name).with_name(f"todays_{file.stem}.py")
    stand_in.parent.mkdir(parents=True, exist_ok=True)
    stand_in.write_text(ast.unparse(tree), "utf-8")
    observer = observer_of(stand_in)
    if trouble := _trouble_with(observer, snapshot):
        observer.close()
        return _declined(trouble.replace(stand_in.name, file.name))
    files = observer.modules.values() if isinstance(observer, FunctionObserver) else ()
    others = [each for each in files if snapshot.holds(each) and Path(each) != stand_in]
    if not is_partly_its_own and not any(Path(each).stat().st_size for each in others):
        observer.close()
        return _declined(f"{file.name} is not there, and uses none of the code that is.")
    return observer


def _trouble_with(observer: Observer, snapshot: Snapshot) -> str:
    if not isinstance(observer, FunctionObserver):
        return ""
    try:
        observer.load()
    except StoppedError as stop:
        return stop.detail
    return next((f"The module {each}." for each in snapshot.strangers(observer.modules)), "")


def _declined(why: str) -> Observer:
    return Unable(StoppedError("declined", why))
