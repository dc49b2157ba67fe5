"""How much of the join's gain is its method, and how much its vectors."""

import ctypes
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from benchmarks.figures.measuring import call, side_by_side
from recurlab import queens
from recurlab.programs.native import C
from recurlab.queens.engine import instructions
from recurlab.queens.engine import join as engine
from recurlab.text.durations import duration_text

STEPS = Path(__file__).parents[2] / "examples" / "tutorial"
JOIN = Path(__file__).parents[2] / "ext" / "queens" / "join"
N = 15


def rows():
    sys.path.insert(0, str(STEPS))
    import step6_numba

    with TemporaryDirectory() as folder:
        runs = {"Step 6: backtracking, in machine code": call(step6_numba.count, N)}
        for lanes in 1, 8:
            program = Path(folder, f"{lanes}.exe")
            flags = "-O2", "-march=native", f"-DLANES={lanes}", "-o", program
            subprocess.run([*C.compiler(), STEPS / "step8_vectors.c", *flags], check=True)
            runs[f"Step 8, {lanes} at a time"] = call(subprocess.check_output, [program, str(N)])
        if shutil.which("clang") and platform.machine() == "x86_64":
            runs["Step 9, with no vector instructions"] = call(without_vectors(folder))
        for isa in "portable", instructions.instruction_set():
            runs[f"Step 9, on `{isa}`"] = call(joined, isa)
        runs["Step 10, in C"] = call(queens.count, N, backend="colours", threads=1)
        for name, seconds in zip(runs, side_by_side(*runs.values()), strict=True):
            yield f"{name}, N = {N}", duration_text(seconds)


def without_vectors(folder):
    """With SSE forbidden, clang turns the portable kernel's vectors into plain integers."""
    path = Path(folder, "join.so")
    flags = "-O3", "-mno-sse", "-mno-mmx", "-shared", "-fPIC", "-o", path
    subprocess.run(["clang", *flags, *JOIN.glob("*.c")], check=True)
    library = ctypes.CDLL(str(path))
    stop = ctypes.c_int()
    library.join_new.restype = ctypes.c_void_p
    library.join_count_unit.restype = ctypes.c_uint64

    def count():
        room = ctypes.c_size_t(engine.room(N))
        join = ctypes.c_void_p(library.join_new(N, None, 0, room, ctypes.byref(stop)))
        units = range(library.join_unit_total(N, None))
        assert sum(library.join_count_unit(join, unit) for unit in units) == queens.known_count(N)
        library.join_free(join)

    return count


def joined(isa):
    with mock.patch.dict(os.environ, RECURLAB_ISA=isa):
        return queens.count(N, backend="join", threads=1)
