import subprocess
from functools import partial

from benchmarks.figures.measuring import (
    bitboard,
    built_textbook,
    call,
    checked_count,
    side_by_side,
    speed,
)
from recurlab import queens
from recurlab.queens import longrun
from recurlab.queens.engine import instructions

PUZZLES = {
    "N = 16, 3 blocked": (16, {"blocked": [(0, 3), (7, 7), (12, 1)]}),
    "N = 18, 1 placed": (18, {"placed": [(5, 7)]}),
}
LARGE_SHARD = 28, 1, 30_000
"""It has enough units to keep two threads busy to the end."""


def on(isa, backend):
    assert longrun.count_shard(16, backend=backend, threads=1, isa=isa) == queens.known_count(16)


def rows():
    textbook = call(subprocess.check_output, [built_textbook(), "16"])
    ours = {"`bitboard`": bitboard(16)}
    for backend in "join", "colours":
        ours |= {f"`{backend}` on {isa}": call(on, isa, backend) for isa in instructions.AVAILABLE}
    theirs, *times = side_by_side(textbook, *ours.values(), rounds=3)
    for name, seconds in zip(ours, times, strict=True):
        yield speed(f"{name} against `textbook.c`, N = 16", seconds, theirs)
    for n in 17, 18, 19, 20:
        both = (call(checked_count, n, backend=name, threads=1) for name in ("colours", "join"))
        yield speed(f"`colours` against `join`, N = {n}", *side_by_side(*both, rounds=3))
    threads = (call(checked_count, 20, threads=count) for count in (2, 1))
    yield speed("Two threads against one, N = 20", *side_by_side(*threads))
    threads = (call(longrun.count_shard, *LARGE_SHARD, threads=count) for count in (2, 1))
    yield speed("The same on a shard of N = 28", *side_by_side(*threads, rounds=1))
    for what, (n, given) in PUZZLES.items():
        count = partial(queens.count, n, threads=1, **given)
        times = side_by_side(call(count), call(count, backend="bitboard"), rounds=3)
        yield speed(f"{what}: `auto` against `bitboard`", *times)
