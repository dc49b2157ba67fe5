"""The C kernels alone: under the sanitizers, out of memory, and on CPUs that this one is not."""

import math
import platform
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from recurlab.queens import _colours, _join
from recurlab.queens.engine import colour_parts, instructions, join
from recurlab.queens.engine.base import new_stop
from recurlab.queens.puzzle import Puzzle, remainder

HERE = Path(__file__).parent
PUZZLE = Puzzle(13, frozenset({(4, 6)}), frozenset((row, row * 5 % 13) for row in range(13)))

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.system() != "Linux", reason="needs the GNU linker"),
]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)}")


def build(kernel, folder, *flags, compiler="cc", sets=tuple(instructions.AVAILABLE)):
    """Only those instruction sets are compiled. The first stands in for any other."""
    source = HERE.parents[1] / "ext" / "queens" / kernel
    link = ["-Wl,--wrap=calloc,--wrap=realloc,--wrap=malloc"] * (kernel == "join")
    others = {file: file.stem[4:] for file in source.glob("isa_*.c") if file.stem[4:] not in sets}
    prefix = "kernel" if kernel == "join" else kernel
    link += [f"-Wl,--defsym={prefix}_{name}={prefix}_{sets[0]}" for name in others.values()]
    sources = [HERE / f"{kernel}_driver.c", *sorted(set(source.glob("*.c")) - set(others))]
    common = ["-std=c11", "-Og", "-Wall", "-Wextra", "-Werror", f"-I{source}", *link]
    subprocess.run([compiler, *common, *flags, *sources, "-o", folder / kernel], check=True)
    return folder / kernel


def runs_of_join():
    samples = (
        (0, 1),
        (1, 1),
        (2, 1),
        (5, 7),
        (8, 35),
        (13, 200),
        (16, 40),
        (19, 8),
        (20, 4),
        (22, 1),
    )
    runs = [(n, units, join.room(n), None) for n, units in samples]
    runs += [(20, 4, 300_000, None), (13, 900, 10**6, remainder(PUZZLE))]  # the first in pieces
    for n, units, room, left in runs:
        count = _join.Counter(n, "portable", 10**9, new_stop(), left).count
        words = [n, units, room, *([left.columns, *left.open_squares] if left else [])]
        yield words, [count(unit, unit + 1) for unit in range(units)]


def runs_of_colours():
    runs = [(n, 2, 10**7, None) for n in (0, 1, 5, 8, 13, 14, 16, 19)]
    runs += [(20, 2, 4_200_000, None), (26, 3, 10**8, None), (30, 1, 10**8, None)]
    runs += [(13, 9, 10**7, remainder(PUZZLE))]
    for n, units, room, left in runs:
        counter = _colours.Counter(n, 0, 10**8, new_stop(), left)
        side = 9999 if n < 17 else 30 if n < 20 else 60 if n < 24 else 4
        units = min(units, counter.units)
        part = [range(side), range(9999), range(side), range(side)]
        words = [n, units, room, *([left.white, left.columns, *left.open_squares] if left else [])]
        yield words, [counter.count_part(unit, part) for unit in range(units)]


@cache
def runs_of(kernel):
    return list({"join": runs_of_join, "colours": runs_of_colours}[kernel]())


def checked_sets(kernel, *command, largest=30):
    """Hold the driver's counts against the module's, and return the instruction sets it ran."""
    for words, expected in (run for run in runs_of(kernel) if run[0][0] <= largest):
        output = subprocess.check_output([*command, *map(str, words)], text=True)
        lines = [line.split() for line in output.splitlines()]
        assert [list(map(int, line[1:])) for line in lines] == [expected] * len(lines)
    return [line[0] for line in lines]


each_kernel = pytest.mark.parametrize("kernel", ["join", "colours"])


@each_kernel
def test_the_sanitizers_find_nothing(kernel, tmp_path):
    quickest = {"join": "-O0", "colours": "-Og"}[kernel]  # to build and to run, together
    flags = quickest, "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
    driver = build(kernel, tmp_path, *flags)
    assert checked_sets(kernel, driver) == instructions.AVAILABLE
    for n in (9, 15, 16) if kernel == "join" else ():  # the colour split allocates only once
        assert int(subprocess.check_output([driver, str(n), "starve", "2000000"])) > 5


def test_full_counters_are_counted_again(tmp_path):
    driver = build("colours", tmp_path, "-DFULL_BYTE=3", "-DFULL_COUNT=40")
    assert checked_sets("colours", driver, largest=19) == instructions.AVAILABLE


def states_of(n):
    """Every choice of the white queens' lines, but for the balances that can have no solution."""
    even, odd = (n + 1) // 2, n // 2
    quarters = [(corner, corner - n % 2) for corner in range(n % 2, even + 1)]
    return sum(
        (math.comb(even, corner) * math.comb(odd, opposite)) ** 2
        for corner, opposite in quarters
        if colour_parts.is_possible(n, corner + opposite)
    )


def test_the_weights_of_the_units_add_up_to_the_number_of_states(tmp_path):
    source = HERE.parents[1] / "ext" / "queens" / "colours"
    files = HERE / "weights_driver.c", source / "board.c"
    subprocess.run(["cc", "-O2", f"-I{source}", *files, "-o", tmp_path / "weights"], check=True)
    for n in range(_colours.MAX_N + 1):
        assert int(subprocess.check_output([tmp_path / "weights", str(n)])) == states_of(n), n


@needs("clang")
@each_kernel
def test_clang_gives_the_same_counts(kernel, tmp_path):
    assert checked_sets(kernel, build(kernel, tmp_path, compiler="clang")) == instructions.AVAILABLE
    others = (HERE.parents[1] / "ext" / "queens" / kernel).glob("isa_*.c")
    subprocess.run(["clang", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *others], check=True)


@needs("aarch64-linux-gnu-gcc", "qemu-aarch64")
@each_kernel
def test_neon_gives_the_same_counts(kernel, tmp_path):
    compiler = "aarch64-linux-gnu-gcc"
    driver = build(kernel, tmp_path, "-O1", "-static", compiler=compiler, sets=["portable", "neon"])
    assert checked_sets(kernel, "qemu-aarch64", driver) == ["portable", "neon"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86")
class TestOtherX86:
    @pytest.mark.skipif(not Path("/usr/include/simde").exists(), reason="needs SIMDe")
    @pytest.mark.skipif("avx512vbmi" in instructions.AVAILABLE, reason="this CPU runs it itself")
    @each_kernel
    def test_emulated_avx512_gives_the_same_counts(self, kernel, tmp_path):
        sets = ["avx2" if kernel == "join" else "portable", "avx512", "avx512vbmi"]
        driver = build(kernel, tmp_path, "-DEMULATE_AVX512", "-Wno-psabi", sets=sets)
        assert "avx512vbmi" in checked_sets(kernel, driver)

    @needs("qemu-x86_64")
    def test_a_cpu_without_avx2_gets_the_portable_kernels(self):
        code = "from recurlab import queens as q; print(q.count(13), q.count(13, backend='join'))"
        command = ["qemu-x86_64", "-cpu", "Nehalem", sys.executable, "-c", code]
        assert subprocess.check_output(command, text=True) == "73712 73712\n"
