"""Builds the baseline in C."""

import subprocess
from pathlib import Path


def build_textbook():
    here = Path(__file__).parent
    program = here.parent / "build" / "textbook"
    program.parent.mkdir(exist_ok=True)
    subprocess.run(["cc", "-O3", "-march=native", here / "textbook.c", "-o", program], check=True)
    return program
