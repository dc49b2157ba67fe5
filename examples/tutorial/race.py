"""Race the steps, and draw their chart: python race.py [SECONDS FOR ONE RUN] [FOLDER]"""

import sys
import time
from importlib import import_module
from pathlib import Path

from recurlab import bench, queens

files = sorted(Path(__file__).parent.glob("step*.py"))
steps = {file.stem.partition("_")[2]: import_module(file.stem).count for file in files}
problem = bench.Problem("tutorial", range(6, 22), known=queens.known_count, size_name="N")

if __name__ == "__main__":
    budget = float(sys.argv[1]) if sys.argv[1:] else 2
    folder = sys.argv[2] if sys.argv[2:] else time.strftime("results/local/tutorial-%H%M%S")
    run = bench.race(problem, steps, budget=budget)
    run.save(folder)
    print(run)
    print("The chart is", Path(folder, "tutorial.png"))
    sys.exit(0 if run.ok else 1)
