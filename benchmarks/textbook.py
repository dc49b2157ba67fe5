"""Builds the baseline in C."""

import subprocess
from pathlib import Path

from recurlab.bench.entrant import Entrant, Program
from recurlab.bench.problem import Solver


def build_textbook():
    here = Path(__file__).parent
    program = here.parent / "build" / "textbook"
    program.parent.mkdir(exist_ok=True)
    subprocess.run(["cc", "-O3", "-march=native", here / "textbook.c", "-o", program], check=True)
    return program


def textbook_solver():
    runner = Program(Entrant("textbook.c", words=[str(build_textbook()), "{n}"]))
    return {"queens": Solver("textbook.c", "the usual C program", runner, steady=True)}
