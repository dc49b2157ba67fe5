"""Whatever is given, the result is an answer or one of our errors."""

import contextlib
import inspect
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recurlab import htree, inarow, mines, queens
from recurlab.bench import record
from recurlab.errors import RecurlabError
from recurlab.inarow.positions import read_game
from recurlab.judge.sheets import Sheet
from recurlab.programs.queens.claims import Reader
from recurlab.queens.boardtext import read_board
from recurlab.queens.longrun import checkpoint

SAMPLES = Path(__file__).parent / "samples"
ODD_VALUES = [
    *(None, True, -1, 0, 10**30, 10**5000, 2.5, math.nan, math.inf, 1j, "", "8", "\0", b"8"),
    *([], [[]], [None], [(1,)], [(-1, 10**30)], {}, object()),
    *(np.array([]), np.array(3), np.ones((2, 2, 2))),
]
CALLS = [
    (queens.count, [4]),
    (queens.count_unique, [4]),
    (queens.known_count, [4]),
    (queens.solutions, [4]),
    (queens.solution_arrays, [4]),
    (queens.solve, [4]),
    (queens.is_solution, [[0]]),
    (queens.trace, [4]),
    (mines.Board, [2, 2]),
    (mines.Board.from_array, [[[0]]]),
    (mines.Board(9, 9).add_mines, [1]),
    (mines.Board(2, 2).uncover, [0, 0]),
    (mines.Board(2, 2).uncover_in_order, [0, 0]),
    (mines.Board(2, 2).toggle_flag, [0, 0]),
    (mines.Game, [2, 2, 1]),
    (mines.Game.from_board, [None]),
    (mines.Game(9, 9, 1).click, [0, 0]),
    (mines.Game(9, 9, 1).toggle_flag, [0, 0]),
    (mines.load, ["none"]),
    (mines.load_position, ["none"]),
    (mines.save, [mines.Board(1, 1), "saved"]),
    (mines.no_guess, [4, 4, 1]),
    (mines.probabilities, [[[-1]], 1]),
    (inarow.Grid, [2, 2]),
    (inarow.Grid(2, 2).place, [1, 0, 0]),
    (inarow.Grid(2, 2).has_line, [0, 0, 1]),
    (inarow.Grid(2, 2).__getitem__, [(0, 0)]),
    (inarow.Game, [2, 2, 2]),
    (inarow.Game().play, [0, 0]),
    (inarow.solve, [inarow.Game(2, 2, 2)]),
    (inarow.move_outcomes, [inarow.Game(2, 2, 2)]),
    (htree.letters, [0, 0, 16]),
]


@pytest.mark.parametrize(("function", "good"), CALLS, ids=[call[0].__qualname__ for call in CALLS])
def test_odd_arguments(function, good, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, refused = list(inspect.signature(function).parameters), 0
    for name in names:
        for value in ODD_VALUES:
            try:
                result = function(**dict(zip(names, good, strict=False)) | {name: value})
                if hasattr(result, "__next__"):
                    list(result)
            except (RecurlabError, OSError):
                refused += 1
    assert refused >= len(ODD_VALUES) // 2


def claims_in(path):
    output = path.read_text(errors="replace")
    return Reader({7: "N = 7: 40", 8: output}, {}).claims(output, 8)


READERS = [
    (read_board, "a.txt", b"Q . .\n. x .\n. . .\n"),
    (lambda path: read_game(path, 3), "a.txt", b"3 X . .\n2 . O .\n1 . . .\n  a b c\n"),
    (mines.load, "a.txt", (SAMPLES / "layout.txt").read_bytes()),
    (mines.load, "a.mbf", (SAMPLES / "layout.mbf").read_bytes()),
    (mines.load_position, "a.mine", b"4x3x3\n1HHH\n12HH\n01FH\n"),
    (record.load, "a.json", (SAMPLES / "record-v1.json").read_bytes()),
    (checkpoint.read, "a.db", (SAMPLES / "checkpoint-v1-n12.db").read_bytes()),
    (claims_in, "out", b"N = 8: 1,092 (3.5 ms)\n[0, 4, 7, 5, 2, 6, 1, 3]"),
    (lambda path: Sheet(path, None).filled([]), "a.csv", b"Identifier,Grade,Max\nNo 11,,10.00\n"),
]
EDITS = st.tuples(
    st.floats(0, 1),
    st.integers(0, 3),
    st.binary(max_size=3) | st.text('0189 \n,.*xXQOH-"[]{}:é²٣', max_size=4).map(str.encode),
)


@pytest.mark.parametrize(("read", "name", "clean"), READERS, ids=range(len(READERS)))
@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(EDITS, min_size=1, max_size=4))
@pytest.mark.slow
def test_mangled_files(tmp_path, read, name, clean, edits):
    path, data = tmp_path / name, bytearray(clean)
    for where, cut, inserted in edits:
        start = int(where * len(data))
        data[start : start + (len(inserted) if name == "a.db" else cut)] = inserted
    path.write_bytes(data)
    with contextlib.suppress(RecurlabError):
        read(path)
    assert path.read_bytes() == data


@pytest.mark.parametrize("code", ["import recurlab.queens", "import recurlab.cli"])
def test_starting_loads_nothing_heavy(code):
    heavy = "{'numba', 'matplotlib', 'pygame', 'numpy'} & set(sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", f"{code}, sys; print({heavy})"], text=True)
        == "set()\n"
    )


@pytest.mark.parametrize("module", ["click", "numpy"])
def test_ctrl_c_during_an_import_prints_no_traceback(spawn, tmp_path, module):
    """`python -m` looks in this folder first. Like NumPy, this file changes the error."""
    code = "from signal import *\ntry: raise_signal(SIGINT)\nexcept: raise ImportError"
    (tmp_path / f"{module}.py").write_text(code)
    child = spawn("-m", "recurlab", "mines", "play")
    assert (child.communicate()[1], child.returncode) == ("Interrupted.\n", 130)
