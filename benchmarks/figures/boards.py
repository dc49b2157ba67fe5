import random
from collections import deque

from benchmarks.figures.measuring import call, taken
from recurlab import queens


def half_given(n):
    return random.Random(1).sample(list(enumerate(queens.solve(n, seed=1))), n // 2)


def rows():
    yield taken(
        "All 365,596 of N = 14, as arrays", call(lambda: deque(queens.solution_arrays(14), 0))
    )
    yield taken("The same, as tuples", call(lambda: deque(queens.solutions(14), 0)))
    for n in 30, 34:
        yield taken(f"The first in order, N = {n}", call(lambda n: next(queens.solutions(n)), n), 1)
    yield taken("`solve(1_000_000)`", call(queens.solve, 10**6))
    yield taken("The same, with a seed", call(queens.solve, 10**6, seed=1))
    for n in 1000, 100_000:
        yield taken(
            f"Completing n = {n:,}, half given", call(queens.solve, n, placed=half_given(n))
        )
