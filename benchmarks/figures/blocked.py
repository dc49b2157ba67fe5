"""`solve` against OR-Tools' CP-SAT, on boards with just so many squares blocked that about half
have a solution. Those are the hardest."""

import random
import statistics
import time
from collections import defaultdict
from contextlib import suppress
from itertools import product

from ortools.sat.python import cp_model

from recurlab import queens
from recurlab.errors import LimitError
from recurlab.text.durations import duration_text

BOARDS = 10
PATIENCE = 4
OPEN_IN_A_ROW = {32: 6.1, 44: 6.4, 56: 6.8}


def board(n, chance):
    """The squares left open. Every row and column has four at least, or most would be trivial."""
    squares = set()
    for line, turned in product(range(n), (False, True)):
        while sum(square[turned] == line for square in squares) < 4:
            squares.add((chance.randrange(n), line) if turned else (line, chance.randrange(n)))
    while len(squares) < OPEN_IN_A_ROW[n] * n:
        squares.add((chance.randrange(n), chance.randrange(n)))
    return sorted(squares)


def ours(n, squares):
    blocked = set(product(range(n), repeat=2)).difference(squares)
    started = time.perf_counter()
    solvable = None
    with suppress(LimitError):
        solvable = queens.solve(n, blocked=blocked, seconds=PATIENCE) is not None
    return solvable, time.perf_counter() - started


def cp_sat(n, squares):
    """A Boolean for each open square. Building the model is not timed."""
    model = cp_model.CpModel()
    lines = defaultdict(list)
    for row, column in squares:
        queen = model.new_bool_var("")
        for line in enumerate((row, column, row + column, row - column)):
            lines[line].append(queen)
    for (kind, _), held in lines.items():
        (model.add_exactly_one if kind < 2 else model.add_at_most_one)(held)
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = PATIENCE
    solver.parameters.num_workers = 1
    started = time.perf_counter()
    status = solver.solve(model)
    solvable = None if status == cp_model.UNKNOWN else status != cp_model.INFEASIBLE
    return solvable, time.perf_counter() - started


def told(results):
    times = [seconds for solvable, seconds in results if solvable is not None]
    median = statistics.median(seconds for _, seconds in results)
    middle = duration_text(median) if 2 * len(times) > len(results) else f"over {PATIENCE} s"
    return f"{len(times)} settled, median {middle}"


def rows():
    for n in OPEN_IN_A_ROW:
        boards = [board(n, random.Random(seed)) for seed in range(BOARDS)]
        pairs = [(ours(n, squares), cp_sat(n, squares)) for squares in boards]
        assert all(None in (a, b) or a == b for (a, _), (b, _) in pairs)
        solvable = sum(bool(a or b) for (a, _), (b, _) in pairs)
        mine, theirs = map(told, zip(*pairs, strict=True))
        yield f"n = {n}: {BOARDS} boards, {solvable} solved", f"Ours: {mine}. CP-SAT: {theirs}."
