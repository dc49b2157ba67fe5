import subprocess
import sys

from benchmarks.targets.measuring import call, cost, side_by_side


def rows():
    commands = ["-c", "pass"], ["-m", "recurlab", "--help"], ["-c", "import recurlab.queens"]
    runs = (call(subprocess.check_output, [sys.executable, *command]) for command in commands)
    bare, help_, imported = side_by_side(*runs, rounds=21)
    yield cost("`recurlab --help` over a bare Python start", 10, help_, bare)
    yield cost("`import recurlab.queens` over the same", 10, imported, bare)
