from contextlib import closing
from pathlib import Path

import pytest

from recurlab import judge
from recurlab.judge.exercise import Options
from recurlab.judge.exercises.queens import further
from recurlab.judge.exercises.queens.intake import take_in
from recurlab.programs import compilers, native
from recurlab.programs.classes import handins
from recurlab.programs.program import Program
from recurlab.programs.workspace import Workspace


@pytest.fixture
def has_cpp20():
    compiler = native.CPP.compiler()
    return compiler and compilers.can_build((*compiler, "-std=gnu++2a"), "#include <bit>")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.fixture
def taken_in(tmp_path, monkeypatch):
    """The verdict on a queens hand-in for N = 4 to 8 alone. That shows how it is built and run."""
    monkeypatch.chdir(tmp_path)

    def take(files, path=None, *, time_limit=60, one=False):
        write(files)
        [handin] = handins([str(path or next(iter(files)))], tmp_path)
        with closing(Workspace(time_limit)) as workspace:
            return take_in(Program(handin, workspace), Options(one=one)).verdict

    return take


@pytest.fixture
def marked(tmp_path, monkeypatch):
    """Write some files, and mark the paths. By default, those are the files.

    A queens hand-in climbs to N = 9, or to `last_n`, or as far as a budget lets it.
    """
    monkeypatch.chdir(tmp_path)

    def mark(exercise, files, *paths, last_n=None, **options):
        write(files)
        monkeypatch.setattr(further, "_LAST_N", last_n or (27 if "budget" in options else 9))
        return judge.mark(exercise, paths or files, **{"budget": 0.02, "time_limit": 60} | options)

    return mark


@pytest.fixture
def judged(marked):
    """The mark of a path, or of a file with that name and text."""

    def judge_one(exercise, path, text=None, **options):
        [mark] = marked(exercise, {} if text is None else {path: text}, path, **options)
        return mark

    return judge_one
