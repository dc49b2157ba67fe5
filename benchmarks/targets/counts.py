import os
import subprocess
import sys
from unittest.mock import patch

from benchmarks.targets.measuring import bitboard, call, checked_count, memory, side_by_side, speed
from benchmarks.textbook import build_textbook
from recurlab.queens import _join


def join(n, isa):
    with patch.dict(os.environ, RECURLAB_ISA=isa):
        checked_count(n, backend="join", threads=1)


def on_two_threads_and_in_two_processes(n, rounds):
    """The time of one count each way. The processes are started beforehand."""
    code = f"from recurlab.queens import count\nwhile input(): print(count({n}, threads=1))"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    children = [subprocess.Popen([sys.executable, "-uc", code], **pipes) for _ in range(2)]

    def both():
        for child in children:
            child.stdin.write(b"go\n")
        assert all(child.stdout.readline() for child in children)

    threads, processes = side_by_side(call(checked_count, n, threads=2), call(both), rounds=rounds)
    for child in children:
        child.communicate(b"\n")
    return threads, processes / 2


def rows():
    program = build_textbook()

    def textbook(n):
        return call(subprocess.check_output, [program, str(n)])

    yield speed(
        "`bitboard` over `textbook.c`, N = 15", 0.9, *side_by_side(bitboard(15), textbook(15))
    )
    sets = _join.instruction_sets()
    theirs, *ours = side_by_side(textbook(16), *(call(join, 16, isa) for isa in sets), rounds=3)
    for isa, seconds in zip(sets, ours, strict=True):
        yield speed(f"`join` {isa} over `textbook.c`, N = 16", 5, seconds, theirs)
    for n, rounds in (18, 11), (19, 5):
        what = f"Two threads over two processes, N = {n}"
        yield speed(what, 0.9, *on_two_threads_and_in_two_processes(n, rounds))
    for n, units, limit in (22, 3000, 300), (24, 100, 1000), (25, 40, None):
        code = f"from recurlab.queens.engine.jobs import *; join_job({n}).new_counter(new_stop())(0, {units})"
        yield memory(f"Memory on one thread, {units:,} units of N = {n}", limit, code)
