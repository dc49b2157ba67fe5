"""The one list of problems, sizes and solvers. It feeds both the tests and the benchmarks."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from recurlab import queens
from recurlab.bench.record import Answer
from recurlab.bench.runners import Function, Runner
from recurlab.queens import counting

_OURS, _PEERS = "recurlab.bench.trials", "recurlab.bench.peers"

# Without gravity: Uiterwijk 2019 for k = 4, and long known for k = 3.
_PUBLISHED_GAMES = {
    (3, 3, 3): "draw",
    (3, 4, 3): "win",
    (4, 4, 4): "draw",
    (5, 6, 4): "win",
    (4, 6, 4): "draw",
    (5, 5, 4): "draw",
    (8, 8, 4): "win",
    (4, 7, 4): "draw",
}


class Solver(NamedTuple):
    name: str
    about: str
    runner: Runner
    needs: Sequence[str] = ()
    """The modules from the `peers` extra."""
    most_sizes: int | None = None
    """How many of the sizes are within its limits."""
    steady: bool = False
    """Whether its times grow so steadily that a run far over the budget need not be started."""

    @property
    def absent(self) -> bool:
        return not all(map(find_spec, self.needs))


class Size(NamedTuple):
    label: str
    arguments: Callable[[], Sequence[object]]
    published: Answer | None = None


class Suite(NamedTuple):
    """Its first solver is the reference."""

    name: str
    title: str
    size_name: str
    sizes: Sequence[Size]
    solvers: Sequence[Solver]
    source: str = ""
    """Of the published answers."""


def all_suites(threads: int, first_n: int = 1, others: Sequence[Solver] = ()) -> list[Suite]:
    mines = [mines_suite(percent) for percent in (0, 1, 5, 8)]
    return [queens_suite(threads, first_n, others), *mines, numba_suite(), inarow_suite()]


def queens_suite(threads: int, first_n: int = 1, others: Sequence[Solver] = ()) -> Suite:
    def ours(backend: str, about: str) -> Solver:
        runner = Function(f"{_OURS}.count_queens", backend, threads)
        return Solver(backend, about, runner, steady=True)

    on_threads = f"on {threads} thread{'s' * (threads > 1)}"
    solvers = [
        ours("reference", "recursive Python, on 1 thread"),
        ours("bitboard", f"backtracking in Cython, {on_threads}"),
        ours("join", f"the half-board join in C, {on_threads}"),
    ]
    sizes = [
        Size(str(n), partial(list, [n]), queens.known_count(n))
        for n in range(first_n, counting.MAX_N + 1)
    ]
    return Suite("queens", "N-queens", "N", sizes, [*solvers, *others], "OEIS")


def mines_suite(percent: int) -> Suite:
    solvers = [
        Solver(
            "reference", "recursive Python", Function(f"{_OURS}.uncover", "reference"), most_sizes=3
        ),
        Solver("numba", "a fill on bit planes", Function(f"{_OURS}.uncover", "numba")),
        Solver("OpenCV", "floodFill and dilate", Function(f"{_PEERS}.uncover", "OpenCV"), ["cv2"]),
        Solver("cc3d", "labels and dilate", Function(f"{_PEERS}.uncover", "cc3d"), ["cc3d", "cv2"]),
    ]
    sizes = [_minefield_size(side, percent) for side in (16, 64, 256, 1024, 4096)]
    return Suite(f"mines-{percent}", f"Uncover, {percent}% mines", "side", sizes, solvers)


def numba_suite() -> Suite:
    solvers = [
        Solver("reference", "recursive Python", Function(f"{_OURS}.uncover", "reference")),
        Solver("cold", "import and compile", Function(f"{_OURS}.uncached_uncover", fresh=True)),
        Solver(
            "cached", "import and load", Function(f"{_OURS}.first_uncover", "numba", fresh=True)
        ),
        Solver("warm", "every later call", Function(f"{_OURS}.uncover", "numba")),
    ]
    return Suite("mines-start", "numba's first uncover", "side", [_minefield_size(16, 5)], solvers)


def inarow_suite() -> Suite:
    solvers = [
        Solver("reference", "plain negamax", Function(f"{_OURS}.solve_inarow", "reference")),
        Solver("bitboard", "proof search in Cython", Function(f"{_OURS}.solve_inarow", "bitboard")),
        Solver(
            "OpenSpiel",
            "its alpha-beta, in Python over a C++ game",
            Function(f"{_PEERS}.alpha_beta"),
            ["pyspiel"],
        ),
    ]
    sizes = [
        Size("{}×{} k={}".format(*shape), partial(list, shape), outcome)
        for shape, outcome in _PUBLISHED_GAMES.items()
    ]
    return Suite("inarow", "k in a row", "board", sizes, solvers, "published values")


def _minefield_size(side: int, percent: int) -> Size:
    def arguments() -> list[int]:
        from recurlab.bench.trials import largest_region, minefield

        return [side, percent, *largest_region(minefield(side, percent))]

    return Size(str(side), arguments)
