"""Builds the baseline in C."""

import re
import subprocess
import warnings
from pathlib import Path

from recurlab.bench.entrant import Entrant, Program
from recurlab.bench.problem import Solver
from recurlab.judge.compilers import compiler


def build_textbook():
    """None without a compiler that works. Some on ARM take only -mcpu, and some neither flag."""
    here = Path(__file__).parent
    program = here.parent / "build" / "textbook.exe"
    program.parent.mkdir(exist_ok=True)
    for flags in (["-march=native"], ["-mcpu=native"], []) if (cc := compiler("C")) else ():
        command = [*cc, "-O3", *flags, here / "textbook.c", "-o", program]
        if not subprocess.run(command, capture_output=True).returncode:
            return program
    return None


def textbook_solver():
    if not (program := build_textbook()):
        warnings.warn("textbook.c is skipped, as no C compiler could build it.", stacklevel=1)
        return {}
    first_number = re.compile(r"^(\d+)")
    runner = Program(Entrant("textbook.c", words=[str(program), "{n}"], count_pattern=first_number))
    return {"queens": Solver("textbook.c", "the usual C program", runner, steady=True)}
