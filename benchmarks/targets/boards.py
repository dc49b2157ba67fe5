from collections import deque

from benchmarks.targets.measuring import bitboard, call, cost, side_by_side
from recurlab import queens


def rows():
    count, arrays, tuples = side_by_side(
        bitboard(14),
        call(lambda: deque(queens.solution_arrays(14), 0)),
        call(lambda: deque(queens.solutions(14), 0)),
        rounds=9,
    )
    yield cost("All solutions of N = 14 as arrays, over its `bitboard` count", 3, arrays, count)
    yield cost("The same as tuples", 5, tuples, count)
    counts = (call(function, 18, threads=1) for function in (queens.count_unique, queens.count))
    yield cost("`count_unique(18)` over `count(18)`", 2, *side_by_side(*counts))
    count, built, searched = side_by_side(
        bitboard(15), call(queens.solve, 10**6), call(queens.solve, 10**6, seed=1)
    )
    yield cost("`solve(1_000_000)` over the `bitboard` count of N = 15", 1, built, count)
    yield cost("The same with a seed", 1, searched, count)
