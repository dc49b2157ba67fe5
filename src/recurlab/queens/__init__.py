"""Put n queens on an n×n board so that none attacks another."""

from recurlab.queens.checking import is_solution
from recurlab.queens.counting import count, count_unique
from recurlab.queens.engine.backends import Backend
from recurlab.queens.formula import Solution
from recurlab.queens.listing import solution_arrays, solutions, trace
from recurlab.queens.oeis import known_count
from recurlab.queens.reference import Call
from recurlab.queens.solving import solve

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
