"""Race the steps, and draw their chart: python race.py [SECONDS FOR ONE RUN] [FOLDER]"""

import shutil
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from recurlab import bench, queens

problem = bench.Problem("tutorial", range(6, 22), known=queens.known_count, size_name="N")


def built(source, folder):
    """A step in C is a program. This makes it a function, like the others."""
    program = Path(folder, "vectors.exe")
    subprocess.run(["cc", "-O2", "-march=native", source, "-o", program], check=True)
    return bench.Solver(lambda n: int(subprocess.check_output([program, str(n)])), max_size=17)


def steps(folder):
    files = Path(__file__).parent.glob("step*.*")
    for file in sorted(files, key=lambda file: int(file.stem[4:].partition("_")[0])):
        name = file.stem.partition("_")[2]
        if file.suffix == ".py":
            yield name, import_module(file.stem).count
        elif shutil.which("cc"):
            yield name, built(file, folder)
    yield "colours, in C", lambda n: queens.count(n, backend="colours", threads=1)


if __name__ == "__main__":
    budget = float(sys.argv[1]) if sys.argv[1:] else 2
    folder = sys.argv[2] if sys.argv[2:] else time.strftime("results/local/tutorial-%H%M%S")
    with TemporaryDirectory() as scratch:
        run = bench.race(problem, dict(steps(scratch)), budget=budget)
    run.save(folder)
    print(run)
    print("The chart is", Path(folder, "tutorial.png"))
    sys.exit(0 if run.ok else 1)
