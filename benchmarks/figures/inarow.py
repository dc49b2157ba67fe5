from benchmarks.figures.measuring import call, side_by_side, speed, taken
from recurlab import inarow
from recurlab.bench.problems.inarow import alpha_beta
from recurlab.isolate.function import Function
from recurlab.isolate.outcome import StoppedError

PATIENCE = 20


def solve(outcomes):
    for shape, outcome in outcomes.items():
        assert inarow.solve(inarow.Game(*shape)).outcome == outcome


def rows():
    [ours] = side_by_side(call(solve, {(4, 4): "draw"}))
    what, peer = (
        "4×4 against OpenSpiel's alpha-beta, in Python",
        Function(alpha_beta, fresh=True),
    )
    try:
        theirs = peer.run([4, 4, 4], PATIENCE).wall
    except StoppedError as stop:
        if stop.status != "over budget":
            raise
        what, theirs = f"{what}, stopped unfinished", PATIENCE
    yield speed(what, ours, theirs)
    for (rows, columns), outcome in {(5, 5): "draw", (8, 8): "win", (4, 8): "draw"}.items():
        yield taken(f"{rows}×{columns}, a {outcome}", call(solve, {(rows, columns): outcome}), 1)
