"""Put n queens on an n×n board so that none attacks another."""

from recurlab.queens.all_solutions import solution_arrays, solutions, trace
from recurlab.queens.clashes import is_solution
from recurlab.queens.counts import count, count_unique
from recurlab.queens.engine.base import Backend
from recurlab.queens.formula import Solution
from recurlab.queens.oeis import known_count
from recurlab.queens.one_solution import solve
from recurlab.queens.reference import Call

__all__ = [
    "Backend",
    "Call",
    "Solution",
    "count",
    "count_unique",
    "is_solution",
    "known_count",
    "solution_arrays",
    "solutions",
    "solve",
    "trace",
]
