"""Forecasts with no cost model, for ten textbook algorithms, each beside the real time.

Each is raced at three spacings of sizes: by one, doubling, and tenfold. An exponential one cannot
go up tenfold, so its sizes have other steps. The forecast is for 8 times the last size, or for
three sizes on if it is exponential. All is then done again with another core busy.
"""

import operator
import random
import statistics
from contextlib import nullcontext
from itertools import permutations
from time import perf_counter

from benchmarks.figures.measuring import busy_core
from recurlab import bench
from recurlab.errors import RecurlabError
from recurlab.text.durations import duration_text


def largest(items):
    best = items[0]
    for item in items:
        if item > best:
            best = item
    return best


def sieve(n):
    is_prime = [True] * (n + 1)
    for factor in range(2, int(n**0.5) + 1):
        if is_prime[factor]:
            for multiple in range(factor * factor, n + 1, factor):
                is_prime[multiple] = False
    return sum(is_prime[2:])


def merge_sort(items):
    if len(items) < 2:
        return items
    left = merge_sort(items[: len(items) // 2])
    right = merge_sort(items[len(items) // 2 :])
    merged = []
    while left and right:
        merged.append(left.pop() if left[-1] > right[-1] else right.pop())
    return left + right + merged[::-1]


def insertion_sort(items):
    for end in range(1, len(items)):
        at = end
        while at and items[at - 1] > items[at]:
            items[at - 1], items[at] = items[at], items[at - 1]
            at -= 1


def edit_distance(one, other):
    row = list(range(len(other) + 1))
    for i, a in enumerate(one, 1):
        above = row
        row = [i]
        for j, b in enumerate(other):
            row.append(min(above[j] + (a != b), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def product(matrix):
    columns = list(zip(*matrix, strict=True))
    return [[sum(map(operator.mul, row, column)) for column in columns] for row in matrix]


def three_sum(items):
    found = 0
    for i, a in enumerate(items):
        for j in range(i):
            for k in range(j):
                if a + items[j] + items[k] == 0:
                    found += 1
    return found


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def hanoi(n):
    return 0 if n == 0 else hanoi(n - 1) + 1 + hanoi(n - 1)


def derangements(n):
    return sum(all(map(operator.ne, order, range(n))) for order in permutations(range(n)))


def numbers(n):
    return [random.random() for _ in range(n)]


def matrix(n):
    return ([numbers(n) for _ in range(n)],)


def doubling(first, last):
    return [first << i for i in range(30) if first << i <= last]


def tenfold(first, last):
    return [first * 10**i for i in range(9) if first * 10**i <= last]


LINEAR = [range(1, 41), doubling(64, 2**16), tenfold(10, 10**5)]
SQUARE = [range(1, 41), doubling(25, 200), tenfold(3, 300)]
CUBE = [range(1, 17), doubling(2, 32), tenfold(1, 100)]
ALGORITHMS = {
    largest: (lambda n: (numbers(n),), LINEAR),
    sieve: (lambda n: (n,), LINEAR),
    merge_sort: (lambda n: (numbers(n),), [range(1, 41), doubling(16, 2**13), tenfold(10, 10**4)]),
    insertion_sort: (lambda n: (numbers(n),), SQUARE),
    edit_distance: (lambda n: (numbers(n), numbers(n)), SQUARE),
    product: (matrix, CUBE),
    three_sum: (lambda n: (numbers(n),), CUBE),
    fibonacci: (lambda n: (n,), [range(5, 26), range(5, 26, 2), range(4, 26, 3)]),
    hanoi: (lambda n: (n,), [range(1, 18), range(2, 17, 2), range(3, 16, 3)]),
    derangements: (lambda n: (n,), [range(1, 8), range(1, 6, 2), range(3, 7)]),
}
EXPONENTIAL = fibonacci, hanoi, derangements


def trials():
    """Each run, the size to forecast, and the seconds that this size really takes."""
    for function, (arguments, spacings) in ALGORITHMS.items():
        for sizes in spacings:
            step = sizes[-1] - sizes[-2]
            target = sizes[-1] + 3 * step if function in EXPONENTIAL else 8 * sizes[-1]
            run = bench.race(bench.Problem(function.__name__, sizes, function, arguments=arguments))
            yield run, target, real_seconds(function, arguments, target)


def real_seconds(function, arguments, size):
    times = []
    while sum(times) < 0.5 and len(times) < 2000:
        given = arguments(size)  # this frees the last ones, which must not be timed
        started = perf_counter()
        function(*given)
        times.append(perf_counter() - started)
    return statistics.median(times)


def rows():
    for machine, setting in ("quiet", nullcontext), ("with another core busy", busy_core):
        near = inside = total = 0
        with setting():
            for run, target, real in trials():
                total += 1
                what = f"{run.record.races[0].name}, {target:,}"
                try:
                    seconds, low, high, _, growth = run.forecast("reference", target)
                except RecurlabError:
                    yield what, "no forecast"
                    continue
                near += 1 / 2 <= seconds / real <= 2
                inside += low <= real <= high
                span = f"{duration_text(low)} to {duration_text(high)}"
                yield (
                    what,
                    f"{seconds / real:.2f} of {duration_text(real)} ({span}), like {growth or '?'}",
                )
        yield f"**In all, {machine}**", f"{near} of {total} within 2 times; {inside} in the range"
