import random

from recurlab import bench


def quicksort(items):
    if len(items) < 2:
        return items
    pivot, *rest = items
    smaller = [item for item in rest if item < pivot]
    larger = [item for item in rest if item >= pivot]
    return [*quicksort(smaller), pivot, *quicksort(larger)]


def shuffled(n):
    return (random.sample(range(n), n),)


sorting = bench.Problem(
    "sorting",
    sizes=[100, 1000, 10_000],
    arguments=shuffled,
    reference=sorted,
    solvers={"quicksort": quicksort},
)
