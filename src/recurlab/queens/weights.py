"""A proof that a board has no room for its queens, from all four kinds of line at once.

Give each line a weight: any at all to a row or a column, and at most 0 to a diagonal. A square
weighs the sum of its four lines. A solution uses every row and column once, and no diagonal twice:

    all the lines  <=  its queens' squares  <=  the heaviest square of each row

Weights that break this prove that there is no solution. To find some, let each square hold e to its
weight of a queen, and scale each line in turn until it holds just one (Sinkhorn's method). If even
fractions of queens do not fit, the weights drift for ever, and their drift breaks the rule.
"""

from collections.abc import Callable, Mapping

import numpy as np

_PERIODS = 30
_ROUNDS_IN_A_PERIOD = 40
_MAX_SQUARES = 40_000


def is_overfull(n: int, squares: Mapping[int, int], poll: Callable[[], object]) -> bool:
    """`squares` maps each row that lacks a queen to a mask of its open columns. None is 0."""
    if n * len(squares) > _MAX_SQUARES:
        return False
    pairs = [(row, c) for row, mask in squares.items() for c in range(n) if mask >> c & 1]
    r, c = np.transpose(pairs)
    lines = [np.unique(kind, return_inverse=True)[1] for kind in (r, c, r + c, r - c)]
    weights = [np.zeros(kind.max() + 1) for kind in lines]
    highest = (np.inf, np.inf, 0, 0)
    shares = np.zeros(len(pairs))
    for _ in range(_PERIODS):
        poll()
        before = [each.copy() for each in weights]
        for _ in range(_ROUNDS_IN_A_PERIOD):
            for line, weight, most in zip(lines, weights, highest, strict=True):
                step = np.minimum(
                    -np.log(np.bincount(line, np.exp(shares)) + 1e-300), most - weight
                )
                weight += step
                shares += step[line]
        drifts = [
            np.minimum(a - b, most) for a, b, most in zip(weights, before, highest, strict=True)
        ]
        heaviest = np.full(len(weights[0]), -np.inf)
        np.maximum.at(
            heaviest, lines[0], sum(d[line] for d, line in zip(drifts, lines, strict=True))
        )
        if sum(drift.sum() for drift in drifts) > heaviest.sum() + 1e-6:  # well past any rounding
            return True
    return False
